/*
 * The length of every instruction. The top bits of the first word name its encoding, which has a
 * fixed size; an operand code may then ask for one more word. The image and buffer encodings are in
 * format.c.
 */
#include "internal.h"

/* The operands that can ask for one more word. */
enum extension {
    FIXED,
    SCALAR_SOURCE,  /* a literal */
    SCALAR_SOURCES, /* a literal, for either of two */
    SMRD_OFFSET,    /* a literal */
    VECTOR_SOURCE,  /* a literal, SDWA or DPP */
    VOP3_SOURCES,   /* a literal for any of three, or DPP */
    VOPD_SOURCES,   /* a literal, for either half */
};

struct encoding {
    struct pattern pattern;
    uint8_t generations, words, extension;
};

/* clang-format off */
/* The first row that matches counts, so an opcode that is an exception precedes its encoding. */
static const struct encoding encodings[] = {
    {VOP2(0x17),    GFX(8, 9),               2, FIXED},          /* v_madmk_f32 */
    {VOP2(0x18),    GFX(8, 9),               2, FIXED},          /* v_madak_f32 */
    {VOP2(0x20),    GFX(6, 7) | GFX(10, 10), 2, FIXED},          /* v_madmk_f32 */
    {VOP2(0x21),    GFX(6, 7) | GFX(10, 10), 2, FIXED},          /* v_madak_f32 */
    {VOP2(0x24),    GFX(8, 9),               2, FIXED},          /* v_madmk_f16 */
    {VOP2(0x25),    GFX(8, 9),               2, FIXED},          /* v_madak_f16 */
    {VOP2(0x2c),    GFX(10, 12),             2, FIXED},          /* v_fmamk_f32 */
    {VOP2(0x2d),    GFX(10, 12),             2, FIXED},          /* v_fmaak_f32 */
    {VOP2(0x37),    GFX(10, 12),             2, FIXED},          /* v_fmamk_f16 */
    {VOP2(0x38),    GFX(10, 12),             2, FIXED},          /* v_fmaak_f16 */
    {TOP(1, 0x0),   GFX(6, 12),              1, VECTOR_SOURCE},  /* VOP1, VOP2, VOPC */

    {TOP(9, 0x17f), GFX(6, 12),              1, FIXED},          /* SOPP */
    {TOP(9, 0x17e), GFX(6, 12),              1, SCALAR_SOURCES}, /* SOPC */
    {SOP1(0x4c),    GFX(11, 12),             1, FIXED},          /* s_sendmsg_rtn_b32 */
    {SOP1(0x4d),    GFX(11, 12),             1, FIXED},          /* s_sendmsg_rtn_b64 */
    {TOP(9, 0x17d), GFX(6, 12),              1, SCALAR_SOURCE},  /* SOP1 */
    {SOPK(0x13),    GFX(11, 12),             2, FIXED},          /* s_setreg_imm32_b32 */
    {SOPK(0x14),    GFX(8, 9),               2, FIXED},          /* s_setreg_imm32_b32 */
    {SOPK(0x15),    GFX(6, 7) | GFX(10, 10), 2, FIXED},          /* s_setreg_imm32_b32 */
    {TOP(4, 0xb),   GFX(6, 12),              1, FIXED},          /* SOPK */
    {SOP2(0x45),    GFX(11, 12),             2, FIXED},          /* s_fmaak_f32 */
    {SOP2(0x46),    GFX(11, 12),             2, FIXED},          /* s_fmamk_f32 */
    {TOP(2, 0x2),   GFX(6, 12),              1, SCALAR_SOURCES}, /* SOP2 */

    {TOP(6, 0x34),  GFX(6, 9),               2, FIXED},          /* VOP3, VOP3P */
    {TOP(6, 0x35),  GFX(10, 12),             2, VOP3_SOURCES},   /* VOP3 */
    {TOP(8, 0xcc),  GFX(10, 12),             2, VOP3_SOURCES},   /* VOP3P */
    {TOP(6, 0x32),  GFX(11, 12),             2, VOPD_SOURCES},   /* VOPD */
    {TOP(6, 0x32),  GFX(6, 7) | GFX(10, 10), 1, FIXED},          /* VINTRP */
    {TOP(6, 0x35),  GFX(8, 9),               1, FIXED},          /* VINTRP */
    {TOP(8, 0xcd),  GFX(11, 12),             2, FIXED},          /* VINTERP */
    {TOP(8, 0xce),  GFX(11, 12),             1, FIXED},          /* LDSDIR, VDSDIR */

    {TOP(5, 0x18),  GFX(6, 6),               1, FIXED},          /* SMRD */
    {TOP(5, 0x18),  GFX(7, 7),               1, SMRD_OFFSET},    /* SMRD */
    {TOP(6, 0x30),  GFX(8, 9),               2, FIXED},          /* SMEM */
    {TOP(6, 0x3d),  GFX(10, 12),             2, FIXED},          /* SMEM */
    {TOP(6, 0x3a),  GFX(6, 11),              2, FIXED},          /* MTBUF */
    {TOP(6, 0x37),  GFX(7, 11),              2, FIXED},          /* FLAT, GLOBAL, SCRATCH */
    {TOP(6, 0x3b),  GFX(12, 12),             3, FIXED},          /* VFLAT, VGLOBAL, VSCRATCH */
    {TOP(6, 0x36),  GFX(6, 12),              2, FIXED},          /* DS */
    {TOP(6, 0x3e),  GFX(6, 7) | GFX(10, 12), 2, FIXED},          /* EXP */
    {TOP(6, 0x31),  GFX(8, 9),               2, FIXED},          /* EXP */
};
/* clang-format on */

/* Source operand codes that stand for a following word. */
enum { DPP8 = 233, DPP8_FETCH_INACTIVE = 234, SDWA = 249, DPP16 = 250, LITERAL = 255 };

static unsigned scalar_source(uint32_t word, unsigned index)
{
    return word >> 8 * index & 0xff;
}

static unsigned vector_source(uint32_t word, unsigned index)
{
    return word >> 9 * index & 0x1ff;
}

static bool is_dpp(unsigned source)
{
    return source == DPP16 || source == DPP8 || source == DPP8_FETCH_INACTIVE;
}

static bool vector_source_extends(enum mimg_generation generation, unsigned source)
{
    switch (source) {
    case SDWA:
        return generation >= MIMG_GFX8 && generation <= MIMG_GFX10;
    case DPP16:
        return generation >= MIMG_GFX8;
    case DPP8:
    case DPP8_FETCH_INACTIVE:
        return generation >= MIMG_GFX10;
    default:
        return source == LITERAL;
    }
}

static bool vop3_extends(enum mimg_generation generation, uint32_t sources)
{
    if (generation >= MIMG_GFX11 && is_dpp(vector_source(sources, 0)))
        return true;
    return vector_source(sources, 0) == LITERAL || vector_source(sources, 1) == LITERAL ||
           vector_source(sources, 2) == LITERAL;
}

static bool vopd_half_has_literal(unsigned opcode, uint32_t word)
{
    enum { FMAAK = 1, FMAMK = 2 };
    return opcode == FMAAK || opcode == FMAMK || vector_source(word, 0) == LITERAL;
}

/* Reads only the words of the encoding's fixed size. */
static bool is_extended(enum mimg_generation generation, enum extension extension,
                        const uint32_t *words)
{
    switch (extension) {
    case SCALAR_SOURCE:
        return scalar_source(words[0], 0) == LITERAL;
    case SCALAR_SOURCES:
        return scalar_source(words[0], 0) == LITERAL || scalar_source(words[0], 1) == LITERAL;
    case SMRD_OFFSET:
        return vector_source(words[0], 0) == LITERAL; /* its ninth bit means "immediate" */
    case VECTOR_SOURCE:
        return vector_source_extends(generation, vector_source(words[0], 0));
    case VOP3_SOURCES:
        return vop3_extends(generation, words[1]);
    case VOPD_SOURCES:
        return vopd_half_has_literal(words[0] >> 22 & 0xf, words[0]) ||
               vopd_half_has_literal(words[0] >> 17 & 0x1f, words[1]);
    case FIXED:
        break;
    }
    return false;
}

static const struct encoding *find_encoding(const struct mimg_target *target, uint32_t word)
{
    for (const struct encoding *row = encodings; row < encodings + COUNT_OF(encodings); row++)
        if (matches(row->pattern, word) && has_generation(row->generations, target))
            return row;
    return NULL;
}

enum mimg_status mimg_length(const struct mimg_target *target, const uint32_t *words, size_t count,
                             size_t *len)
{
    *len = 1;
    if (count == 0)
        return MIMG_TRUNCATED;
    if (!(target->features & MIMG_HAS_IMAGES))
        return MIMG_UNKNOWN_ENCODING;
    const struct encoding *encoding = find_encoding(target, words[0]);
    if (encoding) {
        *len = encoding->words;
        if (*len <= count && is_extended(target->generation, encoding->extension, words))
            ++*len;
    } else {
        const struct format *format = mimg_format_of_word(target, words[0]);
        if (!format)
            return MIMG_UNKNOWN_ENCODING;
        *len = length_in_format(format, words[0]);
    }
    return *len <= count ? MIMG_OK : MIMG_TRUNCATED;
}
