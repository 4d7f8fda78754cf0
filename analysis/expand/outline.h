/* The source graph, indexed for copying: phis as block arguments, and what each function costs. */
#ifndef ANALYSIS_EXPAND_OUTLINE_H
#define ANALYSIS_EXPAND_OUTLINE_H

#include "analysis/propagate.h"

/* Copying costs a step for each node, and this many for a block and for an image operation. */
enum { BLOCK_STEPS = 8, SITE_STEPS = 64 };

struct node_list {
    uint32_t *at;
    uint32_t count;
};

struct block_outline {
    struct node_list phis;    /* but for its predicate, and those that are constant */
    const uint32_t *returned; /* if it returns, what it gives each output of its function */
    uint32_t goes_on_in; /* the block that it jumps to, if nothing happens on the way; or NONE */
    uint32_t first_exit; /* of a loop's header, an edge out of it plus 1, or 0 */
    uint32_t merge;      /* of a loop's header, the block after the loop; or NONE */
    uint32_t merge_of;   /* the other way round; NONE, or the block itself for several */
};

struct function_outline {
    struct node_list outputs; /* but for those that are constant */
    uint64_t steps;           /* to copy it once, with all that would be inlined in it */
    bool too_large;           /* to be inlined in all of its callers */
};

struct outline {
    struct block_outline *blocks;
    const uint32_t **passed; /* by edge, what it gives each phi of its target */
    uint32_t *next_exit;     /* by edge, as first_exit */
    struct function_outline *functions;
};

struct outline outline_make(const struct solution *solution, uint64_t allowance,
                            struct arena *scratch);

#endif
