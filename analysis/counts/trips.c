/*
 * A counter that moves by additions has a closed form. Any other formula of the header's phis
 * (doubling, two counters that meet, a flag) is run on intervals.
 */
#include "analysis/counts/trips.h"

#include "analysis/counts/transfer.h"

enum { MAX_SIMULATED_TRIPS = 1024, FUEL_PER_SIMULATION = 1 << 15 };

/* Nodes have no types, but the operation that gives a counter its next value mostly tells. */
static struct number_type type_of_counter(const struct graph *graph, uint32_t phi,
                                          struct number_type tested)
{
    const struct node *next = graph_node(graph, counter_input(graph, phi, true));
    while (next->kind == NODE_SELECT) {
        const struct node *yes = graph_node(graph, next->select.if_true);
        next = yes->kind == NODE_COMPUTE ? yes : graph_node(graph, next->select.if_false);
    }
    if (next->kind != NODE_COMPUTE)
        return tested;
    struct number_type as_float = {ORDER_FLOAT, next->bits}, operand;
    if (transfer_operand_type(next, as_float, &operand))
        return as_float;
    bool is_unsigned = tested.order == ORDER_UNSIGNED || next->bits == 1;
    return (struct number_type){is_unsigned ? ORDER_UNSIGNED : ORDER_SIGNED, next->bits};
}

/* The counters that the goal reads, and those that they read, with their first values. */
static void start_counters(struct ranges *ranges, uint32_t header, uint32_t goal,
                           struct scope *scope)
{
    const struct graph *graph = ranges->graph;
    struct loop_test test = {.node = graph_node(graph, goal)};
    struct number_type tested = is_comparison(test.node) ? loop_test_type(&test) : BOOL_TYPE;
    struct variation variation = variation_of(graph, goal, header);
    for (unsigned i = 0; i < variation.counter_count; i++) {
        uint32_t phi = variation.counters[i];
        struct number_type type = type_of_counter(graph, phi, tested);
        scope->given[i] = (struct given){phi, type, range_of_start(ranges, phi, type, scope)};
        variation_add(&variation, graph, counter_input(graph, phi, true), header);
    }
    scope->given_count = variation.counter_count;
}

/* False once the first few's ranges only grow, since no later iteration can then decide more. */
static bool advance_counters(struct ranges *ranges, struct scope *scope, unsigned watched)
{
    struct interval next[MAX_COUNTERS];
    bool moves = false;
    for (unsigned i = 0; i < scope->given_count; i++) {
        next[i] = range_of_next(ranges, scope->given[i].node, scope->given[i].type, scope);
        moves |= i < watched && !interval_contains(next[i], scope->given[i].range);
    }
    for (unsigned i = 0; i < scope->given_count; i++)
        scope->given[i].range = next[i];
    return moves;
}

/* With a vague bound, only the iterations that surely go on are counted. */
static struct trip_range simulate(struct ranges *ranges, uint32_t header, struct goal goal,
                                  struct scope *scope, bool has_vague_bound)
{
    struct trip_range trips = TRIPS_UNKNOWN;
    unsigned tested = variation_of(ranges->graph, goal.node, header).counter_count;
    start_counters(ranges, header, goal.node, scope);
    for (uint64_t trip = 0; trip <= MAX_SIMULATED_TRIPS && ranges->fuel > 0; trip++) {
        struct interval outcome =
            interval_within(range_of(ranges, goal.node, BOOL_TYPE, scope), BOOL_TYPE);
        if (interval_is_point(outcome) && outcome.low == goal.value)
            return (struct trip_range){trips.least, trip};
        if (interval_is_point(outcome) && trips.least == trip)
            trips.least++;
        else if (has_vague_bound)
            break;
        if (!advance_counters(ranges, scope, interval_is_point(outcome) ? MAX_COUNTERS : tested))
            break;
    }
    return trips;
}

/* It has fuel of its own, so that loops which never end cannot starve the closed forms. */
static struct trip_range simulate_apart(struct ranges *ranges, uint32_t header, struct goal goal,
                                        struct scope *scope, bool has_vague_bound)
{
    struct ranges own = *ranges;
    own.fuel =
        own.simulation_fuel < FUEL_PER_SIMULATION ? own.simulation_fuel : FUEL_PER_SIMULATION;
    ranges->simulation_fuel -= own.fuel;
    struct trip_range trips = simulate(&own, header, goal, scope, has_vague_bound);
    ranges->simulation_fuel += own.fuel;
    return trips;
}

static bool has_vague_bound(const struct counted_test *counted)
{
    struct interval bound = interval_within(
        range_of(counted->ranges, counted->bound, counted->type, &counted->scope), counted->type);
    double last = loop_test_relations(&counted->test) & IF_GREATER ? bound.high : -bound.low;
    return !interval_is_point(bound) && !(last < VAGUE_DISTANCE && -last < VAGUE_DISTANCE);
}

static struct trip_range trips_until_part(struct ranges *ranges, uint32_t header, struct goal goal)
{
    const struct graph *graph = ranges->graph;
    const struct node *node = graph_node(graph, goal.node);
    if (node->kind == NODE_CONSTANT) {
        uint64_t trips = node_value(node) == goal.value ? 0 : COUNT_UNKNOWN;
        return (struct trip_range){trips, trips};
    }
    struct trip_range all = TRIPS_UNKNOWN;
    if (ranges->fuel <= 0)
        return all;
    struct counted_test counted = {.ranges = ranges, .header = header};
    ranges->fuel -= 1 + guards_add_path(&counted.scope.guards, graph, NONE, header, NONE);
    unsigned counting_sides = 0;
    bool is_additive = false, is_vague = false;
    for (unsigned side = 0; side < 2 && is_comparison(node); side++) {
        counted.test = (struct loop_test){node, side, 0, goal.value};
        counted.type = loop_test_type(&counted.test);
        counted.tested = graph_plain(graph, node->operand[side]);
        counted.bound = node->operand[!side];
        counted.phi = variation_of(graph, counted.tested, header).counters[0];
        if (!counted.phi)
            continue;
        struct trip_range trips = TRIPS_UNKNOWN;
        counting_sides++;
        is_additive = find_additive_trips(&counted, &trips);
        is_vague = counting_sides == 1 && !is_additive && has_vague_bound(&counted);
        all = trips_intersect(all, trips);
    }
    bool is_settled = all.least == all.most || (counting_sides == 1 && is_additive) ||
                      (!counting_sides && is_comparison(node));
    return is_settled ? all
                      : trips_intersect(
                            all, simulate_apart(ranges, header, goal, &counted.scope, is_vague));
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

bool never_meets(struct ranges *ranges, struct goal goal)
{
    static const struct scope anywhere;
    struct interval outcome =
        interval_within(range_of(ranges, goal.node, BOOL_TYPE, &anywhere), BOOL_TYPE);
    return interval_is_point(outcome) && outcome.low != goal.value;
}

uint64_t trips_before(struct ranges *ranges, uint32_t header, uint32_t edge)
{
    struct guards guards = {0};
    uint64_t trips = 0;
    guards_add_path(&guards, ranges->graph, edge, NONE, header);
    for (unsigned i = 0; i < guards.count; i++)
        trips = count_max(trips, trips_until(ranges, header, guards.at[i]).least);
    return trips;
}
