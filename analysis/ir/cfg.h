/* Control flow: the call graph, and each function's edges, dominators and natural loops. */
#ifndef ANALYSIS_IR_CFG_H
#define ANALYSIS_IR_CFG_H

#include "spirv/module.h"
#include "support/budget.h"

struct edge {
    uint32_t from, to;
    uint32_t next_in;   /* the next edge into `to` */
    uint32_t predicate; /* a node of the graph */
    /* It leaves an unrolled loop sooner than the specialization constants' values do. */
    bool shortens_loop;
};

enum block_end {
    ENDS_IN_JUMP,
    ENDS_IN_BRANCH, /* two edges: if true, if false */
    ENDS_IN_SWITCH, /* the default's edge, then the cases' */
    ENDS_IN_RETURN,
    ENDS_STAGE,      /* otherwise than by returning, but its outputs may count */
    ENDS_INVOCATION, /* a discard, or the like */
};

/* Blocks are numbered across the graph. A member that does not apply is NONE. */
struct cfg_block {
    uint32_t function;
    uint32_t predicate; /* a node of the graph */
    enum block_end end;
    uint32_t first_out, out_count;
    bool kept_rolled; /* it is in a loop that there was no room to unroll */

    /* cfg_analyse finds the rest. */
    uint32_t first_in, in_count; /* from blocks that the entry reaches */
    uint32_t idom;
    /* It dominates the blocks from order[rank] to order[last_rank]. */
    uint32_t rank, last_rank;
    uint32_t loop;       /* the header of the innermost loop that holds it; a header's is itself */
    uint32_t outer_loop; /* of a header */
};

struct cfg_call {
    uint32_t block, caller, callee;
};

struct cfg_function {
    uint32_t first_block, block_count; /* the entry comes first; without blocks, it has no body */
    uint32_t first_call, call_count;

    /* cfg_analyse finds the rest. */
    uint32_t reached_blocks; /* its first blocks in `order`; no path leads to the others */
    uint32_t caller_count;
    bool has_loops;
    bool irreducible; /* it has a cycle that is no natural loop */
};

struct cfg {
    VECTOR(struct cfg_block) blocks;
    VECTOR(struct edge) edges;
    VECTOR(struct cfg_call) calls;
    VECTOR(struct cfg_function) functions;
    /* Each function's blocks, down its dominator tree. Only a back edge leads to an earlier one. */
    uint32_t *order;
    uint32_t *callees_first;
};

/*
 * Numbers blocks, calls and functions as the module does, and analyses them. False, with the
 * module's problem, for a branch out of its function, or for recursion.
 */
bool cfg_read(struct cfg *cfg, struct module *module, struct arena *scratch, struct budget *budget);

/* Finds orders, dominators and loops. Returns a call that is in or under a cycle, or NONE. */
uint32_t cfg_analyse(struct cfg *cfg, struct arena *arena, struct arena *scratch,
                     struct budget *budget);

/*
 * By block, whether all ways from its dominator lead to it, with no loop and no end between them.
 * It may miss some.
 */
const bool *cfg_find_reconvergence(const struct cfg *cfg, struct arena *scratch);

static inline bool cfg_dominates(const struct cfg *cfg, uint32_t a, uint32_t b)
{
    uint32_t rank = cfg->blocks.at[b].rank;
    return cfg->blocks.at[a].rank <= rank && rank <= cfg->blocks.at[a].last_rank;
}

static inline bool cfg_is_back_edge(const struct cfg *cfg, const struct edge *edge)
{
    return cfg_dominates(cfg, edge->to, edge->from);
}

/* For an edge from a block whose innermost loop is the header's. */
static inline bool cfg_leaves_loop(const struct cfg *cfg, uint32_t edge, uint32_t header)
{
    uint32_t to = cfg->edges.at[edge].to;
    const struct cfg_block *target = &cfg->blocks.at[to];
    return target->loop != header && !(target->loop == to && target->outer_loop == header);
}

#define FOR_EACH_IN_EDGE(e, cfg, block)                                                            \
    for (uint32_t(e) = (cfg)->blocks.at[block].first_in; (e) != NONE;                              \
         (e) = (cfg)->edges.at[e].next_in)

#define FOR_EACH_OUT_EDGE(e, cfg, block)                                                           \
    for (uint32_t(e) = (cfg)->blocks.at[block].first_out;                                          \
         (e) < (cfg)->blocks.at[block].first_out + (cfg)->blocks.at[block].out_count; (e)++)

/* How many words each case's value takes in an OpSwitch. */
static inline uint32_t switch_literal_words(const struct module *module, const uint32_t *inst)
{
    const uint32_t *type = module_type(module, inst[1]);
    return inst_op(type) == SpvOpTypeInt && type[2] > 32 ? 2 : 1;
}

#endif
