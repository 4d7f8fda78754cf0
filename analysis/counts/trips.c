/*
 * A counter that moves by additions has a closed form. Any other formula of the header's phis
 * (doubling, two counters that meet, a flag) is run on intervals.
 */
#include "analysis/counts/counts.h"

enum { MAX_SIMULATED_TRIPS = 1024, FUEL_PER_SIMULATION = 1 << 15 };

/* Of two that both hold. */
static struct trip_range intersect(struct trip_range a, struct trip_range b)
{
    return (struct trip_range){count_max(a.least, b.least), count_min(a.most, b.most)};
}

/* Nodes have no types, but the operation that gives a counter its next value mostly tells. */
static struct number_type type_of_counter(const struct graph *graph, uint32_t phi,
                                          const struct node *test)
{
    struct number_type tested = is_comparison(test) ? operand_type(test) : BOOL_TYPE;
    const struct node *next = graph_node(graph, counter_input(graph, phi, true));
    while (next->kind == NODE_SELECT) {
        const struct node *yes = graph_node(graph, next->select.if_true);
        next = yes->kind == NODE_COMPUTE ? yes : graph_node(graph, next->select.if_false);
    }
    if (next->kind != NODE_COMPUTE)
        return tested;
    bool is_unsigned = tested.order == ORDER_UNSIGNED || next->bits == 1;
    return (struct number_type){op_rules[next->op].traits & GIVES_FLOAT ? ORDER_FLOAT
                                : is_unsigned                           ? ORDER_UNSIGNED
                                                                        : ORDER_SIGNED,
                                next->bits};
}

/*
 * Gives the counters their first values, or their next. False once the first few's ranges only
 * grow, since no later iteration can then decide more.
 */
static bool advance(struct question question, struct given *counters, unsigned count,
                    unsigned watched)
{
    struct interval next[MAX_COUNTERS];
    bool moves = false;
    for (unsigned i = 0; i < count; i++) {
        question.type = counters[i].type;
        next[i] = range_of_inputs(question, counters[i].node,
                                  question.given_count ? BACK_EDGES : FORWARD_EDGES);
        moves |= i < watched && !interval_contains(next[i], counters[i].range);
    }
    for (unsigned i = 0; i < count; i++)
        counters[i].range = next[i];
    return moves;
}

/*
 * With a vague bound, only the iterations that surely go on are counted. It has fuel of its own, so
 * that loops which never end cannot starve the closed forms.
 */
static struct trip_range simulate(struct ranges *all, const struct guards *guards, uint32_t header,
                                  struct goal goal, bool has_vague_bound)
{
    const struct graph *graph = all->graph;
    struct ranges ranges = *all;
    ranges.fuel =
        all->simulation_fuel < FUEL_PER_SIMULATION ? all->simulation_fuel : FUEL_PER_SIMULATION;
    all->simulation_fuel -= ranges.fuel;
    unsigned tested = variation_of(all->search, goal.node, header, false).counter_count;
    struct variation variation = variation_of(all->search, goal.node, header, true);
    struct given counters[MAX_COUNTERS] = {0};
    for (unsigned i = 0; i < variation.counter_count; i++) {
        counters[i].node = variation.counters[i];
        counters[i].type = type_of_counter(graph, counters[i].node, graph_node(graph, goal.node));
    }
    struct question question = {&ranges, BOOL_TYPE, guards, counters, .given_count = 0};
    struct trip_range trips = TRIPS_UNKNOWN;
    advance(question, counters, variation.counter_count, 0);
    question.given_count = variation.counter_count;
    for (uint64_t trip = 0; trip <= MAX_SIMULATED_TRIPS && ranges.fuel > 0; trip++) {
        struct interval outcome = range_in_type(question, goal.node);
        bool is_decided = interval_is_point(outcome), goes_on = is_decided && trips.least == trip;
        if (is_decided && outcome.low == goal.value) {
            trips.most = trip;
            break;
        }
        trips.least += goes_on;
        if ((has_vague_bound && !goes_on) || !advance(question, counters, variation.counter_count,
                                                      is_decided ? MAX_COUNTERS : tested))
            break;
    }
    all->simulation_fuel += ranges.fuel;
    return trips;
}

static bool has_vague_bound(const struct counted_test *counted)
{
    struct interval bound = range_in_type(counted->question, counted->bound);
    double last = test_relations(counted->test) & IF_GREATER ? bound.high : -bound.low;
    return !interval_is_point(bound) && !(last < VAGUE_DISTANCE && -last < VAGUE_DISTANCE);
}

static struct trip_range trips_until_part(struct ranges *ranges, uint32_t header, struct goal goal)
{
    const struct graph *graph = ranges->graph;
    const struct node *node = graph_node(graph, goal.node);
    uint64_t at_once = node_value(node) == goal.value ? 0 : COUNT_UNKNOWN;
    if (node->kind == NODE_CONSTANT || ranges->fuel <= 0)
        return node->kind == NODE_CONSTANT ? (struct trip_range){at_once, at_once} : TRIPS_UNKNOWN;
    struct trip_range all = TRIPS_UNKNOWN;
    struct guards guards = {0};
    ranges->fuel -= 1 + guards_add_path(&guards, graph, NONE, header, NONE);
    unsigned counting_sides = 0;
    bool is_additive = false, is_vague = false;
    for (unsigned side = 0; side < 2 && is_comparison(node); side++) {
        uint32_t tested = graph_plain(graph, node->operand[side]);
        uint32_t phi = variation_of(ranges->search, tested, header, false).counters[0];
        if (!phi)
            continue;
        struct question question = {ranges, operand_type(node), .guards = &guards};
        struct loop_test test = {node, side, goal.value};
        struct counted_test counted = {question, test, header, phi, tested, node->operand[!side]};
        struct trip_range trips = TRIPS_UNKNOWN;
        is_additive = find_additive_trips(&counted, &trips);
        /* The steps to a constant bound may follow from the counter, and then they can be run. */
        is_additive &= trips.most > MAX_SIMULATED_TRIPS || !graph_is_constant(graph, counted.bound);
        is_vague = ++counting_sides == 1 && !is_additive && has_vague_bound(&counted);
        all = intersect(all, trips);
    }
    bool is_settled = all.least == all.most || (counting_sides == 1 && is_additive) ||
                      (!counting_sides && is_comparison(node));
    return is_settled ? all : intersect(all, simulate(ranges, &guards, header, goal, is_vague));
}

struct trip_range trips_until(struct ranges *ranges, uint32_t header, struct goal goal)
{
    struct goals goals;
    goals_find(&goals, ranges->graph, goal);
    struct trip_range first = {goals.is_complete ? COUNT_UNKNOWN : 0, COUNT_UNKNOWN};
    for (unsigned i = 0; i < goals.count; i++) {
        struct trip_range part = trips_until_part(ranges, header, goals.at[i]);
        first.least = count_min(first.least, part.least);
        first.most = count_min(first.most, part.most);
    }
    return first;
}
