/* Value numbering: two nodes with the same number have the same value. It works on demand. */
#ifndef ANALYSIS_VALUE_NUMBERS_H
#define ANALYSIS_VALUE_NUMBERS_H

#include "analysis/propagate.h"

/* The number of what may have a new value each time that it is read. It equals nothing. */
enum { NO_NUMBER = 1 };

enum term_kind {
    TERM_UNIQUE,    /* one node, which equals only itself */
    TERM_CONSTANT,  /* its low and high word */
    TERM_COMPUTE,   /* `op` on other numbers */
    TERM_SELECT,    /* condition, if true, if false */
    TERM_TUPLE,     /* a caller's key */
    TERM_COMPONENT, /* source, index */
    TERM_ACCESS_CHAIN,
    TERM_OPAQUE,
};

/* What a number stands for. */
struct term {
    uint8_t kind; /* enum term_kind */
    uint8_t bits, input_bits;
    uint16_t op;
    uint32_t operand[3];
};

struct value_numbers {
    const struct graph *graph;
    const struct solution *solution;
    struct arena *scratch;
    uint32_t *of_node;
    VECTOR(struct term) terms; /* by number */
    uint32_t *table, table_size;
    VECTOR(struct wanted_node) wanted;
};

/*
 * With a solution, it numbers folded values: constants, copies, identities and the order of
 * operands make no difference. Without one, it takes the nodes as they are written.
 */
struct value_numbers value_numbers_start(const struct graph *graph, const struct solution *solution,
                                         struct arena *scratch);

uint32_t number_of_node(struct value_numbers *numbers, uint32_t node);
/* Of a tuple, which is how callers make keys of their own. NO_NUMBER is not special here. */
uint32_t number_of_tuple(struct value_numbers *numbers, uint32_t a, uint32_t b, uint32_t c);
uint32_t number_of_integer_sum(struct value_numbers *numbers, unsigned bits, uint32_t a,
                               uint32_t b);

/* Declares that a site gives the same texel as another, before anything asks about its result. */
void value_numbers_equate(struct value_numbers *numbers, const struct graph_site *site,
                          const struct graph_site *original);

/* An integer as `base + *constant`. Returns the base's number, or 0 if it is all constant. */
uint32_t number_split_sum(const struct value_numbers *numbers, uint32_t number, uint64_t *constant);

#endif
