/*
 * libmimg: AMD GPU image instructions (MIMG, VIMAGE, VSAMPLE and the texel buffers), GFX6 to
 * GFX12. It uses no heap and no mutable global, so any thread may call it at any time.
 *
 * Structs that the library owns may gain members at their end: never copy or allocate one.
 * mimg_inst, mimg_layout, mimg_field and mimg_walk end in reserved space: start from {0}. The other
 * structs that the caller owns never change.
 */
#ifndef MIMG_H
#define MIMG_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

#define MIMG_VERSION "1.2.0"

enum mimg_status {
    MIMG_OK,
    MIMG_NO_OPCODE,     /* the target lacks the opcode */
    MIMG_NO_FLAG,       /* the target or the opcode lacks a modifier, or `reserved` is not zero */
    MIMG_NO_FORM,       /* the modifiers call for a number of registers that LLVM cannot assemble */
    MIMG_NO_ROOM,       /* the caller's buffer is too small */
    MIMG_UNKNOWN_SHAPE, /* the address depends on a dim that is not given */
    /* A value that does not fit its field or the opcode, or a wrong number of registers */
    MIMG_BAD_DIM,
    MIMG_BAD_DMASK,
    MIMG_BAD_CACHE_POLICY,
    MIMG_BAD_OFFSET,
    MIMG_BAD_DATA_SIZE,
    MIMG_BAD_ADDRESS_SIZE,
    MIMG_BAD_ADDRESS_LIST, /* the target cannot scatter an address in this way */
    MIMG_BAD_DESCRIPTOR_SIZE,
    MIMG_REGISTER_OUT_OF_RANGE,
    MIMG_REGISTER_MISALIGNED,
    /* Words */
    MIMG_OTHER_INSTRUCTION,
    MIMG_TRUNCATED,
    MIMG_RESERVED_BITS, /* a bit is set that has no meaning */
    /* Text */
    MIMG_EMPTY, /* a blank line, or only labels and comments */
    MIMG_UNKNOWN_MNEMONIC,
    MIMG_BAD_OPERAND,
    MIMG_MISSING_OPERAND,
    MIMG_UNKNOWN_MODIFIER,
    MIMG_REPEATED_MODIFIER,
    MIMG_MISSING_SAMPLER,
    MIMG_UNEXPECTED_SAMPLER,
    /* Whole shaders */
    MIMG_UNKNOWN_ENCODING, /* no instruction of the target starts with this word */
    MIMG_END,
};

const char *mimg_status_text(enum mimg_status status);

/* Targets */

enum mimg_generation {
    MIMG_GFX6 = 6,
    MIMG_GFX7,
    MIMG_GFX8,
    MIMG_GFX9,
    MIMG_GFX10,
    MIMG_GFX11,
    MIMG_GFX12,
};

/* Of this version of the header. A later library may know later ones. */
#define MIMG_LATEST_GENERATION MIMG_GFX12

enum mimg_feature {
    MIMG_HAS_IMAGES = 1 << 0,
    MIMG_HAS_D16 = 1 << 1,
    MIMG_HAS_PACKED_D16 = 1 << 2,
    MIMG_HAS_A16 = 1 << 3,
    MIMG_HAS_G16 = 1 << 4, /* without it, a16 makes the gradients 16-bit too */
    MIMG_HAS_TFE = 1 << 5,
    MIMG_HAS_EVEN_VGPRS = 1 << 6, /* register ranges start on an even register */
    MIMG_HAS_PARTIAL_NSA = 1 << 7,
    MIMG_HAS_D16_GATHER_BUG = 1 << 8, /* a d16 gather occupies its unpacked size */
    MIMG_HAS_D16_STORE_BUG = 1 << 9,  /* a d16 store occupies its unpacked size */
    MIMG_HAS_LONG_NSA_BUG = 1 << 10,  /* over 5 scattered addresses are unstable */
    MIMG_HAS_ALL_SAMPLING = 1 << 11,  /* without it, bare image_sample alone takes a sampler */
    MIMG_HAS_GATHER4H = 1 << 12,
    MIMG_HAS_MSAA_LOAD = 1 << 13,
    MIMG_HAS_BVH = 1 << 14,
    MIMG_HAS_BUFFER_FADD = 1 << 15,
    MIMG_HAS_BUFFER_FADD_RETURN = 1 << 16,
    MIMG_HAS_BUFFER_F64 = 1 << 17,       /* GFX9's 64-bit float add, min and max */
    MIMG_HAS_XNACK_MASK = 1 << 18,       /* the register, which a buffer's soffset may name */
    MIMG_HAS_TRANS_USE_HAZARD = 1 << 19, /* a transcendental's result needs a wait before its use */
};

/* Owned by the library. */
struct mimg_target {
    const char *name; /* LLVM's */
    enum mimg_generation generation;
    uint32_t features; /* enum mimg_feature */
};

/* NULL for a name that LLVM lacks. A known target may still lack MIMG_HAS_IMAGES. */
const struct mimg_target *mimg_find_target(const char *name);
/* NULL past the last. */
const struct mimg_target *mimg_target_at(size_t index);
/*
 * As mimg_find_target, for a name that a person typed: letter case, spaces, `_` and `-` do not
 * matter, and a chip ("navi21"), an architecture ("rdna2") or an id ("gfx906:xnack-") will do.
 */
const struct mimg_target *mimg_lookup_target(const char *name);
/* The names that mimg_lookup_target takes besides LLVM's; NULL past the last. */
const char *mimg_target_alias_at(size_t index);
/* The name or alias that a misspelt one most likely means; NULL if none is near. */
const char *mimg_suggest_target(const char *name);
/* Whether an unknown name is that of a generation whose encodings this version does not have. */
bool mimg_is_later_generation(const char *name);
/* The target that an AMDGPU ELF header's e_flags name; NULL if they name none that is known. */
const struct mimg_target *mimg_elf_target(uint32_t e_flags);

/* Opcodes */

enum mimg_operation {
    MIMG_LOAD,
    MIMG_STORE,
    MIMG_SAMPLE,
    MIMG_GATHER4,
    MIMG_GET_RESINFO,
    MIMG_GET_LOD,
    MIMG_ATOMIC_SWAP,
    MIMG_ATOMIC_CMPSWAP,
    MIMG_ATOMIC_ADD,
    MIMG_ATOMIC_SUB,
    MIMG_ATOMIC_SMIN,
    MIMG_ATOMIC_UMIN,
    MIMG_ATOMIC_SMAX,
    MIMG_ATOMIC_UMAX,
    MIMG_ATOMIC_AND,
    MIMG_ATOMIC_OR,
    MIMG_ATOMIC_XOR,
    MIMG_ATOMIC_FMIN,
    MIMG_ATOMIC_FMAX,
    MIMG_ATOMIC_FADD,
    MIMG_ATOMIC_PK_ADD_F16,
    MIMG_ATOMIC_PK_ADD_BF16,
    MIMG_ATOMIC_RSUB,
    MIMG_ATOMIC_INC,
    MIMG_ATOMIC_DEC,
    MIMG_ATOMIC_FCMPSWAP,
    MIMG_GATHER4H,
    MIMG_MSAA_LOAD,
    MIMG_BVH,
    MIMG_BVH64,
    MIMG_BVH_DUAL,
    MIMG_BVH8,
};

/* The suffixes of a mnemonic. */
enum mimg_variant {
    MIMG_VARIANT_C = 1 << 0,
    MIMG_VARIANT_D = 1 << 1,
    MIMG_VARIANT_L = 1 << 2,
    MIMG_VARIANT_LZ = 1 << 3,
    MIMG_VARIANT_B = 1 << 4,
    MIMG_VARIANT_CL = 1 << 5,
    MIMG_VARIANT_O = 1 << 6,
    MIMG_VARIANT_G16 = 1 << 7,
    MIMG_VARIANT_MIP = 1 << 8,
    MIMG_VARIANT_CD = 1 << 9,
    MIMG_VARIANT_PCK = 1 << 10,
    MIMG_VARIANT_SGN = 1 << 11,
};

struct mimg_opcode;

/* NULL when the target has no such image opcode. */
const struct mimg_opcode *mimg_image_opcode(const struct mimg_target *target,
                                            enum mimg_operation operation, uint32_t variant);
/*
 * NULL when the target has no such texel-buffer opcode. A buffer's mnemonic holds its data size, so
 * the dmask that an image instruction would have (0x1, 0x3, 0x7 or 0xf) and d16 choose it. The
 * instruction repeats both, in its dmask and MIMG_D16.
 */
const struct mimg_opcode *mimg_buffer_opcode(const struct mimg_target *target,
                                             enum mimg_operation operation, unsigned dmask,
                                             bool d16);
/* Every opcode of every target; NULL past the last. */
const struct mimg_opcode *mimg_opcode_at(size_t index);
bool mimg_has_opcode(const struct mimg_target *target, const struct mimg_opcode *opcode);
const char *mimg_mnemonic(const struct mimg_target *target, const struct mimg_opcode *opcode);
enum mimg_operation mimg_opcode_operation(const struct mimg_opcode *opcode);
/* enum mimg_variant; 0 for a texel buffer. */
uint32_t mimg_opcode_variant(const struct mimg_opcode *opcode);
bool mimg_opcode_is_buffer(const struct mimg_opcode *opcode);

/* Instructions */

enum mimg_dim {
    MIMG_DIM_1D,
    MIMG_DIM_2D,
    MIMG_DIM_3D,
    MIMG_DIM_CUBE,
    MIMG_DIM_1D_ARRAY,
    MIMG_DIM_2D_ARRAY,
    MIMG_DIM_2D_MSAA,
    MIMG_DIM_2D_MSAA_ARRAY,
    MIMG_DIM_UNKNOWN, /* decoded or parsed before GFX10, where the words hold only `da` */
};

/* "2D_ARRAY" */
const char *mimg_dim_name(enum mimg_dim dim);

enum mimg_flag {
    MIMG_UNORM = 1 << 0,
    MIMG_GLC = 1 << 1,
    MIMG_SLC = 1 << 2,
    MIMG_DLC = 1 << 3,
    MIMG_A16 = 1 << 4,
    MIMG_D16 = 1 << 5,
    MIMG_TFE = 1 << 6,
    MIMG_DA = 1 << 7,
    MIMG_R128 = 1 << 8,
    MIMG_LWE = 1 << 9,
    MIMG_SCC = 1 << 10,
    MIMG_NV = 1 << 11,
    MIMG_ACC = 1 << 12,       /* gfx90a: the data is in accumulation registers, a[0:3] */
    MIMG_NO_RETURN = 1 << 13, /* a sample whose data is `off` */
    MIMG_SPARE_BIT =
        1 << 14, /* with a broken_rule: a reserved bit that LLVM keeps but never shows */
    MIMG_NSA_PADDING = 1 << 15, /* decoded from words with unused address bytes; never encoded */
};

/* GFX12's cache policy: the values of the `th` and `scope` fields that have a use here. */
enum { MIMG_TH_ATOMIC_RETURN = 1, MIMG_TH_NT_RT = 4 };
enum { MIMG_SCOPE_CU, MIMG_SCOPE_SE, MIMG_SCOPE_DEV, MIMG_SCOPE_SYS };

enum { MIMG_MAX_ADDRESS = 13, MIMG_MAX_WORDS = 5, MIMG_MAX_TEXT = 320 };

/* A scalar range starts at n for s[n:m], and at MIMG_TTMP + n for ttmp[n:m]. */
enum { MIMG_TTMP = 0x100 };
/* With a broken_rule, a descriptor may be `null`, which starts here. */
enum { MIMG_NULL = 0x200 };
/* A buffer's soffset is 0 for none (`0`; GFX12: `null`), else MIMG_SOFFSET + the field's value. */
enum { MIMG_SOFFSET = 0x100 };

/* Consecutive registers. */
struct mimg_range {
    uint16_t first, count;
};

struct mimg_inst {
    const struct mimg_opcode *opcode;
    uint32_t flags; /* enum mimg_flag */
    uint8_t dim;    /* enum mimg_dim; before GFX10 only mimg_find_layout reads it */
    uint8_t dmask, th, scope;
    struct mimg_range data;
    uint8_t address_count; /* 1: contiguous; more: scattered (NSA) */
    struct mimg_range address[MIMG_MAX_ADDRESS];
    struct mimg_range resource, sampler; /* scalar registers; no sampler: count 0 */
    uint32_t offset, soffset;            /* texel buffers, whose `idxen` is implied */
    /*
     * enum mimg_status. mimg_decode sets it for words that LLVM disassembles but would not
     * assemble, such as a gather of two channels. They then print as in LLVM, and encode to the
     * same words. That holds only while mimg_check gives this status, so an edit that leads to
     * another one is refused.
     */
    uint32_t broken_rule;
    uint32_t reserved[7];
};

/* Sets dim, and before GFX10 the `da` flag that goes with it. */
void mimg_set_dim(const struct mimg_target *target, struct mimg_inst *inst, enum mimg_dim dim);
/*
 * Gives the instruction `dwords` consecutive address registers, spelt as the target requires: one
 * range, or on GFX12 a list.
 */
void mimg_set_address(const struct mimg_target *target, struct mimg_inst *inst, unsigned first,
                      unsigned dwords);
/* How many entries a scattered address of this opcode may safely have; 1 without NSA. */
unsigned mimg_scatter_limit(const struct mimg_target *target, const struct mimg_opcode *opcode);
/* The first rule that the instruction breaks. Encoding, printing and parsing apply the same. */
enum mimg_status mimg_check(const struct mimg_target *target, const struct mimg_inst *inst);

/* What assembles, but is unsafe on the chip or is not what it seems. */
enum mimg_warning {
    MIMG_WARNING_LONG_NSA = 1 << 0,
    MIMG_WARNING_DLC_WRITE = 1 << 1,
    MIMG_WARNING_UNENCODED_FLAG = 1 << 2, /* in the text, but as in LLVM not in the words */
    MIMG_WARNING_NSA_PADDING = 1 << 3,
};

/* A set of enum mimg_warning. */
uint32_t mimg_warnings(const struct mimg_target *target, const struct mimg_inst *inst);
const char *mimg_warning_text(enum mimg_warning warning);

/* Layouts */

enum mimg_role {
    MIMG_ROLE_NONE, /* an unused half */
    MIMG_ROLE_OFFSET,
    MIMG_ROLE_BIAS,
    MIMG_ROLE_DREF,
    MIMG_ROLE_DSDX,
    MIMG_ROLE_DTDX,
    MIMG_ROLE_DRDX,
    MIMG_ROLE_DSDY,
    MIMG_ROLE_DTDY,
    MIMG_ROLE_DRDY,
    MIMG_ROLE_S,
    MIMG_ROLE_T,
    MIMG_ROLE_R,
    MIMG_ROLE_LAYER,
    MIMG_ROLE_FACE,
    MIMG_ROLE_SAMPLE,
    MIMG_ROLE_LOD,
    MIMG_ROLE_MIN_LOD,
    MIMG_ROLE_INDEX,
    /* Data: the channels that dmask selects; a gather's four texels; the tfe status. */
    MIMG_ROLE_X,
    MIMG_ROLE_Y,
    MIMG_ROLE_Z,
    MIMG_ROLE_W,
    MIMG_ROLE_TEXEL0,
    MIMG_ROLE_TEXEL1,
    MIMG_ROLE_TEXEL2,
    MIMG_ROLE_TEXEL3,
    MIMG_ROLE_STATUS,
    /* An atomic's operands, with the upper dwords of 64-bit ones. */
    MIMG_ROLE_VALUE,
    MIMG_ROLE_VALUE_HIGH,
    MIMG_ROLE_COMPARATOR,
    MIMG_ROLE_COMPARATOR_HIGH,
    /* Ray tracing. */
    MIMG_ROLE_NODE,
    MIMG_ROLE_NODE_HIGH,
    MIMG_ROLE_EXTENT,
    MIMG_ROLE_INSTANCE_MASK,
    MIMG_ROLE_ORIGIN_X,
    MIMG_ROLE_ORIGIN_Y,
    MIMG_ROLE_ORIGIN_Z,
    MIMG_ROLE_DIRECTION_X,
    MIMG_ROLE_DIRECTION_Y,
    MIMG_ROLE_DIRECTION_Z,
    MIMG_ROLE_INVERSE_X,
    MIMG_ROLE_INVERSE_Y,
    MIMG_ROLE_INVERSE_Z,
    MIMG_ROLE_NODE_OFFSET,
    MIMG_ROLE_INTERSECTION,
};

/* "min_lod"; NULL for MIMG_ROLE_NONE. */
const char *mimg_role_name(enum mimg_role role);

/* What one register holds: role[0] alone, or two 16-bit halves, low first. */
struct mimg_dword {
    uint8_t role[2]; /* enum mimg_role */
    bool halves;
};

struct mimg_layout {
    uint8_t address_dwords, data_dwords;
    struct mimg_dword address[16], data[16];
    uint32_t reserved[4];
};

/*
 * Reads opcode, dim, dmask and flags, and no register. With MIMG_UNKNOWN_SHAPE the layout still
 * holds all of the data, and the start of the address: offset, bias and dref.
 */
enum mimg_status mimg_find_layout(const struct mimg_target *target, const struct mimg_inst *inst,
                                  struct mimg_layout *layout);

/* Words and text */

/* Writes at most cap words and sets *len. On failure, words and *len are untouched. */
enum mimg_status mimg_encode(const struct mimg_target *target, const struct mimg_inst *inst,
                             uint32_t *words, size_t cap, size_t *len);
/* Writes LLVM's text and a NUL, and sets *len to the text's length. MIMG_MAX_TEXT is enough. */
enum mimg_status mimg_print(const struct mimg_target *target, const struct mimg_inst *inst,
                            char *text, size_t cap, size_t *len);
/*
 * Decodes the first instruction of `count` words. *len is its length in words, also on failure,
 * where it is 1 if the first word does not tell. With MIMG_RESERVED_BITS, inst is what the other
 * bits say. Before GFX10, dim is MIMG_DIM_UNKNOWN and the address has the opcode's least size.
 */
enum mimg_status mimg_decode(const struct mimg_target *target, const uint32_t *words, size_t count,
                             struct mimg_inst *inst, size_t *len);
/* The opcode field of an image or buffer instruction, known or not; -1 for any other word. */
int mimg_opcode_number(const struct mimg_target *target, uint32_t first_word);

/* Bytes of a text. */
struct mimg_span {
    size_t start, length;
};

/*
 * Parses one line, which needs no NUL. On failure, inst holds what was read, and *fault (which may
 * be NULL) is the part to blame, of length 0 if there is no one part.
 */
enum mimg_status mimg_parse(const struct mimg_target *target, const char *text, size_t length,
                            struct mimg_inst *inst, struct mimg_span *fault);

/* Bit fields */

struct mimg_field {
    const char *name; /* "dmask"; "reserved" for the bits between the fields */
    uint32_t value;
    uint8_t lsb, width; /* counted from bit 0 of the first word */
    uint32_t reserved[4];
};

enum { MIMG_MAX_FIELDS = 48 };

/*
 * Splits the first instruction of `count` words into fields, lowest first, even if it does not
 * decode. Writes at most cap fields and sets *len. MIMG_MAX_FIELDS is enough.
 */
enum mimg_status mimg_fields(const struct mimg_target *target, const uint32_t *words, size_t count,
                             struct mimg_field *fields, size_t cap, size_t *len);

/* Whole shaders. On a target without MIMG_HAS_IMAGES, every encoding is unknown. */

/*
 * Sets *len to the length in words of the first instruction, of any kind. It does not check the
 * opcode or the operands. *len is 1 with MIMG_UNKNOWN_ENCODING, and with MIMG_TRUNCATED the least
 * that the instruction needs.
 */
enum mimg_status mimg_length(const struct mimg_target *target, const uint32_t *words, size_t count,
                             size_t *len);

struct mimg_walk {
    size_t at, length;   /* in words: where the last call stopped, and what it found there */
    size_t instructions; /* of any kind, so far */
    size_t reserved[4];
};

/*
 * Moves on to the next image or texel-buffer instruction, and decodes it. It also stops at words
 * that are wrong, with the status of mimg_length or mimg_decode; the next call goes on after them.
 * MIMG_END means that nothing is left.
 */
enum mimg_status mimg_walk_next(const struct mimg_target *target, const uint32_t *words,
                                size_t count, struct mimg_walk *walk, struct mimg_inst *inst);
/*
 * How many instructions suggest that the code is for another target: those that mimg_walk_next
 * finds wrong, and common ones of other generations. A cut at the end is not one. Compare the
 * count among targets.
 */
size_t mimg_count_misfits(const struct mimg_target *target, const uint32_t *words, size_t count);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif

#endif
