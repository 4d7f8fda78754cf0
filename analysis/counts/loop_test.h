#ifndef ANALYSIS_COUNTS_LOOP_TEST_H
#define ANALYSIS_COUNTS_LOOP_TEST_H

#include "analysis/counts/interval.h"

/* A comparison between a counter and a bound. */
struct loop_test {
    const struct node *node;
    unsigned side;  /* the counter's */
    uint64_t bound; /* where it is taken for a constant */
    bool goal;      /* the result that ends the loop */
};

static inline bool loop_test_is_met(const struct loop_test *test, uint64_t value)
{
    uint64_t in[3] = {0}, result;
    in[test->side] = value;
    in[!test->side] = test->bound;
    return fold(test->node, in, &result) && result == test->goal;
}

static inline struct number_type loop_test_type(const struct loop_test *test)
{
    return (struct number_type){comparison_of(test->node->op).order, test->node->input_bits};
}

/* The same relations, with the operands swapped. */
static inline unsigned relations_mirrored(unsigned relations)
{
    return (relations & (IF_EQUAL | IF_UNORDERED)) | (relations & IF_LESS ? IF_GREATER : 0) |
           (relations & IF_GREATER ? IF_LESS : 0);
}

/* The relations of the counter to the bound that meet the test. */
static inline unsigned loop_test_relations(const struct loop_test *test)
{
    unsigned holds = comparison_of(test->node->op).holds_if;
    unsigned met = test->goal ? holds : holds ^ (IF_LESS | IF_EQUAL | IF_GREATER | IF_UNORDERED);
    return test->side ? relations_mirrored(met) : met;
}

#endif
