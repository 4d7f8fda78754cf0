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

#include "analysis/passes.h"
#include "analysis/walk/slots.h"
#include "spirv/effects.h"

/* Walking costs a step for each word, and this many more for an image operation. */
enum { SITE_STEPS = 64 };

enum value_kind {
    VALUE_NONE,
    VALUE_NODES,
    VALUE_PLACE,       /* a pointer into a variable that is kept in a slot */
    VALUE_STALE_PLACE, /* one that is past its loop, and may be of the wrong iteration */
    VALUE_BROKEN,      /* it rests on a malformed instruction */
};

/* What an id stands for at present. What it points to never changes, so values share that. */
struct value {
    union {
        const uint32_t *at;
        const struct place *place;
    };
    uint16_t count; /* of its nodes; 0 for any other kind */
    uint8_t bits, kind;
};

/* A source block, or the end of a function. */
struct target {
    const struct block *block;
    uint32_t loop_end;        /* if an edge leads back to it, the block after its loop; else 0 */
    uint32_t arrivals;        /* a list, which ends at item 0 */
    uint32_t unrolled_before; /* the header of the unrolled loop that they come from, or 0 */
    uint32_t last_input;      /* where its phis had the last arrival's input */
    uint32_t last_condition;  /* of its branch, in the last iteration */
    double last_gap;          /* between the sides of that comparison */
    bool leads_to_sites, dominates_site; /* by itself or its calls; or a block that it dominates */
    bool is_open;                        /* it heads a loop that is being walked */
    bool too_large;                      /* to unroll that loop */
};

/* Control on its way to a target that the walk has yet to come to. */
struct arrival {
    struct target *target;
    uint32_t previous; /* in the target's list */
    uint32_t from, state;
    uint32_t edge; /* NONE for a jump, which needs no edge if its block can just go on */
    bool is_dead;
};

/* What the walk knows of a function. */
struct outline {
    const struct function *source;
    const uint32_t *inst; /* its OpFunction */
    uint32_t length;      /* in words, up to its last terminator */
    enum root_kind root;
    unsigned stages; /* the traits of those that start in it */
    uint32_t caller_count;
    uint64_t steps, spent; /* to walk it once, with all that would be inlined in it; and so far */
    uint64_t large_calls;  /* of functions that are too large, among all that */
    bool too_large;        /* to be inlined in all of its callers */
    bool leads_to_sites, leads_to_branches;
    bool is_active, was_walked;
    bool is_outlined, runs_apart; /* the second if it is, or a caller does */

    /* From its first visit. Source blocks are numbered so that a loop's come in a row. */
    const struct cfg *cfg;
    struct target *targets; /* one for each, and one for its end */
};

/* A function that is being walked. */
struct frame {
    struct outline *function;
    const uint32_t *call; /* NULL for a root */
    uint32_t activation;  /* a key, the same each time that the same calls lead here */
    struct context context;
    bool is_tangled; /* it or a caller has a cycle that is no natural loop */
    bool shows_dead_code;
    uint32_t first_loop; /* among the open ones */
    uint64_t spent_before;

    uint32_t source, turn; /* the current source block, and the one whose turn is next */
    const uint32_t *next;  /* in the current one; NULL between blocks */
    uint32_t next_call, next_site;
};

/* What is known of a loop under one chain of calls. It spares the outer loops' next attempts. */
struct loop_memory {
    uint32_t number; /* for keys */
    VECTOR(struct change) changes;
    bool stays_rolled;
    bool specializes_counters; /* a specialization constant ends it */
    bool steps_unevenly;       /* so one step does not tell when it ends */
};

/* A source loop that is being walked. */
struct open_loop {
    uint32_t header, end;
    struct loop_memory *memory;
    struct context around;
    struct arrival entry;
    uint32_t outer_rolled_loop, arrivals_before;
    uint64_t spent_before;

    /* What earlier attempts have shown. */
    bool holds_loop;          /* one with DontUnroll */
    bool is_beyond_doubt;     /* it ends in time, though its first test is open */
    const uint32_t *far_test; /* a comparison that seemed to end it too late */
    unsigned rounds;          /* rolled attempts that lacked a phi */

    /* The current attempt. */
    bool unrolls, must_roll;
    uint32_t most_trips, visit, iteration;
    uint32_t first_block, first_node, start_state, computed_indices; /* at its start */
    uint32_t second_state;                      /* at the start of its second iteration */
    bool is_past_first_iteration;               /* or an outer loop of its function is */
    unsigned decided_exits, last_decided_exits; /* by constants, in this iteration and the last */
    bool is_doubtful; /* no constant decides its first test, so inner loops are not unrolled yet */
    bool is_sketched; /* one was left rolled for that reason, so success needs another attempt */
};

/* What a walk may find out about an id too late. It is then done again. */
enum lesson {
    ESCAPES = 1,        /* a pointer to it goes where we do not follow; id 0 is every global */
    MAY_NOT_RETURN = 2, /* to a tangled caller */
};

struct walker {
    struct graph *graph;
    struct module *module;
    struct nodes *nodes;
    struct arena *scratch;
    const struct analysis_options *options;
    uint8_t *lessons; /* by id. Only these last from walk to walk. */
    bool must_restart, failed;

    struct value *values; /* by id, and one more that stands for any other */
    uint32_t id_count;
    unsigned exact_widths; /* their sum: a driver may not apply all identities to floats of those */
    bool has_decorations;  /* that change a value */
    const struct layout *layouts;
    const uint32_t *undefined; /* as many UNDEFINED_NODE as any value has */
    struct slots slots;
    struct slot **slot_of; /* by id */
    struct slot *last_slot;
    VECTOR(struct slot *) outputs;
    bool shares_outputs;
    VECTOR(struct texel_pointer) texel_pointers;
    const struct decoded_site **decoded; /* by source site */

    VECTOR(struct arrival) arrivals, taken; /* the second are being merged */
    uint32_t block;
    uint32_t rolled_loop; /* the header of the innermost, or NONE */
    bool is_dead;

    struct outline *functions, **callers_first;
    const struct cfg *one_block;  /* shared by the functions without a branch */
    struct frame *frames, *frame; /* a stack, and its top */
    VECTOR(struct open_loop) loops;
    VECTOR(struct loop_memory *) memories;

    uint32_t computed_indices; /* so far, into variables and vectors */
    bool expands;              /* it may inline and unroll */
    uint64_t allowance;
    uint64_t spent, wasted; /* on what is in the graph, and on attempts that were taken back */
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

static inline void learn(struct walker *walker, uint32_t id, enum lesson lesson)
{
    walker->must_restart |= !(walker->lessons[id] & lesson);
    walker->lessons[id] |= (uint8_t)lesson;
}

static inline struct layout layout(const struct walker *walker, uint32_t type)
{
    return walker->layouts[type < walker->id_count ? type : walker->id_count];
}

static inline struct value *value_of(const struct walker *walker, uint32_t id)
{
    return &walker->values[id < walker->id_count ? id : walker->id_count];
}

static inline struct cfg_block *current_block(const struct walker *walker)
{
    return &walker->graph->cfg.blocks.at[walker->block];
}

static inline struct target *target_of(const struct walker *walker, uint32_t source)
{
    return &walker->frame->function->targets[source];
}

/* NULL if the current function is in none. */
static inline struct open_loop *innermost_loop(const struct walker *walker)
{
    return walker->loops.count > walker->frame->first_loop
               ? &walker->loops.at[walker->loops.count - 1]
               : NULL;
}

/* Room for the nodes of a value. The step for each word has paid for a vector's. */
static inline uint32_t *new_components(struct walker *walker, uint32_t count)
{
    if (count > 4)
        budget_spend(walker->nodes->budget, 2 * count);
    return ARENA_ARRAY(walker->scratch, uint32_t, count);
}

/* values.c. A builder that returns false has done nothing, and leaves it to build_opaque. */
const uint32_t *decorate(struct walker *walker, uint32_t id, struct layout type,
                         const uint32_t *at);
/* `count` components of an operand, whatever is wrong with it. */
const uint32_t *take_components(struct walker *walker, const uint32_t *words, uint32_t id,
                                uint32_t count);
/* Whether the id has no value, though it must. */
bool is_unusable(const struct walker *walker, uint32_t id);
void add_effects(struct walker *walker, const uint32_t *values, uint32_t count);
void add_event(struct walker *walker, enum event_kind kind, uint32_t node, uint32_t detail);
/* The block that computes a node; 0 for a constant, or a load that a driver can move. */
uint32_t block_computing(const struct walker *walker, uint32_t index);
/* A NODE_OPAQUE over a value's components and one more node. */
uint32_t depend_on(struct walker *walker, uint32_t op, const struct value *value, uint32_t more);
/* A pinned one over all of an instruction's operands. */
uint32_t depend_on_operands(struct walker *walker, const uint32_t *words, uint32_t op);
/* The components of a node; `what` is as for node_components. */
uint32_t *parts_of(struct walker *walker, union head what, uint32_t source, uint32_t count);
/* Gives an instruction's result, if it has one, those of a formula. */
void define_parts(struct walker *walker, const uint32_t *words, uint32_t source);
/* For any instruction: it uses all of its operands, and we know nothing of its result. */
void build_opaque(struct walker *walker, const uint32_t *words);

/* Is true, for builders to return. */
static inline bool define(struct walker *walker, uint32_t id, struct layout type,
                          const uint32_t *at)
{
    at = walker->has_decorations ? decorate(walker, id, type, at) : at;
    walker->values[id] = (struct value){{at}, type.count, type.bits, VALUE_NODES};
    return true;
}

/* place.c. The first goes to a member or an element; false if it has none such. */
bool place_enter(struct walker *walker, struct place *place, uint32_t word, bool is_literal);
/* Both take all the components of the variable or composite. */
const uint32_t *place_read(struct walker *walker, const struct place *place, const uint32_t *all);
void place_write(struct walker *walker, const struct place *place, uint32_t *all,
                 const uint32_t *values);

/* composites.c. Each gives the components of a result of that type, or NULL. */
typedef const uint32_t *composer(struct walker *walker, const uint32_t *words, struct layout type);
composer compose_constant, compose_construct, compose_replicate, compose_shuffle, compose_extract,
    compose_insert;

/* arithmetic.c and subgroups.c */
bool build_arithmetic(struct walker *walker, const uint32_t *words, uint32_t op, uint32_t first);
bool build_subgroup_operation(struct walker *walker, const uint32_t *words);

/* memory.c */
/* The id's slot. It is undefined at first. */
struct slot *slot_for(struct walker *walker, uint32_t id, uint32_t count);
void build_variable(struct walker *walker, const uint32_t *words);
bool build_chain(struct walker *walker, const uint32_t *words);
bool build_untyped_chain(struct walker *walker, const uint32_t *words);
/* NULL if the pointer has no value, or points to a variable of another size. */
const uint32_t *load(struct walker *walker, uint32_t pointer, uint32_t access, uint32_t count);
void store(struct walker *walker, const uint32_t *words, uint32_t pointer, const uint32_t *values,
           uint32_t count);
void build_copy(struct walker *walker, const uint32_t *words);
void note_buffer_access(struct walker *walker, enum event_kind kind, uint32_t pointer);

/* sites.c */
void build_site(struct walker *walker, const uint32_t *words, uint32_t source);
void build_texel_pointer(struct walker *walker, const uint32_t *words);

/* instructions.c */
void build_globals(struct walker *walker);
/* Goes on in the current source block, to its end or into a call. */
void run_instructions(struct walker *walker);

/* outline.c. They are false, with the module's problem, for recursion and for a wild branch. */
bool outline_calls(struct walker *walker);
bool outline_blocks(struct walker *walker, struct outline *function);
enum block_end block_end_of(const uint32_t *terminator);

/* joins.c */
uint32_t open_block(struct walker *walker, uint32_t dominator, uint32_t way_in);
/* The edge that ends a block with a jump. Its target is yet to be set. */
uint32_t jump_from(struct walker *walker, uint32_t index);
void add_arrival(struct walker *walker, struct target *target, uint32_t edge, bool is_dead);
/* Moves a target's arrivals to `taken`: the live ones, if there are any. Returns whether so. */
bool collect_arrivals(struct walker *walker, struct target *target);
/* Leads those to a block. Returns where phi_lists has their edges. */
uint32_t link_arrivals(struct walker *walker, uint32_t block);
/* Opens the block that they lead to, and gives the slots their values there. */
void join_arrivals(struct walker *walker);
/* Gives a phi one component of what each brings. */
void set_phi_inputs(struct walker *walker, uint32_t phi, uint32_t edges, const uint32_t *const *row,
                    uint32_t component);

/* phis.c */
void write_phis(struct walker *walker, uint32_t source, uint32_t edge);
void read_phis(struct walker *walker, uint32_t source);
/* It is left undefined, so that no later block has a phi for it. */
const uint32_t *take_slot(struct walker *walker, uint32_t id, uint32_t count);
/* They are current if the walk comes straight from the only exit. */
enum live_outs { WRITE_LIVE_OUTS, READ_CURRENT, READ_STALE };
void move_live_outs(struct walker *walker, uint32_t merge, enum live_outs move);

/* blocks.c */
void start_source_block(struct walker *walker, uint32_t source);
void end_source_block(struct walker *walker, const uint32_t *terminator);
/* Goes through the function that has just been entered, with all that it calls. */
void walk(struct walker *walker);

/* loops.c */
struct context context_of(struct walker *walker, uint32_t source);
/* Both start a source block, unless the loop is done. */
void enter_loop(struct walker *walker, uint32_t header);
void end_iteration(struct walker *walker);

/* loop_tests.c */
/* Tells the innermost loop of a branch, with its ways. Returns one that it rules out, or NULL. */
const struct edge *note_loop_test(struct walker *walker, const uint32_t *branch, struct edge *ways);
/* Whether the far test of a rolled loop compares a constant with a counter of equal steps. */
bool steps_evenly(const struct walker *walker, const struct open_loop *loop);

/* calls.c */
/* Returns whether the walk has gone into the callee. */
bool build_call(struct walker *walker, const uint32_t *words, uint32_t call);
void enter_root(struct walker *walker, struct outline *function, enum root_kind kind);
void build_return(struct walker *walker, const uint32_t *terminator);
/* At the end of its blocks. */
void leave_function(struct walker *walker);

#endif
