/*
 * Which values and branches can differ between the lanes of a wave. It works on demand: a question
 * looks back only until it finds a cause, and all questions together see each node once.
 */
#ifndef ANALYSIS_LANES_UNIFORMITY_H
#define ANALYSIS_LANES_UNIFORMITY_H

#include "analysis/passes.h"

/* What counts as divergent. */
enum divergence {
    MAY_DIFFER_IN_WAVE, /* all that is not proved uniform: for bounds, and for code */
    DIFFERS_IN_WAVE,    /* only what has a cause in the shader: for remarks */
    DIFFERS_IN_QUAD,    /* likewise, but a quad's pixels have the same flat inputs */
};

/* A vertex is a node, or a question about a block. Start with the first three. */
struct uniformity {
    const struct graph *graph;
    enum divergence divergence;
    struct arena *scratch;
    uint32_t node_count;
    uint32_t *scopes; /* by vertex: where it is uniform, as far as is known yet */
    /* By vertex, who must hear when its scope shrinks: a list in `users`, which ends at item 0. */
    uint32_t *latest_user;
    VECTOR(struct user) users;
    index_vector unexplored, changed;
    const bool *reconverges; /* by block, for lasting lanes */
    bool is_intricate;       /* the control flow is irreducible, or nests too deep */
    uint32_t *noted_by;      /* by block: the last vertex that asked how lanes come to it */
    uint32_t *starts;        /* by block: see start_of_branching */
    index_vector dominators;
};

/* Among the lanes that run the block together. */
bool value_is_divergent(struct uniformity *lanes, uint32_t node, uint32_t block);
bool branch_is_divergent(struct uniformity *lanes, uint32_t block);
/* Whether lanes can leave in different iterations, or by different exits. */
bool loop_is_divergent(struct uniformity *lanes, uint32_t header);

/* The first block of the outermost divergent branch or loop around the block; else NONE. */
uint32_t start_of_divergence(struct uniformity *lanes, uint32_t block);

enum lane_source {
    LANES_FOLLOW_INPUTS, /* the node is uniform if its inputs are */
    LANES_FOLLOW_INDEX,  /* or if its second input is */
    LANES_AGREE,         /* whatever its inputs are */
    LANES_DIFFER,
    LANES_MAY_DIFFER, /* we cannot see where it comes from */
};

/* Among the lanes of a wave, which can hold several primitives, or of one quad. */
enum lane_source lane_source_of(const struct graph *graph, uint32_t index, bool in_quad);

#endif
