/* How many equal steps take a constant to a constant bound, with every wrap and rounding. */
#include "analysis/counts/trips.h"
#include "support/number.h"

enum { MAX_STEPS = 1024 };

/* The comparison can change only where the counter reaches the bound, passes it, or wraps. */
uint64_t integer_steps(const struct loop_test *test, uint64_t start, uint64_t step)
{
    unsigned bits = test->node->input_bits;
    uint64_t mask = number_mask(bits), trips = COUNT_UNKNOWN;
    bool down = number_signed(step & mask, bits) < 0;
    uint64_t stride = (down ? -step : step) & mask, wrap = down ? mask : 0, bound = test->bound;
    const uint64_t turns[] = {start, bound, down ? bound - 1 : bound + 1, wrap,
                              wrap + mask / 2 + 1};
    for (size_t i = 0; stride && i < sizeof turns / sizeof *turns; i++) {
        uint64_t distance = (down ? start - turns[i] : turns[i] - start) & mask;
        uint64_t steps = distance / stride + (distance % stride != 0);
        if (loop_test_is_met(test, (start + steps * step) & mask))
            trips = count_min(trips, count_min(steps, COUNT_SATURATED));
    }
    return trips;
}

struct float_counter {
    const struct loop_test *test;
    unsigned bits;
    double step;
};

static uint64_t float_next(const struct float_counter *counter, uint64_t value)
{
    return number_from_double(number_to_double(value, counter->bits) + counter->step,
                              counter->bits);
}

static int side_of_bound(const struct float_counter *counter, uint64_t value)
{
    double real = number_to_double(value, counter->bits);
    double bound = number_to_double(counter->test->bound, counter->bits);
    return (real > bound) - (real < bound);
}

/*
 * Between two powers of two, floats are evenly spaced, so once a value has been rounded there every
 * step adds the same to its bits. Skips all such steps that keep clear of the ends and the bound.
 */
static uint64_t skip_steps(const struct float_counter *counter, uint64_t before, uint64_t *value)
{
    uint64_t fraction = number_mask(counter->bits == 16 ? 10 : counter->bits == 32 ? 23 : 52);
    uint64_t next = float_next(counter, *value), change = next - *value;
    if (((before ^ *value) | (*value ^ next)) & ~fraction || !change)
        return 0;
    uint64_t room = next > *value ? (~*value & fraction) / change : (*value & fraction) / -change;
    uint64_t low = 0, high = room ? room - 1 : 0;
    while (low < high) {
        uint64_t middle = high - (high - low) / 2;
        if (side_of_bound(counter, *value + middle * change) == side_of_bound(counter, *value))
            low = middle;
        else
            high = middle - 1;
    }
    *value += low * change;
    return low;
}

uint64_t float_steps(const struct loop_test *test, uint64_t start, double step, int64_t *fuel)
{
    struct float_counter counter = {test, test->node->input_bits, step};
    uint64_t value = start, trips = 0;
    for (unsigned i = 0; i < MAX_STEPS && counter.bits >= 16 && (*fuel -= 4) > 0; i++) {
        if (loop_test_is_met(test, value))
            return count_min(trips, COUNT_SATURATED);
        uint64_t before = value;
        value = float_next(&counter, before);
        if (value == before)
            break;
        trips += 1 + (loop_test_is_met(test, value) ? 0 : skip_steps(&counter, before, &value));
    }
    return COUNT_UNKNOWN;
}
