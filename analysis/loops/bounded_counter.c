/*
 * A counter that moves by additions takes longest from its farthest start, with its smallest step,
 * to its farthest bound, provided that it cannot jump over the end of its type. Any other counter
 * is run on intervals.
 */
#include "analysis/loops/bounded_counter.h"

#include "analysis/loops/counter.h"
#include "analysis/loops/transfer.h"
#include "support/number.h"

/*
 * `i < n / 2` ends within 2^30 trips, but that tells of n's type, not of the shader. So the count
 * is unknown if the distance to go is this uncertain.
 */
#define VAGUE_DISTANCE 0x1p20

enum { MAX_SIMULATED_TRIPS = 1024, FUEL_PER_SIMULATION = 1 << 15 };

struct counted_test {
    struct ranges *ranges;
    uint32_t header;
    struct loop_test test;
    struct number_type type;
    uint32_t phi, tested, bound;
    struct scope scope;
};

/* The way of the tested value. A falling one is mirrored, so that it rises too. */
struct progression {
    struct interval start, step, bound, type;
    unsigned relations; /* to the bound, that end the loop */
    bool is_mirrored;
};

static bool is_exact(struct interval x)
{
    return x.low == x.high;
}

static bool is_vague(struct interval distance)
{
    return !(distance.high - (distance.low > 0 ? distance.low : 0) < VAGUE_DISTANCE);
}

static struct interval range_in_type(const struct counted_test *counted, uint32_t node)
{
    return interval_within(range_of(counted->ranges, node, counted->type, &counted->scope),
                           counted->type);
}

static struct progression progression_of(const struct counted_test *counted, struct interval start,
                                         struct interval step)
{
    struct progression way = {interval_within(start, counted->type),  step,
                              range_in_type(counted, counted->bound), interval_whole(counted->type),
                              loop_test_relations(&counted->test),    false};
    if (step.low >= 0)
        return way;
    return (struct progression){interval_negate(way.start),        interval_negate(way.step),
                                interval_negate(way.bound),        interval_negate(way.type),
                                relations_mirrored(way.relations), true};
}

static bool ends_above_bound(const struct progression *way)
{
    return (way->relations & (IF_LESS | IF_GREATER)) == IF_GREATER;
}

static struct interval distance_of(const struct progression *way)
{
    return interval_of(way->bound.low - way->start.high, way->bound.high - way->start.low);
}

/* NO_NODE if the loop is entered with several values. */
static uint32_t only_input(const struct counted_test *counted, bool of_back_edge)
{
    enum { MAX_INPUTS = 16 };
    const struct solution *solution = counted->ranges->solution;
    uint32_t only = NO_NODE, count = 0;
    FOR_EACH_PHI_INPUT(input, solution->graph, graph_node(solution->graph, counted->phi)) {
        if (++count > MAX_INPUTS)
            return NO_NODE;
        if (input->back_edge != of_back_edge ||
            !solution_reaches(solution, input->phi_input.predicate))
            continue;
        if (only && !same_formula(solution, only, input->phi_input.value))
            return NO_NODE;
        only = input->phi_input.value;
    }
    return only;
}

/* Integers */

/* The tested value is `factor` times the phi, plus `rest`. */
struct linear_counter {
    uint64_t factor;
    struct sum rest;
};

static uint64_t steps_to_cover(double distance, double step)
{
    if (distance <= 0)
        return 0;
    if (step < 1 || distance >= (double)COUNT_SATURATED)
        return COUNT_UNKNOWN;
    return ((uint64_t)distance + (uint64_t)step - 1) / (uint64_t)step;
}

/* The bound less the first tested value, modulo 2^bits, with what they share cancelled. */
static struct interval difference_of(const struct counted_test *counted,
                                     const struct linear_counter *counter, bool is_mirrored)
{
    const struct solution *solution = counted->ranges->solution;
    struct number_type type = {ORDER_SIGNED, counted->type.bits};
    uint64_t sign = is_mirrored ? UINT64_MAX : 1;
    uint32_t start = only_input(counted, false);
    struct sum sum = {.bits = type.bits, .constant = -sign * counter->rest.constant};
    if (!start || counter->rest.count || !sum_add(&sum, solution, counted->bound, sign) ||
        !sum_add(&sum, solution, start, -sign * counter->factor))
        return interval_whole(type);
    return interval_within(range_of_sum(counted->ranges, &sum, type, &counted->scope), type);
}

/* `i != n` ends only if the counter cannot miss the bound. It may wrap around on its way. */
static struct trip_range trips_to_equal(const struct counted_test *counted,
                                        const struct progression *way, struct interval difference)
{
    if (way->step.low != 1 || way->step.high != 1 || difference.low < 0 || is_vague(difference) ||
        !is_loop_invariant(counted->ranges->solution, counted->bound, counted->header))
        return TRIPS_UNKNOWN;
    return (struct trip_range){steps_to_cover(difference.low, 1),
                               steps_to_cover(difference.high, 1)};
}

/* `jitter` is how much the tested value may change apart from its steps. */
static struct trip_range trips_to_pass(const struct counted_test *counted,
                                       const struct progression *way, struct interval difference,
                                       double jitter)
{
    struct interval distance = distance_of(way);
    struct interval signed_type =
        interval_whole((struct number_type){ORDER_SIGNED, counted->type.bits});
    /* If an end may have wrapped, the difference still holds wherever the loop runs at all. */
    bool is_unambiguous = interval_contains(signed_type, distance);
    if ((is_unambiguous || difference.low >= 0) && difference.high < distance.high)
        distance.high = difference.high;
    if (is_unambiguous && difference.low > distance.low)
        distance.low = difference.low;

    double past = way->relations & IF_EQUAL ? 0 : 1;
    uint64_t least = steps_to_cover(distance.low + past, way->step.high);
    uint64_t most = steps_to_cover(distance.high + past, way->step.low);
    double overshoot = is_exact(difference) && is_exact(way->step)
                           ? (double)most * way->step.low - difference.low
                           : past + way->step.high - 1 + jitter;
    bool may_wrap = most && overshoot > way->type.high - way->bound.high;
    bool spans_type = distance.high >= signed_type.high - 1 && way->bound.high == way->type.high &&
                      !is_exact(way->bound);
    return (struct trip_range){least == COUNT_UNKNOWN ? 0 : least,
                               may_wrap || spans_type || is_vague(distance) ? COUNT_UNKNOWN : most};
}

static struct trip_range linear_trips(const struct counted_test *counted,
                                      const struct linear_counter *counter, struct interval step)
{
    struct number_type type = counted->type, signed_type = {ORDER_SIGNED, type.bits};
    struct interval factor = interval_constant(counter->factor, signed_type);
    struct interval rest = range_of_sum(counted->ranges, &counter->rest, type, &counted->scope);
    struct interval start = range_of_start(counted->ranges, counted->phi, type, &counted->scope);
    struct progression way =
        progression_of(counted, interval_add(interval_multiply(start, factor, type), rest, type),
                       interval_within(interval_multiply(step, factor, signed_type), signed_type));
    /* Doubles no longer tell neighbours apart at the ends of a 64-bit type. */
    if (way.step.low < 0 || (counter->rest.count && interval_contains(way.start, way.type)) ||
        way.bound.high >= (double)COUNT_SATURATED)
        return TRIPS_UNKNOWN;
    struct interval difference = difference_of(counted, counter, way.is_mirrored);
    if ((way.relations & (IF_LESS | IF_EQUAL | IF_GREATER)) == IF_EQUAL)
        return trips_to_equal(counted, &way, difference);
    return ends_above_bound(&way) ? trips_to_pass(counted, &way, difference, interval_width(rest))
                                  : TRIPS_UNKNOWN;
}

/*
 * In `i = -r; i <= r` with r = min(n, 4), the start wraps around for the lowest r alone, which
 * makes its interval the whole type. So that r is tried apart from the others.
 */
static struct trip_range trips_by_cases(struct counted_test counted,
                                        const struct linear_counter *counter, struct interval step)
{
    struct number_type type = {ORDER_SIGNED, counted.type.bits};
    struct sum start = {.bits = type.bits};
    uint32_t first = only_input(&counted, false);
    if (!first || !sum_add(&start, counted.ranges->solution, first, 1) || start.count != 1)
        return TRIPS_UNKNOWN;
    struct interval range =
        interval_within(range_of(counted.ranges, start.terms[0].node, type, &counted.scope), type);
    if (range.low != interval_whole(type).low || is_exact(range))
        return TRIPS_UNKNOWN;
    counted.scope.pinned = start.terms[0].node;
    counted.scope.pinned_type = type;
    counted.scope.pinned_range = interval_of(range.low, range.low);
    uint64_t most = linear_trips(&counted, counter, step).most;
    counted.scope.pinned_range = interval_of(range.low + 1, range.high);
    return (struct trip_range){0, count_max(most, linear_trips(&counted, counter, step).most)};
}

/* False if the tested value does not move by additions. */
static bool find_integer_trips(const struct counted_test *counted, struct trip_range *trips)
{
    struct linear_counter counter = {.rest = {.bits = counted->type.bits}};
    struct interval step;
    if (!sum_add(&counter.rest, counted->ranges->solution, counted->tested, 1))
        return false;
    counter.factor = sum_remove(&counter.rest, counted->phi);
    if (!counter.factor ||
        !range_of_step(counted->ranges, counted->phi, counted->type, &counted->scope, &step))
        return false;
    *trips = linear_trips(counted, &counter, step);
    if (trips->most == COUNT_UNKNOWN)
        *trips = trips_intersect(*trips, trips_by_cases(*counted, &counter, step));
    return true;
}

/* Floats */

static uint64_t float_trips_between(const struct counted_test *counted,
                                    const struct progression *way, double start, double step,
                                    double bound)
{
    double sign = way->is_mirrored ? -1 : 1;
    struct loop_test test = counted->test;
    test.bound = number_from_double(sign * bound, counted->type.bits);
    return float_steps(&test, number_from_double(sign * start, counted->type.bits), sign * step,
                       &counted->ranges->fuel);
}

/* False unless it tests the phi or its next value, and they differ by one addition. */
static bool find_float_progression(const struct counted_test *counted, struct progression *way)
{
    struct ranges *ranges = counted->ranges;
    struct interval start = range_of_start(ranges, counted->phi, counted->type, &counted->scope);
    struct interval step;
    if (counted->tested == counted->phi) {
        if (!range_of_step(ranges, counted->phi, counted->type, &counted->scope, &step))
            return false;
    } else {
        uint32_t next = only_input(counted, true);
        if (!next || !same_formula(ranges->solution, counted->tested, next) ||
            !range_of_offset(ranges, next, counted->phi, counted->type, &counted->scope, &step))
            return false;
        start = interval_add(start, step, counted->type);
    }
    *way = progression_of(counted, start, step);
    return true;
}

static bool find_float_trips(const struct counted_test *counted, struct trip_range *trips)
{
    struct progression way;
    if (!find_float_progression(counted, &way))
        return false;
    *trips = TRIPS_UNKNOWN;
    if (way.step.low < 0 || !ends_above_bound(&way))
        return true;

    bool may_be_nan = way.start.may_be_nan || way.step.may_be_nan || way.bound.may_be_nan;
    bool nan_ends_loop = way.relations & IF_UNORDERED;
    if (!may_be_nan || !nan_ends_loop)
        trips->least =
            float_trips_between(counted, &way, way.start.high, way.step.high, way.bound.low);
    if ((!may_be_nan || nan_ends_loop) && !is_vague(distance_of(&way)))
        trips->most =
            float_trips_between(counted, &way, way.start.low, way.step.low, way.bound.high);
    if (trips->least == COUNT_UNKNOWN)
        trips->least = 0;
    return true;
}

/* Other counters */

static unsigned possible_relations(struct interval a, struct interval b)
{
    return (a.low < b.high ? IF_LESS : 0) | (a.high > b.low ? IF_GREATER : 0) |
           (a.low <= b.high && b.low <= a.high ? IF_EQUAL : 0) |
           (a.may_be_nan || b.may_be_nan ? IF_UNORDERED : 0);
}

/* The phi has the type of what reads it, which for `float(i) < x` is not the test's. */
static struct number_type type_of_counter(const struct counted_test *counted)
{
    const struct solution *solution = counted->ranges->solution;
    uint32_t next = solution_source(solution, only_input(counted, true));
    const struct node *node = graph_node(solution->graph, next);
    if (node->kind != NODE_COMPUTE)
        return counted->type;
    struct number_type as_float = {ORDER_FLOAT, node->bits}, operand;
    if (transfer_operand_type(node, as_float, &operand))
        return as_float;
    return (struct number_type){
        counted->type.order == ORDER_FLOAT ? ORDER_SIGNED : counted->type.order, node->bits};
}

static struct trip_range simulate(struct counted_test counted)
{
    struct ranges *ranges = counted.ranges;
    struct scope *scope = &counted.scope;
    unsigned relations = loop_test_relations(&counted.test);
    struct interval bound = range_in_type(&counted, counted.bound);
    double last_bound = relations & IF_GREATER ? bound.high : -bound.low;
    bool can_end = is_exact(bound) || (last_bound < VAGUE_DISTANCE && -last_bound < VAGUE_DISTANCE);
    struct trip_range trips = TRIPS_UNKNOWN;

    scope->pinned_type = type_of_counter(&counted);
    scope->pinned_range = range_of_start(ranges, counted.phi, scope->pinned_type, scope);
    scope->pinned = counted.phi;
    for (uint64_t trip = 0; trip <= MAX_SIMULATED_TRIPS && ranges->fuel > 0; trip++) {
        unsigned possible = possible_relations(range_in_type(&counted, counted.tested), bound);
        if (!(possible & ~relations))
            return (struct trip_range){trips.least, trip};
        if (!(possible & relations) && trips.least == trip)
            trips.least++;
        else if (!can_end)
            break;
        struct interval next = range_of_next(ranges, counted.phi, scope->pinned_type, scope);
        if (interval_contains(next, scope->pinned_range))
            break;
        scope->pinned_range = next;
    }
    return trips;
}

/* It has fuel of its own, so that loops which never end cannot starve the closed forms. */
static struct trip_range simulated_trips(const struct counted_test *counted)
{
    struct ranges *ranges = counted->ranges;
    int64_t fuel = ranges->fuel;
    int64_t share = ranges->simulation_fuel < FUEL_PER_SIMULATION ? ranges->simulation_fuel
                                                                  : FUEL_PER_SIMULATION;
    ranges->fuel = share;
    struct trip_range trips = simulate(*counted);
    ranges->simulation_fuel -= share - ranges->fuel;
    ranges->fuel = fuel;
    return trips;
}

struct trip_range bounded_counter_trips(struct trip_search *search, struct goal goal)
{
    const struct solution *solution = search->solution;
    const struct node *node = graph_node(solution->graph, goal.node);
    struct trip_range all = TRIPS_UNKNOWN;
    if (node->kind != NODE_COMPUTE || !comparison_of(node->op).holds_if ||
        search->ranges->fuel-- <= 0)
        return all;
    for (unsigned side = 0; side < 2; side++) {
        struct counted_test counted = {
            .ranges = search->ranges,
            .header = search->header,
            .test = {node, side, 0, goal.value},
            .phi = find_counter(solution, node->operand[side], search->header),
            .tested = solution_source(solution, node->operand[side]),
            .bound = node->operand[!side]};
        if (!counted.phi)
            continue;
        counted.type = loop_test_type(&counted.test);
        guards_add_path(&counted.scope.guards, solution,
                        solution->graph->cfg.blocks.at[search->header].predicate, NO_NODE);
        struct trip_range trips;
        bool adds = counted.type.order == ORDER_FLOAT ? find_float_trips(&counted, &trips)
                                                      : find_integer_trips(&counted, &trips);
        all = trips_intersect(all, adds ? trips : simulated_trips(&counted));
    }
    return all;
}
