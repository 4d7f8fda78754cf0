/*
 * What the parts of the walk share. It runs through the SPIR-V as an interpreter would, with nodes
 * for values. It enters calls, goes round loops, and takes both ways of a branch that no constant
 * decides. "Source" is the module's, and "block" alone the graph's.
 *
 * Code that cannot run is walked once too, if it has image operations, so that they can be shown.
 * It is "dead": its blocks have no edges.
 */
#ifndef ANALYSIS_WALK_WALKER_H
#define ANALYSIS_WALK_WALKER_H

#include <string.h>

#include "analysis/walk/outline.h"
#include "analysis/walk/place.h"
#include "analysis/walk/slots.h"
#include "analysis/walk/walk.h"

enum value_kind {
    VALUE_NONE,
    VALUE_NODES,
    VALUE_PLACE,  /* a pointer into a variable that is kept in slots */
    VALUE_BROKEN, /* it rests on a malformed instruction */
};

enum { FEW_COMPONENTS = 6 };

/* What an id stands for at present. */
struct value {
    uint8_t kind, bits;
    uint16_t count; /* of its nodes; 0 for any other kind */
    union {
        uint32_t few[FEW_COMPONENTS];
        uint32_t *many;
        struct place place;
    };
};

/* Control on its way to a source block that the walk has yet to come to. */
struct arrival {
    uint32_t from;
    uint32_t edge; /* NONE for a jump, which needs no edge if its block can just go on */
    uint32_t state;
    uint32_t previous; /* to the same target; 0 ends the list */
    bool is_dead;
};

/* A source block, or the end of a function. */
struct target {
    uint32_t arrivals;
    uint32_t first_slot;        /* of its phis or the function's result, plus 1; 0 until needed */
    uint32_t last_input;        /* where its phis had the last arrival's input */
    uint32_t last_condition;    /* of its branch */
    double last_gap, last_step; /* between the sides of that, and since the time before */
    bool is_open;               /* it heads a loop that is being walked */
    bool too_large;             /* to unroll that loop */
};

/* So that a failed attempt at a loop can be taken back. */
struct change {
    uint32_t target, arrivals;
};

/* The dominator tree, as far as the walk has come. */
struct block_state {
    uint32_t dominator;
    uint32_t way_in; /* its one edge, or NONE */
    bool dominates_walk;
};

/* Where the walk is among the source's loops. */
struct nesting {
    uint32_t visit, iteration;
    uint32_t exclusive_key;
};

/* A function that is being walked. */
struct frame {
    uint32_t function, first_block;
    const struct function_outline *outline;
    const uint32_t *call; /* NULL for a root */
    uint32_t activation;  /* a key, the same each time that the same calls lead here */
    uint32_t path;
    struct nesting nesting;
    bool under_branch;
    bool is_tangled; /* it or a caller has a cycle that is no natural loop */
    bool shows_dead_code;
    uint32_t first_loop; /* among the open ones */
    uint64_t spent_before;

    uint32_t position;    /* of the next source block in the order */
    uint32_t source;      /* the current one, counted from the function's first */
    const uint32_t *next; /* in it; NULL between blocks */
    uint32_t next_call, next_site;
};

/* A source loop that is being walked. */
struct open_loop {
    uint32_t header, end; /* a source block, and the position after the loop */
    uint32_t memory;      /* see loops.c */
    struct nesting around;
    uint32_t entry, entry_edge, entry_state; /* the block before it */
    uint32_t outer_rolled_loop;
    uint32_t changes_before;
    uint64_t spent_before;
    bool is_dead;

    /* What earlier attempts have shown. */
    bool specializes_counters; /* a specialization constant ends it */
    bool holds_loop;           /* one with DontUnroll */
    bool is_beyond_doubt;      /* it ends in time, though its first test is open */
    unsigned rounds;           /* rolled attempts that lacked a phi */

    /* The current attempt. */
    bool unrolls;
    uint32_t most_trips;
    uint32_t first_node, computed_indices; /* at its start */
    bool is_past_first_iteration;          /* or an outer loop of its function is */
    uint32_t visit, iteration;
    uint32_t first_block, start_state;
    uint32_t first_start;                       /* in the walker's `starts` */
    unsigned decided_exits, last_decided_exits; /* by constants, in this iteration and the last */
    bool has_early_exit, must_roll;
    bool is_doubtful; /* no constant decides its first test, so inner loops are not unrolled yet */
    bool is_sketched; /* one was left rolled for that reason, so success needs another attempt */
};

struct texel_pointer {
    const uint32_t *inst;
    struct value operands[4];
};

struct walker {
    struct graph *graph;
    struct module *module;
    struct nodes *nodes;
    struct arena *scratch;
    const struct analysis_options *options;
    struct outline *outline;

    /* What earlier walks have learnt. A walk that learns more must be done again. */
    bool *escapes; /* by id: a pointer to the variable goes where we do not follow it */
    bool *follows_globals;
    bool must_restart;
    bool failed;

    struct value *values; /* by id, and one more that stands for any other */
    uint32_t id_count;
    uint32_t plain_components; /* a value with fewer needs only a copy; 0 if any may be decorated */
    struct layouts layouts;
    struct slots slots;
    index_vector outputs;     /* slots */
    uint32_t *live_out_slots; /* by id, plus 1 */
    VECTOR(struct texel_pointer) texel_pointers;
    const struct decoded_site **decoded; /* by source site */

    struct target *targets; /* the source blocks, then the functions */
    VECTOR(struct arrival) arrivals;
    VECTOR(struct change) changes;
    index_vector taken, states; /* the arrivals that are being merged, and their states */
    VECTOR(struct block_state) blocks;
    uint32_t block;
    uint32_t rolled_loop; /* the header of the innermost, or NONE */
    bool is_dead;

    VECTOR(struct frame) frames;
    struct frame *frame;                        /* the last */
    bool *is_active, *was_walked, *is_outlined; /* by function */
    VECTOR(struct open_loop) loops;
    VECTOR(struct loop_memory) memories;
    index_vector starts;

    uint32_t computed_indices; /* so far, into variables and vectors */
    bool expands;              /* it may inline and unroll */
    uint64_t allowance;
    uint64_t spent, wasted; /* on what is in the graph, and on attempts that were taken back */
    uint64_t *spent_on_function;
};

/* An instruction, or the one inside an OpSpecConstantOp. */
struct inst {
    const uint32_t *words;
    uint32_t op, type, id; /* type and id are 0 without a result */
    const uint32_t *operand;
    uint32_t operand_count;
    struct layout result;
};

static inline void spend(struct walker *walker, uint32_t steps)
{
    walker->spent += steps;
    budget_spend(walker->nodes->budget, steps);
}

/*
 * Whether a function or loop may grow to that many steps, of which `more` are yet to be spent. Each
 * leaves as much as it takes, so that a large one cannot starve the rest. Loops leave a quarter
 * for the calls after them.
 */
static inline bool has_room(const struct walker *walker, uint64_t steps, uint64_t more)
{
    uint64_t reserve = walker->loops.count ? walker->allowance / 4 : 0;
    return walker->spent + more + steps + reserve <= walker->allowance;
}

static inline struct layout layout(const struct walker *walker, uint32_t type)
{
    return layout_of(walker->layouts, type);
}

static inline struct value *value_of(const struct walker *walker, uint32_t id)
{
    return &walker->values[id < walker->id_count ? id : walker->id_count];
}

static inline const uint32_t *nodes_of(const struct value *value)
{
    return value->count <= FEW_COMPONENTS ? value->few : value->many;
}

static inline struct cfg_block *current_block(const struct walker *walker)
{
    return &walker->graph->cfg.blocks.at[walker->block];
}

static inline struct target *target_of(const struct walker *walker, uint32_t source)
{
    return &walker->targets[walker->frame->first_block + source];
}

/* NULL if the current function is in none. */
static inline struct open_loop *innermost_loop(const struct walker *walker)
{
    return walker->loops.count > walker->frame->first_loop
               ? &walker->loops.at[walker->loops.count - 1]
               : NULL;
}

static inline struct loop_visit *visit_of(const struct walker *walker, const struct open_loop *loop)
{
    return &walker->graph->visits.at[loop->visit];
}

/* A node that was last computed on another path is computed here too. Returns it. */
static inline uint32_t computed_here(struct walker *walker, uint32_t index)
{
    struct node *node = &walker->nodes->all.at[index];
    if (!walker->blocks.at[node->block].dominates_walk && !node->pinned)
        node->block = walker->block;
    return index;
}

/* values.c. Those that return false have done nothing, and leave it to build_opaque. */
void define_any(struct walker *walker, uint32_t id, struct layout type, const uint32_t *components);
/* Gives `count` components of an operand, whatever is wrong with it. */
void take_components(struct walker *walker, const uint32_t *words, uint32_t id,
                     uint32_t *components, uint32_t count);
/* Whether the id has no value, though it must. */
bool is_unusable(const struct walker *walker, uint32_t id);
void add_effect(struct walker *walker, uint32_t value);
void add_event(struct walker *walker, enum event_kind kind, uint32_t node, uint32_t detail);
/* The block that computes a node; 0 for a constant, or a load that a driver can move. */
uint32_t block_computing(const struct walker *walker, uint32_t index);
/* A pinned node over all of its operands. */
uint32_t depend_on_operands(struct walker *walker, const struct inst *inst, uint32_t op);
/* Defines the result as the components of a node. */
void define_parts(struct walker *walker, const struct inst *inst, uint32_t source);
/* For any instruction: it uses all of its operands, and we know nothing of its result. */
void build_opaque(struct walker *walker, const struct inst *inst);

/* `components` must have room for FEW_COMPONENTS, so that the usual copy needs no loop. */
static inline void define(struct walker *walker, uint32_t id, struct layout type,
                          const uint32_t *components)
{
    struct value *value = &walker->values[id];
    if (type.count >= walker->plain_components) {
        define_any(walker, id, type, components);
        return;
    }
    value->kind = VALUE_NODES;
    value->bits = type.bits;
    value->count = type.count;
    memcpy(value->few, components, sizeof value->few);
}

/* composites.c */
bool build_constant(struct walker *walker, const struct inst *inst);
bool build_composite(struct walker *walker, const struct inst *inst);

/* computations.c, arithmetic.c and subgroups.c */
bool compute_components(struct walker *walker, const uint32_t *words, uint32_t op,
                        const uint32_t *ids, uint32_t operand_count, uint32_t *components);
bool build_arithmetic(struct walker *walker, const struct inst *inst);
bool build_subgroup_operation(struct walker *walker, const struct inst *inst);

/* memory.c */
void build_variable(struct walker *walker, const uint32_t *words);
bool build_load(struct walker *walker, const uint32_t *words);
void build_store(struct walker *walker, const uint32_t *words);
void build_copy(struct walker *walker, const uint32_t *words);
bool build_chain(struct walker *walker, const uint32_t *words);
bool build_untyped_chain(struct walker *walker, const struct inst *inst);
void store_components(struct walker *walker, const uint32_t *words, uint32_t pointer,
                      const uint32_t *components, uint32_t count);
/* If the id points into a followed variable, that one is memory from the next walk on. */
void let_escape(struct walker *walker, uint32_t id);
void note_buffer_access(struct walker *walker, enum event_kind kind, uint32_t pointer);

/* sites.c */
void build_site(struct walker *walker, const struct inst *inst, uint32_t source);
void build_texel_pointer(struct walker *walker, const struct inst *inst);

/* instructions.c */
void build_globals(struct walker *walker);
/* Goes on in the current source block, to its end or into a call. */
void run_instructions(struct walker *walker);

/* joins.c */
uint32_t open_block(struct walker *walker, uint32_t dominator, uint32_t way_in);
/* The edge that ends a block with a jump. Its target is yet to be set. */
uint32_t jump_from(struct walker *walker, uint32_t index);
void add_arrival(struct walker *walker, struct target *target, uint32_t edge, bool is_dead);
/* Moves a target's arrivals to `taken`: the live ones, if there are any. Returns whether so. */
bool collect_arrivals(struct walker *walker, struct target *target);
/* Opens the block that those lead to, and gives the slots their values there. */
void join_arrivals(struct walker *walker);
void take_back_arrivals(struct walker *walker, uint32_t changes);

/* blocks.c */
void start_source_block(struct walker *walker, uint32_t source);
void end_source_block(struct walker *walker, const uint32_t *terminator);
/* Goes through the function that has just been entered, with all that it calls. */
void walk(struct walker *walker);

/* loops.c */
/* Where a source block is. */
struct nesting find_nesting(struct walker *walker, uint32_t source);
/* Both start a source block, unless the loop is done. */
void enter_loop(struct walker *walker, uint32_t header);
void end_iteration(struct walker *walker);

/* loop_tests.c */
/* Tells the innermost loop of a branch, with its ways. Returns one that it rules out, or NONE. */
uint32_t note_loop_test(struct walker *walker, const uint32_t *terminator, struct edge *ways);

/* calls.c */
/* Returns whether the walk has gone into the callee. */
bool build_call(struct walker *walker, const struct inst *inst, uint32_t call);
void enter_root(struct walker *walker, uint32_t function, enum root_kind kind);
void build_return(struct walker *walker, const uint32_t *terminator);
/* At the end of its blocks. */
void leave_function(struct walker *walker);

#endif
