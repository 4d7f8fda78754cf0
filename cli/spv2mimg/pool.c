/*
 * Threads claim numbered batches of inputs, and fill each batch's buffers. Only the oldest batch
 * may write: it has the turn. Another whose buffer fills waits for its turn, so memory is bounded
 * by the ring of batches, however large or many the inputs are.
 */
#include "cli/spv2mimg/pool.h"

#include "cli/os/heap.h"
#include "cli/os/system.h"
#include "cli/os/thread.h"
#include "cli/spv2mimg/console.h"

#include <stdlib.h>

enum { BATCH_INPUTS = 32, BATCHES_PER_JOB = 3 };
/* A job's are a compiler's three, two servers' sockets and an output. */
enum { FILES_PER_JOB = 6, OTHER_FILES = 24 };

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
    struct os_thread thread;
    struct converter converter;
};

struct pool {
    void *heap_gap;
    const struct options *options;
    size_t jobs, ring_size;
    struct worker *workers;
    struct batch *ring;
    bool one_stream; /* messages go where the output goes, so their order shows */

    /* Whoever has the turn may use these. */
    struct output *output;
    struct console console;
    size_t written;

    /* The monitor guards these, and each batch's `done`. It wakes all when the turn passes. */
    struct os_monitor monitor;
    struct walk *walk;
    size_t turn, next_ticket, started;
    bool stopped, no_memory;
};

static void wait_for_turn(const struct batch *batch)
{
    struct pool *pool = batch->pool;
    os_lock(&pool->monitor);
    while (pool->turn != batch->ticket)
        os_wait(&pool->monitor);
    os_unlock(&pool->monitor);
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
    os_write(OS_STDERR, bytes, size);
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
    return pool->options->validate || (input->source[0] && options_tally(pool->options)) ||
           !is_module(input);
}

static bool fill(struct pool *pool, struct batch *batch)
{
    size_t limit = batch_limit(pool);
    batch->count = batch->strings.size = 0;
    while (batch->count < limit && walk_next(pool->walk, &batch->inputs[batch->count])) {
        const struct input *input = &batch->inputs[batch->count++];
        add_packed(&batch->strings, input->path);
        add_packed(&batch->strings, input->real_path);
        add_packed(&batch->strings, input->source);
        add_packed(&batch->strings, input->name);
        add_packed(&batch->strings, input->permutation);
        if (is_slow(pool, input) || is_note(input))
            break;
    }
    if (batch->strings.failed) {
        while (batch->count > 0)
            member_free(batch->inputs[--batch->count].member);
        pool->stopped = pool->no_memory = true;
        return false;
    }
    const char *strings = batch->strings.bytes;
    for (struct input *input = batch->inputs; input < batch->inputs + batch->count; input++) {
        input->path = next_packed(&strings);
        input->real_path = next_packed(&strings);
        input->source = next_packed(&strings);
        input->name = next_packed(&strings);
        input->permutation = next_packed(&strings);
    }
    return batch->count > 0;
}

static void *work(void *argument);

/* A thread that cannot start only costs time. */
static void start_worker(struct pool *pool)
{
    struct worker *worker = &pool->workers[pool->started];
    worker->pool = pool;
    pool->started += os_thread_start(&worker->thread, work, worker);
}

/* NULL when no work is left. */
static struct batch *claim(struct pool *pool)
{
    os_lock(&pool->monitor);
    while (pool->next_ticket - pool->turn == pool->ring_size)
        os_wait(&pool->monitor);
    struct batch *batch = &pool->ring[pool->next_ticket % pool->ring_size];
    if (!pool->stopped && fill(pool, batch)) {
        batch->ticket = pool->next_ticket++;
        if (batch->ticket == 0 && walk_may_continue(pool->walk))
            pool->heap_gap = os_prepare_heap();
        if (pool->started < pool->jobs && walk_may_continue(pool->walk))
            start_worker(pool);
    } else {
        batch = NULL;
    }
    os_unlock(&pool->monitor);
    return batch;
}

static void write_batch(struct pool *pool, struct batch *batch)
{
    text_flush(&batch->out);
    text_flush(&batch->messages);
    const struct input *last = &batch->inputs[batch->count - 1];
    unsigned percent = is_note(last) ? last->member->percent : 0;
    pool->written += batch->count - is_note(last);
    if (last->member)
        pool->console.total = 0; /* it counts files */
    console_progress(&pool->console, pool->written, percent);
    for (size_t i = 0; i < batch->count; i++)
        member_free(batch->inputs[i].member);
}

/* Whoever finishes the batch that has the turn also writes the finished ones behind it. */
static void finish(struct pool *pool, struct batch *batch)
{
    os_lock(&pool->monitor);
    batch->done = true;
    while (batch->done && batch->ticket == pool->turn) {
        os_unlock(&pool->monitor);
        write_batch(pool, batch);
        os_lock(&pool->monitor);
        pool->no_memory |= batch->out.failed || batch->messages.failed;
        pool->stopped |= pool->no_memory || pool->output->error;
        batch->done = false;
        batch = &pool->ring[++pool->turn % pool->ring_size];
        os_wake_all(&pool->monitor);
    }
    os_unlock(&pool->monitor);
}

static void write_note(const struct pool *pool, const struct input *note, struct text *messages)
{
    if (note->member->message.size == 0 || pool->walk->project->side == OLD_SIDE)
        return;
    text_plain(messages, note->path);
    text_format(messages, ": note: %s\n", text_string(&note->member->message));
}

static void *work(void *argument)
{
    struct worker *worker = argument;
    struct pool *pool = worker->pool;
    converter_begin(&worker->converter, pool->walk->project);
    for (struct batch *batch; (batch = claim(pool));) {
        for (size_t i = 0; i < batch->count; i++) {
            if (is_note(&batch->inputs[i]))
                write_note(pool, &batch->inputs[i], &batch->messages);
            else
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
    size_t jobs = options->jobs ? options->jobs : os_core_count();
    size_t files = os_open_file_limit();
    size_t affordable = files > OTHER_FILES ? (files - OTHER_FILES) / FILES_PER_JOB : 0;
    if (jobs > affordable)
        jobs = affordable;
    return jobs < 1 ? 1 : jobs > MAX_JOBS ? MAX_JOBS : jobs;
}

static void run_workers(struct pool *pool, struct outcome *outcome)
{
    bool colour = wants_colour(pool->options, pool->output->fd);
    bool message_colour = wants_colour(pool->options, OS_STDERR);
    for (size_t i = 0; i < pool->ring_size; i++) {
        struct batch *batch = &pool->ring[i];
        batch->pool = pool;
        batch->out = (struct text){.colour = colour, .drain = drain_output, .owner = batch};
        batch->messages =
            (struct text){.colour = message_colour, .drain = drain_messages, .owner = batch};
    }

    /* Once this thread finds no work, no other is started. */
    pool->workers[pool->started++].pool = pool;
    work(&pool->workers[0]);
    for (size_t i = 0; i < pool->started; i++) {
        if (i > 0)
            os_thread_join(&pool->workers[i].thread);
        outcome_merge(outcome, &pool->workers[i].converter.outcome, pool->options);
    }
    for (size_t i = 0; i < pool->ring_size; i++)
        TEXTS_FREE(&pool->ring[i].strings, &pool->ring[i].out, &pool->ring[i].messages);
}

void pool_run(struct walk *walk, struct output *output, struct outcome *outcome)
{
    const struct options *options = walk->project->options;
    struct pool pool = {
        .options = options,
        .jobs = count_jobs(options),
        .one_stream =
            options->format && !options->out_dir && !output->path && os_stderr_is_stdout(),
        .output = output,
        .monitor = OS_MONITOR,
        .walk = walk,
    };
    pool.ring_size = pool.jobs == 1 ? 1 : pool.jobs * BATCHES_PER_JOB;
    pool.workers = calloc(pool.jobs, sizeof *pool.workers);
    pool.ring = calloc(pool.ring_size, sizeof *pool.ring);
    os_expect_many_modules();
    console_begin(&pool.console, walk->project);
    if (pool.workers && pool.ring)
        run_workers(&pool, outcome);
    console_clear(&pool.console);
    outcome->no_memory |= !pool.workers || !pool.ring || pool.no_memory || walk->failed;
    free(pool.heap_gap);
    free(pool.workers);
    free(pool.ring);
}
