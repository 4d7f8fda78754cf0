/* Source blocks take turns by their numbers, so all ways into one have arrived by its turn. */
#include "analysis/walk/walker.h"
#include "support/number.h"

void start_source_block(struct walker *walker, uint32_t source)
{
    struct frame *frame = walker->frame;
    const struct block *block = target_of(walker, source)->block;
    const uint32_t *label = walker->module->words + block->begin;
    frame->source = source;
    frame->turn = source + 1;
    frame->next = label + inst_length(label);
    frame->next_call = block->first_call;
    frame->next_site = block->first_site;
    spend(walker, block->terminator - block->begin);
    if (block->has_phis)
        read_phis(walker, source);
}

/* Leaving a block */

/*
 * Only a function's first walk shows dead code, and only a loop's first iteration. It does not
 * start at a block that dominates no image operation.
 */
static bool shows_dead_code(const struct walker *walker, uint32_t source, bool starts)
{
    const struct open_loop *loop = innermost_loop(walker);
    return walker->frame->shows_dead_code && !(loop && loop->is_past_first_iteration) &&
           (!starts || target_of(walker, source)->dominates_site);
}

/* Only a loop's merge block gets its live-outs, so a loop with another way out stays rolled. */
static void leave_loops(struct walker *walker, uint32_t source)
{
    const struct frame *frame = walker->frame;
    for (uint32_t i = walker->loops.count;
         i > frame->first_loop && walker->loops.at[i - 1].end <= source; i--) {
        struct open_loop *loop = &walker->loops.at[i - 1];
        if (!cfg_dominates(frame->function->cfg, loop->header, source))
            continue;
        bool is_merge = loop->end == source && i == walker->loops.count;
        loop->must_roll |= !is_merge;
        if (is_merge)
            target_of(walker, source)->unrolled_before = loop->unrolls ? loop->header : 0;
        if (is_merge && loop->unrolls)
            move_live_outs(walker, source, WRITE_LIVE_OUTS);
    }
}

static void send(struct walker *walker, uint32_t source, uint32_t edge, bool is_dead)
{
    struct target *target = target_of(walker, source);
    if (source < walker->frame->turn && !target->is_open) /* from dead code */
        return;
    if (!is_dead)
        leave_loops(walker, source);
    if (target->block->has_phis)
        write_phis(walker, source, edge);
    add_arrival(walker, target, edge, is_dead);
}

static void jump(struct walker *walker, uint32_t source)
{
    const struct target *target = target_of(walker, source);
    const struct open_loop *loop = innermost_loop(walker);
    if (walker->is_dead && !shows_dead_code(walker, source, false))
        return;
    if (source == walker->frame->turn && !target->loop_end && !target->arrivals &&
        !target->block->has_phis && !(loop && loop->end == source))
        start_source_block(walker, source);
    else
        send(walker, source, NONE, walker->is_dead);
}

/* Gives each way out of the branch or switch its condition, without adding it to the graph. */
static struct edge *list_ways(struct walker *walker, const uint32_t *inst, uint32_t count)
{
    struct nodes *nodes = walker->nodes;
    struct cfg *cfg = &walker->graph->cfg;
    uint32_t condition = *take_components(walker, inst, inst[1], 1);
    VECTOR_RESERVE(walker->module->arena, cfg->edges, count);
    struct edge *ways = cfg->edges.at + cfg->edges.count;
    if (inst_op(inst) == SpvOpBranchConditional) {
        bool negated = node_computes(node_at(nodes, condition), SpvOpNot);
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
        any_case = node_binary(nodes, SpvOpBitwiseOr, 1, any_case, this_case);
    }
    ways[0] = (struct edge){walker->block, NONE, NONE, any_case, .taken_if = false};
    return ways;
}

static bool is_open(const struct walker *walker, const struct edge *way, const struct edge *cut)
{
    const struct node *condition = node_at(walker->nodes, way->condition);
    bool is_decided = condition->kind == NODE_CONSTANT && !node_value(condition) == way->taken_if;
    return !walker->is_dead &&
           (walker->frame->function->cfg->irreducible || (way != cut && !is_decided));
}

OUT_OF_LINE static void branch(struct walker *walker, const uint32_t *inst,
                               const struct cfg_block *source)
{
    const struct edge *targets = walker->frame->function->cfg->edges.at + source->first_out;
    struct cfg *cfg = &walker->graph->cfg;
    spend(walker, source->out_count);
    struct edge *ways = list_ways(walker, inst, source->out_count);
    const struct edge *cut = walker->is_dead ? NULL : note_loop_test(walker, inst, ways);
    uint32_t first = cfg->edges.count, open = 0, only = NONE;
    for (uint32_t i = 0; i < source->out_count; i++)
        open += is_open(walker, &ways[i], cut);
    if (open > 1) {
        current_block(walker)->end = source->end;
        current_block(walker)->first_out = first;
        current_block(walker)->out_count = source->out_count;
        cfg->edges.count += source->out_count;
    }
    for (uint32_t i = 0; i < source->out_count; i++) {
        bool is_taken = is_open(walker, &ways[i], cut);
        if (is_taken && open == 1) {
            only = targets[i].to;
        } else if (is_taken || shows_dead_code(walker, targets[i].to, !walker->is_dead)) {
            uint32_t state = slots_keep(&walker->slots);
            send(walker, targets[i].to, is_taken ? first + i : NONE, !is_taken);
            if (walker->slots.state != state)
                slots_restore(&walker->slots, state);
        }
    }
    if (only != NONE)
        jump(walker, only);
}

void end_source_block(struct walker *walker, const uint32_t *terminator)
{
    struct frame *frame = walker->frame;
    const struct cfg *cfg = frame->function->cfg;
    const struct cfg_block *source = &cfg->blocks.at[frame->source];
    frame->next = NULL;
    current_block(walker)->source = frame->function->source->first_block + source->source;
    if (source->end == ENDS_IN_JUMP)
        jump(walker, cfg->edges.at[source->first_out].to);
    else if (source->end > ENDS_IN_JUMP)
        branch(walker, terminator, source);
    else if (block_end_of(terminator) == ENDS_IN_RETURN)
        build_return(walker, terminator);
    else
        current_block(walker)->kills = op_kills(inst_op(terminator));
}

/* Entering one */

/* Whether it starts one side of an `if`, and stays in the source loop that the `if` is in. */
static bool is_side(const struct cfg *cfg, uint32_t source)
{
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
    if (!target->arrivals && !shows_dead_code(walker, source, true))
        return;
    if (!target->arrivals)
        add_arrival(walker, target, NONE, true);
    uint32_t before = walker->block;
    bool is_live = collect_arrivals(walker, target);
    join_arrivals(walker);
    if (is_live && target->unrolled_before)
        move_live_outs(walker, source, walker->block == before ? READ_CURRENT : READ_STALE);
    if (target->loop_end) {
        enter_loop(walker, source);
        return;
    }
    start_source_block(walker, source);
    if (walker->loops.count && walker->block != before &&
        is_side(walker->frame->function->cfg, source))
        current_block(walker)->side_in = context_of(walker, source).visit;
}

void walk(struct walker *walker)
{
    while (walker->frame && !walker->failed) {
        struct frame *frame = walker->frame;
        const struct open_loop *loop = innermost_loop(walker);
        budget_spend(walker->nodes->budget, 1);
        if (frame->next)
            run_instructions(walker);
        else if (loop && frame->turn == loop->end)
            end_iteration(walker);
        else if (frame->turn < frame->function->source->block_count)
            take_turn(walker, frame->turn++);
        else
            leave_function(walker);
    }
}
