#include "analysis/counts/ranges.h"

#include <string.h>

#include "analysis/counts/built_ins.h"
#include "analysis/counts/loop_test.h"
#include "analysis/counts/transfer.h"
#include "support/number.h"

/* NOLINTBEGIN(misc-no-recursion): see `deeper` */

enum { STEPS_PER_QUESTION = 2048 };

struct question {
    struct ranges *ranges;
    struct number_type type;
    const struct scope *scope;
    int64_t reserve; /* the fuel that it must leave */
};

static struct interval evaluate(struct question question, uint32_t index);

static struct question ask(struct ranges *ranges, struct number_type type,
                           const struct scope *scope)
{
    int64_t reserve = ranges->fuel - STEPS_PER_QUESTION;
    return (struct question){ranges, type, scope, reserve > 0 ? reserve : 0};
}

static bool take_step(struct question question)
{
    return --question.ranges->fuel >= question.reserve;
}

/*
 * An operand leaves a quarter of the steps to the others, so that a large one cannot starve them.
 * That also keeps the recursion under 32 levels.
 */
static struct question deeper(struct question question)
{
    if (question.ranges->fuel > question.reserve)
        question.reserve += (question.ranges->fuel - question.reserve) / 4;
    return question;
}

static struct question in_scope(struct question question, const struct scope *scope)
{
    question.scope = scope;
    return deeper(question);
}

static bool same_kind(struct number_type a, struct number_type b)
{
    return a.bits == b.bits && (a.order == ORDER_FLOAT) == (b.order == ORDER_FLOAT);
}

static bool is_whole(struct interval range, struct number_type type)
{
    return interval_contains(range, interval_whole(type));
}

/* Scopes */

static const struct scope no_scope;

static struct scope scope_with_condition(struct question question, uint32_t condition, bool value)
{
    struct scope scope = *question.scope;
    scope.guards.count = 0;
    guards_add(&scope.guards, question.ranges->graph, (struct goal){condition, value});
    guards_append(&scope.guards, &question.scope->guards);
    return scope;
}

/* The branches above a block's dominator are in the scope already. */
static struct scope scope_of_input(struct question question, const struct node *phi,
                                   const struct phi_input *input)
{
    const struct graph *graph = question.ranges->graph;
    if (graph_is_constant(graph, input->value))
        return *question.scope;
    uint32_t above = cfg_is_back_edge(&graph->cfg, input->edge)
                         ? phi->block
                         : graph->cfg.blocks.at[phi->block].idom;
    struct scope scope = *question.scope;
    scope.guards.count = 0;
    question.ranges->fuel -= guards_add_path(&scope.guards, graph, input->edge, NONE, above);
    guards_append(&scope.guards, &question.scope->guards);
    return scope;
}

/* The other side of a guard is found without that guard, or the nearer ones. */
static struct interval apply_guard(struct question question, unsigned which, uint32_t index,
                                   struct interval range)
{
    const struct graph *graph = question.ranges->graph;
    struct goal guard = question.scope->guards.at[which];
    struct loop_test test = {graph_node(graph, guard.node), .goal = guard.value};
    if (test.node->kind != NODE_COMPUTE || !comparison_of(test.node->op).holds_if ||
        !same_kind(loop_test_type(&test), question.type))
        return range;
    test.side = graph_plain(graph, test.node->operand[0]) != index;
    if (test.side && graph_plain(graph, test.node->operand[1]) != index)
        return range;

    struct scope farther = *question.scope;
    farther.guards.count -= which + 1;
    memcpy(farther.guards.at, question.scope->guards.at + which + 1,
           farther.guards.count * sizeof guard);
    if (test.node->op != SpvOpIEqual && test.node->op != SpvOpINotEqual)
        question.type = loop_test_type(&test);
    struct interval other = evaluate(in_scope(question, &farther), test.node->operand[!test.side]);
    return interval_restrict(range, loop_test_relations(&test), other, question.type);
}

/* Choices between values */

/* Gathers the hull of any number of intervals. */
struct hull {
    struct interval range;
    bool has_any;
};

static void hull_add(struct hull *hull, struct interval range, struct number_type type)
{
    hull->range = hull->has_any ? interval_hull(hull->range, range, type) : range;
    hull->has_any = true;
}

enum edges { FORWARD_EDGES = 1, BACK_EDGES = 2, ALL_EDGES = 3 };

/* What is wanted of each value of a choice; false to give up. `counter` is for evaluate_offset. */
typedef bool measure(struct question question, uint32_t index, uint32_t counter,
                     struct interval *range);

static bool evaluate_value(struct question question, uint32_t index, uint32_t counter,
                           struct interval *range)
{
    (void)counter;
    *range = evaluate(question, index);
    return !is_whole(*range, question.type);
}

static bool measure_inputs(struct question question, const struct node *phi, enum edges edges,
                           measure *measure_one, uint32_t counter, struct interval *range)
{
    const struct graph *graph = question.ranges->graph;
    struct hull hull = {0};
    FOR_EACH_PHI_INPUT(input, graph->nodes, phi) {
        /* As for constants, an undefined input is whatever suits us. */
        bool counts =
            edges & (cfg_is_back_edge(&graph->cfg, input->edge) ? BACK_EDGES : FORWARD_EDGES) &&
            input->value != UNDEFINED_NODE;
        if (question.ranges->fuel < question.reserve || (!counts && !take_step(question)))
            return false;
        if (!counts)
            continue;
        struct scope scope = scope_of_input(question, phi, input);
        if (!measure_one(in_scope(question, &scope), input->value, counter, range))
            return false;
        hull_add(&hull, *range, question.type);
    }
    *range = hull.range;
    return hull.has_any;
}

static bool measure_select(struct question question, const struct node *select,
                           measure *measure_one, uint32_t counter, struct interval *range)
{
    struct hull hull = {0};
    struct interval ways = interval_of(0, 1);
    if (question.scope->given_count) { /* only those could decide it */
        struct question test = deeper(question);
        test.type = BOOL_TYPE;
        ways = interval_within(evaluate(test, select->select.condition), BOOL_TYPE);
    }
    for (unsigned taken = (unsigned)ways.low; taken <= ways.high; taken++) {
        uint32_t value = taken ? select->select.if_true : select->select.if_false;
        if (value == UNDEFINED_NODE)
            continue;
        struct scope scope = scope_with_condition(question, select->select.condition, taken);
        if (!measure_one(in_scope(question, &scope), value, counter, range))
            return false;
        hull_add(&hull, *range, question.type);
    }
    *range = hull.range;
    return hull.has_any;
}

static struct interval evaluate_inputs(struct question question, const struct node *phi,
                                       enum edges edges)
{
    struct interval range;
    return measure_inputs(question, phi, edges, evaluate_value, NO_NODE, &range)
               ? range
               : interval_whole(question.type);
}

/* Counters */

static struct interval evaluate_sum(struct question question, const struct sum *sum)
{
    struct number_type factor_type = {ORDER_SIGNED, sum->bits};
    struct interval range = interval_constant(sum->constant, factor_type);
    for (unsigned i = 0; i < sum->count && !is_whole(range, question.type); i++) {
        struct interval term =
            interval_multiply(evaluate(deeper(question), sum->terms[i].node),
                              interval_constant(sum->terms[i].factor, factor_type), question.type);
        range = interval_add(range, term, question.type);
    }
    return range;
}

static measure evaluate_offset;

/* Two additions would be rounded twice. */
static bool evaluate_float_offset(struct question question, const struct node *node,
                                  uint32_t counter, struct interval *offset)
{
    const struct graph *graph = question.ranges->graph;
    if ((!node_computes(node, SpvOpFAdd) && !node_computes(node, SpvOpFSub)) ||
        graph->module->floats.truncated & node->bits)
        return false;
    unsigned side = node->op == SpvOpFAdd && graph_plain(graph, node->operand[1]) == counter;
    if (graph_plain(graph, node->operand[side]) != counter)
        return false;
    *offset = evaluate(deeper(question), node->operand[!side]);
    *offset = node->op == SpvOpFSub ? interval_negate(*offset) : *offset;
    return true;
}

static bool evaluate_integer_offset(struct question question, uint32_t index, uint32_t counter,
                                    struct interval *offset)
{
    struct sum sum = {.bits = question.type.bits};
    if (!sum_add(&sum, question.ranges->graph, index, 1))
        return false;
    for (unsigned i = 0; i < sum.count; i++) {
        struct sum_term term = sum.terms[i];
        if (term.factor == 1 && term.node != index &&
            evaluate_offset(deeper(question), term.node, counter, offset)) {
            sum_remove(&sum, term.node);
            *offset = interval_add(*offset, evaluate_sum(question, &sum), question.type);
            return true;
        }
    }
    return false;
}

/* What a node adds to a counter. False unless it is such a sum, on each way to it. */
static bool evaluate_offset(struct question question, uint32_t index, uint32_t counter,
                            struct interval *offset)
{
    const struct graph *graph = question.ranges->graph;
    index = graph_plain(graph, index);
    const struct node *node = graph_node(graph, index);
    *offset = interval_of(0, 0);
    if (!take_step(question) || index == counter)
        return index == counter;
    if (node->kind == NODE_SELECT)
        return measure_select(question, node, evaluate_offset, counter, offset);
    if (node->kind == NODE_PHI)
        return !graph_is_loop_phi(graph, node) && !graph->cfg.blocks.at[node->block].tangled &&
               measure_inputs(question, node, ALL_EDGES, evaluate_offset, counter, offset);
    return question.type.order == ORDER_FLOAT
               ? evaluate_float_offset(question, node, counter, offset)
               : evaluate_integer_offset(question, index, counter, offset);
}

static bool evaluate_step(struct question question, uint32_t phi, struct interval *step)
{
    if (question.type.order == ORDER_UNSIGNED)
        question.type.order = ORDER_SIGNED;
    return measure_inputs(question, graph_node(question.ranges->graph, phi), BACK_EDGES,
                          evaluate_offset, phi, step);
}

/* The start, and whatever follows from a value in `range`. */
static struct interval evaluate_iteration(struct question question, uint32_t index,
                                          struct interval start, struct interval range)
{
    const struct node *phi = graph_node(question.ranges->graph, index);
    struct scope scope = {.given = {{index, question.type, range}}, .given_count = 1};
    struct interval next = evaluate_inputs(in_scope(question, &scope), phi, BACK_EDGES);
    return interval_within(interval_hull(start, next, question.type), question.type);
}

/* Over all iterations. What the scope knows holds only in the latest, so the others go without. */
static struct interval evaluate_counter(struct question question, uint32_t index)
{
    const struct node *phi = graph_node(question.ranges->graph, index);
    const struct loop_trips *loop = &question.ranges->loops[phi->block];
    struct number_type type = question.type;
    struct interval start = evaluate_inputs(deeper(question), phi, FORWARD_EDGES), step;
    struct interval whole = interval_whole(type);
    if (is_whole(start, type))
        return whole;
    if (loop->most < COUNT_SATURATED && type.order != ORDER_FLOAT &&
        evaluate_step(in_scope(question, &no_scope), index, &step))
        return interval_add(
            start, interval_multiply(step, interval_of(0, (double)loop->most), type), type);

    /* Widening: an end that moves goes to the type's limit, and a test may bring it back. */
    start = interval_within(start, type);
    struct interval wide = evaluate_iteration(question, index, start, start);
    wide.low = wide.low < start.low ? whole.low : wide.low;
    wide.high = wide.high > start.high ? whole.high : wide.high;
    if (is_whole(wide, type))
        return whole;
    struct interval range = evaluate_iteration(question, index, start, wide);
    return interval_contains(wide, range) ? range : whole;
}

/* Nodes */

static bool needs_bounded_operands(uint32_t op)
{
    return (op >= SpvOpIAdd && op <= SpvOpFMul) || op == SpvOpFDiv || op == GLSL_OP(Fma) ||
           op == GLSL_OP(FMix);
}

static struct interval evaluate_comparison(struct question question, const struct node *node)
{
    struct comparison_rule rule = comparison_of(node->op);
    question.type = (struct number_type){rule.order, node->input_bits};
    struct interval a = interval_within(evaluate(deeper(question), node->operand[0]),
                                        question.type),
                    b = interval_within(evaluate(deeper(question), node->operand[1]),
                                        question.type);
    unsigned possible = interval_relations(a, b);
    return interval_of(!(possible & ~(unsigned)rule.holds_if), (possible & rule.holds_if) != 0);
}

/* The transfer functions round to nearest. */
static struct interval evaluate_computation(struct question question, const struct node *node)
{
    struct number_type result = question.type;
    if (comparison_of(node->op).holds_if && result.bits == 1)
        return evaluate_comparison(question, node);
    if (!transfer_operand_type(node, result, &question.type) ||
        (question.ranges->graph->module->floats.truncated & node->bits && op_rounds(node->op)))
        return interval_whole(result);
    struct interval operands[3];
    for (unsigned i = 0; i < 3; i++) {
        operands[i] = node->operand[i] ? evaluate(deeper(question), node->operand[i])
                                       : interval_whole(question.type);
        /* Most formulas rest on some unbounded uniform. The first one settles them. */
        if (node->operand[i] && needs_bounded_operands(node->op) &&
            is_whole(operands[i], question.type))
            return interval_whole(result);
    }
    return transfer(node, result, operands);
}

static struct interval evaluate_node(struct question question, uint32_t index)
{
    const struct graph *graph = question.ranges->graph;
    const struct node *node = graph_node(graph, index);
    struct interval range = interval_whole(question.type);
    switch (node->kind) {
    case NODE_SELECT:
        return measure_select(question, node, evaluate_value, NO_NODE, &range)
                   ? range
                   : interval_whole(question.type);
    case NODE_COMPUTE:
        return evaluate_computation(question, node);
    case NODE_COMPONENT:
        return range_of_built_in(graph, index, question.type);
    case NODE_PHI:
        if (graph->cfg.blocks.at[node->block].tangled || !cfg_reaches(&graph->cfg, node->block))
            return range;
        return graph_is_loop_phi(graph, node) ? evaluate_counter(question, index)
                                              : evaluate_inputs(question, node, ALL_EDGES);
    default:
        return range;
    }
}

static struct interval evaluate(struct question question, uint32_t index)
{
    const struct graph *graph = question.ranges->graph;
    const struct scope *scope = question.scope;
    bool has_fuel = take_step(question);
    if (graph_is_constant(graph, index))
        return interval_constant(graph_value(graph, index), question.type);
    if (!has_fuel)
        return interval_whole(question.type);
    index = graph_plain(graph, index);
    const struct given *given = NULL;
    for (unsigned i = 0; i < scope->given_count; i++)
        if (scope->given[i].node == index && same_kind(scope->given[i].type, question.type))
            given = &scope->given[i];
    struct interval range = given ? given->range : evaluate_node(question, index);
    for (unsigned i = scope->guards.count; i-- > 0;) {
        const struct node *test = graph_node(graph, scope->guards.at[i].node);
        if (test->operand[0] == index || test->operand[1] == index || graph->module->has_nonuniform)
            range = apply_guard(question, i, index, range);
    }
    return range;
}

/* NOLINTEND(misc-no-recursion) */

struct interval range_of(struct ranges *ranges, uint32_t node, struct number_type type,
                         const struct scope *scope)
{
    return evaluate(ask(ranges, type, scope), node);
}

struct interval range_of_sum(struct ranges *ranges, const struct sum *sum, struct number_type type,
                             const struct scope *scope)
{
    return evaluate_sum(ask(ranges, type, scope), sum);
}

struct interval range_of_start(struct ranges *ranges, uint32_t phi, struct number_type type,
                               const struct scope *scope)
{
    return evaluate_inputs(ask(ranges, type, scope), graph_node(ranges->graph, phi), FORWARD_EDGES);
}

struct interval range_of_next(struct ranges *ranges, uint32_t phi, struct number_type type,
                              const struct scope *scope)
{
    return evaluate_inputs(ask(ranges, type, scope), graph_node(ranges->graph, phi), BACK_EDGES);
}

bool range_of_step(struct ranges *ranges, uint32_t phi, struct number_type type,
                   const struct scope *scope, struct interval *step)
{
    return evaluate_step(ask(ranges, type, scope), phi, step);
}

bool range_of_offset(struct ranges *ranges, uint32_t node, uint32_t phi, struct number_type type,
                     const struct scope *scope, struct interval *offset)
{
    return evaluate_offset(ask(ranges, type, scope), node, phi, offset);
}
