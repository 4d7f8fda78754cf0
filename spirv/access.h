/* One image operation, with its operands named by role. This is all that translation sees. */
#ifndef SPIRV_ACCESS_H
#define SPIRV_ACCESS_H

#include <stdbool.h>
#include <stdint.h>

enum access_action {
    ACCESS_SAMPLE,
    ACCESS_GATHER,
    ACCESS_LOAD, /* fetch, read, and a fragment fetch */
    ACCESS_STORE,
    ACCESS_ATOMIC,
    ACCESS_FRAGMENT_MASK,
    ACCESS_QUERY_LOD,
    ACCESS_QUERY_SIZE,
    ACCESS_QUERY_LEVELS,
    ACCESS_QUERY_SAMPLES,
    ACCESS_FOREIGN, /* takes an image, but is none of the above */
};

enum access_atomic {
    ATOMIC_LOAD,
    ATOMIC_STORE,
    ATOMIC_EXCHANGE,
    ATOMIC_COMPARE_EXCHANGE,
    ATOMIC_ADD, /* an increment has the constant 1 as its value */
    ATOMIC_SUB,
    ATOMIC_SMIN,
    ATOMIC_UMIN,
    ATOMIC_SMAX,
    ATOMIC_UMAX,
    ATOMIC_AND,
    ATOMIC_OR,
    ATOMIC_XOR,
    ATOMIC_FMIN,
    ATOMIC_FMAX,
    ATOMIC_FADD,
    ATOMIC_PACKED_ADD_F16, /* its value and its result are integers that hold the halves */
    ATOMIC_PACKED_ADD_BF16,
};

enum access_shape {
    SHAPE_1D,
    SHAPE_2D,
    SHAPE_3D,
    SHAPE_CUBE,
    SHAPE_RECT,
    SHAPE_BUFFER,
    SHAPE_SUBPASS,
};

/* The operands, in the order of struct access's array. */
enum access_role {
    ROLE_COORDINATE, /* cut to what is read: the shape's, then the layer or q */
    ROLE_DREF,
    ROLE_COMPONENT, /* of a gather; always constant */
    ROLE_VALUE,     /* what a store or an atomic writes */
    ROLE_COMPARATOR,
    ROLE_BIAS,
    ROLE_LOD,
    ROLE_DDX,
    ROLE_DDY,
    ROLE_OFFSET,  /* ConstOffset or Offset */
    ROLE_OFFSETS, /* ConstOffsets or Offsets: this and the next three */
    ROLE_SAMPLE = ROLE_OFFSETS + 4,
    ROLE_MIN_LOD,
    ROLE_COUNT,
};

/* Why a conversion to or from 16 bits that the shader has is not folded into the instruction. */
enum half_loss {
    HALF_KEPT,
    HALF_CANCELLED,          /* it is narrowed and widened again */
    HALF_CONVERTED_DIRECTLY, /* it is f16 only on its way from or to an integer */
    HALF_CHOSEN_WIDE,        /* a branch or a select lies between */
    HALF_UNDEFINED,
    HALF_PACKED,  /* by packHalf2x16 */
    HALF_ROUNDED, /* by a rounding mode */
    HALF_SPARSE,
    HALF_LOSSES,
};

/* A scalar or a vector. The masks have a bit for each component. */
struct operand {
    uint8_t count; /* 0: absent */
    uint8_t bits;
    bool is_float, is_signed;
    uint8_t constant;  /* known, and in value[] */
    uint8_t widened;   /* converted or extended from 16 bits, just for this */
    uint8_t narrow;    /* a constant that 16 bits hold, though instances may differ in which */
    uint8_t undefined; /* any value will do */
    uint8_t half_loss; /* enum half_loss */
    const uint64_t *value;
};

struct access {
    enum access_action action;
    enum access_atomic atomic;
    enum access_shape shape;
    bool arrayed, multisampled;
    uint8_t dimensions; /* the shape's coordinates, without layer or q: a cube has 3 */
    uint8_t format_components, format_bytes; /* of the declared format; 0 if it is unknown */
    bool projective, sparse;
    bool has_derivatives;  /* in the stages that run it */
    bool implicit_gathers; /* a gather without Lod has an implicit one, not zero */
    bool multiview;        /* a subpass input's layer is the view index */
    bool coherent, nontemporal;
    bool has_signed_texels;                    /* by the image's type, or by SignExtend */
    bool storage;                              /* the image may be one that shaders can write */
    bool nonuniform_image, nonuniform_sampler; /* the descriptor differs between lanes */

    struct operand operand[ROLE_COUNT];
    /* Bit 4 * i + j is set if components i and j of a store's texel are equal. */
    uint16_t equal_components;

    /* The type of the texel or of the query's answer; it has no values. */
    struct operand result;
    uint8_t read;        /* the components that matter: all of them, if none does */
    uint8_t read_as_f16; /* those with a use that converts them to f16 */
    uint8_t read_as_is;  /* those with any other use */
    bool result_unread;  /* of an atomic */
    bool relaxed;        /* RelaxedPrecision */
};

static inline bool access_filters(const struct access *access)
{
    return access->action == ACCESS_SAMPLE || access->action == ACCESS_GATHER;
}

static inline bool access_has_sampler(const struct access *access)
{
    return access_filters(access) || access->action == ACCESS_QUERY_LOD;
}

static inline bool access_has_implicit_lod(const struct access *access)
{
    return access->action == ACCESS_SAMPLE && !access->operand[ROLE_LOD].count &&
           !access->operand[ROLE_DDX].count;
}

static inline uint8_t operand_all(const struct operand *operand)
{
    return (uint8_t)((1U << operand->count) - 1);
}

static inline bool operand_is_constant(const struct operand *operand)
{
    return operand->count && operand->constant == operand_all(operand);
}

const char *image_role_name(unsigned role);

#endif
