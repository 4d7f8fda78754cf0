/*
 * Source blocks are taken in their outline's order, so all ways into one have arrived when its turn
 * comes. An OpPhi is a variable: each way in writes it, and its block reads it.
 */
#include "analysis/walk/walker.h"
#include "support/number.h"

static const struct block *source_block(const struct walker *walker, uint32_t source)
{
    return &walker->module->blocks.at[walker->frame->first_block + source];
}

/* Phis */

/* The next of the phis that start a block, after the label or phi `inst`; or NULL. */
static const uint32_t *next_phi(const struct module *module, const uint32_t *inst)
{
    do
        inst += inst_length(inst);
    while (module_is_debug(module, inst) || inst_op(inst) == SpvOpNop);
    return inst_op(inst) == SpvOpPhi ? inst : NULL;
}

#define FOR_EACH_SOURCE_PHI(phi, walker, source)                                                   \
    for (const uint32_t *(phi) = next_phi(                                                         \
             (walker)->module, (walker)->module->words + source_block(walker, source)->begin);     \
         (phi); (phi) = next_phi((walker)->module, phi))

static uint32_t first_phi_slot(struct walker *walker, uint32_t source)
{
    struct target *target = target_of(walker, source);
    if (target->first_slot)
        return target->first_slot - 1;
    target->first_slot = walker->slots.values.count + 1;
    FOR_EACH_SOURCE_PHI(phi, walker, source) {
        if (!walker->graph->is_coarse)
            slots_add(&walker->slots, layout(walker, phi[1]).count, NONE);
        for (uint32_t i = 4; i < inst_length(phi); i += 2)
            if (module_link(walker->module, phi[i], SpvOpLabel) == NONE)
                module_fail(walker->module, PROBLEM_MALFORMED, phi, "%%%u is not a block", phi[i]);
    }
    return target->first_slot - 1;
}

/* The id that the phi takes from the current block, or 0. Its inputs mostly come in their order. */
static uint32_t find_input(struct walker *walker, const uint32_t *phi, struct target *target)
{
    uint32_t label = walker->module->words[source_block(walker, walker->frame->source)->begin + 1];
    uint32_t count = (inst_length(phi) - 3) / 2;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t input = (target->last_input + i) % count;
        budget_spend(walker->nodes->budget, 1);
        if (phi[4 + 2 * input] == label) {
            target->last_input = input;
            return phi[3 + 2 * input];
        }
    }
    return 0;
}

/* A bool is a constant past a branch on it. The edge may be NONE. */
static uint32_t as_tested(const struct walker *walker, uint32_t node, uint32_t edge)
{
    enum { MAX_STEPS = 32 };
    const struct edge *edges = walker->graph->cfg.edges.at;
    for (uint32_t step = 0, block = walker->block; step < MAX_STEPS && !walker->frame->is_tangled;
         step++) {
        if (edge != NONE && edges[edge].condition == node)
            return edges[edge].taken_if ? ONE_NODE : ZERO_NODE;
        edge = walker->blocks.at[block].way_in;
        block = walker->blocks.at[block].dominator;
    }
    return node;
}

static void write_phis(struct walker *walker, uint32_t source, uint32_t edge)
{
    uint32_t slot = first_phi_slot(walker, source), components[MAX_COMPONENTS];
    FOR_EACH_SOURCE_PHI(phi, walker, source) {
        uint32_t count = layout(walker, phi[1]).count;
        uint32_t id = find_input(walker, phi, target_of(walker, source));
        budget_spend(walker->nodes->budget, count);
        if (id)
            take_components(walker, phi, id, components, count);
        if (id && count == 1 && layout(walker, phi[1]).bits == 1 &&
            !node_has_value(node_at(walker->nodes, *components)))
            *components = as_tested(walker, *components, edge);
        for (uint32_t i = 0; i < count; i++)
            if (!walker->graph->is_coarse)
                slots_write(&walker->slots, slot++, id ? components[i] : UNDEFINED_NODE);
            else if (id)
                add_effect(walker, components[i]);
    }
}

/* Their slots are left undefined, so that no later block has a phi for them. */
static void read_phis(struct walker *walker, uint32_t source)
{
    uint32_t slot = first_phi_slot(walker, source);
    FOR_EACH_SOURCE_PHI(phi, walker, source) {
        struct layout type = layout(walker, phi[1]);
        walker->frame->next = phi + inst_length(phi);
        if (walker->graph->is_coarse) {
            define_parts(walker, &(struct inst){.id = phi[2], .result = type},
                         node_unknown(walker->nodes));
            continue;
        }
        define(walker, phi[2], type, walker->slots.values.at + slot);
        for (uint32_t i = 0; i < type.count; i++)
            slots_write(&walker->slots, slot++, UNDEFINED_NODE);
    }
}

/* Live-outs are variables too. */
static void move_live_outs(struct walker *walker, uint32_t list, bool stores)
{
    if (!walker->live_out_slots)
        walker->live_out_slots = ARENA_ZEROED(walker->scratch, uint32_t, walker->module->id_count);
    for (; list; list = walker->outline->live_outs.at[list].next) {
        uint32_t id = walker->outline->live_outs.at[list].id, *slot = &walker->live_out_slots[id];
        struct layout type = layout(walker, module_type_id(walker->module, id));
        const struct value *value = value_of(walker, id);
        if (value->kind == VALUE_PLACE)
            let_escape(walker, id);
        if (value->count != type.count || !type.count)
            continue;
        if (!*slot)
            *slot = slots_add(&walker->slots, type.count, walker->frame->function) + 1;
        budget_spend(walker->nodes->budget, type.count);
        if (!stores)
            define(walker, id, type, walker->slots.values.at + *slot - 1);
        else
            slots_write_all(&walker->slots, *slot - 1, nodes_of(value), type.count);
    }
}

void start_source_block(struct walker *walker, uint32_t source)
{
    struct frame *frame = walker->frame;
    const struct block *block = source_block(walker, source);
    const struct block_outline *outline = &walker->outline->blocks[frame->first_block + source];
    frame->source = source;
    frame->position = outline->position + 1;
    frame->next = walker->module->words + block->begin;
    frame->next_call = block->first_call;
    frame->next_site = block->first_site;
    spend(walker, block->terminator - block->begin);
    if (block->has_phis)
        read_phis(walker, source);
    if (outline->used)
        move_live_outs(walker, outline->used, false);
}

/* Leaving a block */

/* Only a function's first walk shows dead code, and only a loop's first iteration. */
static bool shows_dead_code(const struct walker *walker)
{
    const struct open_loop *loop = innermost_loop(walker);
    return walker->frame->shows_dead_code && !(loop && loop->is_past_first_iteration);
}

static void send(struct walker *walker, uint32_t source, uint32_t edge, bool is_dead)
{
    const struct frame *frame = walker->frame;
    struct target *target = target_of(walker, source);
    uint32_t position = walker->outline->blocks[frame->first_block + source].position;
    if (position < frame->position && !target->is_open) /* from dead code */
        return;
    for (uint32_t i = walker->loops.count;
         !is_dead && i > frame->first_loop && walker->loops.at[i - 1].end <= position; i--)
        walker->loops.at[i - 1].has_early_exit = true;
    if (source_block(walker, source)->has_phis)
        write_phis(walker, source, edge);
    add_arrival(walker, target, edge, is_dead);
}

static void jump(struct walker *walker, uint32_t source)
{
    const struct frame *frame = walker->frame;
    const struct block_outline *outline = &walker->outline->blocks[frame->first_block + source];
    const struct open_loop *loop = innermost_loop(walker);
    if (walker->is_dead && !shows_dead_code(walker))
        return;
    if (outline->position == frame->position && !outline->loop_end &&
        !target_of(walker, source)->arrivals && !source_block(walker, source)->has_phis &&
        !(loop && loop->end == frame->position))
        start_source_block(walker, source);
    else
        send(walker, source, NONE, walker->is_dead);
}

/* Gives each way out of the branch or switch its condition, without adding it to the graph. */
static struct edge *list_ways(struct walker *walker, const uint32_t *inst, uint32_t condition,
                              uint32_t count)
{
    struct nodes *nodes = walker->nodes;
    struct cfg *cfg = &walker->graph->cfg;
    VECTOR_RESERVE(walker->module->arena, cfg->edges, count);
    struct edge *ways = cfg->edges.at + cfg->edges.count;
    if (inst_op(inst) == SpvOpBranchConditional) {
        bool negated = node_computes(node_at(nodes, condition), SpvOpLogicalNot);
        condition = negated ? node_at(nodes, condition)->operand[0] : condition;
        ways[0] = (struct edge){walker->block, NONE, NONE, condition, .taken_if = !negated};
        ways[1] = (struct edge){walker->block, NONE, NONE, condition, .taken_if = negated};
        return ways;
    }
    uint32_t words = switch_literal_words(walker->module, inst), any_case = ZERO_NODE;
    unsigned bits = value_of(walker, inst[1])->bits;
    const uint32_t *literal = inst + 3;
    for (uint32_t i = 1; i < count; i++, literal += words + 1) {
        uint64_t value = literal[0] | (words > 1 ? (uint64_t)literal[1] << 32 : 0);
        uint32_t this_case = node_equals(nodes, condition, bits, value & number_mask(bits));
        ways[i] = (struct edge){walker->block, NONE, NONE, this_case, .taken_if = true};
        any_case =
            node_compute(nodes, computation(SpvOpLogicalOr, 1, 1), any_case, this_case, NO_NODE);
    }
    ways[0] = (struct edge){walker->block, NONE, NONE, any_case, .taken_if = false};
    return ways;
}

/* Marks the ways that can be taken with a target, for now the source's. Returns how many. */
static uint32_t open_ways(struct walker *walker, const uint32_t *inst, struct edge *ways)
{
    const struct cfg *cfg = walker->frame->outline->cfg;
    const struct cfg_block *source = &cfg->blocks.at[walker->frame->source];
    uint32_t cut = note_loop_test(walker, inst, ways), count = 0;
    for (uint32_t i = 0; i < source->out_count; i++) {
        const struct node *condition = node_at(walker->nodes, ways[i].condition);
        if (!cfg->irreducible && (i == cut || (condition->kind == NODE_CONSTANT &&
                                               !node_value(condition) == ways[i].taken_if)))
            continue;
        ways[i].to = cfg->edges.at[source->first_out + i].to;
        count++;
    }
    return count;
}

OUT_OF_LINE static void branch(struct walker *walker, const uint32_t *inst,
                               const struct cfg_block *source)
{
    const struct edge *source_edges = walker->frame->outline->cfg->edges.at + source->first_out;
    uint32_t condition, only = NONE;
    take_components(walker, inst, inst[1], &condition, 1);
    spend(walker, source->out_count);
    if (walker->graph->is_coarse)
        add_effect(walker, condition);
    struct edge *ways = list_ways(walker, inst, condition, source->out_count);
    uint32_t open = walker->is_dead ? 0 : open_ways(walker, inst, ways);
    struct cfg *cfg = &walker->graph->cfg;
    if (open > 1) {
        current_block(walker)->end = source->end;
        current_block(walker)->first_out = cfg->edges.count;
        current_block(walker)->out_count = source->out_count;
        cfg->edges.count += source->out_count;
    }
    for (uint32_t i = 0; i < source->out_count; i++) {
        bool is_open = ways[i].to != NONE;
        ways[i].to = NONE;
        if (is_open && open == 1) {
            only = source_edges[i].to;
        } else if (is_open || shows_dead_code(walker)) {
            uint32_t state = slots_keep(&walker->slots);
            send(walker, source_edges[i].to, is_open ? (uint32_t)(ways + i - cfg->edges.at) : NONE,
                 !is_open);
            slots_restore(&walker->slots, state);
        }
    }
    if (only != NONE)
        jump(walker, only);
}

void end_source_block(struct walker *walker, const uint32_t *terminator)
{
    struct frame *frame = walker->frame;
    const struct cfg *cfg = frame->outline->cfg;
    uint32_t defined = walker->outline->blocks[frame->first_block + frame->source].defined;
    frame->next = NULL;
    current_block(walker)->source = frame->first_block + frame->source;
    if (defined)
        move_live_outs(walker, defined, true);
    switch (block_end_of(terminator)) {
    case ENDS_INVOCATION:
        break;
    case ENDS_IN_RETURN:
        build_return(walker, terminator);
        break;
    case ENDS_IN_JUMP:
        jump(walker, cfg->edges.at[cfg->blocks.at[frame->source].first_out].to);
        break;
    default:
        branch(walker, terminator, &cfg->blocks.at[frame->source]);
    }
}

/* Entering one */

/* Whether it starts one side of an `if`, and stays in the source loop that the `if` is in. */
static bool is_side(const struct walker *walker, uint32_t source)
{
    const struct cfg *cfg = walker->frame->outline->cfg;
    const struct cfg_block *block = &cfg->blocks.at[source];
    if (block->in_count != 1 || block->on_every_path)
        return false;
    uint32_t loop = cfg->blocks.at[block->idom].loop;
    return cfg->blocks.at[block->idom].end >= ENDS_IN_BRANCH &&
           (loop == NONE || cfg_loop_holds(cfg, source, loop));
}

/* A block that no edge of the source leads to may still hold an image operation. */
static void take_turn(struct walker *walker, uint32_t source)
{
    struct target *target = target_of(walker, source);
    if (!target->arrivals) {
        if (!shows_dead_code(walker))
            return;
        slots_keep(&walker->slots);
        add_arrival(walker, target, NONE, true);
    }
    collect_arrivals(walker, target);
    uint32_t before = walker->block;
    join_arrivals(walker);
    if (walker->outline->blocks[walker->frame->first_block + source].loop_end) {
        enter_loop(walker, source);
        return;
    }
    start_source_block(walker, source);
    if (walker->loops.count && walker->block != before && is_side(walker, source))
        current_block(walker)->side_in = find_nesting(walker, source).visit;
}

void walk(struct walker *walker)
{
    while (walker->frame && !walker->failed) {
        struct frame *frame = walker->frame;
        const struct open_loop *loop = innermost_loop(walker);
        budget_spend(walker->nodes->budget, 1);
        if (frame->next)
            run_instructions(walker);
        else if (loop && frame->position == loop->end)
            end_iteration(walker);
        else if (frame->position < walker->module->functions.at[frame->function].block_count)
            take_turn(walker, frame->outline->order[frame->position++]);
        else
            leave_function(walker);
    }
}
