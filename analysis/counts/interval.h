/* The values that a scalar may have. */
#ifndef ANALYSIS_COUNTS_INTERVAL_H
#define ANALYSIS_COUNTS_INTERVAL_H

#include "analysis/graph/fold.h"

/* Nodes have no types, so whoever asks for a node's values says how to read its bits. */
struct number_type {
    enum order order;
    unsigned bits;
};

#define BOOL_TYPE ((struct number_type){ORDER_UNSIGNED, 1})

/*
 * An integer is congruent, modulo 2^bits, to one between the ends, which may lie outside its type.
 * So sums and products need no care for wrap-around until something compares them.
 */
struct interval {
    double low, high;
    bool may_be_nan;
};

static inline struct interval interval_of(double low, double high)
{
    return (struct interval){low, high, false};
}

static inline bool interval_contains(struct interval outer, struct interval inner)
{
    return outer.low <= inner.low && inner.high <= outer.high &&
           outer.may_be_nan >= inner.may_be_nan;
}

static inline double interval_width(struct interval x)
{
    return x.high - x.low;
}

static inline struct interval interval_negate(struct interval x)
{
    return (struct interval){-x.high, -x.low, x.may_be_nan};
}

static inline bool interval_is_point(struct interval x)
{
    return x.low == x.high && !x.may_be_nan;
}

/* Those (enum relation) that a value of `a` can have to one of `b`. Both lie within their type. */
static inline unsigned interval_relations(struct interval a, struct interval b)
{
    return (a.low < b.high ? IF_LESS : 0) | (a.high > b.low ? IF_GREATER : 0) |
           (a.low <= b.high && b.low <= a.high ? IF_EQUAL : 0) |
           (a.may_be_nan || b.may_be_nan ? IF_UNORDERED : 0);
}

bool interval_is_finite(struct interval x);
/* Whether doubles tell all of its integers apart. */
bool interval_has_exact_ends(struct interval x);

struct interval interval_whole(struct number_type type);
struct interval interval_constant(uint64_t value, struct number_type type);
/* The same values, with both ends inside the type. It is the whole type if they wrap around. */
struct interval interval_within(struct interval x, struct number_type type);

/* These two work on real numbers. interval_round makes such a result one of a type. */
struct interval interval_product(struct interval a, struct interval b);
struct interval interval_quotient(struct interval a, struct interval b);
struct interval interval_round(struct interval x, struct number_type type);

struct interval interval_hull(struct interval a, struct interval b, struct number_type type);
struct interval interval_add(struct interval a, struct interval b, struct number_type type);
struct interval interval_multiply(struct interval a, struct interval b, struct number_type type);

/* The part of `x` that can have one of the relations (enum relation) to some value of `other`. */
struct interval interval_restrict(struct interval x, unsigned relations, struct interval other,
                                  struct number_type type);

#endif
