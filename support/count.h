/* Execution counts. Unknown is the largest, so min and max need no special case. */
#ifndef SUPPORT_COUNT_H
#define SUPPORT_COUNT_H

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
    if (a == 0 || b == 0)
        return 0;
    if (a == COUNT_UNKNOWN || b == COUNT_UNKNOWN)
        return COUNT_UNKNOWN;
    if (count_max(a, b) > UINT32_MAX && a > COUNT_SATURATED / b)
        return COUNT_SATURATED;
    return count_min(a * b, COUNT_SATURATED);
}

/* A count, and what it would be if each loop of unknown count ran no time, or once. */
struct runs {
    uint64_t most, if_never, if_once;
};

static inline struct runs runs_of(uint64_t count)
{
    return count == COUNT_UNKNOWN ? (struct runs){count, 0, 1} : (struct runs){count, count, count};
}

static inline struct runs runs_combine(uint64_t (*combine)(uint64_t, uint64_t), struct runs a,
                                       struct runs b)
{
    return (struct runs){combine(a.most, b.most), combine(a.if_never, b.if_never),
                         combine(a.if_once, b.if_once)};
}

#endif
