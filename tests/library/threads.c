/*
 * threads MODULE...
 *
 * Translates the modules from many threads at once, which share the bytes and start at different
 * modules. Prints how many translations agree with that of a fresh translator on one thread.
 */
#include "digest.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { THREADS = 8, MOST_MODULES = 256 };

struct worker {
    pthread_t thread;
    size_t first;
    uint64_t hashes[MOST_MODULES];
};

static struct module_file files[MOST_MODULES];
static size_t file_count;
static pthread_barrier_t start;

static void *work(void *argument)
{
    struct worker *worker = argument;
    pthread_barrier_wait(&start);
    struct spv2mimg *translator = create_translator(true);
    for (size_t i = 0; i < file_count; i++) {
        size_t index = (worker->first + i) % file_count;
        worker->hashes[index] = digest_module(translator, &files[index]).hash;
    }
    spv2mimg_destroy(translator);
    return NULL;
}

int main(int argc, char **argv)
{
    static struct worker workers[THREADS];
    if (argc > MOST_MODULES || pthread_barrier_init(&start, NULL, THREADS) != 0)
        return EXIT_FAILURE;
    for (int i = 1; i < argc; i++)
        files[file_count++] = read_module_file(argv[i]);

    /* The threads go first, so that they would meet in any work that the first call does. */
    for (size_t i = 0; i < THREADS; i++) {
        workers[i].first = i / 2 * file_count / THREADS;
        if (pthread_create(&workers[i].thread, NULL, work, &workers[i]) != 0)
            return EXIT_FAILURE;
    }
    for (size_t i = 0; i < THREADS; i++)
        pthread_join(workers[i].thread, NULL);

    size_t agreed = 0;
    for (size_t index = 0; index < file_count; index++) {
        struct spv2mimg *translator = create_translator(true);
        struct digest expected = digest_module(translator, &files[index]);
        for (size_t i = 0; i < THREADS; i++)
            agreed += !expected.ran_out && workers[i].hashes[index] == expected.hash;
        spv2mimg_destroy(translator);
        free(files[index].bytes);
    }
    printf("%zu of %zu\n", agreed, THREADS * file_count);
    return EXIT_SUCCESS;
}
