/* Vector and matrix algebra, in which a component of the result takes several of an operand. */
#include "analysis/walk/formula.h"

/* How many of the operands' components are constant, or may be once they are specialized. */
static uint32_t count_constants(const struct formula *formula)
{
    uint32_t count = 0;
    for (uint32_t operand = 0; operand < formula->count; operand++)
        for (uint32_t i = 0; i < formula->operand[operand]->count; i++) {
            const struct node *node =
                node_at(formula->walker->nodes, nodes_of(formula->operand[operand])[i]);
            count += node->kind == NODE_CONSTANT || node->from_spec;
        }
    return count;
}

static bool may_spell_out(const struct formula *formula)
{
    const struct module *module = formula->walker->module;
    unsigned bits = formula->inst->result.bits;
    return bits >= 16 && floats_are_loose(&module->floats, bits) &&
           !module_is_precise(module, formula->inst->id);
}

/* A sum of products is worth a node for each term only if a factor could be zero. */
static bool needs_terms(const struct formula *formula)
{
    return formula->count == 2 && may_spell_out(formula) && count_constants(formula);
}

static uint32_t compute(const struct formula *formula, uint32_t op, uint32_t a, uint32_t b,
                        uint32_t c)
{
    unsigned bits = formula->inst->result.bits;
    budget_spend(formula->walker->nodes->budget, 1);
    return node_compute(formula->walker->nodes, computation(op, bits, bits), a, b, c);
}

static uint32_t gathered(const struct formula *formula, const struct dependence *dependence)
{
    return dependence_node(formula->walker->nodes, dependence, formula->op, false);
}

/* A row of the first operand, which has `rows` of them, times a column of the second. */
static uint32_t row_times_column(const struct formula *formula, uint32_t rows, uint32_t row,
                                 uint32_t column)
{
    uint32_t inner = formula->operand[0]->count / rows, sum = ZERO_NODE;
    for (uint32_t i = 0; i < inner; i++)
        sum = compute(formula, OP_DOT_TERM, component_of(formula, 0, i * rows + row),
                      component_of(formula, 1, column * inner + i), sum);
    return sum;
}

bool build_dot_product(const struct formula *formula, uint32_t *components)
{
    if (formula->inst->result.count != 1 || !needs_terms(formula))
        return false;
    components[0] = row_times_column(formula, 1, 0, 0);
    return true;
}

/* Spelled out only if it is a constant, as the radius in a round filter's loop is. */
bool build_length(const struct formula *formula, uint32_t *components)
{
    uint32_t count = formula->operand[0]->count, sum = ZERO_NODE;
    if (formula->inst->result.count != 1 || !may_spell_out(formula) ||
        count_constants(formula) != count * formula->count)
        return build_componentwise(formula, components);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t side = component_of(formula, 0, i);
        if (formula->count > 1)
            side = compute(formula, SpvOpFSub, side, component_of(formula, 1, i), NO_NODE);
        sum = compute(formula, OP_DOT_TERM, side, side, sum);
    }
    components[0] = compute(formula, GLSL_OP(Sqrt), sum, NO_NODE, NO_NODE);
    return true;
}

static uint32_t cross_terms(const struct formula *formula, uint32_t i)
{
    uint32_t negated =
        compute(formula, SpvOpFNegate, component_of(formula, 0, i + 2), NO_NODE, NO_NODE);
    uint32_t first = compute(formula, OP_DOT_TERM, component_of(formula, 0, i + 1),
                             component_of(formula, 1, i + 2), ZERO_NODE);
    return compute(formula, OP_DOT_TERM, negated, component_of(formula, 1, i + 1), first);
}

bool build_cross_product(const struct formula *formula, uint32_t *components)
{
    if (formula->count != 2 || formula->inst->result.count != 3 || !components_line_up(formula))
        return false;
    bool has_terms = needs_terms(formula);
    for (uint32_t i = 0; i < 3; i++) {
        struct dependence dependence = {0};
        for (uint32_t operand = 0; !has_terms && operand < 2; operand++)
            depend_on_components(formula, &dependence, operand, i + 1, 1, 2);
        components[i] = has_terms ? cross_terms(formula, i) : gathered(formula, &dependence);
    }
    return true;
}

static uint32_t row_count(const struct formula *formula)
{
    const uint32_t *type = module_def(formula->walker->module, formula->inst->type);
    uint32_t rows = inst_op(type) == SpvOpTypeMatrix        ? layout(formula->walker, type[2]).count
                    : formula->op == SpvOpVectorTimesMatrix ? 1
                                                            : formula->inst->result.count;
    return rows && formula->inst->result.count % rows == 0 ? rows : 1;
}

/* Components go column by column. A vector on the left is one row, and on the right one column. */
bool build_matrix_product(const struct formula *formula, uint32_t *components)
{
    uint32_t rows = row_count(formula), columns = formula->inst->result.count / rows;
    uint32_t inner = formula->operand[0]->count / rows, left[MAX_COMPONENTS];
    if (formula->count != 2 || formula->operand[0]->count != rows * inner ||
        formula->operand[1]->count != inner * columns)
        return false;
    if (needs_terms(formula)) {
        for (uint32_t i = 0; i < rows * columns; i++)
            components[i] = row_times_column(formula, rows, i % rows, i / rows);
        return true;
    }
    for (uint32_t r = 0; r < rows; r++) {
        struct dependence row = {0};
        depend_on_components(formula, &row, 0, r, rows, inner);
        left[r] = gathered(formula, &row);
    }
    for (uint32_t c = 0; c < columns; c++) {
        struct dependence column = {0};
        depend_on_components(formula, &column, 1, c * inner, 1, inner);
        uint32_t right = gathered(formula, &column);
        for (uint32_t r = 0; r < rows; r++)
            components[c * rows + r] = gathered(formula, &(struct dependence){{left[r], right}, 2});
    }
    return true;
}

bool build_transpose(const struct formula *formula, uint32_t *components)
{
    uint32_t count = formula->inst->result.count, rows = row_count(formula);
    for (uint32_t i = 0; i < count; i++)
        components[i] = component_of(formula, 0, i % rows * (count / rows) + i / rows);
    return formula->operand[0]->count == count;
}
