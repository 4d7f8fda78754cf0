/* The values that a scalar may have. */
#ifndef ANALYSIS_COUNTS_INTERVAL_H
#define ANALYSIS_COUNTS_INTERVAL_H

#include "analysis/graph/ops.h"

/* Nodes have no types, so whoever asks for a node's values says how to read its bits. */
struct number_type {
    enum order order;
    unsigned bits;
};

#define BOOL_TYPE ((struct number_type){ORDER_UNSIGNED, 1})

static inline struct number_type operand_type(const struct node *node)
{
    return (struct number_type){op_rules[node->op].reads, node->input_bits};
}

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

static inline struct interval interval_negate(struct interval x)
{
    return (struct interval){-x.high, -x.low, x.may_be_nan};
}

static inline bool interval_is_point(struct interval x)
{
    return x.low == x.high && !x.may_be_nan;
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

/* transfer.c. How a NODE_COMPUTE reads its operands; false if it gives no such result. */
bool transfer_operand_type(const struct node *node, struct number_type result,
                           struct number_type *operand);
/* The interval of its result, for a node that the above accepts. */
struct interval transfer(const struct node *node, struct number_type result,
                         const struct interval operands[3]);

#endif
