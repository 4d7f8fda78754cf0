/* Integer formulas as sums of multiples, so that equal terms cancel: (x + 4) - (x - 4) is 8. */
#ifndef ANALYSIS_LOOPS_SUMS_H
#define ANALYSIS_LOOPS_SUMS_H

#include "analysis/propagate.h"

enum { MAX_SUM_TERMS = 8 };

/* All of it is modulo 2^bits. Start with only `bits` set. */
struct sum {
    unsigned bits, count;
    uint64_t constant;
    struct sum_term {
        uint32_t node;
        uint64_t factor;
    } terms[MAX_SUM_TERMS];
};

/* Adds a multiple of a node. False, and the sum is of no use, if there are too many terms. */
bool sum_add(struct sum *sum, const struct solution *solution, uint32_t node, uint64_t factor);

/* Takes a node's term out, and returns its factor, or 0. */
uint64_t sum_remove(struct sum *sum, uint32_t node);

/* Whether they are the same formula of the same values. Unoptimised code repeats its loads. */
bool same_formula(const struct solution *solution, uint32_t a, uint32_t b);

/* Whether the node is sure to have one value in all iterations of a loop. */
bool is_loop_invariant(const struct solution *solution, uint32_t node, uint32_t header);

/* Whether a header's phi takes its next value from itself and from loop invariants alone. */
bool counts_by_itself(const struct solution *solution, uint32_t phi);

/* A phi of the header that the node is computed from, or NO_NODE. */
uint32_t find_counter(const struct solution *solution, uint32_t node, uint32_t header);

#endif
