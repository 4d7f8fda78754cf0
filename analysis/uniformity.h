/*
 * Which values and branches can differ between the lanes of a wave. It works on demand: a question
 * looks back only until it finds a cause, and all questions together see each node once.
 */
#ifndef ANALYSIS_UNIFORMITY_H
#define ANALYSIS_UNIFORMITY_H

#include "analysis/ir/users.h"
#include "analysis/propagate.h"

/* What to say of a value that cannot be traced. */
enum doubt {
    DOUBT_DIVERGENT, /* so "uniform" is proved: for bounds and for code */
    DOUBT_UNIFORM,   /* so "divergent" has a cause in the shader: for remarks */
};

/* A vertex is a node, or a question about a block. The arrays are made by the first question. */
struct uniformity {
    const struct solution *solution;
    enum doubt doubt;
    struct arena *scratch;
    uint32_t *scopes; /* by vertex: where it is uniform, as far as is known yet */
    struct users users;
    index_vector unexplored, changed;
    bool *skippable;    /* by block: lanes can pass from its dominator to a later block */
    uint32_t *noted_by; /* by block: the last vertex that asked how lanes come to it */
    index_vector headers;
};

static inline struct uniformity uniformity_start(const struct solution *solution, enum doubt doubt,
                                                 struct arena *scratch)
{
    return (struct uniformity){.solution = solution, .doubt = doubt, .scratch = scratch};
}

/* Among the lanes that run the block together. */
bool value_is_divergent(struct uniformity *uniformity, uint32_t node, uint32_t block);
bool branch_is_divergent(struct uniformity *uniformity, uint32_t block);
/* Whether lanes can leave in different iterations, or by different exits. */
bool loop_is_divergent(struct uniformity *uniformity, uint32_t header);

#endif
