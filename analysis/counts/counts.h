/* What the parts of the loop evaluator share. */
#ifndef ANALYSIS_COUNTS_COUNTS_H
#define ANALYSIS_COUNTS_COUNTS_H

#include "analysis/counts/interval.h"
#include "analysis/passes.h"

/* sums.c: integer formulas as sums of multiples, so that (x + 4) - (x - 4) is 8. */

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

/* ranges.c */

enum { KNOWN_COUNTERS = 31 };
enum edges { FORWARD_EDGES = 1, BACK_EDGES = 2, ALL_EDGES = 3 };

struct ranges {
    const struct graph *graph;
    const struct loop_trips *loops; /* those that have been counted so far */
    struct search *search;
    int64_t fuel, simulation_fuel; /* for the whole graph */
    uint32_t starved;              /* how often a question has run out of steps */
    /* Inner loops ask for the same counters again and again. */
    struct known_counter {
        uint64_t key, trips; /* the first has its phi and its type */
        int64_t steps;       /* more than these might give a narrower range */
        struct interval start, range;
    } known[KNOWN_COUNTERS];
};

/* A node that is taken to lie in a range. */
struct given {
    uint32_t node;
    struct number_type type;
    struct interval range;
};

/* How values are to be read, and what is known at the place of asking. */
struct question {
    struct ranges *ranges;
    struct number_type type;
    const struct guards *guards; /* or NULL */
    const struct given *given;
    unsigned given_count;
    uint32_t counter; /* if set, it asks what a value adds to this one, on each way to it */
    int64_t reserve;  /* the fuel that it must leave */
};

/* An answer that would take too many steps is wider than it could be, but never wrong. */
struct interval range_of(struct question question, uint32_t node);
/* The same, with both ends inside the type. */
struct interval range_in_type(struct question question, uint32_t node);
struct interval range_of_sum(struct question question, const struct sum *sum);
struct interval range_of_inputs(struct question question, uint32_t phi, enum edges edges);
/* What an iteration adds to a loop's phi. False if it does more to it, or may add anything. */
bool range_of_step(struct question question, uint32_t phi, struct interval *step);
/* Whether a bool surely has that value. */
bool is_surely(struct question question, uint32_t node, bool value);

/* trips.c: how many times a loop goes round before one of its tests ends it. */

/* Iterations, from 0. A goal is not met before `least`, and is met by `most`, if that is known. */
struct trip_range {
    uint64_t least, most;
};

#define TRIPS_UNKNOWN ((struct trip_range){0, COUNT_UNKNOWN})

/*
 * `i < n / 2` ends within 2^30 trips, but that tells of n's type, not of the shader. So the count
 * is unknown if the distance to go is this uncertain.
 */
#define VAGUE_DISTANCE 0x1p20

struct trip_range trips_until(struct ranges *ranges, uint32_t header, struct goal goal);

/* A comparison, and the result that is asked of it. */
struct loop_test {
    const struct node *node;
    unsigned side; /* of the value that is tested; the other is its bound */
    bool goal;
};

/* The same relations, with the operands swapped. */
static inline unsigned relations_mirrored(unsigned relations)
{
    return (relations & (IF_EQUAL | IF_UNORDERED)) | (relations & IF_LESS ? IF_GREATER : 0) |
           (relations & IF_GREATER ? IF_LESS : 0);
}

/* The relations of the tested value to the bound that meet the test. */
static inline unsigned test_relations(struct loop_test test)
{
    unsigned met = op_rules[test.node->op].holds_if ^
                   (test.goal ? 0 : IF_LESS | IF_EQUAL | IF_GREATER | IF_UNORDERED);
    return test.side ? relations_mirrored(met) : met;
}

/* One whose tested value is computed from a phi of the loop's header. */
struct counted_test {
    struct question question;
    struct loop_test test;
    uint32_t header, phi, tested, bound;
};

/* closed_forms.c. False unless the tested value moves by additions. */
bool find_additive_trips(const struct counted_test *counted, struct trip_range *trips);

/* constant_steps.c: the steps that take a value to a test's bound; or COUNT_UNKNOWN. */
uint64_t integer_steps(struct loop_test test, uint64_t start, uint64_t step, uint64_t bound);
uint64_t float_steps(struct loop_test test, double start, double step, double bound, int64_t *fuel);

#endif
