/* Which lanes of its operands each lane of an arithmetic result depends on. */
#include <assert.h>
#include <spirv/unified1/GLSL.std.450.h>

#include "analysis/ir/builder.h"

enum { MAX_OPERANDS = 4 };

enum pattern {
    NOT_ARITHMETIC,
    LANE_BY_LANE, /* a scalar operand goes to every lane */
    ALL_TO_ALL,
    ANY_OR_ALL,
    CROSS_PRODUCT,
    MATRIX_PRODUCT,
    TRANSPOSE,
    SPLIT,    /* lane by lane, and its last operand points to where a second result goes */
    SUBGROUP, /* lane by lane, but from other invocations too */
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
        return op < GLSLstd450Count ? LANE_BY_LANE : NOT_ARITHMETIC;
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
        return grammar_of(op)->family == FAMILY_PURE && op <= SpvOpFwidthCoarse ? LANE_BY_LANE
                                                                                : NOT_ARITHMETIC;
    }
}

static inline uint32_t lane_of(const struct formula *formula, uint32_t operand, uint32_t lane)
{
    struct value value = formula->operand[operand];
    assert(value.count);
    return value_lane(formula->graph, value,
                      value.count == 1     ? 0
                      : lane < value.count ? lane
                                           : lane % value.count);
}

/*
 * A result that is a pair of vectors, as OpIAddCarry's is, goes round its operands twice. One that
 * has more lanes than any operand, as an unpacked word has, is not made lane by lane.
 */
static bool lanes_line_up(const struct formula *formula)
{
    uint32_t type = formula->inst->type, lanes = formula->inst->lanes;
    if (!known_bits(formula->graph, type) && formula->op != SpvOpSelect &&
        inst_op(module_def(formula->graph->module, type)) == SpvOpTypeStruct)
        lanes /= 2;
    bool has_whole = false;
    for (uint32_t i = 0; i < formula->count; i++) {
        uint32_t count = formula->operand[i].count;
        if (count != 1 && count != lanes)
            return false;
        has_whole |= count == lanes;
    }
    return has_whole;
}

/* What every lane does. It has no width if it must not be folded. */
static struct computation lane_computation(const struct formula *formula)
{
    const struct module *module = formula->graph->module;
    unsigned bits = known_bits(formula->graph, formula->inst->type);
    unsigned input_bits = known_bits(formula->graph, module_type_id(module, formula->ids[0]));
    uint32_t op = formula->op == SpvOpVectorTimesScalar ? SpvOpFMul : formula->op;
    if (module_flag(module, formula->inst->id, ID_ROUNDED) ||
        grammar_of(op)->family == FAMILY_SUBGROUP ||
        (op == SpvOpFConvert && bits == 16 && module->rounds_halves))
        bits = 0;
    return (struct computation){op % OP_LIMIT, (uint8_t)bits, (uint8_t)input_bits};
}

static uint32_t opaque_lane(const struct formula *formula, uint32_t op, uint32_t lane)
{
    struct mixer mixer = {0};
    for (uint32_t i = 0; i < formula->count; i++)
        mixer_add(formula->graph, &mixer, lane_of(formula, i, lane));
    return graph_lanes(formula->graph, mixer_finish(formula->graph, &mixer, op), LANE_OF_OTHER, 1);
}

static bool build_lane_by_lane(const struct formula *formula, uint32_t *lanes)
{
    struct graph *graph = formula->graph;
    struct computation what = lane_computation(formula);
    uint32_t operands = formula->count, count = formula->inst->lanes;
    bool keeps_bits = what.op == SpvOpBitcast && formula->operand[0].count == count;
    bool selects = what.op == SpvOpSelect && operands == 3;
    bool computes = what.bits && what.input_bits && operands <= 3 && what.op != SpvOpBitcast;
    for (uint32_t lane = 0; lane < count; lane++) {
        uint32_t a = lane_of(formula, 0, lane);
        uint32_t b = operands > 1 ? lane_of(formula, 1, lane) : NO_NODE;
        uint32_t c = operands > 2 ? lane_of(formula, 2, lane) : NO_NODE;
        lanes[lane] = keeps_bits ? a
                      : selects  ? graph_select(graph, a, b, c)
                      : computes ? graph_compute(graph, what, a, b, c)
                                 : opaque_lane(formula, what.op, lane);
    }
    return true;
}

static uint32_t mix_lanes(const struct formula *formula, struct mixer *mixer, uint32_t operand,
                          uint32_t first, uint32_t stride, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        mixer_add(formula->graph, mixer, lane_of(formula, operand, first + i * stride));
    return mixer_finish(formula->graph, mixer, formula->op);
}

static void build_all_to_all(const struct formula *formula, uint32_t *lanes)
{
    uint32_t inputs = NO_NODE, count = formula->inst->lanes;
    for (uint32_t i = 0; i < formula->count; i++)
        inputs = mix_lanes(formula, &(struct mixer){{inputs}, i > 0}, i, 0, 1,
                           formula->operand[i].count);
    uint32_t first =
        count == 1 ? inputs : graph_lanes(formula->graph, inputs, LANE_OF_FORMULA, count);
    for (uint32_t i = 0; i < count; i++)
        lanes[i] = first + i;
}

static bool build_any_or_all(const struct formula *formula, uint32_t *lanes)
{
    struct computation what = {formula->op == SpvOpAny ? SpvOpLogicalOr : SpvOpLogicalAnd, 1, 1};
    lanes[0] = lane_of(formula, 0, 0);
    for (uint32_t i = 1; i < formula->operand[0].count; i++)
        lanes[0] = graph_compute(formula->graph, what, lanes[0], lane_of(formula, 0, i), NO_NODE);
    return formula->inst->lanes == 1;
}

static bool build_cross_product(const struct formula *formula, uint32_t *lanes)
{
    if (formula->count != 2 || formula->inst->lanes != 3 || !lanes_line_up(formula))
        return false;
    for (uint32_t i = 0; i < 3; i++) {
        struct mixer mixer = {{lane_of(formula, 0, i + 1), lane_of(formula, 0, i + 2)}, 2};
        lanes[i] = mix_lanes(formula, &mixer, 1, i + 1, 1, 2);
    }
    return true;
}

static uint32_t row_count(const struct formula *formula)
{
    const uint32_t *type = module_def(formula->graph->module, formula->inst->type);
    uint32_t rows = inst_op(type) == SpvOpTypeMatrix        ? type_lanes(formula->graph, type[2])
                    : formula->op == SpvOpVectorTimesMatrix ? 1
                                                            : formula->inst->lanes;
    assert(rows);
    return rows;
}

/* Lanes go column by column. A vector on the left is one row, and on the right one column. */
static bool build_matrix_product(const struct formula *formula, uint32_t *lanes)
{
    uint32_t rows = row_count(formula), columns = formula->inst->lanes / rows;
    uint32_t inner = formula->operand[0].count / rows, left[MAX_LANES];
    if (formula->count != 2 || formula->operand[0].count != rows * inner ||
        formula->operand[1].count != inner * columns)
        return false;
    for (uint32_t r = 0; r < rows; r++)
        left[r] = mix_lanes(formula, &(struct mixer){0}, 0, r, rows, inner);
    for (uint32_t c = 0; c < columns; c++) {
        uint32_t right = mix_lanes(formula, &(struct mixer){0}, 1, c * inner, 1, inner);
        for (uint32_t r = 0; r < rows; r++)
            lanes[c * rows + r] =
                mixer_finish(formula->graph, &(struct mixer){{left[r], right}, 2}, formula->op);
    }
    return true;
}

static bool build_transpose(const struct formula *formula, uint32_t *lanes)
{
    uint32_t count = formula->inst->lanes, rows = row_count(formula);
    for (uint32_t i = 0; i < count; i++)
        lanes[i] = lane_of(formula, 0, i % rows * (count / rows) + i / rows);
    return formula->operand[0].count == count;
}

static enum pattern find_pattern(struct formula *formula)
{
    const struct inst *inst = formula->inst;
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
        formula->ids += skipped;
        formula->count -= skipped;
    }
    if (pattern == SPLIT && formula->count-- != 2)
        return false;
    if (!inst->lanes || !formula->count || formula->count > MAX_OPERANDS)
        return false;
    for (uint32_t i = 0; i < formula->count; i++) {
        formula->operand[i] = graph_value(formula->graph, formula->ids[i]);
        if (!formula->operand[i].count)
            return false;
    }
    return true;
}

static bool build_pattern(const struct formula *formula, enum pattern pattern, uint32_t *lanes)
{
    switch (pattern) {
    case ALL_TO_ALL:
        return false;
    case ANY_OR_ALL:
        return build_any_or_all(formula, lanes);
    case CROSS_PRODUCT:
        return build_cross_product(formula, lanes);
    case MATRIX_PRODUCT:
        return build_matrix_product(formula, lanes);
    case TRANSPOSE:
        return build_transpose(formula, lanes);
    default:
        return lanes_line_up(formula) && build_lane_by_lane(formula, lanes);
    }
}

/* The second result depends on the operand just as the first does. */
static void store_second_result(struct builder *builder, const struct formula *formula,
                                const uint32_t *first_result)
{
    uint32_t lanes[MAX_LANES], count = formula->inst->lanes;
    for (uint32_t i = 0; i < count; i++)
        lanes[i] = graph_lanes(builder->graph, first_result[i], LANE_OF_FORMULA, 1);
    build_store(builder, formula->inst->words, formula->ids[1], lanes, count);
}

bool build_arithmetic(struct builder *builder, const struct inst *inst)
{
    struct formula formula = {.graph = builder->graph,
                              .inst = inst,
                              .op = inst->op,
                              .ids = inst->operand,
                              .count = inst->operand_count};
    enum pattern pattern = find_pattern(&formula);
    uint32_t lanes[MAX_LANES];
    if (!pattern || !take_operands(&formula, pattern))
        return false;
    if (!build_pattern(&formula, pattern, lanes)) {
        if (pattern == SUBGROUP)
            return false;
        build_all_to_all(&formula, lanes);
    }
    if (pattern == SPLIT)
        store_second_result(builder, &formula, lanes);
    define_lanes(builder, inst->id, lanes, inst->lanes);
    return true;
}
