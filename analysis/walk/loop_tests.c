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
 * Whether steps like the last would take the comparison's counter to its bound too late. That
 * spares the attempt, and steps_evenly checks it afterwards.
 */
static bool is_far_from_bound(struct walker *walker, struct open_loop *loop, const uint32_t *inst)
{
    struct target *last = target_of(walker, walker->frame->source);
    double sides[2];
    for (unsigned i = 0; i < 2; i++) {
        const struct value *value = value_of(walker, inst[3 + i]);
        uint64_t bits = node_value(node_at(walker->nodes, value->count ? *value->at : ZERO_NODE));
        sides[i] = op_rules[inst_op(inst)].reads == ORDER_FLOAT
                       ? number_to_double(bits, value->bits)
                       : (double)number_signed(bits, value->bits);
    }
    double gap = sides[1] - sides[0], step = last->last_gap - gap;
    last->last_gap = gap;
    return loop->iteration && loop->last_decided_exits == 1 && !loop->memory->steps_unevenly &&
           step != 0 && loop->iteration + gap / step > loop->most_trips + 0.5;
}

static const struct node *without_step(const struct graph *graph, uint32_t index)
{
    const struct node *node = graph_node(graph, index);
    for (int i = 0; i < 2 && (node_computes(node, SpvOpIAdd) || node_computes(node, SpvOpFAdd));
         i++)
        if (node_has_value(graph_node(graph, node->operand[i])))
            return graph_node(graph, node->operand[!i]);
    return node;
}

bool steps_evenly(const struct walker *walker, const struct open_loop *loop)
{
    const struct graph *graph = walker->graph;
    const struct value *a = value_of(walker, loop->far_test[3]),
                       *b = value_of(walker, loop->far_test[4]);
    bool is_first = a->count && b->count && node_has_value(graph_node(graph, *b->at));
    if (!is_first && !(a->count && b->count && node_has_value(graph_node(graph, *a->at))))
        return false;
    const struct node *phi = without_step(graph, *(is_first ? a : b)->at);
    return phi->kind == NODE_PHI && phi->block == loop->first_block && phi->phi.count == 2 &&
           without_step(graph, *graph_inputs(graph, phi).at) == phi;
}

/* Whether it compares a new constant with the same value as in the last iteration. */
static bool has_fixed_bound(const struct graph *graph, uint32_t condition, uint32_t last)
{
    const struct node *now = graph_node(graph, condition), *before = graph_node(graph, last);
    unsigned side = is_comparison(now) && graph_is_constant(graph, now->operand[0]);
    return is_comparison(before) && is_comparison(now) && now != before &&
           now->operand[side] == before->operand[side];
}

/*
 * A specialization constant rules out no branch, since other variants count too. But a test on one
 * must end a loop that is being unrolled. If it leaves no iteration, the loop is rolled instead, so
 * that its body is still seen.
 */
const struct edge *note_loop_test(struct walker *walker, const uint32_t *branch, struct edge *ways)
{
    struct open_loop *loop = innermost_loop(walker);
    const struct cfg *cfg = walker->frame->function->cfg;
    uint32_t block = walker->frame->source;
    const struct cfg_block *source = &cfg->blocks.at[block];
    if (!loop || !loop->unrolls || source->loop != loop->header)
        return NULL;
    uint32_t out = 0;
    while (out < source->out_count && !cfg_leaves_loop(cfg, source->first_out + out, source->loop))
        out++;
    if (out == source->out_count)
        return NULL;
    const uint32_t *counter = NULL;
    unsigned parts = find_decided_parts(walker, branch[1], &counter);
    uint32_t test = ways[out].condition, *kept = &target_of(walker, block)->last_condition;
    uint32_t last = loop->iteration ? *kept : NO_NODE;
    const struct node *node = node_at(walker->nodes, *kept = test);
    bool leaves = node_has_value(node) && (node_value(node) != 0) == ways[out].taken_if;
    struct edge *stay = source->end == ENDS_IN_BRANCH ? &ways[!out] : NULL;

    if (node->kind == NODE_SPEC && stay && (source->on_every_path || block == loop->header)) {
        struct loop_visit *visit = &walker->graph->visits.at[loop->visit];
        visit->rests_on_spec |= last && last != test;
        loop->decided_exits += last == test ? 0 : parts ? parts : 1;
        loop->must_roll |= leaves && !loop->iteration;
        ways[out].shortens_loop = !leaves && loop->memory->specializes_counters;
        if (leaves || (visit->rests_on_spec && !loop->memory->specializes_counters))
            return loop->iteration ? stay : NULL; /* the second is about to be attempted again */
    } else if (node->kind == NODE_CONSTANT) {     /* `while (true)` tells nothing */
        bool is_computed = module_def(walker->module, branch[1]) >= walker->module->functions_begin;
        loop->decided_exits += parts ? parts : is_computed;
    } else {
        loop->decided_exits += parts;
        loop->is_doubtful |= !loop->decided_exits && !loop->iteration && !loop->is_beyond_doubt;
        if (stay)
            stay->goes_on_unrolled = has_fixed_bound(walker->graph, test, last);
    }
    if (!stay || !counter || leaves || !is_far_from_bound(walker, loop, counter))
        return NULL;
    loop->must_roll = true;
    loop->far_test = counter;
    return stay;
}
