/* An arithmetic instruction, for build_arithmetic.c and build_products.c. */
#ifndef ANALYSIS_IR_FORMULA_H
#define ANALYSIS_IR_FORMULA_H

#include <assert.h>

#include "analysis/ir/builder.h"

enum { MAX_OPERANDS = 4 };

struct formula {
    struct graph *graph;
    const struct inst *inst;
    uint32_t op;
    const uint32_t *ids;
    uint32_t count;
    struct value operand[MAX_OPERANDS];
};

static inline uint32_t component_of(const struct formula *formula, uint32_t operand,
                                    uint32_t component)
{
    struct value value = formula->operand[operand];
    assert(value.count);
    return value_component(formula->graph, value,
                           value.count == 1          ? 0
                           : component < value.count ? component
                                                     : component % value.count);
}

/* Whether the compiler may take the operands for finite numbers. */
static inline bool may_simplify(const struct formula *formula)
{
    const struct module *module = formula->graph->module;
    return formula->graph->is_detailed && !module->preserves_nans &&
           !(module->has_precise && module_note(module, formula->inst->id)->flags & NOTE_PRECISE);
}

/* Of the result, which may be a matrix. */
static inline uint8_t scalar_bits(const struct formula *formula)
{
    const uint32_t *type = module_def(formula->graph->module, formula->inst->type);
    return (uint8_t)known_bits(formula->graph,
                               inst_op(type) == SpvOpTypeMatrix ? type[2] : formula->inst->type);
}

bool components_line_up(const struct formula *formula);
/* Adds some components of an operand, and returns the node over all that is gathered. */
uint32_t depend_on_components(const struct formula *formula, struct dependence *dependence,
                              uint32_t operand, uint32_t first, uint32_t stride, uint32_t count);

/* Each gives the result's components. False if the instruction is not of that shape. */
bool build_componentwise(const struct formula *formula, uint32_t *components);
bool build_dot_product(const struct formula *formula, uint32_t *components);
bool build_length(const struct formula *formula, uint32_t *components);
bool build_cross_product(const struct formula *formula, uint32_t *components);
bool build_matrix_product(const struct formula *formula, uint32_t *components);
bool build_transpose(const struct formula *formula, uint32_t *components);

#endif
