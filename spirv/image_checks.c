#include "spirv/image_checks.h"

#define MALFORMED(op, ...) image_fail(op, PROBLEM_MALFORMED, __VA_ARGS__)
#define UNSUPPORTED(op, ...) image_fail(op, PROBLEM_UNSUPPORTED, __VA_ARGS__)
#define BIT(n) (1U << (n))

enum numbers { INTEGERS = 1, FLOATS = 2, ANY_NUMBERS = INTEGERS | FLOATS };

/* What an operand or a result must be. */
struct expectation {
    enum numbers numbers;
    unsigned least, most; /* components */
    bool wide;            /* 64-bit integers will do */
};

enum {
    SAMPLED_SHAPES =
        BIT(SHAPE_1D) | BIT(SHAPE_2D) | BIT(SHAPE_3D) | BIT(SHAPE_CUBE) | BIT(SHAPE_RECT),
    STORAGE_SHAPES = SAMPLED_SHAPES | BIT(SHAPE_BUFFER),
    SAMPLING_ROLES = BIT(ROLE_BIAS) | BIT(ROLE_LOD) | BIT(ROLE_OFFSET) | BIT(ROLE_MIN_LOD),
    TRANSFER_ROLES = BIT(ROLE_LOD) | BIT(ROLE_OFFSET) | BIT(ROLE_SAMPLE),
};

static const struct {
    uint8_t shapes;
    uint16_t roles; /* from ROLE_BIAS on */
} allowed[] = {
    [ACCESS_SAMPLE] = {SAMPLED_SHAPES, SAMPLING_ROLES | BIT(ROLE_DDX) | BIT(ROLE_DDY)},
    [ACCESS_GATHER] = {BIT(SHAPE_2D) | BIT(SHAPE_CUBE) | BIT(SHAPE_RECT),
                       SAMPLING_ROLES | BIT(ROLE_OFFSETS)},
    [ACCESS_LOAD] = {STORAGE_SHAPES | BIT(SHAPE_SUBPASS), TRANSFER_ROLES},
    [ACCESS_STORE] = {STORAGE_SHAPES, TRANSFER_ROLES},
    [ACCESS_ATOMIC] = {STORAGE_SHAPES, BIT(ROLE_SAMPLE)},
    [ACCESS_FRAGMENT_MASK] = {BIT(SHAPE_2D) | BIT(SHAPE_SUBPASS), 0},
    [ACCESS_QUERY_LOD] = {SAMPLED_SHAPES, 0},
    [ACCESS_QUERY_SIZE] = {STORAGE_SHAPES, BIT(ROLE_LOD)},
    [ACCESS_QUERY_LEVELS] = {SAMPLED_SHAPES, 0},
    [ACCESS_QUERY_SAMPLES] = {BIT(SHAPE_2D), 0},
};

static const uint8_t exclusive_roles[][2] = {
    {ROLE_BIAS, ROLE_LOD},    {ROLE_BIAS, ROLE_DDX},       {ROLE_LOD, ROLE_DDX},
    {ROLE_LOD, ROLE_MIN_LOD}, {ROLE_OFFSET, ROLE_OFFSETS},
};

const char *image_role_name(unsigned role)
{
    static const char names[ROLE_COUNT][12] = {
        [ROLE_COORDINATE] = "coordinate",
        [ROLE_DREF] = "dref",
        [ROLE_COMPONENT] = "component",
        [ROLE_VALUE] = "value",
        [ROLE_COMPARATOR] = "comparator",
        [ROLE_BIAS] = "Bias",
        [ROLE_LOD] = "Lod",
        [ROLE_DDX] = "Grad",
        [ROLE_DDY] = "Grad",
        [ROLE_OFFSET] = "Offset",
        [ROLE_OFFSETS] = "Offsets",
        [ROLE_SAMPLE] = "Sample",
        [ROLE_MIN_LOD] = "MinLod",
    };
    return names[role];
}

bool image_check_defined(struct image_op *op, uint32_t id, const char *name)
{
    const struct module *module = op->module;
    if (module_flag(module, id, ID_TYPED) && inst_op(module_def(module, id)) != SpvOpFunction)
        return true;
    return MALFORMED(op, "its %s %%%u is %s", name, id,
                     id >= module->bound                 ? "outside the id bound"
                     : module_def(module, id) == no_inst ? "not defined"
                                                         : "not a value");
}

static bool is_bfloat(const uint32_t *type)
{
    return inst_op(type) == SpvOpTypeFloat && inst_length(type) > 3 && type[2] == 16 &&
           type[3] == ExtFPEncodingBFloat16KHR;
}

static bool check_type(struct image_op *op, const char *name, uint32_t type_id,
                       struct expectation expected, struct operand *operand)
{
    const uint32_t *type = module_def(op->module, type_id);
    uint32_t count = 1;
    if (inst_op(type) == SpvOpTypeVector) {
        count = type[3];
        type = module_def(op->module, type[2]);
    }
    bool is_float = inst_op(type) == SpvOpTypeFloat;
    if ((!is_float && inst_op(type) != SpvOpTypeInt) ||
        !(expected.numbers & (is_float ? FLOATS : INTEGERS)))
        return MALFORMED(op, "its %s must be of %s type", name,
                         expected.numbers == FLOATS     ? "a float"
                         : expected.numbers == INTEGERS ? "an integer"
                                                        : "a numeric");
    if (count < expected.least || count > expected.most)
        return MALFORMED(op, "its %s has %u component%s, not %u", name, count,
                         count == 1 ? "" : "s",
                         count < expected.least ? expected.least : expected.most);
    bool adds_bfloats = op->access.atomic == ATOMIC_FADD && is_bfloat(type);
    unsigned bits = adds_bfloats ? 16 : type_bits(op->module, type_id);
    if (bits != 16 && bits != 32 && !(bits == 64 && expected.wide && !is_float))
        return UNSUPPORTED(op, "no instruction takes this %u-bit %s type for its %s", type[2],
                           is_float ? "float" : "integer", name);
    *operand = (struct operand){.count = (uint8_t)count,
                                .bits = (uint8_t)bits,
                                .is_float = is_float,
                                .is_signed = !is_float && type[3]};
    return true;
}

static unsigned coordinate_count(const struct access *access)
{
    if (access->action == ACCESS_QUERY_LOD)
        return access->dimensions;
    if (access->shape == SHAPE_CUBE && !access_has_sampler(access))
        return 3; /* the layer is part of the face */
    return access->dimensions + (access->arrayed || access->projective ? 1U : 0U);
}

static struct expectation expected_operand(const struct image_op *op, unsigned role,
                                           bool explicit_lod)
{
    const struct access *access = &op->access;
    enum numbers address = access_has_sampler(access) ? FLOATS : INTEGERS;
    switch (role) {
    case ROLE_COORDINATE:
        /* OpenCL samples at integer coordinates too. */
        if (explicit_lod && !access->projective && access->shape != SHAPE_CUBE)
            address = ANY_NUMBERS;
        return (struct expectation){address, coordinate_count(access), 16, false};
    case ROLE_VALUE:
    case ROLE_COMPARATOR:
        return (struct expectation){ANY_NUMBERS, 1, 4, true};
    case ROLE_LOD:
        return (struct expectation){address, 1, 1, false};
    case ROLE_DDX:
    case ROLE_DDY:
        return (struct expectation){FLOATS, access->dimensions, 4, false};
    case ROLE_OFFSET:
    case ROLE_OFFSETS:
        return (struct expectation){INTEGERS, access->dimensions, access->dimensions, false};
    case ROLE_COMPONENT:
    case ROLE_SAMPLE:
        return (struct expectation){INTEGERS, 1, 1, false};
    default:
        return (struct expectation){FLOATS, 1, 1, false};
    }
}

static bool check_operand(struct image_op *op, unsigned role, bool explicit_lod)
{
    struct operand *operand = &op->access.operand[role];
    struct expectation expected = expected_operand(op, role, explicit_lod);
    uint32_t type = module_type_id(op->module, op->operand[role]);
    if (role == ROLE_OFFSETS) {
        const uint32_t *array = module_def(op->module, type);
        if (inst_op(array) != SpvOpTypeArray || module_literal(op->module, array[3]) != 4)
            return MALFORMED(op, "its Offsets must be an array of four");
        type = array[2];
    }
    if (!check_type(op, image_role_name(role), type, expected, operand))
        return false;
    if (role != ROLE_VALUE && role != ROLE_COMPARATOR)
        operand->count = (uint8_t)expected.least;
    return true;
}

static struct expectation expected_result(const struct image_op *op)
{
    const struct access *access = &op->access;
    unsigned sizes = (access->shape == SHAPE_CUBE ? 2U : access->dimensions) + access->arrayed;
    bool compares = op->operand[ROLE_DREF];
    switch (access->action) {
    case ACCESS_SAMPLE:
        return (struct expectation){compares ? FLOATS : ANY_NUMBERS, 1, compares ? 1 : 4, false};
    case ACCESS_GATHER:
        return (struct expectation){ANY_NUMBERS, 4, 4, false};
    case ACCESS_LOAD:
    case ACCESS_ATOMIC:
        return (struct expectation){ANY_NUMBERS, 1, 4, true};
    case ACCESS_QUERY_LOD:
        return (struct expectation){FLOATS, 2, 2, false};
    case ACCESS_QUERY_SIZE:
        return (struct expectation){INTEGERS, sizes, sizes, true};
    default:
        return (struct expectation){INTEGERS, 1, 1, access->action != ACCESS_FRAGMENT_MASK};
    }
}

static bool check_result(struct image_op *op)
{
    if (!grammar_of(inst_op(op->inst))->has_type)
        return true;
    uint32_t type = op->inst[1];
    if (op->access.sparse) {
        const uint32_t *pair = module_def(op->module, type);
        if (inst_op(pair) != SpvOpTypeStruct || inst_length(pair) != 4 ||
            inst_op(module_def(op->module, pair[2])) != SpvOpTypeInt)
            return MALFORMED(op, "its result must be a struct of a status and a texel");
        type = pair[3];
    }
    return check_type(op, "result", type, expected_result(op), &op->access.result);
}

static bool same_type(const struct operand *a, const struct operand *b)
{
    return !a->count || (a->count == b->count && a->bits == b->bits && a->is_float == b->is_float);
}

/* The hardware adds pairs of halves, which it takes and gives back as whole dwords. */
static bool pack_atomic(struct image_op *op)
{
    struct access *access = &op->access;
    const uint32_t *half = module_def(op->module, module_def(op->module, op->inst[1])[2]);
    access->atomic = is_bfloat(half) ? ATOMIC_PACKED_ADD_BF16 : ATOMIC_PACKED_ADD_F16;
    access->result = (struct operand){.count = 1, .bits = (uint8_t)(16 * access->result.count)};
    access->operand[ROLE_VALUE] = access->result;
    op->operand[ROLE_VALUE] = 0;
    return true;
}

static bool check_atomic(struct image_op *op)
{
    const struct access *access = &op->access;
    const struct operand *value = &access->operand[ROLE_VALUE];
    const struct operand *texel = access->result.count ? &access->result : value;
    if (!same_type(value, texel) || !same_type(&access->operand[ROLE_COMPARATOR], texel))
        return MALFORMED(op, "its operands and its result differ in type");
    if (access->atomic > ATOMIC_EXCHANGE && texel->is_float != (access->atomic >= ATOMIC_FMIN))
        return MALFORMED(op, "it cannot work on %s", texel->is_float ? "floats" : "integers");
    if (access->atomic == ATOMIC_FADD && texel->bits == 16 && texel->count % 2 == 0)
        return pack_atomic(op);
    if (texel->count > 1 || texel->bits == 16)
        return UNSUPPORTED(op, "atomics on vectors and 16-bit values are not supported");
    return true;
}

static bool check_shape(struct image_op *op)
{
    const struct access *access = &op->access;
    enum access_action action = access->action;
    bool needs_samples = action == ACCESS_FRAGMENT_MASK || action == ACCESS_QUERY_SAMPLES;
    bool needs_levels = access_has_sampler(access) || action == ACCESS_QUERY_LEVELS;
    if (!(allowed[action].shapes & BIT(access->shape)) ||
        (access->multisampled ? needs_levels : needs_samples) ||
        (access->projective && (access->arrayed || access->shape == SHAPE_CUBE)))
        return MALFORMED(op, "it cannot take a %s image", image_shape_name(access));
    if (allowed[action].roles & BIT(ROLE_SAMPLE) &&
        access->multisampled != (op->operand[ROLE_SAMPLE] != 0))
        return MALFORMED(op, "a %s image %s", image_shape_name(access),
                         access->multisampled ? "needs a Sample" : "has no samples to choose from");
    if (access->shape == SHAPE_CUBE && (op->operand[ROLE_OFFSET] || op->operand[ROLE_OFFSETS]))
        return MALFORMED(op, "a cube takes no offset");
    return true;
}

/* Some compilers give Lod 0 to an image that has no levels. */
static bool drop_idle_lod(struct image_op *op)
{
    const struct access *access = &op->access;
    uint32_t lod = op->operand[ROLE_LOD];
    if (!lod || !(access->multisampled || access->shape >= SHAPE_BUFFER))
        return true;
    op->operand[ROLE_LOD] = 0;
    return module_literal(op->module, lod) == 0 ||
           MALFORMED(op, "a %s image has no levels, so it takes no Lod", image_shape_name(access));
}

static bool check_roles(struct image_op *op, bool explicit_lod)
{
    const uint32_t *operand = op->operand;
    for (unsigned role = ROLE_BIAS; role < ROLE_COUNT; role++)
        if (operand[role] && !(allowed[op->access.action].roles & BIT(role)))
            return MALFORMED(op, "it takes no %s", image_role_name(role));
    for (size_t i = 0; i < sizeof exclusive_roles / sizeof *exclusive_roles; i++)
        if (operand[exclusive_roles[i][0]] && operand[exclusive_roles[i][1]])
            return MALFORMED(op, "it cannot have both %s and %s",
                             image_role_name(exclusive_roles[i][0]),
                             image_role_name(exclusive_roles[i][1]));
    if (op->access.action == ACCESS_SAMPLE &&
        explicit_lod != (operand[ROLE_LOD] || operand[ROLE_DDX]))
        return MALFORMED(op, "%s",
                         explicit_lod ? "it needs Lod or Grad" : "it takes no Lod or Grad");
    return true;
}

bool image_check(struct image_op *op, bool explicit_lod)
{
    if (!check_shape(op) || !check_roles(op, explicit_lod) || !drop_idle_lod(op))
        return false;
    for (unsigned role = 0; role < ROLE_COUNT; role++)
        if (op->operand[role] && !check_operand(op, role, explicit_lod))
            return false;
    for (unsigned i = 1; i < 4 && op->operand[ROLE_OFFSETS]; i++) {
        op->operand[ROLE_OFFSETS + i] = op->operand[ROLE_OFFSETS];
        op->access.operand[ROLE_OFFSETS + i] = op->access.operand[ROLE_OFFSETS];
    }
    return check_result(op) && (op->access.action != ACCESS_ATOMIC || check_atomic(op));
}
