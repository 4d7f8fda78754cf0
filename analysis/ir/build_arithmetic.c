/* Which components of its operands each component of an arithmetic result depends on. */
#include <assert.h>

#include "analysis/ir/builder.h"
#include "analysis/ir/fold.h"
#include "analysis/ir/identities.h"

enum { MAX_OPERANDS = 4 };

enum pattern {
    NOT_ARITHMETIC,
    COMPONENTWISE, /* a scalar operand goes to every component */
    ALL_TO_ALL,
    ANY_OR_ALL,
    DOT_PRODUCT,
    LENGTH,
    CROSS_PRODUCT,
    MATRIX_PRODUCT,
    TRANSPOSE,
    SPLIT, /* component by component, and its last operand points to where a second result goes */
    SUBGROUP, /* component by component, but from other invocations too */
};

struct formula {
    struct graph *graph;
    const struct inst *inst;
    uint32_t op;
    const uint32_t *ids;
    uint32_t count;
    struct value operand[MAX_OPERANDS];
};

static enum pattern glsl_pattern(uint32_t op)
{
    switch (op) {
    case GLSLstd450Modf:
    case GLSLstd450Frexp:
        return SPLIT;
    case GLSLstd450Length:
    case GLSLstd450Distance:
        return LENGTH;
    case GLSLstd450Cross:
        return CROSS_PRODUCT;
    case GLSLstd450MatrixInverse:
    case GLSLstd450Normalize:
    case GLSLstd450FaceForward:
    case GLSLstd450Reflect:
    case GLSLstd450Refract:
    case GLSLstd450InterpolateAtOffset:
        return ALL_TO_ALL;
    default:
        return op < GLSLstd450Count ? COMPONENTWISE : NOT_ARITHMETIC;
    }
}

static enum pattern core_pattern(uint32_t op)
{
    switch (op) {
    case SpvOpVectorTimesMatrix:
    case SpvOpMatrixTimesVector:
    case SpvOpMatrixTimesMatrix:
    case SpvOpOuterProduct:
        return MATRIX_PRODUCT;
    case SpvOpDot:
        return DOT_PRODUCT;
    case SpvOpTranspose:
        return TRANSPOSE;
    case SpvOpAny:
    case SpvOpAll:
        return ANY_OR_ALL;
    case SpvOpGroupNonUniformBroadcast:
    case SpvOpGroupNonUniformBroadcastFirst:
        return SUBGROUP;
    default:
        if (op >= SpvOpGroupNonUniformShuffle && op <= SpvOpGroupNonUniformQuadSwap)
            return SUBGROUP;
        /* Extensions file stranger things under the same classes. */
        return grammar_of(op)->family == FAMILY_PURE && op <= SpvOpFwidthCoarse ? COMPONENTWISE
                                                                                : NOT_ARITHMETIC;
    }
}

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

/*
 * A result that is a pair of vectors, as OpIAddCarry's is, goes round its operands twice. One that
 * has more components than any operand, as an unpacked word has, is not made component by
 * component.
 */
static bool components_line_up(const struct formula *formula)
{
    uint32_t type = formula->inst->type, components = formula->inst->components;
    if (!known_bits(formula->graph, type) && formula->op != SpvOpSelect &&
        inst_op(module_def(formula->graph->module, type)) == SpvOpTypeStruct)
        components /= 2;
    bool has_whole = false;
    for (uint32_t i = 0; i < formula->count; i++) {
        uint32_t count = formula->operand[i].count;
        if (count != 1 && count != components)
            return false;
        has_whole |= count == components;
    }
    return has_whole;
}

/* Whether the compiler may take the operands for finite numbers. */
static bool may_simplify(const struct formula *formula)
{
    const struct module *module = formula->graph->module;
    return formula->graph->is_detailed && !module->preserves_nans &&
           !(module->has_precise && module_note(module, formula->inst->id)->flags & NOTE_PRECISE);
}

/* Of the result, which may be a matrix. */
static uint8_t scalar_bits(const struct formula *formula)
{
    const uint32_t *type = module_def(formula->graph->module, formula->inst->type);
    return (uint8_t)known_bits(formula->graph,
                               inst_op(type) == SpvOpTypeMatrix ? type[2] : formula->inst->type);
}

/* What every component does. It has no width if it must not be folded. */
static struct computation component_computation(const struct formula *formula)
{
    const struct module *module = formula->graph->module;
    unsigned bits = known_bits(formula->graph, formula->inst->type);
    unsigned input_bits = known_bits(formula->graph, module_type_id(module, formula->ids[0]));
    uint32_t op = formula->op == SpvOpVectorTimesScalar ? SpvOpFMul : formula->op;
    if (op == SpvOpMatrixTimesScalar && formula->graph->is_detailed) {
        op = SpvOpFMul;
        bits = input_bits = scalar_bits(formula);
    }
    if (module_flag(module, formula->inst->id, ID_ROUNDED) ||
        grammar_of(formula->inst->op)->family == FAMILY_SUBGROUP ||
        (op == SpvOpFConvert && bits == 16 && module->rounds_halves))
        bits = 0;
    bool simplifies = formula->graph->is_detailed &&
                      (op_simplifies(op) || op_folds_when_simplified(op)) &&
                      (!op_assumes_finite(op) || may_simplify(formula));
    return (struct computation){op % OP_LIMIT, (uint8_t)bits, (uint8_t)input_bits, simplifies};
}

static uint32_t opaque_component(const struct formula *formula, uint32_t op, uint32_t component)
{
    struct dependence dependence = {0};
    for (uint32_t i = 0; i < formula->count; i++)
        dependence_add(formula->graph, &dependence, component_of(formula, i, component));
    return graph_components(formula->graph, dependence_node(formula->graph, &dependence, op),
                            FROM_OTHER, 1);
}

static bool build_componentwise(const struct formula *formula, uint32_t *components)
{
    struct graph *graph = formula->graph;
    struct computation what = component_computation(formula);
    uint32_t operands = formula->count, count = formula->inst->components;
    bool keeps_bits = what.op == SpvOpBitcast && formula->operand[0].count == count;
    bool selects = what.op == SpvOpSelect && operands == 3;
    bool computes = what.bits && what.input_bits && operands <= 3 && what.op != SpvOpBitcast;
    for (uint32_t component = 0; component < count; component++) {
        uint32_t a = component_of(formula, 0, component);
        uint32_t b = operands > 1 ? component_of(formula, 1, component) : NO_NODE;
        uint32_t c = operands > 2 ? component_of(formula, 2, component) : NO_NODE;
        components[component] = keeps_bits ? a
                                : selects  ? graph_select(graph, a, b, c)
                                : computes ? graph_compute(graph, what, a, b, c)
                                           : opaque_component(formula, what.op, component);
    }
    return true;
}

static uint32_t depend_on_components(const struct formula *formula, struct dependence *dependence,
                                     uint32_t operand, uint32_t first, uint32_t stride,
                                     uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        dependence_add(formula->graph, dependence,
                       component_of(formula, operand, first + i * stride));
    return dependence_node(formula->graph, dependence, formula->op);
}

static void build_all_to_all(const struct formula *formula, uint32_t *components)
{
    uint32_t inputs = NO_NODE, count = formula->inst->components;
    for (uint32_t i = 0; i < formula->count; i++)
        inputs = depend_on_components(formula, &(struct dependence){{inputs}, i > 0}, i, 0, 1,
                                      formula->operand[i].count);
    uint32_t first =
        count == 1 ? inputs : graph_components(formula->graph, inputs, FROM_FORMULA, count);
    for (uint32_t i = 0; i < count; i++)
        components[i] = first + i;
}

static bool build_any_or_all(const struct formula *formula, uint32_t *components)
{
    struct computation what = {formula->op == SpvOpAny ? SpvOpLogicalOr : SpvOpLogicalAnd, 1, 1,
                               formula->graph->is_detailed};
    components[0] = component_of(formula, 0, 0);
    for (uint32_t i = 1; i < formula->operand[0].count; i++)
        components[0] = graph_compute(formula->graph, what, components[0],
                                      component_of(formula, 0, i), NO_NODE);
    return formula->inst->components == 1;
}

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

static bool build_dot_product(const struct formula *formula, uint32_t *components)
{
    if (formula->inst->components != 1 || !needs_terms(formula))
        return false;
    components[0] = row_times_column(formula, 1, 0, 0);
    return true;
}

/* Spelled out only if it could be a constant, as the radius in a round filter's loop is. */
static bool build_length(const struct formula *formula, uint32_t *components)
{
    struct graph *graph = formula->graph;
    uint8_t bits = scalar_bits(formula);
    uint32_t count = formula->operand[0].count, sum = NO_NODE;
    bool spelled_out = formula->inst->components == 1 && may_simplify(formula) && bits >= 16;
    for (uint32_t i = 0; spelled_out && i < count * formula->count; i++)
        spelled_out = !graph_node(graph, component_of(formula, i / count, i % count))->varies;
    if (!spelled_out)
        return components_line_up(formula) && build_componentwise(formula, components);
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

static bool build_cross_product(const struct formula *formula, uint32_t *components)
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
static bool build_matrix_product(const struct formula *formula, uint32_t *components)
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

static bool build_transpose(const struct formula *formula, uint32_t *components)
{
    uint32_t count = formula->inst->components, rows = row_count(formula);
    for (uint32_t i = 0; i < count; i++)
        components[i] = component_of(formula, 0, i % rows * (count / rows) + i / rows);
    return formula->operand[0].count == count;
}

static enum pattern find_pattern(struct formula *formula)
{
    const struct inst *inst = formula->inst;
    if (inst->op == ExtOpFmaKHR) {
        formula->op = GLSL_OP(Fma);
        return COMPONENTWISE;
    }
    if (inst->op != SpvOpExtInst)
        return core_pattern(inst->op);
    if (module_link(formula->graph->module, inst->operand[0], SpvOpExtInstImport) != SET_GLSL)
        return NOT_ARITHMETIC;
    formula->op = OP_GLSL + inst->operand[1];
    formula->ids += 2;
    formula->count -= 2;
    return glsl_pattern(inst->operand[1]);
}

static bool take_operands(struct formula *formula, enum pattern pattern)
{
    const struct inst *inst = formula->inst;
    if (pattern == SUBGROUP) {
        /* Past the scope, and a reduction's kind. A partitioned one depends on a whole ballot. */
        uint32_t skipped = grammar_of(inst->op)->leading_ids == 1 ? 2 : 1;
        if (skipped >= formula->count ||
            (skipped == 2 && inst->operand[1] > SpvGroupOperationClusteredReduce))
            return false;
        if (skipped == 2 && inst->operand[1] == SpvGroupOperationReduce)
            formula->op = OP_REDUCTION;
        formula->ids += skipped;
        formula->count -= skipped;
    }
    if (pattern == SPLIT && formula->count-- != 2)
        return false;
    if (!inst->components || !formula->count || formula->count > MAX_OPERANDS)
        return false;
    for (uint32_t i = 0; i < formula->count; i++) {
        formula->operand[i] = graph_value(formula->graph, formula->ids[i]);
        if (!formula->operand[i].count)
            return false;
    }
    return true;
}

static bool build_pattern(const struct formula *formula, enum pattern pattern, uint32_t *components)
{
    switch (pattern) {
    case ALL_TO_ALL:
        return false;
    case ANY_OR_ALL:
        return build_any_or_all(formula, components);
    case LENGTH:
        return build_length(formula, components);
    case DOT_PRODUCT:
        return build_dot_product(formula, components);
    case CROSS_PRODUCT:
        return build_cross_product(formula, components);
    case MATRIX_PRODUCT:
        return build_matrix_product(formula, components);
    case TRANSPOSE:
        return build_transpose(formula, components);
    default:
        return components_line_up(formula) && build_componentwise(formula, components);
    }
}

/* The second result depends on the operand just as the first does. */
static void store_second_result(struct builder *builder, const struct formula *formula,
                                const uint32_t *first_result)
{
    uint32_t components[MAX_COMPONENTS], count = formula->inst->components;
    for (uint32_t i = 0; i < count; i++)
        components[i] = graph_components(builder->graph, first_result[i], FROM_FORMULA, 1);
    build_store(builder, formula->inst->words, formula->ids[1], components, count);
}

bool build_arithmetic(struct builder *builder, const struct inst *inst)
{
    struct formula formula = {.graph = builder->graph,
                              .inst = inst,
                              .op = inst->op,
                              .ids = inst->operand,
                              .count = inst->operand_count};
    enum pattern pattern = find_pattern(&formula);
    uint32_t components[MAX_COMPONENTS];
    if (!pattern || !take_operands(&formula, pattern))
        return false;
    if (!build_pattern(&formula, pattern, components)) {
        if (pattern == SUBGROUP)
            return false;
        build_all_to_all(&formula, components);
    }
    if (pattern == SPLIT)
        store_second_result(builder, &formula, components);
    define_components(builder, inst->id, components, inst->components);
    return true;
}
