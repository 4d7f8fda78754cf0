/* An arithmetic instruction, for arithmetic.c and products.c. */
#ifndef ANALYSIS_WALK_FORMULA_H
#define ANALYSIS_WALK_FORMULA_H

#include "analysis/walk/walker.h"

enum { MAX_OPERANDS = 4 };

struct formula {
    struct walker *walker;
    const struct inst *inst;
    uint32_t op;
    const uint32_t *ids;
    uint32_t count;
    const struct value *operand[MAX_OPERANDS]; /* each has components */
};

static inline uint32_t component_of(const struct formula *formula, uint32_t operand,
                                    uint32_t component)
{
    const struct value *value = formula->operand[operand];
    return nodes_of(value)[value->count > 1 ? component % value->count : 0];
}

bool components_line_up(const struct formula *formula);
/* Adds some components of an operand. */
void depend_on_components(const struct formula *formula, struct dependence *dependence,
                          uint32_t operand, uint32_t first, uint32_t stride, uint32_t count);

/* Each gives the result's components. False if the instruction is not of that shape. */
bool build_componentwise(const struct formula *formula, uint32_t *components);
bool build_dot_product(const struct formula *formula, uint32_t *components);
bool build_length(const struct formula *formula, uint32_t *components);
bool build_cross_product(const struct formula *formula, uint32_t *components);
bool build_matrix_product(const struct formula *formula, uint32_t *components);
bool build_transpose(const struct formula *formula, uint32_t *components);

#endif
