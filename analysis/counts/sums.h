/* Integer formulas as sums of multiples, so that equal terms cancel: (x + 4) - (x - 4) is 8. */
#ifndef ANALYSIS_COUNTS_SUMS_H
#define ANALYSIS_COUNTS_SUMS_H

#include "analysis/graph/graph.h"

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
bool sum_add(struct sum *sum, const struct graph *graph, uint32_t node, uint64_t factor);

/* Takes a node's term out, and returns its factor, or 0. */
uint64_t sum_remove(struct sum *sum, uint32_t node);

#endif
