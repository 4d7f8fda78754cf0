/*
 * A counter that moves by additions takes longest from its farthest start, with its smallest step,
 * to its farthest bound, provided that it cannot jump over the end of its type.
 */
#include "analysis/counts/counts.h"
#include "support/number.h"

/* The way of the tested value. A falling one is mirrored, so that it rises too. */
struct progression {
    struct interval start, step, bound, type;
    unsigned relations; /* to the bound, that end the loop */
    bool is_mirrored;
};

/* So few trips come from the steps, however vague the distance is. */
enum { FEW_TRIPS = 1024 };

static bool is_vague(struct interval distance)
{
    return !(distance.high - (distance.low > 0 ? distance.low : 0) < VAGUE_DISTANCE);
}

static struct progression progression_of(const struct counted_test *counted, struct interval start,
                                         struct interval step)
{
    struct progression way = {interval_within(start, counted->question.type),
                              step,
                              range_in_type(counted->question, counted->bound),
                              interval_whole(counted->question.type),
                              test_relations(counted->test),
                              false};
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

static uint32_t start_of(const struct counted_test *counted)
{
    return counter_input(counted->question.ranges->graph, counted->phi, false);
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
    const struct graph *graph = counted->question.ranges->graph;
    struct question question = counted->question;
    question.type.order = ORDER_SIGNED;
    uint64_t sign = is_mirrored ? UINT64_MAX : 1;
    uint32_t start = start_of(counted);
    struct sum sum = {.bits = question.type.bits, .constant = -sign * counter->rest.constant};
    if (!start || counter->rest.count || !sum_add(&sum, graph, counted->bound, sign) ||
        !sum_add(&sum, graph, start, -sign * counter->factor))
        return interval_whole(question.type);
    return interval_within(range_of_sum(question, &sum), question.type);
}

/* `i != n` ends only if the counter cannot miss the bound. It may wrap around on its way. */
static struct trip_range trips_to_equal(const struct counted_test *counted,
                                        const struct progression *way, struct interval gap)
{
    if (way->step.low != 1 || way->step.high != 1 || gap.low < 0 || is_vague(gap) ||
        !is_loop_invariant(counted->question.ranges->search, counted->bound, counted->header))
        return TRIPS_UNKNOWN;
    return (struct trip_range){steps_to_cover(gap.low, 1), steps_to_cover(gap.high, 1)};
}

/*
 * The distance to go, from two estimates. `difference` cancels what the start and the bound share,
 * but is right only modulo 2^bits. So it counts where the other shows that it has not wrapped, and
 * as an upper end also where it is not negative.
 */
static struct interval distance_to_go(const struct progression *way, struct interval difference,
                                      struct interval signed_type)
{
    struct interval distance = distance_of(way);
    bool cannot_wrap = interval_contains(signed_type, distance);
    if ((cannot_wrap || difference.low >= 0) && difference.high < distance.high)
        distance.high = difference.high;
    if (cannot_wrap && difference.low > distance.low)
        distance.low = difference.low;
    return distance;
}

/* `jitter` is how much the tested value may change apart from its steps. */
static struct trip_range trips_to_pass(const struct counted_test *counted,
                                       const struct progression *way, struct interval difference,
                                       double jitter)
{
    struct interval signed_type =
        interval_whole((struct number_type){ORDER_SIGNED, counted->question.type.bits});
    struct interval distance = distance_to_go(way, difference, signed_type);
    double past = way->relations & IF_EQUAL ? 0 : 1; /* `i <= n` ends one beyond n */
    uint64_t least = steps_to_cover(distance.low + past, way->step.high);
    uint64_t most = steps_to_cover(distance.high + past, way->step.low);

    /* The last step lands this far beyond the bound. Past the type's end, the loop starts over. */
    double overshoot = past + way->step.high - 1 + jitter;
    if (interval_is_point(difference) && interval_is_point(way->step))
        overshoot = (double)most * way->step.low - difference.low;
    bool may_wrap = most && overshoot > way->type.high - way->bound.high;
    /* In a narrow type, that is no vague distance, but it tells just as little. */
    bool only_type_bounds = distance.high >= signed_type.high - 1 &&
                            way->bound.high == way->type.high && !interval_is_point(way->bound);
    if (may_wrap || only_type_bounds || (is_vague(distance) && most > FEW_TRIPS))
        most = COUNT_UNKNOWN;
    return (struct trip_range){least == COUNT_UNKNOWN ? 0 : least, most};
}

static struct trip_range linear_trips(const struct counted_test *counted,
                                      const struct linear_counter *counter, struct interval step)
{
    struct number_type type = counted->question.type, signed_type = {ORDER_SIGNED, type.bits};
    struct interval factor = interval_constant(counter->factor, signed_type);
    struct interval rest = range_of_sum(counted->question, &counter->rest);
    struct interval start = range_of_inputs(counted->question, counted->phi, FORWARD_EDGES);
    struct progression way =
        progression_of(counted, interval_add(interval_multiply(start, factor, type), rest, type),
                       interval_within(interval_multiply(step, factor, signed_type), signed_type));
    /* Doubles cannot tell neighbours apart at the ends of a 64-bit type. */
    if (way.step.low < 0 || (counter->rest.count && interval_contains(way.start, way.type)) ||
        way.bound.high >= (double)COUNT_SATURATED)
        return TRIPS_UNKNOWN;
    struct interval difference = difference_of(counted, counter, way.is_mirrored);
    if ((way.relations & (IF_LESS | IF_EQUAL | IF_GREATER)) == IF_EQUAL)
        return trips_to_equal(counted, &way, difference);
    return ends_above_bound(&way) ? trips_to_pass(counted, &way, difference, rest.high - rest.low)
                                  : TRIPS_UNKNOWN;
}

/*
 * In `i = -r; i <= r` with r = min(n, 4), the start wraps around for the lowest r alone, which
 * makes its interval the whole type. So that r is tried apart from the others.
 */
static uint64_t most_by_cases(struct counted_test counted, const struct linear_counter *counter,
                              struct interval step)
{
    struct question question = counted.question;
    struct sum start = {.bits = question.type.bits};
    question.type.order = ORDER_SIGNED;
    if (!start_of(&counted) || !sum_add(&start, question.ranges->graph, start_of(&counted), 1) ||
        start.count != 1)
        return COUNT_UNKNOWN;
    struct interval range = range_in_type(question, start.terms[0].node);
    struct interval whole = interval_whole(question.type);
    if (range.low != whole.low || range.high == whole.high || interval_is_point(range))
        return COUNT_UNKNOWN;
    struct given given = {start.terms[0].node, question.type, interval_of(range.low, range.low)};
    counted.question.given = &given;
    counted.question.given_count = 1;
    uint64_t most = linear_trips(&counted, counter, step).most;
    given.range = interval_of(range.low + 1, range.high);
    return count_max(most, linear_trips(&counted, counter, step).most);
}

/* COUNT_UNKNOWN unless the start, the step and the bound are constants. */
static uint64_t constant_trips(const struct counted_test *counted,
                               const struct linear_counter *counter)
{
    const struct graph *graph = counted->question.ranges->graph;
    uint64_t step, start = graph_value(graph, start_of(counted));
    if (counter->rest.count || !graph_is_constant(graph, counted->bound) ||
        !graph_is_constant(graph, start_of(counted)) ||
        node_split_sum(graph->nodes, counter_input(graph, counted->phi, true), &step) !=
            counted->phi)
        return COUNT_UNKNOWN;
    return integer_steps(counted->test, start * counter->factor + counter->rest.constant,
                         step * counter->factor, graph_value(graph, counted->bound));
}

/* False if the tested value does not move by additions. */
static bool find_integer_trips(const struct counted_test *counted, struct trip_range *trips)
{
    struct linear_counter counter = {.rest = {.bits = counted->question.type.bits}};
    struct interval step;
    if (!sum_add(&counter.rest, counted->question.ranges->graph, counted->tested, 1))
        return false;
    counter.factor = sum_remove(&counter.rest, counted->phi);
    uint64_t exact = constant_trips(counted, &counter);
    if (exact != COUNT_UNKNOWN) {
        *trips = (struct trip_range){exact, exact};
        return true;
    }
    if (!counter.factor || !range_of_step(counted->question, counted->phi, &step))
        return false;
    *trips = linear_trips(counted, &counter, step);
    if (trips->most == COUNT_UNKNOWN)
        trips->most = most_by_cases(*counted, &counter, step);
    return true;
}

/* Floats */

/* False unless it tests the phi or its next value, and they differ by one addition. */
static bool find_float_trips(const struct counted_test *counted, struct trip_range *trips)
{
    struct question question = counted->question;
    struct interval start = range_of_inputs(question, counted->phi, FORWARD_EDGES), step;
    bool tests_next = counted->tested == counter_input(question.ranges->graph, counted->phi, true);
    if ((counted->tested != counted->phi && !tests_next) ||
        !range_of_step(question, counted->phi, &step))
        return false;
    if (counted->tested != counted->phi) { /* the branches after the test do not hold for it */
        question.counter = counted->phi;
        step = range_of(question, counted->tested);
        start = interval_add(start, step, question.type);
    }
    struct progression way = progression_of(counted, start, step);
    bool is_constant =
        interval_is_point(way.start) && interval_is_point(way.step) && interval_is_point(way.bound);
    if (!is_constant && (way.step.low < 0 || !ends_above_bound(&way)))
        return true;

    bool may_be_nan = way.start.may_be_nan || way.step.may_be_nan || way.bound.may_be_nan;
    bool nan_ends_loop = way.relations & IF_UNORDERED;
    struct loop_test test = counted->test;
    test.side ^= way.is_mirrored;
    if (!may_be_nan || !nan_ends_loop)
        trips->least =
            float_steps(test, way.start.high, way.step.high, way.bound.low, &question.ranges->fuel);
    if ((!may_be_nan || nan_ends_loop) && !is_vague(distance_of(&way)))
        trips->most =
            float_steps(test, way.start.low, way.step.low, way.bound.high, &question.ranges->fuel);
    trips->least = trips->least == COUNT_UNKNOWN ? 0 : trips->least;
    return true;
}

bool find_additive_trips(const struct counted_test *counted, struct trip_range *trips)
{
    return counted->question.type.order == ORDER_FLOAT ? find_float_trips(counted, trips)
                                                       : find_integer_trips(counted, trips);
}
