/*
 * Threads claim numbered batches of inputs, and fill each batch's buffers. Only the oldest batch
 * may write: it has the turn. Another whose buffer fills waits for its turn, so memory is bounded
 * by the ring of batches, however large or many the inputs are.
 */
#include "cli/spv2mimg/pool.h"

#include "cli/spv2mimg/console.h"
#include "cli/spv2mimg/heap.h"
#include "cli/spv2mimg/message.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

enum { BATCH_INPUTS = 32, BATCHES_PER_JOB = 3, STACK_SIZE = 1 << 20 };

struct batch {
    struct pool *pool;
    size_t ticket;
    bool done;
    struct input inputs[BATCH_INPUTS];
    size_t count;
    struct text strings; /* of the inputs */
    struct text out, messages;
};

struct worker {
    struct pool *pool;
    pthread_t thread;
    struct converter converter;
};

struct pool {
    const struct options *options;
    size_t jobs, ring_size;
    struct worker *workers;
    struct batch *ring;
    bool one_stream; /* messages go where the output goes, so their order shows */

    /* Whoever has the turn may use these. */
    struct output *output;
    struct console console;
    size_t written;

    /* The mutex guards these, and each batch's `done`. */
    pthread_mutex_t mutex;
    pthread_cond_t turn_passed;
    struct walk *walk;
    size_t turn, next_ticket, started;
    bool stopped, no_memory;
};

static void wait_for_turn(const struct batch *batch)
{
    struct pool *pool = batch->pool;
    pthread_mutex_lock(&pool->mutex);
    while (pool->turn != batch->ticket)
        pthread_cond_wait(&pool->turn_passed, &pool->mutex);
    pthread_mutex_unlock(&pool->mutex);
}

static void drain_output(void *owner, const char *bytes, size_t size)
{
    struct batch *batch = owner;
    wait_for_turn(batch);
    if (batch->pool->one_stream)
        console_make_way(&batch->pool->console, bytes, size);
    output_write(batch->pool->output, bytes, size);
}

static void drain_messages(void *owner, const char *bytes, size_t size)
{
    struct batch *batch = owner;
    if (batch->pool->one_stream) {
        text_bytes(&batch->out, bytes, size);
        return;
    }
    wait_for_turn(batch);
    console_make_way(&batch->pool->console, bytes, size);
    write_all(STDERR_FILENO, bytes, size);
}

/* Batches start small, so that a few large modules still spread over the threads. */
static size_t batch_limit(const struct pool *pool)
{
    size_t limit = 1 + pool->walk->found / (4 * pool->jobs);
    return pool->jobs == 1 || limit > BATCH_INPUTS ? BATCH_INPUTS : limit;
}

/* An outside program takes as long as thousands of modules. */
static bool is_slow(const struct pool *pool, const struct input *input)
{
    return pool->options->validate || parse_shader_name(input->path).language != LANGUAGE_SPIRV;
}

static bool fill(struct pool *pool, struct batch *batch)
{
    size_t limit = batch_limit(pool);
    batch->count = batch->strings.size = 0;
    while (batch->count < limit && walk_next(pool->walk, &batch->inputs[batch->count])) {
        const struct input *input = &batch->inputs[batch->count++];
        text_bytes(&batch->strings, input->path, strlen(input->path) + 1);
        text_bytes(&batch->strings, input->name, strlen(input->name) + 1);
        if (is_slow(pool, input))
            break;
    }
    if (batch->strings.failed) {
        pool->stopped = pool->no_memory = true;
        return false;
    }
    const char *string = batch->strings.bytes;
    for (size_t i = 0; i < batch->count; i++) {
        batch->inputs[i].path = string;
        batch->inputs[i].name = string += strlen(string) + 1;
        string += strlen(string) + 1;
    }
    return batch->count > 0;
}

static void *work(void *argument);

/* A thread that cannot start only costs time. */
static void start_worker(struct pool *pool)
{
    struct worker *worker = &pool->workers[pool->started];
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return;
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    *worker = (struct worker){pool, .converter.options = pool->options};
    pool->started += pthread_create(&worker->thread, &attributes, work, worker) == 0;
    pthread_attr_destroy(&attributes);
}

/* NULL when no work is left. */
static struct batch *claim(struct pool *pool)
{
    pthread_mutex_lock(&pool->mutex);
    while (pool->next_ticket - pool->turn == pool->ring_size)
        pthread_cond_wait(&pool->turn_passed, &pool->mutex);
    struct batch *batch = &pool->ring[pool->next_ticket % pool->ring_size];
    if (!pool->stopped && fill(pool, batch)) {
        batch->ticket = pool->next_ticket++;
        if (pool->started < pool->jobs && walk_may_continue(pool->walk))
            start_worker(pool);
    } else {
        batch = NULL;
    }
    pthread_mutex_unlock(&pool->mutex);
    return batch;
}

static void write_batch(struct pool *pool, struct batch *batch)
{
    text_flush(&batch->out);
    text_flush(&batch->messages);
    pool->written += batch->count;
    console_progress(&pool->console, pool->written);
}

/* Whoever finishes the batch that has the turn also writes the finished ones behind it. */
static void finish(struct pool *pool, struct batch *batch)
{
    pthread_mutex_lock(&pool->mutex);
    batch->done = true;
    while (batch->done && batch->ticket == pool->turn) {
        pthread_mutex_unlock(&pool->mutex);
        write_batch(pool, batch);
        pthread_mutex_lock(&pool->mutex);
        pool->no_memory |= batch->out.failed || batch->messages.failed;
        pool->stopped |= pool->no_memory || pool->output->error;
        batch->done = false;
        batch = &pool->ring[++pool->turn % pool->ring_size];
        pthread_cond_broadcast(&pool->turn_passed);
    }
    pthread_mutex_unlock(&pool->mutex);
}

static void *work(void *argument)
{
    struct worker *worker = argument;
    struct pool *pool = worker->pool;
    for (struct batch *batch; (batch = claim(pool));) {
        for (size_t i = 0; i < batch->count; i++) {
            convert(&worker->converter, &batch->inputs[i], &batch->out, &batch->messages);
            if (pool->one_stream)
                text_flush(&batch->messages);
        }
        finish(pool, batch);
    }
    converter_free(&worker->converter);
    return NULL;
}

static size_t count_jobs(const struct options *options)
{
    long jobs = options->jobs ? (long)options->jobs : sysconf(_SC_NPROCESSORS_ONLN);
    return jobs < 1 ? 1 : jobs > MAX_JOBS ? MAX_JOBS : (size_t)jobs;
}

static bool shares_stderr(const struct output *output)
{
    struct stat a, b;
    return !output->path && fstat(output->fd, &a) == 0 && fstat(STDERR_FILENO, &b) == 0 &&
           a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

static void run_workers(struct pool *pool, struct outcome *outcome)
{
    bool colour = wants_colour(pool->options, pool->output->fd);
    bool message_colour = wants_colour(pool->options, STDERR_FILENO);
    for (size_t i = 0; i < pool->ring_size; i++) {
        struct batch *batch = &pool->ring[i];
        batch->pool = pool;
        batch->out = (struct text){.colour = colour, .drain = drain_output, .owner = batch};
        batch->messages =
            (struct text){.colour = message_colour, .drain = drain_messages, .owner = batch};
    }

    /* Once this thread finds no work, no other is started. */
    pool->workers[pool->started++] = (struct worker){pool, .converter.options = pool->options};
    work(&pool->workers[0]);
    for (size_t i = 0; i < pool->started; i++) {
        if (i > 0)
            pthread_join(pool->workers[i].thread, NULL);
        outcome_merge(outcome, &pool->workers[i].converter.outcome, pool->options);
    }
    for (size_t i = 0; i < pool->ring_size; i++) {
        text_free(&pool->ring[i].strings);
        text_free(&pool->ring[i].out);
        text_free(&pool->ring[i].messages);
    }
}

void pool_run(const struct options *options, struct walk *walk, struct output *output,
              struct outcome *outcome)
{
    struct pool pool = {
        .options = options,
        .jobs = count_jobs(options),
        .one_stream = options->format && !options->out_dir && shares_stderr(output),
        .output = output,
        .mutex = PTHREAD_MUTEX_INITIALIZER,
        .turn_passed = PTHREAD_COND_INITIALIZER,
        .walk = walk,
    };
    pool.ring_size = pool.jobs == 1 ? 1 : pool.jobs * BATCHES_PER_JOB;
    pool.workers = calloc(pool.jobs, sizeof *pool.workers);
    pool.ring = calloc(pool.ring_size, sizeof *pool.ring);
    if (pool.jobs > 1)
        heap_expect_threads();
    console_begin(&pool.console);
    if (pool.workers && pool.ring)
        run_workers(&pool, outcome);
    console_clear(&pool.console);
    outcome->no_memory |= !pool.workers || !pool.ring || pool.no_memory || walk->failed;
    free(pool.workers);
    free(pool.ring);
}
