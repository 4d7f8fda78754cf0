/*
 * A source and the headers that it may include, as the files have them. Conditions are not
 * evaluated, so a compiler reads at most these.
 */
#ifndef CLI_LOAD_SOURCES_H
#define CLI_LOAD_SOURCES_H

#include "cli/spv2mimg/inputs/project.h"

#define NOT_FOUND SIZE_MAX

struct directive {
    size_t start, end; /* in its file's text, from the # on */
    bool is_once;      /* #pragma once; otherwise #include */
    size_t name_start; /* the name ends one before `end` */
    size_t header;     /* its index, or NOT_FOUND */
};

struct source_file {
    struct text path; /* as the compiler would spell it */
    struct text text; /* tidy */
    struct os_file_id id;
    size_t includer; /* the first to include it; NOT_FOUND for the source itself */
    struct directive *directives;
    size_t directive_count, directive_capacity, directives_done;
    bool is_once;
    bool is_open;        /* its headers are being read */
    size_t closes_cycle; /* a header of its own that includes it, or NOT_FOUND */
    struct text alias;   /* the path under which the compiler was given it, if another */
};

/* Start from {0}. */
struct sources {
    struct source_file *files; /* the source comes first */
    size_t count, capacity;
    bool is_awkward; /* glslang would not read these files, where they are, as it should */
    bool is_changed; /* with --since: the two sides may differ in them */
    bool failed;     /* memory ran out */
};

/*
 * Replaces the contents. It takes over the text, which is as it was read. `id` is that of the file
 * that had it.
 */
void sources_read(struct sources *sources, const struct project *project,
                  const struct shader_options *options, const char *path, struct os_file_id id,
                  struct text *text);
void sources_free(struct sources *sources);

/* Equal if they differ only in comments, blanks and empty lines. */
uint64_t hash_code(const struct sources *sources);
/* Adds NAME=1 for each macro that a condition tests and no #define sets. `blocks` owns them. */
void find_switches(const struct sources *sources, struct words *defines, struct words *blocks);
/* Whether a call such as texture() or t.Sample() is in the text, outside comments. */
bool has_texture_call(const char *text);

#endif
