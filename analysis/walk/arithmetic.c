/* Arithmetic: which components of its operands each component of a result is computed from. */
#include "analysis/walk/walker.h"

enum { MAX_OPERANDS = 4 };

struct formula {
    struct walker *walker;
    const uint32_t *words;
    uint32_t op, count;
    struct layout type;
    const struct value *in[MAX_OPERANDS]; /* each has components */
    uint32_t *out;
};

/* A scalar goes to every component, and a result that is a pair of vectors goes round twice. */
static uint32_t component_of(const struct formula *formula, uint32_t operand, uint32_t component)
{
    return formula->in[operand]->at[component % formula->in[operand]->count];
}

/* Component by component */

/* A driver makes a product with those a shift, and takes that apart. */
static bool are_powers_of_two(const struct graph *graph, const struct value *value)
{
    bool all = true;
    for (uint32_t i = 0; i < value->count; i++) {
        uint64_t number = graph_value(graph, value->at[i]);
        all &= number && !(number & (number - 1));
    }
    return all;
}

/* Whether a driver applies no identity to this component. */
OUT_OF_LINE static bool is_done_as_written(const struct walker *walker, const uint32_t *words,
                                           uint32_t op, const uint32_t *ids, uint32_t i)
{
    const struct module *module = walker->module;
    uint32_t bits = layout(walker, words[1]).bits;
    bool assumes_finite = op_rules[op].traits & ASSUMES_FINITE, is_zero = false, is_uneven = false;
    bool converts = (op >= SpvOpConvertFToU && op <= SpvOpConvertUToF) || op == SpvOpFConvert;
    for (; ids < words + inst_length(words); ids++) {
        const struct value *value = value_of(walker, *ids);
        uint32_t own = value->at[value->count > 1 ? i : 0];
        /* A product with zero is the same whether or not its other factor is flushed. */
        is_zero |= op == SpvOpFMul && own == ZERO_NODE;
        /* It keeps 16-bit components in pairs, so an identity needs the same constant in both. */
        is_uneven |= bits == 16 && (i ^ 1) < value->count && value->count > 1 &&
                     graph_is_constant(walker->graph, own) && own != value->at[i ^ 1] &&
                     !(op == SpvOpIMul && are_powers_of_two(walker->graph, value));
    }
    return ((assumes_finite || converts) && module_is_precise(module, words[2])) ||
           (assumes_finite &&
            (module->floats.preserved | (is_zero ? 0 : module->floats.flushed)) & bits) ||
           (is_uneven && ((op >= SpvOpIAdd && op <= SpvOpFMul) || op == GLSL_OP(Fma)));
}

/* It depends on which lanes run, so it takes the block that computes it as a second operand. */
static uint32_t place_derivative(struct walker *walker, struct node plain)
{
    uint32_t value = plain.operand[0], block = node_constant(walker->nodes, plain.block);
    uint32_t node = node_binary(walker->nodes, plain.op, plain.bits, value, block);
    if (plain.block == walker->block)
        add_event(walker, EVENT_DERIVATIVE, node, block_computing(walker, value));
    return node;
}

/* On numbers. It is most of any shader. */
static inline bool compute_components(struct walker *walker, const uint32_t *words, uint32_t op,
                                      const uint32_t *ids, uint32_t count, struct layout type)
{
    static const uint32_t no_node = NO_NODE;
    const struct value absent = {{&no_node}, .count = 1}, *a = value_of(walker, ids[0]),
                       *b = count > 1 ? value_of(walker, ids[1]) : &absent,
                       *c = count > 2 ? value_of(walker, ids[2]) : &absent;
    /* A scalar goes to every component. */
    size_t a_step = a->count != 1, b_step = b->count != 1, c_step = c->count != 1;
    if (!a->bits || (a_step & (a->count != type.count)) | (b_step & (b->count != type.count)) |
                        (c_step & (c->count != type.count)) |
                        ((a_step | b_step | c_step) == (type.count == 1)))
        return false;
    const uint32_t *x = a->at, *y = b->at, *z = c->at;
    uint32_t *out = new_components(walker, type.count);
    union head what = computation(op, type.bits, a->bits);
    for (uint32_t i = 0; i < type.count; i++, x += a_step, y += b_step, z += c_step) {
        if (walker->exact_widths & type.bits)
            what.precise = is_done_as_written(walker, words, op, ids, i);
        out[i] = node_compute(walker->nodes, what, *x, *y, *z);
    }
    for (uint32_t i = 0; op >= SpvOpDPdx && op <= SpvOpFwidthCoarse && i < type.count; i++)
        out[i] = place_derivative(walker, *node_at(walker->nodes, out[i]));
    return define(walker, words[2], type, out);
}

/* Whether each operand is a scalar or has that many components, and not all are scalars. */
static bool components_line_up(const struct formula *formula, uint32_t count)
{
    bool has_whole = false, all_fit = true;
    for (uint32_t k = 0; k < formula->count; k++) {
        has_whole |= formula->in[k]->count == count;
        all_fit &= formula->in[k]->count == count || formula->in[k]->count == 1;
    }
    return has_whole && all_fit;
}

/* Each has a constant input that tells apart types, the two results of a pair, and roundings. */
static bool build_opaque_components(const struct formula *formula)
{
    struct walker *walker = formula->walker;
    bool is_pair = inst_op(module_def(walker->module, formula->words[1])) == SpvOpTypeStruct;
    uint32_t count = is_pair ? formula->type.count / 2U : formula->type.count;
    bool is_rounded = module_flag(walker->module, formula->words[2], ID_ROUNDED);
    if (!components_line_up(formula, count))
        return false;
    for (uint32_t i = 0; i < formula->type.count; i++) {
        uint32_t inputs[MAX_OPERANDS];
        for (uint32_t k = 0; k < formula->count; k++)
            inputs[k] = component_of(formula, k, i);
        formula->out[i] = depend_on(
            walker, formula->op, &(struct value){{inputs}, .count = (uint16_t)formula->count},
            node_constant(walker->nodes,
                          (uint64_t)(i / count) << 32 | formula->words[1 + is_rounded]));
    }
    return true;
}

static bool build_select(const struct formula *formula)
{
    if (formula->count != 3 || !components_line_up(formula, formula->type.count))
        return false;
    for (uint32_t i = 0; i < formula->type.count; i++)
        formula->out[i] = node_select(formula->walker->nodes, component_of(formula, 0, i),
                                      component_of(formula, 1, i), component_of(formula, 2, i));
    return true;
}

/* It keeps the bits of each component, or takes apart a pair that was packed. */
static bool build_bitcast(const struct formula *formula)
{
    const struct value *source = formula->in[0];
    const struct node *packed = node_at(formula->walker->nodes, source->at[0]);
    bool unpacks = source->count == 1 && formula->type.count == 2 &&
                   node_is(packed, NODE_OPAQUE, SpvOpBitcast) && packed->operand[1] &&
                   !packed->operand[2];
    for (uint32_t i = 0; i < formula->type.count; i++)
        formula->out[i] = unpacks ? packed->operand[i] : component_of(formula, 0, i);
    return unpacks || source->count == formula->type.count;
}

/* Across components */

static bool build_all_to_all(const struct formula *formula)
{
    uint32_t all = NO_NODE, count = formula->type.count;
    for (uint32_t k = 0; k < formula->count; k++)
        all = depend_on(formula->walker, formula->op, formula->in[k], all);
    if (count > 1)
        all = node_components(formula->walker->nodes, (union head){.op = FROM_FORMULA}, all, count);
    for (uint32_t i = 0; i < count; i++)
        formula->out[i] = all + i;
    return true;
}

static bool build_any_or_all(const struct formula *formula)
{
    uint32_t op = formula->op == SpvOpAny ? SpvOpBitwiseOr : SpvOpBitwiseAnd, *all = formula->out;
    *all = formula->in[0]->at[0];
    for (uint32_t i = 1; i < formula->in[0]->count; i++)
        *all = node_binary(formula->walker->nodes, op, 1, *all, formula->in[0]->at[i]);
    return formula->type.count == 1;
}

/* One step of a product, which is spelled out since a factor of it may be zero. */
static uint32_t step(const struct formula *formula, uint32_t op, uint32_t a, uint32_t b, uint32_t c)
{
    const struct module *module = formula->walker->module;
    union head what = computation(op, formula->type.bits, formula->type.bits);
    what.precise = what.bits < 16 || !floats_are_loose(&module->floats, what.bits) ||
                   module_is_precise(module, formula->words[2]);
    budget_spend(formula->walker->nodes->budget, 1);
    return node_compute(formula->walker->nodes, what, a, b, c);
}

/* Components go column by column. A vector on the left is one row, and on the right one column. */
static uint32_t row_count(const struct formula *formula)
{
    const uint32_t *type = module_def(formula->walker->module, formula->words[1]);
    uint32_t rows = inst_op(type) == SpvOpTypeMatrix        ? layout(formula->walker, type[2]).count
                    : formula->op == SpvOpVectorTimesMatrix ? 1
                                                            : formula->type.count;
    return rows && formula->type.count % rows == 0 ? rows : 1;
}

static bool build_product(const struct formula *formula)
{
    const struct value *left = formula->in[0], *right = formula->in[1];
    uint32_t rows = row_count(formula), inner = left->count / rows;
    if (formula->count != 2 || left->count != rows * inner ||
        right->count != inner * (formula->type.count / rows))
        return false;
    for (uint32_t i = 0; i < formula->type.count; i++) {
        formula->out[i] = ZERO_NODE;
        for (uint32_t k = 0; k < inner; k++)
            formula->out[i] = step(formula, OP_DOT_TERM, left->at[k * rows + i % rows],
                                   right->at[i / rows * inner + k], formula->out[i]);
    }
    return true;
}

static bool build_length(const struct formula *formula)
{
    uint32_t sum = ZERO_NODE;
    for (uint32_t i = 0; i < formula->in[0]->count; i++) {
        uint32_t side = formula->in[0]->at[i];
        if (formula->count > 1)
            side = step(formula, SpvOpFSub, side, component_of(formula, 1, i), NO_NODE);
        sum = step(formula, OP_DOT_TERM, side, side, sum);
    }
    formula->out[0] = step(formula, GLSL_OP(Sqrt), sum, NO_NODE, NO_NODE);
    return formula->type.count == 1;
}

static bool build_cross_product(const struct formula *formula)
{
    for (uint32_t i = 0; formula->count == 2 && i < formula->type.count; i++) {
        uint32_t negated = step(formula, SpvOpFNegate, component_of(formula, 0, i + 2), 0, 0);
        uint32_t first = step(formula, OP_DOT_TERM, component_of(formula, 0, i + 1),
                              component_of(formula, 1, i + 2), ZERO_NODE);
        formula->out[i] =
            step(formula, OP_DOT_TERM, negated, component_of(formula, 1, i + 1), first);
    }
    return formula->count == 2;
}

static bool build_transpose(const struct formula *formula)
{
    uint32_t count = formula->type.count, rows = row_count(formula);
    for (uint32_t i = 0; i < count; i++)
        formula->out[i] = component_of(formula, 0, i % rows * (count / rows) + i / rows);
    return formula->in[0]->count == count;
}

/* Its second operand points to where a second result goes, which depends on the first. */
static bool build_split(const struct formula *formula)
{
    struct walker *walker = formula->walker;
    uint32_t *second = new_components(walker, formula->type.count);
    for (uint32_t i = 0; i < formula->type.count; i++) {
        formula->out[i] =
            node_opaque(walker->nodes, formula->op, false, component_of(formula, 0, i), 0);
        second[i] = node_opaque(walker->nodes, formula->op, false, formula->out[i], ONE_NODE);
    }
    store(walker, formula->words, formula->words[6], second, formula->type.count);
    return true;
}

/* clang-format off */
static bool (*pattern_of(uint32_t op))(const struct formula *)
{
    switch (op) {
    case SpvOpSelect:                      return build_select;
    case SpvOpBitcast:                     return build_bitcast;
    case SpvOpAny: case SpvOpAll:          return build_any_or_all;
    case SpvOpTranspose:                   return build_transpose;
    case GLSL_OP(Cross):                   return build_cross_product;
    case GLSL_OP(Length): case GLSL_OP(Distance): return build_length;
    case GLSL_OP(Modf): case GLSL_OP(Frexp):      return build_split;
    case SpvOpVectorTimesMatrix: case SpvOpMatrixTimesVector: case SpvOpMatrixTimesMatrix:
    case SpvOpOuterProduct: case SpvOpDot: return build_product;
    case GLSL_OP(MatrixInverse): case GLSL_OP(Normalize): case GLSL_OP(FaceForward):
    case GLSL_OP(Reflect): case GLSL_OP(Refract):
    case GLSL_OP(InterpolateAtOffset):     return build_all_to_all;
    default:                               return NULL;
    }
}
/* clang-format on */

OUT_OF_LINE static bool build_formula(struct formula formula, const uint32_t *ids)
{
    bool (*pattern)(const struct formula *) = pattern_of(formula.op);
    if ((pattern == build_split && formula.count-- != 2) || formula.count > MAX_OPERANDS)
        return false;
    for (uint32_t k = 0; k < formula.count; k++)
        if (!(formula.in[k] = value_of(formula.walker, ids[k]))->count)
            return false;
    formula.out = new_components(formula.walker, formula.type.count);
    if (!(pattern ? pattern : build_opaque_components)(&formula))
        build_all_to_all(&formula);
    return define(formula.walker, formula.words[2], formula.type, formula.out);
}

/* The operands start at the word `first`. */
bool build_arithmetic(struct walker *walker, const uint32_t *words, uint32_t op, uint32_t first)
{
    struct layout type = layout(walker, words[1]);
    uint32_t count = inst_length(words) - first;
    op = op_rules[op].same_as ? op_rules[op].same_as : op;
    if (!type.count || !count)
        return false;
    if ((op_rules[op].traits || !pattern_of(op)) && count <= 3 && type.bits &&
        !module_flag(walker->module, words[2], ID_ROUNDED) &&
        compute_components(walker, words, op, words + first, count, type))
        return true;
    return build_formula((struct formula){walker, words, op, count, .type = type}, words + first);
}
