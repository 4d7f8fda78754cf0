/*
 * Whether a node's value comes from a source of some kind, by data flow alone. A question looks
 * back only until it finds one, and all questions together take linear time. uniformity.h also
 * follows control flow, and is the one to ask about lanes in a new pass.
 */
#ifndef ANALYSIS_TAINT_H
#define ANALYSIS_TAINT_H

#include "analysis/ir/users.h"
#include "analysis/propagate.h"

enum taint {
    TAINT_PER_PIXEL,  /* from an input of the invocation; `divergent-sample` is defined by it */
    TAINT_NONUNIFORM, /* from something with that decoration */
    TAINT_SUMMARY,    /* from a function or loop that there was no room to expand */
};

struct taint_search {
    const struct solution *solution;
    enum taint taint;
    uint8_t *marks;     /* by node */
    struct users users; /* those that were clean when last seen; a loop may yet taint them */
    index_vector path, work;
};

struct taint_search taint_start(const struct solution *solution, enum taint taint,
                                struct arena *scratch);
bool is_tainted(struct taint_search *search, uint32_t node);

#endif
