/* Execution counts. Unknown is the largest, so min and max need no special case. */
#ifndef SPIRV_COUNT_H
#define SPIRV_COUNT_H

#include <stdint.h>

#define COUNT_UNKNOWN UINT64_MAX
/* The largest integer that every JSON reader keeps exact. */
#define COUNT_SATURATED ((UINT64_C(1) << 53) - 1)

static inline uint64_t count_min(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static inline uint64_t count_max(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

static inline uint64_t count_add(uint64_t a, uint64_t b)
{
    if (a == COUNT_UNKNOWN || b == COUNT_UNKNOWN)
        return COUNT_UNKNOWN;
    return count_min(count_min(a, COUNT_SATURATED) + count_min(b, COUNT_SATURATED),
                     COUNT_SATURATED);
}

static inline uint64_t count_multiply(uint64_t a, uint64_t b)
{
    uint64_t product;
    if (a == 0 || b == 0)
        return 0;
    if (a == COUNT_UNKNOWN || b == COUNT_UNKNOWN)
        return COUNT_UNKNOWN;
    return __builtin_mul_overflow(a, b, &product) ? COUNT_SATURATED
                                                  : count_min(product, COUNT_SATURATED);
}

#endif
