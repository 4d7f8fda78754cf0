/* The opcode table, and the ways into it: by meaning, by number and by name. */
#include "internal.h"

#include <string.h>

/* The short names that opcodes.def uses. */
enum {
    C = MIMG_VARIANT_C,
    D = MIMG_VARIANT_D,
    L = MIMG_VARIANT_L,
    LZ = MIMG_VARIANT_LZ,
    B = MIMG_VARIANT_B,
    CL = MIMG_VARIANT_CL,
    O = MIMG_VARIANT_O,
    G16 = MIMG_VARIANT_G16,
    MIP = MIMG_VARIANT_MIP,
    CD = MIMG_VARIANT_CD,
    PCK = MIMG_VARIANT_PCK,
    SGN = MIMG_VARIANT_SGN,
    NONE = NO_NUMBER,
};

enum opcode_id {
#define IMAGE(name, ...) ID_image_##name,
#define BUFFER(name, ...) ID_buffer_##name,
#include "opcodes.def"
    OPCODE_COUNT
};

_Static_assert(OPCODE_COUNT < UINT8_MAX, "the look-up tables store an opcode in one byte");

/* What follows from a row's operation and variant. */
#define IF(condition, value) ((condition) ? (value) : 0)
#define IS_ATOMIC(op) ((op) >= MIMG_ATOMIC_SWAP && (op) <= MIMG_ATOMIC_FCMPSWAP)
#define IS_BVH(op) ((op) >= MIMG_BVH && (op) <= MIMG_BVH8)
#define IS_ANY(op, set) ((UINT64_C(1) << (op) & (set)) != 0)
#define OP(name) (UINT64_C(1) << MIMG_##name)
#define SAMPLERS (OP(SAMPLE) | OP(GATHER4) | OP(GATHER4H) | OP(GET_LOD))
#define CONVERTERS (OP(LOAD) | OP(STORE) | OP(SAMPLE) | OP(GATHER4) | OP(GATHER4H) | OP(MSAA_LOAD))
#define ATOMIC_TRAITS(op)                                                                          \
    (IF(IS_ATOMIC(op), TRAIT_ATOMIC) |                                                             \
     IF(IS_ANY(op, OP(ATOMIC_CMPSWAP) | OP(ATOMIC_FCMPSWAP)), TRAIT_COMPARES))
#define IMAGE_TRAITS(op, variant)                                                                  \
    (ATOMIC_TRAITS(op) | IF(IS_ANY(op, SAMPLERS), TRAIT_SAMPLER) | IF(IS_BVH(op), TRAIT_BVH) |     \
     IF(IS_ANY(op, CONVERTERS) && !((variant)&PCK), TRAIT_D16))
#define IMAGE_NEEDS(op, variant)                                                                   \
    (MIMG_HAS_IMAGES |                                                                             \
     IF(IS_ANY(op, (variant) ? SAMPLERS : SAMPLERS & ~OP(SAMPLE)), MIMG_HAS_ALL_SAMPLING) |        \
     IF(IS_ANY(op, OP(GATHER4H)), MIMG_HAS_GATHER4H) |                                             \
     IF(IS_ANY(op, OP(MSAA_LOAD)), MIMG_HAS_MSAA_LOAD) | IF(IS_BVH(op), MIMG_HAS_BVH))
#define BUFFER_NEEDS(op)                                                                           \
    (MIMG_HAS_IMAGES |                                                                             \
     IF(IS_ANY(op, OP(ATOMIC_FADD) | OP(ATOMIC_PK_ADD_F16)), MIMG_HAS_BUFFER_FADD))

static const struct mimg_opcode opcodes[OPCODE_COUNT] = {
#define IMAGE(name, op, suffixes, ...)                                                             \
    {.mnemonic = "image_" #name,                                                                   \
     .needs = IMAGE_NEEDS(MIMG_##op, suffixes),                                                    \
     .variant = (suffixes),                                                                        \
     .operation = MIMG_##op,                                                                       \
     .traits = IMAGE_TRAITS(MIMG_##op, suffixes),                                                  \
     .numbers = {__VA_ARGS__}},
#define BUFFER(name, op, size, d16, ...)                                                           \
    {.mnemonic = "buffer_" #name,                                                                  \
     .needs = BUFFER_NEEDS(MIMG_##op),                                                             \
     .operation = MIMG_##op,                                                                       \
     .traits = TRAIT_BUFFER | ATOMIC_TRAITS(MIMG_##op) | IF(d16, TRAIT_D16),                       \
     .dmask = (1 << (size)) - 1,                                                                   \
     .numbers = {__VA_ARGS__}},
#include "opcodes.def"
};

const struct mimg_opcode *mimg_opcode_at(size_t index)
{
    return index < OPCODE_COUNT ? &opcodes[index] : NULL;
}

enum mimg_operation mimg_opcode_operation(const struct mimg_opcode *opcode)
{
    return (enum mimg_operation)opcode->operation;
}

uint32_t mimg_opcode_variant(const struct mimg_opcode *opcode)
{
    return opcode->variant;
}

bool mimg_opcode_is_buffer(const struct mimg_opcode *opcode)
{
    return opcode->traits & TRAIT_BUFFER;
}

/* Of the targets that share GFX8's numbers, only gfx90a has these. */
static bool is_f64_atomic(const struct mimg_opcode *opcode)
{
    return opcode->dmask == 0x3 &&
           IS_ANY(opcode->operation, OP(ATOMIC_FADD) | OP(ATOMIC_FMIN) | OP(ATOMIC_FMAX));
}

bool mimg_has_opcode(const struct mimg_target *target, const struct mimg_opcode *opcode)
{
    if (!opcode || opcode->numbers[generation_of(target)->numbering] == NO_NUMBER)
        return false;
    bool gfx8_numbers = target->generation == MIMG_GFX8 || target->generation == MIMG_GFX9;
    uint32_t needs = opcode->needs | IF(gfx8_numbers && is_f64_atomic(opcode), MIMG_HAS_BUFFER_F64);
    return (target->features & needs) == needs;
}

static const struct mimg_opcode *if_present(const struct mimg_target *target, unsigned id)
{
    return id < OPCODE_COUNT && mimg_has_opcode(target, &opcodes[id]) ? &opcodes[id] : NULL;
}

/* By meaning */

#define IMAGE_KEY(op, variant) ((uint64_t)(variant) << 8 | (op))
#define BUFFER_KEY(op, dmask, d16)                                                                 \
    (UINT64_C(1) << 48 | IMAGE_KEY(op, (uint64_t)(dmask) << 1 | (d16)))

static unsigned id_of_key(uint64_t key)
{
    switch (key) {
#define IMAGE(name, op, variant, ...)                                                              \
    case IMAGE_KEY(MIMG_##op, variant):                                                            \
        return ID_image_##name;
#define BUFFER(name, op, size, d16, ...)                                                           \
    case BUFFER_KEY(MIMG_##op, (1 << (size)) - 1, d16):                                            \
        return ID_buffer_##name;
#include "opcodes.def"
    default:
        return OPCODE_COUNT;
    }
}

const struct mimg_opcode *mimg_image_opcode(const struct mimg_target *target,
                                            enum mimg_operation operation, uint32_t variant)
{
    return if_present(target, id_of_key(IMAGE_KEY(operation, variant)));
}

const struct mimg_opcode *mimg_buffer_opcode(const struct mimg_target *target,
                                             enum mimg_operation operation, unsigned dmask,
                                             bool d16)
{
    return if_present(target, id_of_key(BUFFER_KEY(operation, dmask, d16)));
}

/* By number */

/* Images, buffers, and then a place of its own for each opcode that has no number. */
enum { IMAGE_NUMBERS = 0, BUFFER_NUMBERS = 256, UNNUMBERED = 512 };

/* Each entry is an id plus one. */
static const uint8_t ids_by_number[NUMBERING_COUNT][UNNUMBERED + OPCODE_COUNT] = {
#define ENTRY(column, base, id, number)                                                            \
    [column][(number) == NONE ? UNNUMBERED + (id) : (base) + (number)] = (id) + 1,
#define ENTRIES(base, id, gfx6, gfx8, gfx10, gfx11, gfx12)                                         \
    ENTRY(0, base, id, gfx6)                                                                       \
    ENTRY(1, base, id, gfx8)                                                                       \
    ENTRY(2, base, id, gfx10) ENTRY(3, base, id, gfx11) ENTRY(4, base, id, gfx12)
#define IMAGE(name, op, variant, ...) ENTRIES(IMAGE_NUMBERS, ID_image_##name, __VA_ARGS__)
#define BUFFER(name, op, size, d16, ...) ENTRIES(BUFFER_NUMBERS, ID_buffer_##name, __VA_ARGS__)
#include "opcodes.def"
};

const struct mimg_opcode *mimg_numbered_opcode(const struct mimg_target *target, bool buffer,
                                               uint8_t number)
{
    const uint8_t *ids = ids_by_number[generation_of(target)->numbering];
    return if_present(target, ids[(buffer ? BUFFER_NUMBERS : IMAGE_NUMBERS) + number] - 1u);
}

/* By name */

struct rename {
    uint8_t id, first, last; /* last 0: never printed */
    char mnemonic[MNEMONIC_SIZE];
};

static const struct rename renames[] = {
#define RENAME(opcode, mnemonic, first, last) {ID_##opcode, first, last, #mnemonic},
#define ALIAS(opcode, mnemonic, first) RENAME(opcode, mnemonic, first, 0)
#include "renames.def"
};

/* The length of each opcode's mnemonic and then of each rename's, for memchr to sift. */
static const uint8_t name_lengths[OPCODE_COUNT + COUNT_OF(renames)] = {
#define IMAGE(name, ...) sizeof("image_" #name) - 1,
#define BUFFER(name, ...) sizeof("buffer_" #name) - 1,
#include "opcodes.def"
#define RENAME(opcode, mnemonic, ...) sizeof(#mnemonic) - 1,
#define ALIAS RENAME
#include "renames.def"
};

const char *mimg_mnemonic(const struct mimg_target *target, const struct mimg_opcode *opcode)
{
    if (target->generation < MIMG_GFX9 || !(opcode->traits & (TRAIT_ATOMIC | TRAIT_BUFFER)))
        return opcode->mnemonic;
    for (const struct rename *rename = renames; rename < renames + COUNT_OF(renames); rename++)
        if (rename->id == opcode - opcodes && rename->first <= target->generation &&
            target->generation <= rename->last)
            return rename->mnemonic;
    return opcode->mnemonic;
}

/* An index of name_lengths, or its size. */
static size_t find_name(const char *name, size_t length)
{
    enum { TAIL = 8 }; /* names differ at their ends, and none is shorter than this */
    const uint8_t *at = name_lengths, *end = name_lengths + sizeof name_lengths;
    if (length < TAIL || length >= MNEMONIC_SIZE)
        return sizeof name_lengths;
    for (; (at = memchr(at, (int)length, (size_t)(end - at))); at++) {
        size_t i = (size_t)(at - name_lengths);
        const char *known =
            i < OPCODE_COUNT ? opcodes[i].mnemonic : renames[i - OPCODE_COUNT].mnemonic;
        if (memcmp(known + length - TAIL, name + length - TAIL, TAIL) == 0 &&
            memcmp(known, name, length) == 0)
            return i;
    }
    return sizeof name_lengths;
}

enum mimg_status mimg_named_opcode(const struct mimg_target *target, const char *name,
                                   size_t length, const struct mimg_opcode **opcode)
{
    size_t i = find_name(name, length);
    if (i == sizeof name_lengths)
        return MIMG_UNKNOWN_MNEMONIC;
    const struct rename *rename = i < OPCODE_COUNT ? NULL : &renames[i - OPCODE_COUNT];
    *opcode = if_present(target, rename ? rename->id : (unsigned)i);
    if (!*opcode || (rename && target->generation < rename->first))
        return MIMG_NO_OPCODE;
    /* Only from GFX11 on does LLVM read any name but the one that it prints. */
    const char *given = rename ? rename->mnemonic : (*opcode)->mnemonic;
    bool readable = target->generation >= MIMG_GFX11 || given == mimg_mnemonic(target, *opcode);
    return readable ? MIMG_OK : MIMG_NO_OPCODE;
}
