/* Vector and matrix algebra, in which a component of the result takes several of an operand. */
#include "analysis/ir/formula.h"

/* A sum of products is worth a node for each term only if a factor could turn out to be zero. */
static bool needs_terms(const struct formula *formula)
{
    if (formula->count != 2 || !may_simplify(formula) || scalar_bits(formula) < 16)
        return false;
    for (uint32_t operand = 0; operand < 2; operand++)
        for (uint32_t i = 0; i < formula->operand[operand].count; i++)
            if (!graph_node(formula->graph, component_of(formula, operand, i))->varies)
                return true;
    return false;
}

/* a * b + sum, where NO_NODE is the empty sum. */
static uint32_t add_term(const struct formula *formula, uint32_t a, uint32_t b, uint32_t sum)
{
    struct computation term = {OP_DOT_TERM, scalar_bits(formula), scalar_bits(formula), true};
    return graph_compute(formula->graph, term, a, b,
                         sum ? sum : graph_constant(formula->graph, NODE_CONSTANT, 0));
}

/* A row of the first operand, which has `rows` of them, times a column of the second. */
static uint32_t row_times_column(const struct formula *formula, uint32_t rows, uint32_t row,
                                 uint32_t column)
{
    uint32_t inner = formula->operand[0].count / rows, sum = NO_NODE;
    for (uint32_t i = 0; i < inner; i++)
        sum = add_term(formula, component_of(formula, 0, i * rows + row),
                       component_of(formula, 1, column * inner + i), sum);
    return sum;
}

bool build_dot_product(const struct formula *formula, uint32_t *components)
{
    if (formula->inst->components != 1 || !needs_terms(formula))
        return false;
    components[0] = row_times_column(formula, 1, 0, 0);
    return true;
}

/* Spelled out only if it could be a constant, as the radius in a round filter's loop is. */
bool build_length(const struct formula *formula, uint32_t *components)
{
    struct graph *graph = formula->graph;
    uint8_t bits = scalar_bits(formula);
    uint32_t count = formula->operand[0].count, sum = NO_NODE;
    bool spelled_out = formula->inst->components == 1 && may_simplify(formula) && bits >= 16;
    for (uint32_t i = 0; spelled_out && i < count * formula->count; i++)
        spelled_out = !graph_node(graph, component_of(formula, i / count, i % count))->varies;
    if (!spelled_out)
        return build_componentwise(formula, components);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t side = component_of(formula, 0, i);
        if (formula->count > 1)
            side = graph_compute(graph, (struct computation){SpvOpFSub, bits, bits, true}, side,
                                 component_of(formula, 1, i), NO_NODE);
        sum = add_term(formula, side, side, sum);
    }
    components[0] = graph_compute(graph, (struct computation){GLSL_OP(Sqrt), bits, bits, true}, sum,
                                  NO_NODE, NO_NODE);
    return true;
}

static uint32_t cross_terms(const struct formula *formula, uint32_t i)
{
    struct computation negate = {SpvOpFNegate, scalar_bits(formula), scalar_bits(formula), false};
    uint32_t negated =
        graph_compute(formula->graph, negate, component_of(formula, 0, i + 2), NO_NODE, NO_NODE);
    uint32_t first = add_term(formula, component_of(formula, 0, i + 1),
                              component_of(formula, 1, i + 2), NO_NODE);
    return add_term(formula, negated, component_of(formula, 1, i + 1), first);
}

bool build_cross_product(const struct formula *formula, uint32_t *components)
{
    if (formula->count != 2 || formula->inst->components != 3 || !components_line_up(formula))
        return false;
    for (uint32_t i = 0; i < 3; i++) {
        struct dependence dependence = {
            {component_of(formula, 0, i + 1), component_of(formula, 0, i + 2)}, 2};
        components[i] = needs_terms(formula)
                            ? cross_terms(formula, i)
                            : depend_on_components(formula, &dependence, 1, i + 1, 1, 2);
    }
    return true;
}

static uint32_t row_count(const struct formula *formula)
{
    const uint32_t *type = module_def(formula->graph->module, formula->inst->type);
    uint32_t rows = inst_op(type) == SpvOpTypeMatrix ? type_components(formula->graph, type[2])
                    : formula->op == SpvOpVectorTimesMatrix ? 1
                                                            : formula->inst->components;
    assert(rows);
    return rows;
}

/* Components go column by column. A vector on the left is one row, and on the right one column. */
bool build_matrix_product(const struct formula *formula, uint32_t *components)
{
    uint32_t rows = row_count(formula), columns = formula->inst->components / rows;
    uint32_t inner = formula->operand[0].count / rows, left[MAX_COMPONENTS];
    if (formula->count != 2 || formula->operand[0].count != rows * inner ||
        formula->operand[1].count != inner * columns)
        return false;
    if (needs_terms(formula)) {
        for (uint32_t i = 0; i < rows * columns; i++)
            components[i] = row_times_column(formula, rows, i % rows, i / rows);
        return true;
    }
    for (uint32_t r = 0; r < rows; r++)
        left[r] = depend_on_components(formula, &(struct dependence){0}, 0, r, rows, inner);
    for (uint32_t c = 0; c < columns; c++) {
        uint32_t right =
            depend_on_components(formula, &(struct dependence){0}, 1, c * inner, 1, inner);
        for (uint32_t r = 0; r < rows; r++)
            components[c * rows + r] = dependence_node(
                formula->graph, &(struct dependence){{left[r], right}, 2}, formula->op);
    }
    return true;
}

bool build_transpose(const struct formula *formula, uint32_t *components)
{
    uint32_t count = formula->inst->components, rows = row_count(formula);
    for (uint32_t i = 0; i < count; i++)
        components[i] = component_of(formula, 0, i % rows * (count / rows) + i / rows);
    return formula->operand[0].count == count;
}
