/* Control flow: the call graph, and each function's edges, dominators and natural loops. */
#ifndef ANALYSIS_IR_CFG_H
#define ANALYSIS_IR_CFG_H

#include "spirv/module.h"
#include "support/budget.h"

struct edge {
    uint32_t from, to;
    uint32_t next_in; /* the next edge into `to` */
};

/* Blocks are numbered across the module. A member that does not apply is NONE. */
struct cfg_block {
    /* The successors are in the terminator's order: true, false; or the default, then the cases. */
    uint32_t first_out, out_count;
    uint32_t first_in, in_count; /* from blocks that the entry reaches */
    uint32_t idom;
    /* It dominates the blocks from order[rank] to order[last_rank]. */
    uint32_t rank, last_rank;
    uint32_t loop;       /* the header of the innermost loop that holds it; a header's is itself */
    uint32_t outer_loop; /* of a header */
};

struct cfg_function {
    uint32_t reached_blocks; /* its first blocks in `order`; no path leads to the others */
    uint32_t caller_count;
    bool has_loops;
    bool irreducible; /* it has a cycle that is no natural loop */
};

struct cfg {
    struct cfg_block *blocks;
    VECTOR(struct edge) edges;
    /* Each function's blocks, down its dominator tree. Only a back edge leads to an earlier one. */
    uint32_t *order;
    struct cfg_function *functions;
    uint32_t *callees_first;
};

/* False, with the module's problem, for a branch out of its function, or for recursion. */
bool cfg_build(struct cfg *cfg, struct module *module, struct arena *scratch,
               struct budget *budget);

static inline bool cfg_dominates(const struct cfg *cfg, uint32_t a, uint32_t b)
{
    uint32_t rank = cfg->blocks[b].rank;
    return cfg->blocks[a].rank <= rank && rank <= cfg->blocks[a].last_rank;
}

static inline bool cfg_is_back_edge(const struct cfg *cfg, const struct edge *edge)
{
    return cfg_dominates(cfg, edge->to, edge->from);
}

/* How many words each case's value takes in an OpSwitch. */
static inline uint32_t switch_literal_words(const struct module *module, const uint32_t *inst)
{
    const uint32_t *type = module_type(module, inst[1]);
    return inst_op(type) == SpvOpTypeInt && type[2] > 32 ? 2 : 1;
}

#endif
