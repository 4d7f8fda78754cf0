/* The files that a walk left out, for telling a user why it found no shader. */
#ifndef CLI_INPUTS_SKIPPED_H
#define CLI_INPUTS_SKIPPED_H

#include "report/text.h"

enum skip_reason {
    NOT_SKIPPED,
    SKIPPED_NO_STAGE,
    SKIPPED_NO_COMPILER,
    SKIPPED_NOT_INCLUDED,
    SKIPPED_EXCLUDED,
    SKIPPED_HIDDEN,
    SKIPPED_OTHER_NAME,
    SKIP_REASON_COUNT,
};

/* Start from {0}. */
struct skipped {
    struct {
        size_t count;
        char example[64]; /* the first name in byte order */
    } by_reason[SKIP_REASON_COUNT];
};

void skipped_add(struct skipped *skipped, enum skip_reason reason, const char *name);
/* A clause for each reason, with "; " before it. */
void skipped_write(struct text *out, const struct skipped *skipped);

#endif
