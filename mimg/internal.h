/* What the files of libmimg share. Not installed. */
#ifndef MIMG_INTERNAL_H
#define MIMG_INTERNAL_H

#include "mimg.h"

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

#define TRY(check)                                                                                 \
    do {                                                                                           \
        enum mimg_status failure = (check);                                                        \
        if (failure != MIMG_OK)                                                                    \
            return failure;                                                                        \
    } while (0)

enum { VGPR_COUNT = 256 };
/* The operand code of `null` from GFX11 on. Before, it is no place for a descriptor. */
enum { NULL_CODE = 124 };

/* Bit formats: format.c */

/* A flag's field has the number of the flag's bit. */
enum field {
    FIELD_UNORM,
    FIELD_GLC,
    FIELD_SLC,
    FIELD_DLC,
    FIELD_A16,
    FIELD_D16,
    FIELD_TFE,
    FIELD_DA,
    FIELD_R128,
    FIELD_LWE,
    FIELD_SCC,
    FIELD_NV,
    FIELD_ACC,
    FLAG_FIELD_COUNT,
    FIELD_ENCODING = FLAG_FIELD_COUNT,
    FIELD_OP,
    FIELD_OP_HIGH,
    FIELD_NSA,
    FIELD_DIM,
    FIELD_DMASK,
    FIELD_TH,
    FIELD_SCOPE,
    FIELD_DATA,
    FIELD_RESOURCE,
    FIELD_SAMPLER,
    FIELD_OFFSET,
    FIELD_SOFFSET,
    FIELD_IDXEN,
    FIELD_OFFEN,
    FIELD_FORMAT,
    FIELD_SPARE,   /* MIMG_SPARE_BIT, which on GFX12 is a FIELD_FORMAT of 0 instead */
    FIELD_ADDRESS, /* and one more for each further slot */
    FIELD_COUNT = FIELD_ADDRESS + MIMG_MAX_ADDRESS,
};

_Static_assert(MIMG_ACC == 1 << FIELD_ACC && MIMG_DA == 1 << FIELD_DA, "flags index their fields");

enum { FIELD_FLAGS = (1 << FLAG_FIELD_COUNT) - 1 };

/* Counted from bit 0 of the first word. Width 0: the format lacks the field. */
struct bits {
    uint8_t lsb, width;
};

struct format {
    uint8_t encoding;     /* the value of FIELD_ENCODING */
    uint8_t words;        /* before those that FIELD_NSA adds */
    uint8_t slots;        /* address fields */
    uint8_t scalar_shift; /* low bits of a descriptor's register that are left out */
    struct bits fields[FIELD_COUNT];
};

enum format_kind { FORMAT_IMAGE, FORMAT_SAMPLE, FORMAT_BUFFER, FORMAT_KIND_COUNT };

const struct format *mimg_format(const struct mimg_target *target, enum format_kind kind);
/* NULL if the word starts no image or buffer instruction. */
const struct format *mimg_format_of_word(const struct mimg_target *target, uint32_t first_word);

static inline bool has_field(const struct format *format, enum field field)
{
    return format->fields[field].width != 0;
}

static inline uint32_t field_max(const struct format *format, enum field field)
{
    return (UINT32_C(1) << format->fields[field].width) - 1;
}

/* Of a field that lies in the first word. */
static inline uint32_t first_word_field(const struct format *format, enum field field,
                                        uint32_t first_word)
{
    return first_word >> format->fields[field].lsb & field_max(format, field);
}

static inline size_t length_in_format(const struct format *format, uint32_t first_word)
{
    return format->words + first_word_field(format, FIELD_NSA, first_word);
}

/* The lowest bit of a set that is not empty. */
static inline unsigned lowest_bit(uint32_t set)
{
#ifdef __GNUC__
    return (unsigned)__builtin_ctz(set);
#else
    unsigned bit = 0;
    while (!(set >> bit & 1))
        bit++;
    return bit;
#endif
}

/* The highest bit of a set that is not empty. */
static inline unsigned highest_bit(uint32_t set)
{
    unsigned bit = 0;
    while (set >>= 1)
        bit++;
    return bit;
}

/* Generations: target.c */

enum { NUMBERING_COUNT = 5 };

struct generation {
    uint8_t numbering; /* the column of opcodes.def */
    uint8_t sgprs, ttmps;
    uint8_t ttmp_code;       /* the operand code of ttmp0 */
    uint8_t no_soffset_code; /* the constant 0, or null */
};

extern const struct generation mimg_generations[];
extern const size_t mimg_target_count;

static inline const struct generation *generation_of(const struct mimg_target *target)
{
    return &mimg_generations[target->generation - MIMG_GFX6];
}

/* A set of generations: those from `first` to `last`. */
#define GFX(first, last) ((2 << ((last)-MIMG_GFX6)) - (1 << ((first)-MIMG_GFX6)))

static inline bool has_generation(unsigned set, const struct mimg_target *target)
{
    return set >> (target->generation - MIMG_GFX6) & 1;
}

/* Any instruction's first word: length.c and walk.c */

struct pattern {
    uint32_t mask, bits;
};

/* clang-format off */
#define TOP(width, value) {~(UINT32_MAX >> (width)), (uint32_t)(value) << (32 - (width))}
#define SOP1(opcode) {0xff80ff00, 0xbe800000 | (opcode) << 8}
#define SOP2(opcode) TOP(9, 0x100 | (opcode))
#define SOPK(opcode) TOP(9, 0x160 | (opcode))
#define SOPP(opcode) TOP(16, 0xbf80 | (opcode))
#define VOP2(opcode) TOP(7, opcode)
/* clang-format on */

static inline bool matches(struct pattern pattern, uint32_t word)
{
    return (word & pattern.mask) == pattern.bits;
}

/* Opcodes: opcode.c */

enum { MNEMONIC_SIZE = 32, NO_NUMBER = 0xff };

enum opcode_trait {
    TRAIT_BUFFER = 1 << 0,
    TRAIT_SAMPLER = 1 << 1,
    TRAIT_ATOMIC = 1 << 2,
    TRAIT_COMPARES = 1 << 3, /* an atomic with a comparator */
    TRAIT_BVH = 1 << 4,
    TRAIT_D16 = 1 << 5, /* an image opcode may have d16; a buffer opcode always has it */
};

struct mimg_opcode {
    char mnemonic[MNEMONIC_SIZE];
    uint32_t needs;   /* enum mimg_feature */
    uint16_t variant; /* enum mimg_variant */
    uint8_t operation, traits;
    uint8_t dmask; /* of a buffer opcode */
    uint8_t numbers[NUMBERING_COUNT];
};

const struct mimg_opcode *mimg_numbered_opcode(const struct mimg_target *target, bool buffer,
                                               uint8_t number);
enum mimg_status mimg_named_opcode(const struct mimg_target *target, const char *name,
                                   size_t length, const struct mimg_opcode **opcode);

/* Returns four texels of one channel, whatever the dmask. */
static inline bool gathers(const struct mimg_target *target, const struct mimg_opcode *opcode)
{
    return opcode->operation == MIMG_GATHER4 || opcode->operation == MIMG_GATHER4H ||
           (opcode->operation == MIMG_MSAA_LOAD && target->generation >= MIMG_GFX11);
}

static inline bool may_return_nothing(const struct mimg_target *target,
                                      const struct mimg_opcode *opcode)
{
    return opcode->operation == MIMG_SAMPLE && target->generation >= MIMG_GFX10;
}

static inline const struct format *format_of(const struct mimg_target *target,
                                             const struct mimg_opcode *opcode)
{
    if (opcode->traits & TRAIT_BUFFER)
        return mimg_format(target, FORMAT_BUFFER);
    bool samples = (opcode->traits & TRAIT_SAMPLER) || opcode->operation == MIMG_MSAA_LOAD;
    return mimg_format(target, samples ? FORMAT_SAMPLE : FORMAT_IMAGE);
}

static inline unsigned resource_dwords(const struct mimg_opcode *opcode)
{
    return opcode->traits & (TRAIT_BUFFER | TRAIT_BVH) ? 4 : 8;
}

static inline unsigned sampler_dwords(const struct mimg_opcode *opcode)
{
    return opcode->traits & TRAIT_SAMPLER ? 4 : 0;
}

/* A buffer instruction repeats the data size that its opcode holds. */
static inline void repeat_buffer_size(struct mimg_inst *inst)
{
    inst->dmask = inst->opcode->dmask;
    if (inst->opcode->traits & TRAIT_D16)
        inst->flags |= MIMG_D16;
}

/* Roles and sizes: layout.c. These check nothing, but need an opcode and a dim of the enum. */

/* False when the address depends on a dim that is unknown. */
bool mimg_assign_roles(const struct mimg_target *target, const struct mimg_inst *inst,
                       struct mimg_layout *layout);
/* How the target splits a scattered address of `dwords` into entries. Returns their number. */
unsigned mimg_split_address(const struct mimg_target *target, const struct mimg_inst *inst,
                            unsigned dwords, uint8_t sizes[MIMG_MAX_ADDRESS]);

/* The sizes that LLVM can assemble, as sets: bit n stands for n registers. */
uint32_t mimg_data_sizes(const struct mimg_target *target, const struct mimg_opcode *opcode);
uint32_t mimg_address_sizes(const struct mimg_opcode *opcode, bool contiguous);

static inline bool has_size(uint32_t sizes, unsigned size)
{
    return size < 32 && (sizes >> size & 1);
}

/* Rules: check.c */

/* The flags that this opcode can have, where its format has them. */
uint32_t mimg_opcode_flags(const struct mimg_opcode *opcode);
/* Of those, the flags that LLVM reads and prints, but leaves out of the words. */
uint32_t mimg_unencoded_flags(const struct mimg_target *target, const struct mimg_opcode *opcode);
enum mimg_status mimg_fit_vgprs(const struct mimg_target *target, struct mimg_range range);
enum mimg_status mimg_fit_descriptor(const struct mimg_target *target, struct mimg_range range,
                                     unsigned dwords);
/* mimg_check; but if that gives the broken_rule, only that words and text can hold it. */
enum mimg_status mimg_admit(const struct mimg_target *target, const struct mimg_inst *inst);

/* Words: encode.c */

/* The first address has a place in the fixed words; with FIELD_NSA the others go four to a word. */
static inline uint32_t nsa_words(const struct mimg_inst *inst)
{
    return (inst->address_count + 2u) / 4;
}

/* Needs an admitted instruction, and MIMG_MAX_WORDS zeroed words. Returns how many it fills. */
size_t mimg_pack(const struct mimg_target *target, const struct mimg_inst *inst, uint32_t *words);

/* Names: names.c */

enum { NAME_SIZE = 28 };

/* Long enough for any name here, so that a copy has a fixed size. */
struct name {
    char text[NAME_SIZE - 1];
    uint8_t length;
};

#define NAME(text)                                                                                 \
    {                                                                                              \
        text, sizeof(text) - 1                                                                     \
    }

enum access { ACCESS_LOAD, ACCESS_STORE, ACCESS_ATOMIC, ACCESS_COUNT };
enum { TH_COUNT = 8, TH_BYPASS = 3, TH_CASCADE = 4, TH_LOAD_RESERVED = 7, SCOPE_COUNT = 4 };

extern const struct name mimg_field_names[FIELD_COUNT];
extern const struct name mimg_dim_names[MIMG_DIM_UNKNOWN + 1];
extern const struct name mimg_scope_names[SCOPE_COUNT];

static inline enum access access_of(const struct mimg_opcode *opcode)
{
    if (opcode->traits & TRAIT_ATOMIC)
        return ACCESS_ATOMIC;
    return opcode->operation == MIMG_STORE ? ACCESS_STORE : ACCESS_LOAD;
}

const struct name *mimg_th_name(enum access access, unsigned th, unsigned scope);

/* Scalar operand codes: scalar.c */

enum scalar_kind { SCALAR_INVALID, SCALAR_SGPR, SCALAR_TTMP, SCALAR_INTEGER, SCALAR_NAMED };

struct scalar {
    enum scalar_kind kind;
    int number;              /* of the register, or the integer */
    const struct name *name; /* SCALAR_NAMED */
    bool foreign;            /* another target's name, which LLVM prints but does not read */
};

struct scalar mimg_scalar(const struct mimg_target *target, unsigned code);

/* Each is -1 if the operand has no code. */
int mimg_register_code(const struct mimg_target *target, bool ttmp, unsigned number);
int mimg_integer_code(uint64_t value);
int mimg_name_code(const struct mimg_target *target, const char *text, size_t length);

static inline uint32_t soffset_of_code(const struct mimg_target *target, unsigned code)
{
    return code == generation_of(target)->no_soffset_code ? 0 : MIMG_SOFFSET + code;
}

static inline unsigned soffset_code(const struct mimg_target *target, const struct mimg_inst *inst)
{
    return inst->soffset ? inst->soffset - MIMG_SOFFSET : generation_of(target)->no_soffset_code;
}

#endif
