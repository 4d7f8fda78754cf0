#include "spirv/image.h"

#include <string.h>

#include "spirv/image_checks.h"

enum { PROJ = 1, SPARSE = 2, EXPLICIT = 4 };

static const struct opcode {
    uint16_t op;
    uint8_t action, traits;
    uint8_t extra; /* the role of the operand after the coordinate, or ROLE_COUNT */
} opcodes[] = {
    {SpvOpImageSampleImplicitLod, ACCESS_SAMPLE, 0, ROLE_COUNT},
    {SpvOpImageSampleExplicitLod, ACCESS_SAMPLE, EXPLICIT, ROLE_COUNT},
    {SpvOpImageFetch, ACCESS_LOAD, 0, ROLE_COUNT},
    {SpvOpImageRead, ACCESS_LOAD, 0, ROLE_COUNT},
    {SpvOpImageWrite, ACCESS_STORE, 0, ROLE_VALUE},
    {SpvOpImageSampleDrefImplicitLod, ACCESS_SAMPLE, 0, ROLE_DREF},
    {SpvOpImageSampleDrefExplicitLod, ACCESS_SAMPLE, EXPLICIT, ROLE_DREF},
    {SpvOpImageSampleProjImplicitLod, ACCESS_SAMPLE, PROJ, ROLE_COUNT},
    {SpvOpImageSampleProjExplicitLod, ACCESS_SAMPLE, PROJ | EXPLICIT, ROLE_COUNT},
    {SpvOpImageSampleProjDrefImplicitLod, ACCESS_SAMPLE, PROJ, ROLE_DREF},
    {SpvOpImageSampleProjDrefExplicitLod, ACCESS_SAMPLE, PROJ | EXPLICIT, ROLE_DREF},
    {SpvOpImageGather, ACCESS_GATHER, 0, ROLE_COMPONENT},
    {SpvOpImageDrefGather, ACCESS_GATHER, 0, ROLE_DREF},
    {SpvOpImageQuerySizeLod, ACCESS_QUERY_SIZE, 0, ROLE_LOD},
    {SpvOpImageQuerySize, ACCESS_QUERY_SIZE, 0, ROLE_COUNT},
    {SpvOpImageQueryLod, ACCESS_QUERY_LOD, 0, ROLE_COUNT},
    {SpvOpImageQueryLevels, ACCESS_QUERY_LEVELS, 0, ROLE_COUNT},
    {SpvOpImageQuerySamples, ACCESS_QUERY_SAMPLES, 0, ROLE_COUNT},
    {SpvOpImageSparseSampleImplicitLod, ACCESS_SAMPLE, SPARSE, ROLE_COUNT},
    {SpvOpImageSparseSampleExplicitLod, ACCESS_SAMPLE, SPARSE | EXPLICIT, ROLE_COUNT},
    {SpvOpImageSparseSampleDrefImplicitLod, ACCESS_SAMPLE, SPARSE, ROLE_DREF},
    {SpvOpImageSparseSampleDrefExplicitLod, ACCESS_SAMPLE, SPARSE | EXPLICIT, ROLE_DREF},
    {SpvOpImageSparseSampleProjImplicitLod, ACCESS_SAMPLE, SPARSE | PROJ, ROLE_COUNT},
    {SpvOpImageSparseSampleProjExplicitLod, ACCESS_SAMPLE, SPARSE | PROJ | EXPLICIT, ROLE_COUNT},
    {SpvOpImageSparseSampleProjDrefImplicitLod, ACCESS_SAMPLE, SPARSE | PROJ, ROLE_DREF},
    {SpvOpImageSparseSampleProjDrefExplicitLod, ACCESS_SAMPLE, SPARSE | PROJ | EXPLICIT, ROLE_DREF},
    {SpvOpImageSparseFetch, ACCESS_LOAD, SPARSE, ROLE_COUNT},
    {SpvOpImageSparseRead, ACCESS_LOAD, SPARSE, ROLE_COUNT},
    {SpvOpImageSparseGather, ACCESS_GATHER, SPARSE, ROLE_COMPONENT},
    {SpvOpImageSparseDrefGather, ACCESS_GATHER, SPARSE, ROLE_DREF},
    {SpvOpFragmentMaskFetchAMD, ACCESS_FRAGMENT_MASK, 0, ROLE_COUNT},
    {SpvOpFragmentFetchAMD, ACCESS_LOAD, 0, ROLE_SAMPLE},
};

static const struct atomic {
    uint16_t op;
    uint8_t atomic;
    uint8_t value_at; /* among the operands; 0: the value is `implied` */
    uint8_t implied;
} atomics[] = {
    {SpvOpAtomicLoad, ATOMIC_LOAD, 0, 0},
    {SpvOpAtomicStore, ATOMIC_STORE, 3, 0},
    {SpvOpAtomicExchange, ATOMIC_EXCHANGE, 3, 0},
    {SpvOpAtomicCompareExchange, ATOMIC_COMPARE_EXCHANGE, 4, 0},
    {SpvOpAtomicCompareExchangeWeak, ATOMIC_COMPARE_EXCHANGE, 4, 0},
    {SpvOpAtomicIIncrement, ATOMIC_ADD, 0, 1},
    {SpvOpAtomicIDecrement, ATOMIC_SUB, 0, 1},
    {SpvOpAtomicIAdd, ATOMIC_ADD, 3, 0},
    {SpvOpAtomicISub, ATOMIC_SUB, 3, 0},
    {SpvOpAtomicSMin, ATOMIC_SMIN, 3, 0},
    {SpvOpAtomicUMin, ATOMIC_UMIN, 3, 0},
    {SpvOpAtomicSMax, ATOMIC_SMAX, 3, 0},
    {SpvOpAtomicUMax, ATOMIC_UMAX, 3, 0},
    {SpvOpAtomicAnd, ATOMIC_AND, 3, 0},
    {SpvOpAtomicOr, ATOMIC_OR, 3, 0},
    {SpvOpAtomicXor, ATOMIC_XOR, 3, 0},
    {SpvOpAtomicFMinEXT, ATOMIC_FMIN, 3, 0},
    {SpvOpAtomicFMaxEXT, ATOMIC_FMAX, 3, 0},
    {SpvOpAtomicFAddEXT, ATOMIC_FADD, 3, 0},
};

/* In the order of their bits, which is that of their ids. */
static const struct image_operand {
    uint32_t bit;
    uint8_t ids;
    uint8_t role; /* of the first id; ROLE_COUNT if we do not need it */
    char name[20];
} image_operands[] = {
    {SpvImageOperandsBiasMask, 1, ROLE_BIAS, "Bias"},
    {SpvImageOperandsLodMask, 1, ROLE_LOD, "Lod"},
    {SpvImageOperandsGradMask, 2, ROLE_DDX, "Grad"},
    {SpvImageOperandsConstOffsetMask, 1, ROLE_OFFSET, "ConstOffset"},
    {SpvImageOperandsOffsetMask, 1, ROLE_OFFSET, "Offset"},
    {SpvImageOperandsConstOffsetsMask, 1, ROLE_OFFSETS, "ConstOffsets"},
    {SpvImageOperandsSampleMask, 1, ROLE_SAMPLE, "Sample"},
    {SpvImageOperandsMinLodMask, 1, ROLE_MIN_LOD, "MinLod"},
    {SpvImageOperandsMakeTexelAvailableMask, 1, ROLE_COUNT, "MakeTexelAvailable"},
    {SpvImageOperandsMakeTexelVisibleMask, 1, ROLE_COUNT, "MakeTexelVisible"},
    {SpvImageOperandsNonPrivateTexelMask, 0, ROLE_COUNT, "NonPrivateTexel"},
    {SpvImageOperandsVolatileTexelMask, 0, ROLE_COUNT, "VolatileTexel"},
    {SpvImageOperandsSignExtendMask, 0, ROLE_COUNT, "SignExtend"},
    {SpvImageOperandsZeroExtendMask, 0, ROLE_COUNT, "ZeroExtend"},
    {SpvImageOperandsNontemporalMask, 0, ROLE_COUNT, "Nontemporal"},
    {SpvImageOperandsOffsetsMask, 1, ROLE_OFFSETS, "Offsets"},
};

enum {
    COHERENT_OPERANDS = SpvImageOperandsMakeTexelAvailableMask |
                        SpvImageOperandsMakeTexelVisibleMask | SpvImageOperandsNonPrivateTexelMask |
                        SpvImageOperandsVolatileTexelMask,
};

static const struct shape {
    uint8_t shape, dimensions;
    char name[4][28]; /* plain, arrayed, multisampled, both; "" for what does not exist */
} shapes[] = {
    [SpvDim1D] = {SHAPE_1D, 1, {"1D", "1D array"}},
    [SpvDim2D] = {SHAPE_2D, 2, {"2D", "2D array", "2D multisample", "2D multisample array"}},
    [SpvDim3D] = {SHAPE_3D, 3, {"3D"}},
    [SpvDimCube] = {SHAPE_CUBE, 3, {"cube", "cube array"}},
    [SpvDimRect] = {SHAPE_RECT, 2, {"rect", "rect array"}},
    [SpvDimBuffer] = {SHAPE_BUFFER, 1, {"buffer"}},
    [SpvDimSubpassData] = {SHAPE_SUBPASS, 2, {"subpass", "", "multisample subpass"}},
};

_Static_assert((int)SpvDimSubpassData == SHAPE_SUBPASS && (int)SpvDimCube == SHAPE_CUBE,
               "image_shape_name finds a shape's row by its number");

#define FORMAT(name, components, bytes) [SpvImageFormat##name] = {components, bytes}
#define INTEGERS(name, components, bytes)                                                          \
    FORMAT(name##i, components, bytes), FORMAT(name##ui, components, bytes)
#define FORMATS(name, n)                                                                           \
    FORMAT(name##32f, n, 4 * (n)), INTEGERS(name##32, n, 4 * (n)), FORMAT(name##16f, n, 2 * (n)),  \
        INTEGERS(name##16, n, 2 * (n)), FORMAT(name##16, n, 2 * (n)),                              \
        FORMAT(name##16Snorm, n, 2 * (n)), INTEGERS(name##8, n, n), FORMAT(name##8, n, n),         \
        FORMAT(name##8Snorm, n, n)
static const struct {
    uint8_t components, bytes;
} formats[] = {FORMATS(R, 1),
               FORMATS(Rg, 2),
               FORMATS(Rgba, 4),
               INTEGERS(R64, 1, 8),
               FORMAT(R11fG11fB10f, 3, 4),
               FORMAT(Rgb10A2, 4, 4),
               FORMAT(Rgb10a2ui, 4, 4)};

#define END(array) ((array) + sizeof(array) / sizeof *(array))

bool image_fail(struct image_op *op, enum problem_kind kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    op->problem = problem_at(op->module, op->arena, kind, op->inst, format, arguments);
    va_end(arguments);
    return false;
}

const char *image_shape_name(const struct access *access)
{
    return shapes[access->shape].name[access->arrayed + 2 * access->multisampled];
}

const char *image_operand_names(uint32_t mask, struct arena *arena)
{
    if (!mask)
        return "";
    char *text = arena_alloc(arena, sizeof image_operands), *end = text;
    for (const struct image_operand *row = image_operands; row < END(image_operands); row++) {
        if (!(mask & row->bit))
            continue;
        if (end > text)
            *end++ = '|';
        memcpy(end, row->name, sizeof row->name);
        end += strlen(row->name);
    }
    *end = '\0';
    return text;
}

static bool read_shape(struct image_op *op, const uint32_t *type)
{
    struct access *access = &op->access;
    if (type[3] >= sizeof shapes / sizeof *shapes)
        return image_fail(op, PROBLEM_UNSUPPORTED, "images of Dim %u are not supported", type[3]);
    access->shape = shapes[type[3]].shape;
    access->dimensions = shapes[type[3]].dimensions;
    access->arrayed = type[5] != 0;
    access->multisampled = type[6] != 0;
    const uint32_t *texel = module_def(op->module, type[2]);
    access->has_signed_texels = inst_op(texel) == SpvOpTypeInt && texel[3];
    access->storage = type[7] != 1 && access->shape != SHAPE_SUBPASS;
    uint32_t format = type[8] < sizeof formats / sizeof *formats ? type[8] : SpvImageFormatUnknown;
    access->format_components = formats[format].components;
    access->format_bytes = formats[format].bytes;
    access->multiview = access->shape == SHAPE_SUBPASS && op->module->multiview;
    op->has_shape = *image_shape_name(access) != '\0';
    return op->has_shape ||
           image_fail(op, PROBLEM_MALFORMED, "a %s image cannot be %s", shapes[type[3]].name[0],
                      access->arrayed && !*shapes[type[3]].name[1] ? "arrayed" : "multisampled");
}

enum { POINTER_IMAGE, POINTER_COORDINATE, POINTER_SAMPLE };

static bool is_untyped(const uint32_t *texel_pointer)
{
    return inst_op(texel_pointer) == ExtOpUntypedImageTexelPointerEXT;
}

/* An untyped one has the image's type before them. */
static const uint32_t *texel_pointer_operands(const struct image_op *op)
{
    return op->texel_pointer + 3 + is_untyped(op->texel_pointer);
}

static bool read_image(struct image_op *op, uint32_t id)
{
    const struct module *module = op->module;
    const uint32_t *type = module_type(module, id);
    op->image = id;
    if (!image_check_defined(op, id, "image"))
        return false;
    if (op->access.action == ACCESS_ATOMIC && is_untyped(op->texel_pointer))
        type = module_def(module, op->texel_pointer[3]);
    if (op->access.action == ACCESS_ATOMIC && inst_op(type) == SpvOpTypePointer)
        type = module_def(module, type[3]);
    if (inst_op(type) == SpvOpTypeSampledImage)
        type = module_def(module, type[2]);
    else if (access_has_sampler(&op->access))
        return image_fail(op, PROBLEM_MALFORMED, "%%%u is not a sampled image", id);
    if (inst_op(type) != SpvOpTypeImage)
        return image_fail(op, PROBLEM_MALFORMED, "%%%u is not an image", id);
    return read_shape(op, type);
}

static bool expect_words(struct image_op *op, uint32_t count, bool exactly)
{
    uint32_t length = inst_length(op->inst);
    if (length < count || (exactly && length > count))
        return image_fail(op, PROBLEM_MALFORMED, "it has %u words, but its operands take %u",
                          length, count);
    return true;
}

static bool take(struct image_op *op, unsigned role, uint32_t id)
{
    op->operand[role] = id;
    return image_check_defined(op, id, image_role_name(role));
}

static bool read_image_operands(struct image_op *op, uint32_t at)
{
    uint32_t unknown = op->mask = op->inst[at++], end = at;
    for (const struct image_operand *row = image_operands; row < END(image_operands); row++) {
        end += op->mask & row->bit ? row->ids : 0;
        unknown &= ~row->bit;
    }
    if (unknown)
        return image_fail(op, PROBLEM_UNSUPPORTED, "unknown image operand 0x%x", unknown);
    if (!expect_words(op, end, true))
        return false;
    for (const struct image_operand *row = image_operands; at < end; row++) {
        if (!(op->mask & row->bit))
            continue;
        if (row->role < ROLE_COUNT && op->operand[row->role])
            return image_fail(op, PROBLEM_MALFORMED, "it has two kinds of offset");
        for (unsigned i = 0; i < row->ids; i++, at++)
            if (row->role < ROLE_COUNT && !take(op, row->role + i, op->inst[at]))
                return false;
    }
    op->access.coherent = op->mask & COHERENT_OPERANDS;
    op->access.nontemporal = op->mask & SpvImageOperandsNontemporalMask;
    return true;
}

static bool read_operation(struct image_op *op, const struct opcode *row)
{
    struct access *access = &op->access;
    const struct grammar *grammar = grammar_of(row->op);
    uint32_t at = inst_first_operand(op->inst), fixed = at + grammar->leading_ids;
    access->action = row->action;
    access->projective = row->traits & PROJ;
    access->sparse = row->traits & SPARSE;
    bool has_mask = access->action <= ACCESS_STORE && row->extra != ROLE_SAMPLE;
    if (!expect_words(op, fixed, !has_mask) || !read_image(op, op->inst[at++]))
        return false;
    if (access->action < ACCESS_QUERY_SIZE && !take(op, ROLE_COORDINATE, op->inst[at++]))
        return false;
    if (row->extra < ROLE_COUNT && !take(op, row->extra, op->inst[at]))
        return false;
    if (inst_length(op->inst) > fixed && !read_image_operands(op, fixed))
        return false;
    if (!image_check(op, row->traits & EXPLICIT))
        return false;
    if (op->mask & (SpvImageOperandsSignExtendMask | SpvImageOperandsZeroExtendMask)) {
        struct operand *texel =
            access->result.count ? &access->result : &access->operand[ROLE_VALUE];
        access->has_signed_texels = texel->is_signed =
            !texel->is_float && op->mask & SpvImageOperandsSignExtendMask;
    }
    return true;
}

static bool read_atomic(struct image_op *op, const struct atomic *row)
{
    struct access *access = &op->access;
    const uint32_t *operand = op->inst + inst_first_operand(op->inst);
    access->action = ACCESS_ATOMIC;
    access->atomic = row->atomic;
    access->coherent = true;
    if (!expect_words(op, grammar_of(row->op)->least_words, true))
        return false;
    if (!op->texel_pointer)
        return image_fail(op, PROBLEM_UNSUPPORTED,
                          "%%%u cannot be traced to one OpImageTexelPointer", operand[0]);
    const uint32_t *pointer = texel_pointer_operands(op);
    if (!read_image(op, pointer[POINTER_IMAGE]) ||
        !take(op, ROLE_COORDINATE, pointer[POINTER_COORDINATE]) ||
        (access->multisampled && !take(op, ROLE_SAMPLE, pointer[POINTER_SAMPLE])) ||
        (row->value_at && !take(op, ROLE_VALUE, operand[row->value_at])) ||
        (row->atomic == ATOMIC_COMPARE_EXCHANGE &&
         !take(op, ROLE_COMPARATOR, operand[row->value_at + 1])) ||
        !image_check(op, false))
        return false;
    if (!row->value_at) {
        static const uint64_t implied[] = {0, 1};
        access->operand[ROLE_VALUE] = access->result;
        access->operand[ROLE_VALUE].constant = 1;
        access->operand[ROLE_VALUE].value = &implied[row->implied];
    }
    return true;
}

static const char *why_foreign(uint32_t opcode)
{
    if (opcode == SpvOpImageQueryFormat || opcode == SpvOpImageQueryOrder)
        return "the answer comes from the OpenCL runtime";
    if (opcode >= ExtOpColorAttachmentReadEXT && opcode <= ExtOpStencilAttachmentReadEXT)
        return "it reads a tile image, which only tile-based GPUs have";
    return "no AMD instruction is known for this image operation";
}

bool image_decode(struct image_op *op)
{
    uint32_t opcode = inst_op(op->inst), first = inst_first_operand(op->inst);
    /* So that even an operation that is refused has a resource to be named by. */
    if (op->texel_pointer)
        op->image = texel_pointer_operands(op)[POINTER_IMAGE];
    else if (grammar_of(opcode)->family == FAMILY_IMAGE && first < inst_length(op->inst))
        op->image = op->inst[first];
    for (const struct opcode *row = opcodes; row < END(opcodes); row++)
        if (row->op == opcode)
            return read_operation(op, row);
    for (const struct atomic *row = atomics; row < END(atomics); row++)
        if (row->op == opcode)
            return read_atomic(op, row);
    op->access.action = ACCESS_FOREIGN;
    return image_fail(op, PROBLEM_UNSUPPORTED, "not supported: %s", why_foreign(opcode));
}
