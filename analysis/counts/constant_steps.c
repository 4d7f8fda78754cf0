/* How many equal steps take a constant to a constant bound, with every wrap and rounding. */
#include "analysis/counts/counts.h"
#include "support/number.h"

static bool is_met(struct loop_test test, uint64_t value, uint64_t bound)
{
    uint64_t result;
    return fold(test.node, (uint64_t[3]){test.side ? bound : value, test.side ? value : bound},
                &result) &&
           result == test.goal;
}

/* The comparison can change only where the counter reaches the bound, passes it, or wraps. */
uint64_t integer_steps(struct loop_test test, uint64_t start, uint64_t step, uint64_t bound)
{
    unsigned bits = test.node->input_bits;
    uint64_t mask = number_mask(bits), trips = COUNT_UNKNOWN;
    bool down = number_signed(step & mask, bits) < 0;
    uint64_t stride = (down ? -step : step) & mask, wrap = down ? mask : 0;
    const uint64_t turns[] = {start, bound, down ? bound - 1 : bound + 1, wrap,
                              wrap + mask / 2 + 1};
    for (size_t i = 0; stride && i < sizeof turns / sizeof *turns; i++) {
        uint64_t distance = (down ? start - turns[i] : turns[i] - start) & mask;
        uint64_t steps = distance / stride + (distance % stride != 0);
        if (is_met(test, (start + steps * step) & mask, bound))
            trips = count_min(trips, count_min(steps, COUNT_SATURATED));
    }
    return trips;
}

/*
 * Between two powers of two, floats are evenly spaced, so once a value has been rounded there every
 * step adds the same to its bits. Returns how many such steps keep clear of the ends and the bound.
 */
static uint64_t even_steps(uint64_t before, uint64_t value, uint64_t next, uint64_t bound,
                           unsigned bits)
{
    uint64_t fraction = number_fraction_mask(bits);
    if (((before ^ value) | (value ^ next)) & ~fraction || next == value)
        return 0;
    uint64_t room = next > value ? count_min(~value & fraction, bound - value) / (next - value)
                                 : count_min(value & fraction, value - bound) / (value - next);
    return room ? room - 1 : 0;
}

uint64_t float_steps(struct loop_test test, double start, double step, double bound, int64_t *fuel)
{
    enum { MAX_STEPS = 1024 };
    unsigned bits = test.node->input_bits;
    uint64_t value = number_from_double(start, bits), end = number_from_double(bound, bits);
    uint64_t before = ~value, trips = 0;
    for (unsigned i = 0; i < MAX_STEPS && bits >= 16 && value != before && (*fuel -= 4) > 0; i++) {
        if (is_met(test, value, end))
            return count_min(trips, COUNT_SATURATED);
        uint64_t next = number_from_double(number_to_double(value, bits) + step, bits);
        uint64_t steps = count_max(even_steps(before, value, next, end, bits), 1);
        before = value;
        value += steps * (next - value);
        trips += steps;
    }
    return COUNT_UNKNOWN;
}
