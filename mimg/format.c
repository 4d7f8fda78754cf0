/* Where each field lies in the words. Encoding, decoding and mimg_fields read only this. */
#include "internal.h"

enum format_id {
    MIMG_6,
    MIMG_8,
    MIMG_9,
    MIMG_90A,
    MIMG_10,
    MIMG_11,
    VIMAGE,
    VSAMPLE,
    MUBUF_6,
    MUBUF_8,
    MUBUF_90A,
    MUBUF_10,
    MUBUF_11,
    VBUFFER,
};

/* clang-format off */
#define AT(field, lsb, width) [FIELD_##field] = {lsb, width}
#define BIT(field, lsb) AT(field, lsb, 1)
#define SLOT(slot, lsb) [FIELD_ADDRESS + (slot)] = {lsb, 8}

/* Up to GFX11, these stay where they are. */
#define REGISTERS AT(ENCODING, 26, 6), SLOT(0, 32), AT(DATA, 40, 8), AT(RESOURCE, 48, 5)
#define MIMG_UP_TO_10 \
    REGISTERS, AT(DMASK, 8, 4), BIT(UNORM, 12), BIT(GLC, 13), BIT(LWE, 17), AT(OP, 18, 7), \
    BIT(SLC, 25), AT(SAMPLER, 53, 5)
#define MUBUF_UP_TO_11 REGISTERS, AT(OFFSET, 0, 12), BIT(GLC, 14), AT(SOFFSET, 56, 8)
#define MUBUF_UP_TO_10 MUBUF_UP_TO_11, BIT(OFFEN, 12), BIT(IDXEN, 13)

#define ALL_OF_12 \
    BIT(NV, 7), AT(OP, 14, 8), AT(ENCODING, 26, 6), AT(DATA, 32, 8), AT(RESOURCE, 41, 9), \
    AT(SCOPE, 50, 2), AT(TH, 52, 3), SLOT(0, 64)
#define IMAGES_OF_12 \
    ALL_OF_12, AT(DIM, 0, 3), BIT(R128, 4), BIT(D16, 5), BIT(A16, 6), AT(DMASK, 22, 4), \
    SLOT(1, 72), SLOT(2, 80), SLOT(3, 88)

static const struct format formats[] = {
    /* encoding, words, slots, scalar shift, fields */
    [MIMG_6] = {0x3c, 2, 1, 2, {MIMG_UP_TO_10, BIT(DA, 14), BIT(R128, 15), BIT(TFE, 16)}},
    [MIMG_8] = {0x3c, 2, 1, 2, {
        MIMG_UP_TO_10, BIT(SPARE, 7), BIT(DA, 14), BIT(R128, 15), BIT(TFE, 16), BIT(D16, 63)}},
    [MIMG_9] = {0x3c, 2, 1, 2, {
        MIMG_UP_TO_10, BIT(SPARE, 7), BIT(DA, 14), BIT(A16, 15), BIT(TFE, 16), BIT(D16, 63)}},
    [MIMG_90A] = {0x3c, 2, 1, 2, {
        MIMG_UP_TO_10, BIT(SCC, 7), BIT(DA, 14), BIT(A16, 15), BIT(ACC, 16), BIT(D16, 63)}},
    [MIMG_10] = {0x3c, 2, 13, 2, {
        MIMG_UP_TO_10, BIT(OP_HIGH, 0), AT(NSA, 1, 2), AT(DIM, 3, 3), BIT(DLC, 7), BIT(R128, 15),
        BIT(TFE, 16), BIT(A16, 62), BIT(D16, 63),
        SLOT(1, 64), SLOT(2, 72), SLOT(3, 80), SLOT(4, 88), SLOT(5, 96), SLOT(6, 104),
        SLOT(7, 112), SLOT(8, 120), SLOT(9, 128), SLOT(10, 136), SLOT(11, 144), SLOT(12, 152)}},
    [MIMG_11] = {0x3c, 2, 5, 2, {
        REGISTERS, BIT(NSA, 0), AT(DIM, 2, 3), BIT(UNORM, 7), AT(DMASK, 8, 4), BIT(SLC, 12),
        BIT(DLC, 13), BIT(GLC, 14), BIT(R128, 15), BIT(A16, 16), BIT(D16, 17), AT(OP, 18, 8),
        BIT(TFE, 53), BIT(LWE, 54), AT(SAMPLER, 58, 5),
        SLOT(1, 64), SLOT(2, 72), SLOT(3, 80), SLOT(4, 88)}},
    [VIMAGE] = {0x34, 3, 5, 0, {IMAGES_OF_12, BIT(TFE, 55), SLOT(4, 56)}},
    [VSAMPLE] = {0x39, 3, 4, 0, {
        IMAGES_OF_12, BIT(TFE, 3), BIT(UNORM, 13), BIT(LWE, 40), AT(SAMPLER, 55, 9)}},

    [MUBUF_6] = {0x38, 2, 1, 2, {MUBUF_UP_TO_10, AT(OP, 18, 7), BIT(SLC, 54), BIT(TFE, 55)}},
    [MUBUF_8] = {0x38, 2, 1, 2, {
        MUBUF_UP_TO_10, BIT(SPARE, 15), BIT(SLC, 17), AT(OP, 18, 7), BIT(TFE, 55)}},
    [MUBUF_90A] = {0x38, 2, 1, 2, {
        MUBUF_UP_TO_10, BIT(SCC, 15), BIT(SLC, 17), AT(OP, 18, 7), BIT(ACC, 55)}},
    [MUBUF_10] = {0x38, 2, 1, 2, {
        MUBUF_UP_TO_10, BIT(DLC, 15), AT(OP, 18, 8), BIT(SLC, 54), BIT(TFE, 55)}},
    [MUBUF_11] = {0x38, 2, 1, 2, {
        MUBUF_UP_TO_11, BIT(SLC, 12), BIT(DLC, 13), AT(OP, 18, 8), BIT(TFE, 53), BIT(OFFEN, 54),
        BIT(IDXEN, 55)}},
    [VBUFFER] = {0x31, 3, 1, 0, {
        ALL_OF_12, AT(SOFFSET, 0, 7), BIT(TFE, 22), AT(FORMAT, 55, 7), BIT(OFFEN, 62),
        BIT(IDXEN, 63), AT(OFFSET, 72, 23)}},
};

static const uint8_t generation_formats[][FORMAT_KIND_COUNT] = {
    /*           image    sample   buffer */
    /* GFX6 */  {MIMG_6,  MIMG_6,  MUBUF_6},
    /* GFX7 */  {MIMG_6,  MIMG_6,  MUBUF_6},
    /* GFX8 */  {MIMG_8,  MIMG_8,  MUBUF_8},
    /* GFX9 */  {MIMG_9,  MIMG_9,  MUBUF_8},
    /* GFX10 */ {MIMG_10, MIMG_10, MUBUF_10},
    /* GFX11 */ {MIMG_11, MIMG_11, MUBUF_11},
    /* GFX12 */ {VIMAGE,  VSAMPLE, VBUFFER},
};
/* clang-format on */

_Static_assert(COUNT_OF(generation_formats) == MIMG_LATEST_GENERATION - MIMG_GFX6 + 1,
               "one row a generation");

static const uint8_t gfx90a_formats[FORMAT_KIND_COUNT] = {MIMG_90A, MIMG_90A, MUBUF_90A};

const struct format *mimg_format(const struct mimg_target *target, enum format_kind kind)
{
    if (target->features & MIMG_HAS_EVEN_VGPRS)
        return &formats[gfx90a_formats[kind]];
    return &formats[generation_formats[target->generation - MIMG_GFX6][kind]];
}

const struct format *mimg_format_of_word(const struct mimg_target *target, uint32_t first_word)
{
    for (unsigned kind = 0; kind < FORMAT_KIND_COUNT; kind++) {
        const struct format *format = mimg_format(target, kind);
        if (first_word_field(format, FIELD_ENCODING, first_word) == format->encoding)
            return format;
    }
    return NULL;
}
