/* Values that edges carry are variables: each way into a block writes them, and it reads them. */
#include "analysis/walk/walker.h"

/* The next of the phis that start a block, after the label or phi `inst`; or NULL. */
static const uint32_t *next_phi(const struct module *module, const uint32_t *inst)
{
    do
        inst += inst_length(inst);
    while (module_is_debug(module, inst) || inst_op(inst) == SpvOpNop);
    return inst_op(inst) == SpvOpPhi ? inst : NULL;
}

#define FOR_EACH_SOURCE_PHI(phi, module, block)                                                    \
    for (const uint32_t *(phi) = next_phi(module, (module)->words + (block)->begin); (phi);        \
         (phi) = next_phi(module, phi))

/* The id that the phi takes from the current block, or 0. Its inputs mostly come in their order. */
static uint32_t find_input(struct walker *walker, const uint32_t *phi, struct target *target)
{
    struct module *module = walker->module;
    uint32_t label = module->words[target_of(walker, walker->frame->source)->block->begin + 1];
    for (uint32_t i = 0, count = (inst_length(phi) - 3) / 2; i < count; i++) {
        uint32_t input = (target->last_input + i) % count, from = phi[4 + 2 * input];
        budget_spend(walker->nodes->budget, 1);
        if (from == label) {
            target->last_input = input;
            return phi[3 + 2 * input];
        }
        if (module_link(module, from, SpvOpLabel) == NONE)
            module_fail(module, PROBLEM_MALFORMED, phi, "%%%u is not a block", from);
    }
    return 0;
}

/* A bool is a constant past a branch on it. The edge may be NONE. */
static const uint32_t *as_tested(const struct walker *walker, const uint32_t *node, uint32_t edge)
{
    enum { MAX_STEPS = 32 };
    static const uint32_t bools[] = {ZERO_NODE, ONE_NODE};
    const struct cfg *cfg = &walker->graph->cfg;
    for (uint32_t step = 0, block = walker->block; step < MAX_STEPS && block; step++) {
        if (edge != NONE && cfg->edges.at[edge].condition == *node)
            return &bools[cfg->edges.at[edge].taken_if];
        edge = cfg->blocks.at[block].first_in;
        block = cfg->blocks.at[block].idom;
    }
    return node;
}

void write_phis(struct walker *walker, uint32_t source, uint32_t edge)
{
    struct target *target = target_of(walker, source);
    FOR_EACH_SOURCE_PHI(phi, walker->module, target->block) {
        struct layout type = layout(walker, phi[1]);
        uint32_t id = find_input(walker, phi, target);
        const uint32_t *at = id ? take_components(walker, phi, id, type.count) : walker->undefined;
        if (type.count == 1 && type.bits == 1 && !walker->frame->is_tangled &&
            !node_has_value(node_at(walker->nodes, *at)))
            at = as_tested(walker, at, edge);
        slot_write(&walker->slots, slot_for(walker, phi[2], type.count), at);
    }
}

const uint32_t *take_slot(struct walker *walker, uint32_t id, uint32_t count)
{
    const uint32_t *at = slot_read(slot_for(walker, id, count));
    slot_write(&walker->slots, walker->slot_of[id], walker->undefined);
    return at;
}

void read_phis(struct walker *walker, uint32_t source)
{
    FOR_EACH_SOURCE_PHI(phi, walker->module, target_of(walker, source)->block) {
        struct layout type = layout(walker, phi[1]);
        walker->frame->next = phi + inst_length(phi);
        define(walker, phi[2], type, take_slot(walker, phi[2], type.count));
    }
}

/*
 * SPIR-V lets a value of a loop be used after it with no phi, if its block dominates the loop's
 * merge block. Once the loop is unrolled, each exit brings its own copy of such a live-out.
 */
void move_live_outs(struct walker *walker, uint32_t merge, enum live_outs move)
{
    const struct module *module = walker->module;
    const struct cfg_block *blocks = walker->frame->function->cfg->blocks.at;
    uint32_t header = target_of(walker, merge)->unrolled_before;
    for (uint32_t b = blocks[merge].idom; b != NONE && b >= header; b = blocks[b].idom) {
        const struct block *block = target_of(walker, b)->block;
        budget_spend(walker->nodes->budget, (block->terminator - block->begin) / 4 + 1);
        FOR_EACH_INST(words, module->words + block->begin, module->words + block->terminator) {
            uint32_t id = module_result(module, words);
            struct value *value = &walker->values[id];
            if (value->kind == VALUE_PLACE && move == READ_STALE)
                value->kind = VALUE_STALE_PLACE;
            else if (value->count && move == WRITE_LIVE_OUTS)
                slot_write(&walker->slots, slot_for(walker, id, value->count), value->at);
            else if (value->count)
                value->at = take_slot(walker, id, value->count);
        }
    }
}
