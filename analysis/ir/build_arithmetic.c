/* Which components of its operands each component of an arithmetic result depends on. */
#include "analysis/ir/fold.h"
#include "analysis/ir/formula.h"
#include "analysis/ir/identities.h"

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

/*
 * A result that is a pair of vectors, as OpIAddCarry's is, goes round its operands twice. One that
 * has more components than any operand, as an unpacked word has, is not made component by
 * component.
 */
bool components_line_up(const struct formula *formula)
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

bool build_componentwise(const struct formula *formula, uint32_t *components)
{
    if (!components_line_up(formula))
        return false;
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

uint32_t depend_on_components(const struct formula *formula, struct dependence *dependence,
                              uint32_t operand, uint32_t first, uint32_t stride, uint32_t count)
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
        return build_componentwise(formula, components);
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
