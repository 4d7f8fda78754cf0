/* The little of libm that the libraries need, since they do not link it. */
#ifndef SUPPORT_REALS_H
#define SUPPORT_REALS_H

#include <stdint.h>

#define EXACT_INTEGERS 0x1p53

static inline double smaller(double a, double b)
{
    return b < a ? b : a;
}

static inline double larger(double a, double b)
{
    return b > a ? b : a;
}

static inline double round_to_zero(double x)
{
    return x > -EXACT_INTEGERS && x < EXACT_INTEGERS ? (double)(int64_t)x : x;
}

static inline double round_down(double x)
{
    return round_to_zero(x) - (round_to_zero(x) > x);
}

static inline double round_up(double x)
{
    return -round_down(-x);
}

/* For a whole exponent from 0 to 64. */
static inline double power_of_two(double exponent)
{
    return exponent < 64 ? (double)(UINT64_C(1) << (unsigned)exponent) : 0x1p64;
}

#endif
