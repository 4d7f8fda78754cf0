/* Prints a module's graph, with what the passes found. docs/architecture.md explains the text. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/dump.h"

static int usage(void)
{
    fputs("usage: dump-graph [-O0|-O1|-O2] <MODULE.spv\n", stderr);
    return EXIT_FAILURE;
}

static int dump(const void *bytes, size_t size, enum level level)
{
    static struct arena arena, scratch;
    static jmp_buf on_failure;
    arena.on_failure = scratch.on_failure = &on_failure;
    if (setjmp(on_failure)) {
        fputs("dump-graph: out of memory\n", stderr);
        return EXIT_FAILURE;
    }
    struct analysis_options options = {.level = level};
    struct analysis_result result = analyse(&arena, &scratch, bytes, size, &options);
    if (result.problem.kind || !result.analysis)
        fprintf(stderr, "dump-graph: %s\n",
                result.problem.kind ? result.problem.text : "the module has no image operation");
    if (!result.analysis)
        return EXIT_FAILURE;
    fputs(analysis_dump(result.analysis, &scratch), stdout);
    return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    static const char *const levels[] = {
        [LEVEL_LITERAL] = "-O0", [LEVEL_SUMMARY] = "-O1", [LEVEL_EXPANDED] = "-O2"};
    static uint32_t words[MODULE_MAX_SIZE / sizeof(uint32_t)];
    const char *option = argc > 1 ? argv[1] : "-O2";
    for (enum level level = LEVEL_LITERAL; argc <= 2 && level <= LEVEL_EXPANDED; level++)
        if (!strcmp(option, levels[level]))
            return dump(words, fread(words, 1, sizeof words, stdin), level);
    return usage();
}
