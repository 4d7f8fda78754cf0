/* Which components of its operands each component of an arithmetic result depends on. */
#include "analysis/walk/formula.h"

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
    default:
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
    uint32_t components = formula->inst->result.count;
    if (!formula->inst->result.bits && formula->op != SpvOpSelect &&
        inst_op(module_def(formula->walker->module, formula->inst->type)) == SpvOpTypeStruct)
        components /= 2;
    bool has_whole = false;
    for (uint32_t i = 0; i < formula->count; i++) {
        uint32_t count = formula->operand[i]->count;
        if (count != 1 && count != components)
            return false;
        has_whole |= count == components;
    }
    return has_whole;
}

/* A rounding mode of its own makes it unlike any other. */
static uint32_t opaque_component(const struct formula *formula, uint32_t component)
{
    struct nodes *nodes = formula->walker->nodes;
    struct dependence dependence = {0};
    for (uint32_t i = 0; i < formula->count; i++)
        dependence_add(nodes, &dependence, component_of(formula, i, component));
    bool pinned = module_flag(formula->walker->module, formula->inst->id, ID_ROUNDED);
    uint32_t all = dependence_node(nodes, &dependence, formula->op, pinned);
    return node_component(nodes, FROM_FORMULA, false, all,
                          component | (uint32_t)formula->inst->result.bits << 16);
}

bool build_componentwise(const struct formula *formula, uint32_t *components)
{
    struct walker *walker = formula->walker;
    uint32_t count = formula->inst->result.count;
    if (!components_line_up(formula))
        return false;
    bool keeps_bits = formula->op == SpvOpBitcast && formula->operand[0]->count == count;
    bool selects = formula->op == SpvOpSelect && formula->count == 3;
    if (!selects && formula->op != SpvOpBitcast &&
        compute_components(walker, formula->inst->words, formula->op, formula->ids, formula->count,
                           components))
        return true;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t first = component_of(formula, 0, i);
        components[i] = computed_here(walker, keeps_bits ? first
                                              : selects  ? node_select(walker->nodes, first,
                                                                       component_of(formula, 1, i),
                                                                       component_of(formula, 2, i))
                                                         : opaque_component(formula, i));
    }
    return true;
}

void depend_on_components(const struct formula *formula, struct dependence *dependence,
                          uint32_t operand, uint32_t first, uint32_t stride, uint32_t count)
{
    budget_spend(formula->walker->nodes->budget, count / 4);
    for (uint32_t i = 0; i < count; i++)
        dependence_add(formula->walker->nodes, dependence,
                       component_of(formula, operand, first + i * stride));
}

static bool is_packed_pair(const struct nodes *nodes, const struct node *node)
{
    return node_depends(node, SpvOpBitcast) && node->operand[1] && !node->operand[2] &&
           !node_depends(node_at(nodes, node->operand[0]), SpvOpNop);
}

static void build_all_to_all(const struct formula *formula, uint32_t *components)
{
    struct nodes *nodes = formula->walker->nodes;
    struct dependence dependence = {0};
    uint32_t count = formula->inst->result.count;
    for (uint32_t i = 0; i < formula->count; i++)
        depend_on_components(formula, &dependence, i, 0, 1, formula->operand[i]->count);
    const struct node *packed = node_at(nodes, dependence.on[0]);
    if (formula->op == SpvOpBitcast && count == 2 && dependence.count == 1 &&
        is_packed_pair(nodes, packed)) {
        memcpy(components, packed->operand, 2 * sizeof *components);
        return;
    }
    uint32_t all = dependence_node(nodes, &dependence, formula->op, false);
    /* One word can be taken apart into pieces of several sizes. */
    for (uint32_t i = 0; i < count; i++)
        components[i] =
            count == 1 ? all : node_component(nodes, FROM_FORMULA, false, all, i | count << 16);
}

static bool build_any_or_all(const struct formula *formula, uint32_t *components)
{
    struct node what =
        computation(formula->op == SpvOpAny ? SpvOpLogicalOr : SpvOpLogicalAnd, 1, 1);
    components[0] = component_of(formula, 0, 0);
    for (uint32_t i = 1; i < formula->operand[0]->count; i++)
        components[0] = node_compute(formula->walker->nodes, what, components[0],
                                     component_of(formula, 0, i), NO_NODE);
    return formula->inst->result.count == 1;
}

static enum pattern find_pattern(struct formula *formula)
{
    const struct inst *inst = formula->inst;
    if (inst->op == ExtOpFmaKHR || inst->op == SpvOpVectorTimesScalar ||
        inst->op == SpvOpMatrixTimesScalar) {
        formula->op = inst->op == ExtOpFmaKHR ? GLSL_OP(Fma) : SpvOpFMul;
        return COMPONENTWISE;
    }
    if (inst->op != SpvOpExtInst)
        return core_pattern(inst->op);
    if (module_link(formula->walker->module, inst->operand[0], SpvOpExtInstImport) != SET_GLSL)
        return NOT_ARITHMETIC;
    formula->op = OP_GLSL + inst->operand[1];
    formula->ids += 2;
    formula->count -= 2;
    return glsl_pattern(inst->operand[1]);
}

static bool take_operands(struct formula *formula, enum pattern pattern)
{
    if ((pattern == SPLIT && formula->count-- != 2) || !formula->inst->result.count ||
        !formula->count || formula->count > MAX_OPERANDS)
        return false;
    for (uint32_t i = 0; i < formula->count; i++) {
        formula->operand[i] = value_of(formula->walker, formula->ids[i]);
        if (!formula->operand[i]->count)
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
static void store_second_result(const struct formula *formula, const uint32_t *first_result)
{
    uint32_t components[MAX_COMPONENTS], count = formula->inst->result.count;
    for (uint32_t i = 0; i < count; i++)
        components[i] =
            node_component(formula->walker->nodes, FROM_FORMULA, false, first_result[i], 1);
    store_components(formula->walker, formula->inst->words, formula->ids[1], components, count);
}

bool build_arithmetic(struct walker *walker, const struct inst *inst)
{
    struct formula formula = {walker, inst, inst->op, inst->operand, inst->operand_count, {NULL}};
    enum pattern pattern = find_pattern(&formula);
    uint32_t components[MAX_COMPONENTS];
    if (!pattern || !take_operands(&formula, pattern))
        return false;
    if (!build_pattern(&formula, pattern, components))
        build_all_to_all(&formula, components);
    for (uint32_t i = 0; pattern != COMPONENTWISE && i < inst->result.count; i++)
        computed_here(walker, components[i]);
    if (pattern == SPLIT)
        store_second_result(&formula, components);
    define(walker, inst->id, inst->result, components);
    return true;
}
