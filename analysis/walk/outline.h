/* What the walk knows of the source beforehand: the calls, and each function's control flow. */
#ifndef ANALYSIS_WALK_OUTLINE_H
#define ANALYSIS_WALK_OUTLINE_H

#include "analysis/graph/graph.h"

/* Walking costs a step for each word, and this many more for an image operation. */
enum { SITE_STEPS = 64 };

struct function_outline {
    enum root_kind root;
    uint32_t caller_count;
    uint64_t steps; /* to walk it once, with all that would be inlined in it */
    bool too_large; /* to be inlined in all of its callers */
    bool leads_to_sites, leads_to_branches;
    bool may_not_return; /* to a tangled caller, as a walk has found */

    /* outline_function finds the rest. Blocks are numbered from the function's first. */
    const struct cfg *cfg; /* NULL for one block that leads nowhere */
    /* A loop's blocks come in a row, and its exits after them. Only back edges lead back. */
    const uint32_t *order;
    bool has_live_outs; /* they have been looked for */
};

/* Ids that are defined in a loop and used after it. The lists end at item 0. */
struct live_out {
    uint32_t id, next;
};

struct block_outline {
    uint32_t position;      /* in the order */
    uint32_t loop_end;      /* if an edge leads back to it, the position after its loop; else 0 */
    uint32_t defined, used; /* lists of live-outs */
};

struct outline {
    struct module *module;
    struct arena *arena;
    struct budget *budget;
    struct function_outline *functions;
    struct block_outline *blocks;
    uint32_t *callers_first;
    VECTOR(struct live_out) live_outs;
};

/* Takes module, arena and budget. False, with the module's problem, for recursion. */
bool outline_module(struct outline *outline, uint64_t allowance);
/* For a function with a body. False, with the module's problem, for a branch out of it. */
bool outline_function(struct outline *outline, uint32_t function);
/* Returns whether there are any. Few loops need them, so they are found apart. */
bool outline_live_outs(struct outline *outline, uint32_t function);

enum block_end block_end_of(const uint32_t *terminator);

/* How many words each case's value takes in an OpSwitch. */
static inline uint32_t switch_literal_words(const struct module *module, const uint32_t *inst)
{
    const uint32_t *type = module_type(module, inst[1]);
    return inst_op(type) == SpvOpTypeInt && type[2] > 32 ? 2 : 1;
}

/*
 * The words of an instruction that may be ids of operands: from first to the end, but for
 * `literal`. Those before `literal` surely are.
 */
struct operand_words {
    uint32_t first, literal;
};

static inline struct operand_words inst_operand_words(const uint32_t *inst)
{
    const struct grammar *grammar = grammar_of(inst_op(inst));
    if (grammar->family == FAMILY_UNKNOWN)
        return (struct operand_words){1, 0};
    uint32_t first = 1U + grammar->has_type + grammar->has_result;
    return (struct operand_words){
        first, grammar->leading_ids == UINT8_MAX ? NONE : first + grammar->leading_ids};
}

#endif
