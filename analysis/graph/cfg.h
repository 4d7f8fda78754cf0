/*
 * Control flow: blocks and edges, with their dominators and natural loops. Blocks are numbered so
 * that each has an earlier predecessor, and only an edge that closes a cycle leads back.
 */
#ifndef ANALYSIS_GRAPH_CFG_H
#define ANALYSIS_GRAPH_CFG_H

#include "spirv/module.h"
#include "support/budget.h"

struct edge {
    uint32_t from, to;  /* it leads to NONE if it is never taken */
    uint32_t next_in;   /* the next edge into `to` */
    uint32_t condition; /* a node, or NO_NODE for a jump */
    bool taken_if;
    /* It leaves an unrolled loop sooner than the specialization constants' values do. */
    bool shortens_loop;
    bool goes_on_unrolled; /* it is the way past such a loop's test, which no constant decides */
};

enum block_end {
    ENDS_INVOCATION, /* a discard, or the like */
    ENDS_IN_RETURN,  /* or ends its stage in another way, so that its outputs count */
    ENDS_IN_JUMP,
    ENDS_IN_BRANCH, /* two edges: if true, if false */
    ENDS_IN_SWITCH, /* the default's edge, then the cases' */
};

/* A member that does not apply is NONE. */
struct cfg_block {
    uint32_t first_out, out_count;
    uint32_t first_phi, phi_count; /* nodes */
    uint32_t source;               /* the module's block that it ends with */
    uint32_t side_in;              /* the loop visit in which it is one side of an `if` */
    uint32_t construct;     /* the header of the loop whose source holds it, as `x; break;` */
    uint8_t end;            /* enum block_end */
    bool has_effect, kills; /* the second by a discard that is no demote */
    bool is_needed;         /* it has an event or a pinned node */
    bool kept_rolled;       /* it heads a loop that there was no room to unroll */
    bool tangled;           /* it may be in a cycle that is no natural loop */
    bool dominates_walk;    /* while the graph is made: it dominates the current block */

    /* cfg_analyse finds the rest. */
    bool on_every_path; /* no branch skips it, within the loop around it or else its root */
    bool under_branch;  /* one skips it, or a loop around it */
    uint32_t root;      /* its index; NONE if no path leads to the block */
    uint32_t first_in, in_count;
    uint32_t idom;
    /* It dominates the blocks from order[rank] to order[last_rank]. */
    uint32_t rank, last_rank;
    uint32_t loop;       /* the header of the innermost loop that holds it; a header's is itself */
    uint32_t outer_loop; /* of a header */
};

struct cfg {
    VECTOR(struct cfg_block) blocks;
    VECTOR(struct edge) edges;
    index_vector roots; /* where control starts; no edge leads to one */

    /* cfg_analyse finds the rest. */
    uint32_t *order; /* down each root's dominator tree; only a back edge leads to an earlier one */
    uint32_t reached; /* the length of `order` */
    bool has_loops;
    bool irreducible; /* it has a cycle that is no natural loop */
};

void cfg_analyse(struct cfg *cfg, struct arena *arena, struct budget *budget);

/* It needs only `idom`. */
static inline uint32_t cfg_common_dominator(const struct cfg *cfg, uint32_t a, uint32_t b,
                                            struct budget *budget)
{
    for (; a != b; budget_spend(budget, 1)) {
        uint32_t later = a > b ? a : b;
        a = a > b ? b : a;
        b = cfg->blocks.at[later].idom;
    }
    return a;
}

static inline bool cfg_reaches(const struct cfg *cfg, uint32_t block)
{
    return cfg->blocks.at[block].root != NONE;
}

static inline bool cfg_dominates(const struct cfg *cfg, uint32_t a, uint32_t b)
{
    uint32_t rank = cfg->blocks.at[b].rank;
    return cfg->blocks.at[a].rank <= rank && rank <= cfg->blocks.at[a].last_rank;
}

/* Whether `a`, which may be NONE, dominates `b` and is not it. */
static inline bool cfg_follows(const struct cfg *cfg, uint32_t a, uint32_t b)
{
    return a != NONE && a != b && cfg_dominates(cfg, a, b);
}

static inline bool cfg_takes(const struct cfg *cfg, uint32_t edge)
{
    return cfg->edges.at[edge].to != NONE && cfg_reaches(cfg, cfg->edges.at[edge].from);
}

static inline bool cfg_is_back_edge(const struct cfg *cfg, uint32_t edge)
{
    return cfg_dominates(cfg, cfg->edges.at[edge].to, cfg->edges.at[edge].from);
}

static inline bool cfg_heads_loop(const struct cfg *cfg, uint32_t block)
{
    return cfg->blocks.at[block].loop == block;
}

/* The innermost loop around a block, not counting one that it heads. */
static inline uint32_t cfg_loop_around(const struct cfg *cfg, uint32_t block)
{
    const struct cfg_block *facts = &cfg->blocks.at[block];
    return facts->loop == block ? facts->outer_loop : facts->loop;
}

static inline bool cfg_loop_holds(const struct cfg *cfg, uint32_t block, uint32_t header)
{
    uint32_t loop = cfg->blocks.at[block].loop;
    while (loop != NONE && cfg->blocks.at[loop].rank > cfg->blocks.at[header].rank)
        loop = cfg->blocks.at[loop].outer_loop;
    return loop == header;
}

/* The same, but with the ways out that the loop's source holds. */
static inline bool cfg_construct_holds(const struct cfg *cfg, uint32_t block, uint32_t header)
{
    uint32_t loop = cfg->blocks.at[block].construct;
    while (loop != NONE && loop > header && cfg_reaches(cfg, loop))
        loop = cfg->blocks.at[cfg->blocks.at[loop].idom].construct;
    return loop == header;
}

/* For an edge from a block whose innermost loop is the header's. */
static inline bool cfg_leaves_loop(const struct cfg *cfg, uint32_t edge, uint32_t header)
{
    uint32_t to = cfg->edges.at[edge].to;
    return to != header && cfg_loop_around(cfg, to) != header;
}

/* The last block that all iterations of a loop pass. */
uint32_t cfg_end_of_iteration(const struct cfg *cfg, uint32_t header);

/* The one edge by which a block is entered, back edges aside; NULL if there are several. */
const struct edge *cfg_only_way_in(const struct cfg *cfg, uint32_t block);

/* Control can be lost in a loop or at an end. Lanes that end early do not count as lasting. */
enum flow { ANY_CONTROL, LASTING_LANES };

/* By block, whether all that runs its dominator comes to it. */
const bool *cfg_find_reconvergence(const struct cfg *cfg, enum flow who, struct arena *scratch);

/* Those that are reached, or that one dominates, in their order. */
#define FOR_EACH_BLOCK(b, cfg) FOR_RANKS(b, cfg, 0, (cfg)->reached)
#define FOR_EACH_DOMINATED(b, cfg, by) FOR_RANKS(b, cfg, (by).rank, (by).last_rank + 1)
#define FOR_RANKS(b, cfg, first, end)                                                              \
    for (uint32_t b##_rank = (first), (b);                                                         \
         b##_rank < (end) && ((b) = (cfg)->order[b##_rank], true); b##_rank++)

#define FOR_EACH_IN_EDGE(e, cfg, block)                                                            \
    for (uint32_t(e) = (cfg)->blocks.at[block].first_in; (e) != NONE;                              \
         (e) = (cfg)->edges.at[e].next_in)

/* Those that can be taken. */
#define FOR_EACH_OUT_EDGE(e, cfg, block)                                                           \
    for (uint32_t(e) = (cfg)->blocks.at[block].first_out;                                          \
         (e) < (cfg)->blocks.at[block].first_out + (cfg)->blocks.at[block].out_count; (e)++)       \
        if ((cfg)->edges.at[e].to != NONE)

#endif
