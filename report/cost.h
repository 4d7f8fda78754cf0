/* Cost, as statistics and comparisons count it: instructions and registers, never cycles. */
#ifndef REPORT_COST_H
#define REPORT_COST_H

#include "report/text.h"

#include <spv2mimg.h>

/*
 * A total weighted by executions: a known part, and one that the iterations of unknown loops
 * multiply. It is written "12", "12+3?" or, in two such loops, "3?^2". Keeping the parts apart lets
 * a change show even in a shader that has a loop of unknown count. The parts are whole numbers up
 * to SPV2MIMG_SATURATED, which a double holds exactly, until a --weight multiplies them.
 */
struct amount {
    double known;
    double open;      /* if each loop of unknown count ran once */
    uint32_t nesting; /* the most such loops around any of it; 0 exactly when open is */
};

/* The unknown loops around it that are inside another. */
static inline uint32_t amount_inner_loops(struct amount amount)
{
    return amount.nesting ? amount.nesting - 1 : 0;
}

/* If each loop of unknown count ran once. */
static inline double amount_size(struct amount amount)
{
    return amount.known + amount.open;
}

/* Relative, of a weighted amount. */
#define ROUNDING_ERROR 1e-12

#define UNKNOWN_COUNT_LEGEND                                                                       \
    "N? is N for each iteration of a loop of unknown count, N?^2 in two such."

/* How often the operation runs in any variant, on one of its resources or (NULL) on all. */
struct amount amount_of(const struct spv2mimg_operation *op,
                        const struct spv2mimg_resource *resource);
/* How often it runs with the chosen specialization constants. */
struct amount amount_as_specialized(const struct spv2mimg_operation *op);
/* The same, on one of its resources. */
struct amount amount_on_resource(const struct spv2mimg_operation *op,
                                 const struct spv2mimg_resource *resource);
void amount_add(struct amount *sum, struct amount amount, double times);
/* The smaller first. What has no bound is larger than all that has. */
int order_amounts(struct amount a, struct amount b);
void amount_write(struct text *out, struct amount amount);
uint64_t hash_amount(uint64_t hash, struct amount amount);

enum measure {
    INSTRUCTIONS,
    ADDRESS_DWORDS,
    DATA_DWORDS,
    WATERFALL_LOOPS,
    DEPTH,
    TEXEL_BYTES,
    BUFFER_ACCESSES,
    MEASURE_COUNT,
};

struct cost {
    struct amount of[MEASURE_COUNT];
    bool is_whole; /* it has DEPTH and what follows, as only a path can */
};

static inline enum measure measure_count(const struct cost *cost)
{
    return cost->is_whole ? MEASURE_COUNT : DEPTH;
}

/* Those after LONGEST are never shown, and only decide verdicts: see struct spv2mimg_cost. */
enum path { SHORTEST, LONGEST, SHORTEST_IF_TWICE, SHORTEST_KEPT, PATH_COUNT };

/* "shortest" */
const char *path_name(enum path path);
/* "address dwords" */
const char *measure_name(enum measure measure);
/* "address_dwords" */
const char *measure_key(enum measure measure);
struct cost cost_of_path(const struct spv2mimg_path *path);
void cost_add(struct cost *sum, const struct cost *more);
/* Times a --weight. A chain is as deep however often it runs. */
struct cost cost_weighted(const struct cost *cost, double weight);
uint64_t hash_cost(uint64_t hash, const struct cost *cost);
/* By how much each measure's amount_size is above the other's. */
struct cost cost_excess(const struct cost *cost, const struct cost *other);
/* The smaller first, measure by measure: by order_amounts, and by amount_size. */
int order_costs(const struct cost *a, const struct cost *b);
int order_by_size(const struct cost *a, const struct cost *b);
void cost_add_instruction(struct cost *cost, struct amount weight, uint64_t address_dwords,
                          uint64_t data_dwords, bool opens_waterfall);

#endif
