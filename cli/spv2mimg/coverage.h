/* What a run read, and what it found that no comparison can guard. */
#ifndef CLI_COVERAGE_H
#define CLI_COVERAGE_H

#include "cli/spv2mimg/inputs/project.h"

/* Of two findings for one path, the earlier kind holds. */
enum finding_kind {
    HAS_OPERATIONS, /* a source with texture calls in its text */
    SWITCHED_OFF,   /* the same, in a permutation without any */
    LEFT_OUT,       /* it has a source's name, but may be a header */
    UNCHECKED_MODULE,
    UNCERTAIN_MODULE,
    FINDING_KIND_COUNT,
};

/* Start from {0}. Each thread keeps its own. */
struct coverage {
    struct os_file_id *read;
    size_t read_count, read_capacity, sorted_count;
    struct finding *findings;
    size_t count, capacity;
    bool failed; /* memory ran out */
};

void coverage_add_read(struct coverage *coverage, struct os_file_id id);
/* "-" is standard input. */
void coverage_add_path(struct coverage *coverage, const char *path);
void coverage_add(struct coverage *coverage, enum finding_kind kind, const char *path,
                  const struct argument *argument);
/* Moves `from` into `into`. */
void coverage_merge(struct coverage *into, struct coverage *from);
bool coverage_has_read(struct coverage *coverage, const char *path);
/* Adds a line for each kind of finding, after a look around the files that the lists name. */
void coverage_write_notes(struct coverage *coverage, const struct project *project,
                          struct text *notes);
void coverage_free(struct coverage *coverage);

#endif
