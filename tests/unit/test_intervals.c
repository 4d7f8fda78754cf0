/* Each operation's interval holds what constant folding gives for values inside its operands'. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "analysis/counts/interval.h"
#include "support/number.h"

enum { TRIALS = 3000 };

static uint64_t random_below(uint64_t *seed, uint64_t limit)
{
    *seed = *seed * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (*seed >> 24) % limit;
}

/* Small, or near a place where some type wraps around. */
static double random_number(uint64_t *seed)
{
    static const double centres[] = {0,   0,   0,       0,      20,     -128,
                                     128, 256, -0x1p31, 0x1p31, 0x1p32, 0x1p50};
    return centres[random_below(seed, sizeof centres / sizeof *centres)] +
           (double)random_below(seed, 19) - 9;
}

/* Gives a value, and an interval around it. */
static struct interval random_operand(uint64_t *seed, struct number_type type, uint64_t *value)
{
    double number = random_number(seed), scale = type.order == ORDER_FLOAT ? 0.25 : 1;
    double below = (double)(random_below(seed, 2) * random_below(seed, 12));
    double above = (double)(random_below(seed, 2) * random_below(seed, 12));
    *value = type.order == ORDER_FLOAT ? number_from_double(number * scale, type.bits)
                                       : (uint64_t)(int64_t)number & number_mask(type.bits);
    if (!random_below(seed, 8))
        return interval_whole(type);
    return interval_round(interval_of((number - below) * scale, (number + above) * scale), type);
}

static bool holds(struct interval range, uint64_t value, struct number_type type)
{
    double number = type.order == ORDER_FLOAT    ? number_to_double(value, type.bits)
                    : type.order == ORDER_SIGNED ? (double)number_signed(value, type.bits)
                                                 : (double)value;
    range = interval_within(range, type);
    return range.low <= number && number <= range.high;
}

/* Returns how many of the trials folded. */
static unsigned check_operation(const struct node *node, struct number_type result)
{
    struct number_type operand;
    uint64_t seed = node->op;
    unsigned folded = 0;
    if (!transfer_operand_type(node, result, &operand))
        return 0;
    for (unsigned trial = 0; trial < TRIALS; trial++) {
        uint64_t values[3], value;
        struct interval ranges[3];
        for (unsigned i = 0; i < 3; i++)
            ranges[i] = random_operand(&seed, operand, &values[i]);
        if (!fold(node, values, &value))
            continue;
        folded++;
        struct interval range = transfer(node, result, ranges);
        if (!holds(range, value, result))
            fail_msg("op %u, %u bits: [%g, %g], [%g, %g] and [%g, %g] give [%g, %g], without %#llx",
                     (unsigned)node->op, result.bits, ranges[0].low, ranges[0].high, ranges[1].low,
                     ranges[1].high, ranges[2].low, ranges[2].high, range.low, range.high,
                     (unsigned long long)value);
    }
    return folded;
}

static void results_lie_in_their_intervals(void **state)
{
    (void)state;
    unsigned checked = 0;
    for (unsigned op = 0; op < OP_LIMIT; op++) {
        for (unsigned bits = 16; bits <= 64; bits *= 2) {
            bool converts = op >= SpvOpConvertFToU && op <= SpvOpFConvert;
            struct node node = {.header = computation(op, bits, converts ? 32 : bits).header};
            for (enum order order = ORDER_UNSIGNED; order <= ORDER_FLOAT; order++)
                checked += check_operation(&node, (struct number_type){order, bits}) > 0;
        }
    }
    assert_true(checked > 200);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(results_lie_in_their_intervals)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
