/* What the exits of a loop that is being unrolled tell: whether constants will end it in time. */
#include "analysis/walk/walker.h"
#include "support/number.h"

/* Counts its comparisons that constants have decided, as in `i < 4 && !hit`, and gives one. */
static unsigned find_decided_parts(const struct walker *walker, uint32_t condition,
                                   const uint32_t **one)
{
    enum { MAX_PARTS = 24 };
    uint32_t parts[MAX_PARTS] = {condition}, found = 0;
    for (unsigned i = 0, count = 1; i < count; i++) {
        const uint32_t *inst = module_def(walker->module, parts[i]);
        const struct value *value = value_of(walker, parts[i]);
        uint32_t op = inst_op(inst);
        if (op < OP_OWN && op_rules[op].holds_if && value->count && inst != *one &&
            node_has_value(graph_node(walker->graph, *value->at))) {
            *one = inst;
            found++;
        }
        unsigned step = op == SpvOpPhi ? 2 : op >= SpvOpAny && op <= SpvOpSelect;
        for (uint32_t word = 3; step && word < inst_length(inst) && count < MAX_PARTS; word += step)
            parts[count++] = inst[word];
    }
    return found;
}

/*
 * Whether the comparison's counter, which starts at 0 or has made two equal steps, is too far from
 * its bound. This only spares the attempt: a rolled loop gets its count all the same.
 */
static bool is_far_from_bound(struct walker *walker, const struct open_loop *loop,
                              const uint32_t *inst)
{
    struct target *last = target_of(walker, walker->frame->source);
    double sides[2];
    for (unsigned i = 0; i < 2; i++) {
        const struct value *value = value_of(walker, inst[3 + i]);
        uint64_t bits =
            node_value(graph_node(walker->graph, value->count == 1 ? *value->at : ZERO_NODE));
        sides[i] = op_rules[inst_op(inst)].reads == ORDER_FLOAT
                       ? number_to_double(bits, value->bits)
                       : (double)number_signed(bits, value->bits);
    }
    double gap = sides[1] - sides[0], step = last->last_gap - gap;
    bool is_steady = loop->iteration && step != 0 &&
                     (step == last->last_step || (loop->iteration == 1 && step == sides[0]));
    last->last_step = loop->iteration ? step : 0;
    last->last_gap = gap;
    return is_steady && loop->last_decided_exits == 1 && gap / step > (double)loop->most_trips + 1;
}

/* Whether it compares a new constant with the same value as in the last iteration. */
static bool has_fixed_bound(struct walker *walker, const struct open_loop *loop, uint32_t condition)
{
    uint32_t *last = &target_of(walker, walker->frame->source)->last_condition;
    const struct node *now = graph_node(walker->graph, condition),
                      *before = graph_node(walker->graph, *last);
    unsigned side = is_comparison(now) && graph_is_constant(walker->graph, now->operand[0]);
    *last = condition;
    return loop->iteration && is_comparison(now) && now != before &&
           now->operand[side] == before->operand[side];
}

/*
 * A specialization constant rules out no branch, since other variants count too. But it must end a
 * loop that is being unrolled. A loop that it empties is rolled, so that its body is still seen.
 */
static const struct edge *note_specialized_exit(struct walker *walker, struct open_loop *loop,
                                                struct edge *ways, uint32_t out, unsigned weight)
{
    uint32_t *last = &target_of(walker, walker->frame->source)->last_condition;
    bool counts = loop->iteration && *last != ways->condition;
    bool leaves = !node_value(node_at(walker->nodes, ways->condition)) != ways[out].taken_if;
    *last = ways->condition;
    walker->graph->visits.at[loop->visit].rests_on_spec |= counts;
    loop->decided_exits += counts || !loop->iteration ? weight : 0;
    loop->must_roll |= leaves && !loop->iteration;
    ways[out].shortens_loop = !leaves && loop->specializes_counters;
    return leaves && loop->iteration ? &ways[!out] : NULL;
}

const struct edge *note_loop_test(struct walker *walker, const uint32_t *branch, struct edge *ways)
{
    struct open_loop *loop = innermost_loop(walker);
    const struct cfg *cfg = walker->frame->function->cfg;
    const struct cfg_block *source = &cfg->blocks.at[walker->frame->source];
    if (!loop || !loop->unrolls || source->loop != loop->header)
        return NULL;
    uint32_t out = 0;
    while (out < source->out_count && !cfg_leaves_loop(cfg, source->first_out + out, source->loop))
        out++;
    if (out == source->out_count)
        return NULL;
    const uint32_t *counter = NULL;
    unsigned parts = find_decided_parts(walker, branch[1], &counter);
    struct node condition = *node_at(walker->nodes, ways[out].condition);
    bool is_branch = source->end == ENDS_IN_BRANCH;
    const struct edge *cut = NULL;
    if (condition.kind == NODE_SPEC && is_branch) {
        cut = note_specialized_exit(walker, loop, ways, out, parts ? parts : 1);
    } else if (condition.kind == NODE_CONSTANT) { /* `while (true)` tells nothing */
        loop->decided_exits +=
            parts ? parts
                  : module_def(walker->module, branch[1]) >= walker->module->functions_begin;
    } else {
        loop->decided_exits += parts;
        loop->is_doubtful |= !loop->decided_exits && !loop->iteration && !loop->is_beyond_doubt;
        if (is_branch)
            ways[!out].goes_on_unrolled = has_fixed_bound(walker, loop, ways->condition);
    }
    bool leaves = node_has_value(&condition) && !node_value(&condition) != ways[out].taken_if;
    if (!is_branch || !counter || leaves || !is_far_from_bound(walker, loop, counter))
        return cut;
    loop->must_roll = true;
    return &ways[!out];
}
