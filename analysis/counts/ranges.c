/*
 * Value ranges, found on demand by walking back from the node that is asked about. Little is kept
 * between questions, since the answer depends on the branches around the place of asking.
 */
#include "analysis/counts/counts.h"

/* NOLINTBEGIN(misc-no-recursion): see range_of */

enum { STEPS_PER_QUESTION = 2048, FOLLOWED_TRIPS = 32 };

static bool same_kind(struct number_type a, struct number_type b)
{
    return a.bits == b.bits && (a.order == ORDER_FLOAT) == (b.order == ORDER_FLOAT);
}

static bool is_whole(struct interval range, struct number_type type)
{
    return interval_contains(range, interval_whole(type));
}

struct interval range_in_type(struct question question, uint32_t node)
{
    return interval_within(range_of(question, node), question.type);
}

bool is_surely(struct question question, uint32_t node, bool value)
{
    question.type = BOOL_TYPE;
    struct interval outcome = range_in_type(question, node);
    return interval_is_point(outcome) && outcome.low == value;
}

/*
 * Constants move out of sums, so a guard on `n + 1` must bound `n` to bound `n + 2`. Its other side
 * is found without that guard, or the nearer ones.
 */
static struct interval apply_guard(struct question question, unsigned which, unsigned side,
                                   uint32_t node, struct interval range)
{
    const struct graph *graph = question.ranges->graph;
    struct goal guard = question.guards->at[which];
    struct loop_test test = {graph_node(graph, guard.node), side, guard.value};
    uint32_t tested = graph_plain(graph, test.node->operand[side]);
    uint64_t added = 0;
    if (!is_comparison(test.node) || !same_kind(operand_type(test.node), question.type) ||
        (tested != node && node_split_sum(graph->nodes, tested, &added) != node))
        return range;
    struct guards rest = {.farther = question.guards->farther};
    while (++which < question.guards->count)
        rest.at[rest.count++] = question.guards->at[which];
    question.guards = &rest;
    if (test.node->op != SpvOpIEqual && test.node->op != SpvOpINotEqual)
        question.type = operand_type(test.node);
    struct interval shift = interval_constant(added, question.type);
    range = added ? interval_add(range, shift, question.type) : range;
    range = interval_restrict(range, test_relations(test),
                              range_of(question, test.node->operand[!side]), question.type);
    return added ? interval_add(range, interval_negate(shift), question.type) : range;
}

/* Choices between values */

struct hull {
    struct interval range;
    bool has_any;
};

/* As for constants, an undefined value is whatever suits us. False once it is the whole type. */
static bool add_choice(struct question question, const struct guards *guards, uint32_t value,
                       struct hull *hull)
{
    if (value == UNDEFINED_NODE)
        return true;
    question.guards = guards->count ? guards : question.guards;
    struct interval range = range_of(question, value);
    *hull = (struct hull){hull->has_any ? interval_hull(hull->range, range, question.type) : range,
                          true};
    return !is_whole(hull->range, question.type);
}

/* The branches above a block's dominator are among the guards already. */
struct interval range_of_inputs(struct question question, uint32_t phi, enum edges edges)
{
    const struct graph *graph = question.ranges->graph;
    const struct node *node = graph_node(graph, phi);
    struct hull hull = {interval_whole(question.type), false};
    FOR_EACH_INPUT(input, graph, node) {
        bool is_back = cfg_is_back_edge(&graph->cfg, phi_edge(node, input));
        struct guards guards = {.farther = question.guards};
        if (--question.ranges->fuel < question.reserve && ++question.ranges->starved)
            return interval_whole(question.type);
        if (!(edges & (is_back ? BACK_EDGES : FORWARD_EDGES)))
            continue;
        if (!graph_is_constant(graph, *input.at))
            question.ranges->fuel -=
                guards_add_path(&guards, graph, phi_edge(node, input), NONE,
                                is_back ? node->block : graph->cfg.blocks.at[node->block].idom);
        if (!add_choice(question, &guards, *input.at, &hull))
            break;
    }
    return hull.range;
}

static struct interval range_of_select(struct question question, const struct node *select)
{
    struct hull hull = {interval_whole(question.type), false};
    struct question test = question;
    test.type = BOOL_TYPE;
    test.counter = NO_NODE;
    bool may_be_decided = false; /* only what is given could do that, and only for a later node */
    for (unsigned i = 0; i < question.given_count; i++)
        may_be_decided |= question.given[i].node <= select->select.condition;
    struct interval ways =
        may_be_decided ? range_in_type(test, select->select.condition) : interval_of(0, 1);
    for (unsigned taken = (unsigned)ways.low; taken <= ways.high; taken++) {
        struct guards guards = {.farther = question.guards};
        guards_add(&guards, question.ranges->graph, (struct goal){select->select.condition, taken});
        if (!add_choice(question, &guards, select->operand[taken ? 1 : 2], &hull))
            break;
    }
    return hull.range;
}

/* Counters */

struct interval range_of_sum(struct question question, const struct sum *sum)
{
    struct number_type type = question.type, factor_type = {ORDER_SIGNED, sum->bits};
    struct interval range = interval_constant(sum->constant, factor_type);
    question.counter = NO_NODE;
    for (unsigned i = 0; i < sum->count && !is_whole(range, type); i++) {
        struct interval factor = interval_constant(sum->terms[i].factor, factor_type);
        range = interval_add(
            range, interval_multiply(range_of(question, sum->terms[i].node), factor, type), type);
    }
    return range;
}

/* Two additions would be rounded twice. */
static struct interval float_offset(struct question question, const struct node *node)
{
    const struct graph *graph = question.ranges->graph;
    bool side = node->op == SpvOpFAdd && graph_plain(graph, node->operand[1]) == question.counter;
    if ((node->op != SpvOpFAdd && node->op != SpvOpFSub) ||
        graph->module->floats.truncated & node->bits ||
        graph_plain(graph, node->operand[side]) != question.counter)
        return interval_whole(question.type);
    question.counter = NO_NODE;
    struct interval offset = range_of(question, node->operand[!side]);
    return node->op == SpvOpFSub ? interval_negate(offset) : offset;
}

static struct interval integer_offset(struct question question, uint32_t index)
{
    struct sum sum = {.bits = question.type.bits};
    bool is_sum = sum_add(&sum, question.ranges->graph, index, 1);
    for (unsigned i = 0; is_sum && i < sum.count; i++) {
        struct sum_term term = sum.terms[i];
        if (term.factor != 1 || term.node == index)
            continue;
        struct interval offset = range_of(question, term.node);
        if (!is_whole(offset, question.type) && sum_remove(&sum, term.node))
            return interval_add(offset, range_of_sum(question, &sum), question.type);
    }
    return interval_whole(question.type);
}

bool range_of_step(struct question question, uint32_t phi, struct interval *step)
{
    question.type.order = question.type.order == ORDER_FLOAT ? ORDER_FLOAT : ORDER_SIGNED;
    question.counter = phi;
    *step = range_of_inputs(question, phi, BACK_EDGES);
    return !is_whole(*step, question.type);
}

/* Over all iterations. What is known holds only in the latest, so the others go without. */
static struct interval range_from(struct question question, uint32_t phi, uint64_t trips,
                                  struct interval start)
{
    struct number_type type = question.type;
    struct interval step, whole = interval_whole(type);
    question = (struct question){question.ranges, type, .reserve = question.reserve};
    struct interval times = interval_of(0, (double)trips);
    if (trips < COUNT_SATURATED && type.order != ORDER_FLOAT && range_of_step(question, phi, &step))
        return interval_add(start, interval_multiply(step, times, type), type);

    start = interval_within(start, type);
    struct given given = {phi, type, start};
    question.given = &given;
    question.given_count = 1;
    for (uint64_t trip = 0; trip < trips; trip++) {
        struct interval next = range_of_inputs(question, phi, BACK_EDGES), *range = &given.range;
        next = interval_within(interval_hull(start, next, type), type);
        if (interval_contains(*range, next))
            return next;
        /* Widening: an end that moves goes to the type's limit, and a test may bring it back. */
        next.low = trips > FOLLOWED_TRIPS && next.low < range->low ? whole.low : next.low;
        next.high = trips > FOLLOWED_TRIPS && next.high > range->high ? whole.high : next.high;
        *range = interval_hull(*range, next, type);
    }
    return given.range;
}

static struct interval range_of_counter(struct question question, uint32_t phi)
{
    struct ranges *ranges = question.ranges;
    struct known_counter *known = &ranges->known[(2 * phi + question.type.order) % KNOWN_COUNTERS];
    uint64_t key = (uint64_t)phi << 32 | question.type.bits << 2 | question.type.order;
    uint64_t trips = ranges->loops[graph_node(ranges->graph, phi)->block].most;
    struct interval start = range_of_inputs(question, phi, FORWARD_EDGES);
    if (is_whole(start, question.type))
        return start;
    int64_t steps = ranges->fuel - question.reserve;
    if (known->key == key && known->trips == trips && steps <= known->steps &&
        interval_contains(known->start, start) && interval_contains(start, known->start))
        return known->range;
    uint32_t starved = ranges->starved;
    struct interval range = range_from(question, phi, trips, start);
    steps = starved == ranges->starved ? INT64_MAX : 2 * steps;
    *known = (struct known_counter){key, trips, steps, start, range};
    return range;
}

/* Nodes */

/* The transfer functions round to nearest. */
static struct interval range_of_computation(struct question question, const struct node *node)
{
    struct number_type result = question.type;
    unsigned traits = op_rules[node->op].traits;
    if (!transfer_operand_type(node, result, &question.type) ||
        (question.ranges->graph->module->floats.truncated & node->bits && traits & ROUNDS))
        return interval_whole(result);
    struct interval operands[3] = {0};
    for (unsigned i = 0; i < 3 && node->operand[i]; i++) {
        operands[i] = range_of(question, node->operand[i]);
        /* Most formulas rest on some unbounded uniform. The first one settles them. */
        if (traits & BOUNDED && is_whole(operands[i], question.type))
            return interval_whole(result);
    }
    return transfer(node, result, operands);
}

static struct interval range_of_load(const struct graph *graph, uint32_t node,
                                     struct number_type type)
{
    enum { SMALLEST_WAVE = 32, LARGEST_WAVE = 64 };
    /* Far beyond any framebuffer. It bounds no loop, but shows that `x + 1` cannot wrap around. */
    enum { FARTHEST_PIXEL = 1 << 24 };
    struct built_in input = loaded_built_in(graph, node);
    struct workgroup group = input.name == NONE ? (struct workgroup){0} : workgroup_of(graph);
    uint32_t waves = (group.invocations + SMALLEST_WAVE - 1) / SMALLEST_WAVE;
    const struct {
        uint32_t name, least, end;
    } bounds[] = {{SpvBuiltInFragCoord, 0, input.axis < 2 ? FARTHEST_PIXEL : 0},
                  {SpvBuiltInSubgroupSize, SMALLEST_WAVE, LARGEST_WAVE + 1},
                  {SpvBuiltInSubgroupLocalInvocationId, 0, LARGEST_WAVE},
                  {SpvBuiltInLocalInvocationId, 0, input.axis < 3 ? group.size[input.axis] : 0},
                  {SpvBuiltInLocalInvocationIndex, 0, group.invocations},
                  {SpvBuiltInSubgroupId, 0, waves},
                  {SpvBuiltInNumSubgroups, 1, waves + 1}};
    for (size_t i = 0; i < sizeof bounds / sizeof *bounds; i++)
        if (bounds[i].name == input.name && bounds[i].least < bounds[i].end &&
            (type.order == ORDER_FLOAT) == (input.name == SpvBuiltInFragCoord))
            return interval_of(bounds[i].least, bounds[i].end - 1);
    return interval_whole(type);
}

static struct interval range_of_node(struct question question, uint32_t index)
{
    const struct graph *graph = question.ranges->graph;
    const struct node *node = graph_node(graph, index);
    for (unsigned i = 0; i < question.given_count && !question.counter; i++)
        if (question.given[i].node == index && same_kind(question.given[i].type, question.type))
            return question.given[i].range;
    if (node->kind == NODE_SELECT)
        return range_of_select(question, node);
    if (node->kind == NODE_COMPUTE && question.counter)
        return question.type.order == ORDER_FLOAT ? float_offset(question, node)
                                                  : integer_offset(question, index);
    if (node->kind == NODE_COMPUTE)
        return range_of_computation(question, node);
    if (node->kind == NODE_COMPONENT && !question.counter)
        return range_of_load(graph, index, question.type);
    if (node->kind != NODE_PHI || graph->cfg.blocks.at[node->block].tangled ||
        !cfg_reaches(&graph->cfg, node->block))
        return interval_whole(question.type);
    if (!graph_is_loop_phi(graph, node))
        return range_of_inputs(question, index, ALL_EDGES);
    return question.counter ? interval_whole(question.type) : range_of_counter(question, index);
}

/*
 * A node leaves a quarter of the steps to the other operands, so that a large one cannot starve
 * them. That also keeps the recursion under 32 levels.
 */
struct interval range_of(struct question question, uint32_t node)
{
    const struct graph *graph = question.ranges->graph;
    int64_t steps = --question.ranges->fuel - question.reserve;
    if (graph_is_constant(graph, node) && !question.counter)
        return interval_constant(graph_value(graph, node), question.type);
    question.ranges->starved += steps < 0;
    if (steps < 0)
        return interval_whole(question.type);
    steps = (int64_t)count_min((uint64_t)(steps - steps / 4), STEPS_PER_QUESTION);
    question.reserve = question.ranges->fuel - steps;
    node = graph_plain(graph, node);
    if (question.counter)
        return node == question.counter ? interval_of(0, 0) : range_of_node(question, node);
    struct interval range = range_of_node(question, node);
    for (unsigned seen = 0; question.guards && seen < MAX_GUARDS;
         question.guards = question.guards->farther)
        for (unsigned i = question.guards->count; i-- > 0; seen++) {
            uint32_t guard = question.guards->at[i].node; /* a node's inputs are older than it */
            const struct node *test = graph_node(graph, guard > node ? guard : NO_NODE);
            for (unsigned side = 0; side < 2 && test->kind == NODE_COMPUTE; side++)
                if (test->operand[side] == node ||
                    graph_node(graph, test->operand[side])->operand[0] == node)
                    range = apply_guard(question, i, side, node, range);
        }
    return range;
}

/* NOLINTEND(misc-no-recursion) */
