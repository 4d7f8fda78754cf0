/* What the parts of graph_expand share. `source` is the graph that is read, `graph` its copy. */
#ifndef ANALYSIS_EXPAND_EXPANDER_H
#define ANALYSIS_EXPAND_EXPANDER_H

#include "analysis/expand/outline.h"

/* The most times that a loop may go round, and how deep calls, and then loops, are expanded. */
enum { MAX_TRIPS = 32, MAX_CALL_DEPTH = 96, MAX_EXPANSION_DEPTH = 128 };

/* An edge of the copy whose target is not there yet, and the values that it brings. */
struct arrival {
    uint32_t edge, first_value;
    uint32_t previous; /* to the same target; 0 ends the list */
};

/* A loop that is being unrolled. */
struct unrolling {
    uint32_t iteration;
    bool abandoned;
};

/* Of a source block, in the copy that is being made of its function. */
struct block_state {
    uint32_t arrivals;
    struct node_list live_outs; /* at the end of an unrolled loop, the values that leave it */
    /* Of a loop's header. Its back edges go to `rolled_copy`, unless it is being unrolled. */
    struct unrolling *unrolling;
    uint32_t rolled_copy;
    struct loop_shape *shape;
    uint32_t reduction_test; /* the test with which it had a reduction's shape; or NO_NODE */
    bool too_large;
};

/* A function that is being copied. */
struct inlined_call {
    uint32_t function, path;
    uint32_t *call_paths; /* by its calls, their paths plus 1; 0 until they are needed */
    uint32_t returns;     /* a list of arrivals */
};

/* A call that was not inlined. Its callee is copied after all that calls it. */
struct kept_call {
    uint32_t callee; /* of the source */
    uint32_t path;
    uint32_t first_argument; /* in the lists */
    uint32_t next;           /* to the same function, or NONE */
};

struct charge {
    uint32_t function;
    uint64_t steps;
};

struct expander {
    const struct graph *source;
    const struct solution *solution;
    struct outline outline;
    struct graph *graph;
    struct arena *scratch;

    uint32_t *copy_of;  /* by source node, its latest copy */
    const bool *steers; /* by source node, once reductions.c needs it */
    struct block_state *blocks;
    VECTOR(struct arrival) arrivals;
    index_vector values;
    VECTOR(uint32_t *) call_paths;       /* by path, as in struct inlined_call */
    VECTOR(struct kept_call) kept_calls; /* by call of the copy */

    struct inlined_call *frame;
    uint32_t block; /* of the copy: the open one, or NONE where control cannot come */
    uint32_t depth, unrolled_loops;
    uint32_t iteration; /* of the innermost of them */
    bool in_summary;

    uint64_t allowance;
    uint64_t spent;  /* on what is in the copy */
    uint64_t wasted; /* on loops that were unrolled in vain */
    uint64_t *spent_on_function;
    VECTOR(struct charge) charges; /* the additions to the above, so that they can be taken back */
};

/* copy_nodes.c */
void copy_constants(struct expander *expander);
/* Copies nodes, effects and sites into the open block. */
void copy_span(struct expander *expander, struct span span);

/* copy_blocks.c */
uint32_t open_block(struct expander *expander, uint32_t predicate);
/* Ends the open block with an edge, whose target is yet to be set. */
uint32_t add_jump(struct expander *expander);
/* Opens the block that the arrivals lead to, and gives the phis and live-outs their values. */
void take_arrivals(struct expander *expander, uint32_t *arrivals, struct node_list phis,
                   struct node_list live_outs);
/* Copies a source block, from the open block on, with those that it goes on in. Returns the next
 * rank. */
uint32_t copy_block(struct expander *expander, uint32_t block);
/* Copies the blocks in a range of ranks that have arrivals, but not those that `stop` dominates. */
void copy_blocks(struct expander *expander, uint32_t first_rank, uint32_t last_rank, uint32_t stop);

/* inline.c */
void copy_call(struct expander *expander, uint32_t call);
/* Copies a function whose parameters have their values, and gives its outputs theirs. */
void copy_body(struct expander *expander, struct inlined_call frame);

/* unroll.c. Both start in the block before the loop, with the header's phis at their first values.
 */
bool try_unrolling(struct expander *expander, uint32_t header);
void open_rolled_loop(struct expander *expander, uint32_t header);

/* Only in a module that breaks SSA's rules can a copy be gone. */
static inline uint32_t copy_of(const struct expander *expander, uint32_t node)
{
    uint32_t copy = expander->copy_of[node];
    return copy < expander->graph->nodes.count ? copy : UNKNOWN_NODE;
}

/* What is constant in every copy keeps the node that copy_constants gave it. */
static inline void set_copy(struct expander *expander, uint32_t node, uint32_t copy)
{
    if (!solution_is_constant(expander->solution, node))
        expander->copy_of[node] = copy;
}

/* In the copy, what is made from specialization constants is one too. */
static inline bool has_known_value(const struct node *node)
{
    return node->kind == NODE_CONSTANT || node->kind == NODE_SPEC;
}

/* Whether a choice between the two is surely no constant. */
static inline bool surely_differ(const struct node *a, const struct node *b)
{
    return a->varies || b->varies ||
           (a->kind == NODE_CONSTANT && b->kind == NODE_CONSTANT &&
            node_constant(a) != node_constant(b));
}

static inline uint32_t open_predicate(const struct expander *expander)
{
    return expander->graph->cfg.blocks.at[expander->block].predicate;
}

static inline void spend(struct expander *expander, uint32_t steps)
{
    expander->spent += steps;
    budget_spend(expander->graph->budget, steps);
}

/*
 * Whether a function or loop may grow to that many steps, of which `more` are yet to be spent. Each
 * leaves as much as it takes, so that a large one cannot starve the rest. Loops leave a quarter
 * for the calls after them.
 */
static inline bool has_room(const struct expander *expander, uint64_t steps, uint64_t more)
{
    uint64_t reserve = expander->unrolled_loops ? expander->allowance / 4 : 0;
    return expander->spent + more + steps + reserve <= expander->allowance;
}

#endif
