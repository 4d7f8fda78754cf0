/* The processors that LLVM 22 knows, and what each can do. */
#include "internal.h"

#include <string.h>

/* clang-format off */
const struct generation mimg_generations[] = {
    /*            numbering sgprs ttmps ttmp0 no soffset */
    /* GFX6 */  { 0,        104,  12,   112,  128 },
    /* GFX7 */  { 0,        104,  12,   112,  128 },
    /* GFX8 */  { 1,        102,  12,   112,  128 },
    /* GFX9 */  { 1,        102,  16,   108,  128 },
    /* GFX10 */ { 2,        106,  16,   108,  128 },
    /* GFX11 */ { 3,        106,  16,   108,  128 },
    /* GFX12 */ { 4,        106,  16,   108,  124 },
};
/* clang-format on */

_Static_assert(COUNT_OF(mimg_generations) == MIMG_GFX12 - MIMG_GFX6 + 1, "one row a generation");

enum {
    PACKED_D16 = MIMG_HAS_D16 | MIMG_HAS_PACKED_D16,
    BUFFER_FADD = MIMG_HAS_BUFFER_FADD | MIMG_HAS_BUFFER_FADD_RETURN,

    NO_IMAGES = 0,
    GCN = MIMG_HAS_IMAGES | MIMG_HAS_ALL_SAMPLING | MIMG_HAS_TFE,
    GCN3 = GCN | MIMG_HAS_D16,
    CARRIZO = GCN3 | MIMG_HAS_XNACK_MASK,
    STONEY = CARRIZO | PACKED_D16 | MIMG_HAS_D16_GATHER_BUG | MIMG_HAS_D16_STORE_BUG,
    VEGA = CARRIZO | PACKED_D16 | MIMG_HAS_D16_GATHER_BUG | MIMG_HAS_A16 | MIMG_HAS_GATHER4H,
    CDNA1 = VEGA | MIMG_HAS_BUFFER_FADD,
    CDNA2 = MIMG_HAS_IMAGES | PACKED_D16 | MIMG_HAS_A16 | MIMG_HAS_EVEN_VGPRS | BUFFER_FADD |
            MIMG_HAS_BUFFER_F64 | MIMG_HAS_XNACK_MASK,
    RDNA = GCN | PACKED_D16 | MIMG_HAS_A16 | MIMG_HAS_G16 | MIMG_HAS_GATHER4H,
    RDNA1 = RDNA | MIMG_HAS_LONG_NSA_BUG,
    RDNA2 = RDNA | MIMG_HAS_MSAA_LOAD | MIMG_HAS_BVH,
    RDNA3 = RDNA2 | MIMG_HAS_PARTIAL_NSA | BUFFER_FADD,
};

static const struct mimg_target targets[] = {
    {"gfx600", MIMG_GFX6, GCN},
    {"gfx601", MIMG_GFX6, GCN},
    {"gfx602", MIMG_GFX6, GCN},
    {"gfx700", MIMG_GFX7, GCN},
    {"gfx701", MIMG_GFX7, GCN},
    {"gfx702", MIMG_GFX7, GCN},
    {"gfx703", MIMG_GFX7, GCN},
    {"gfx704", MIMG_GFX7, GCN},
    {"gfx705", MIMG_GFX7, GCN},
    {"gfx801", MIMG_GFX8, CARRIZO},
    {"gfx802", MIMG_GFX8, GCN3},
    {"gfx803", MIMG_GFX8, GCN3},
    {"gfx805", MIMG_GFX8, GCN3},
    {"gfx810", MIMG_GFX8, STONEY},
    {"gfx900", MIMG_GFX9, VEGA},
    {"gfx902", MIMG_GFX9, VEGA},
    {"gfx904", MIMG_GFX9, VEGA},
    {"gfx906", MIMG_GFX9, VEGA},
    {"gfx908", MIMG_GFX9, CDNA1},
    {"gfx909", MIMG_GFX9, VEGA},
    {"gfx90a", MIMG_GFX9, CDNA2},
    {"gfx90c", MIMG_GFX9, VEGA},
    {"gfx942", MIMG_GFX9, NO_IMAGES},
    {"gfx950", MIMG_GFX9, NO_IMAGES},
    {"gfx1010", MIMG_GFX10, RDNA1},
    {"gfx1011", MIMG_GFX10, RDNA1},
    {"gfx1012", MIMG_GFX10, RDNA1},
    {"gfx1013", MIMG_GFX10, RDNA1 | RDNA2},
    {"gfx1030", MIMG_GFX10, RDNA2},
    {"gfx1031", MIMG_GFX10, RDNA2},
    {"gfx1032", MIMG_GFX10, RDNA2},
    {"gfx1033", MIMG_GFX10, RDNA2},
    {"gfx1034", MIMG_GFX10, RDNA2},
    {"gfx1035", MIMG_GFX10, RDNA2},
    {"gfx1036", MIMG_GFX10, RDNA2},
    {"gfx1100", MIMG_GFX11, RDNA3 | MIMG_HAS_TRANS_USE_HAZARD},
    {"gfx1101", MIMG_GFX11, RDNA3 | MIMG_HAS_TRANS_USE_HAZARD},
    {"gfx1102", MIMG_GFX11, RDNA3 | MIMG_HAS_TRANS_USE_HAZARD},
    {"gfx1103", MIMG_GFX11, RDNA3 | MIMG_HAS_TRANS_USE_HAZARD},
    {"gfx1150", MIMG_GFX11, RDNA3},
    {"gfx1151", MIMG_GFX11, RDNA3},
    {"gfx1152", MIMG_GFX11, RDNA3},
    {"gfx1153", MIMG_GFX11, RDNA3},
    {"gfx1200", MIMG_GFX12, RDNA3},
    {"gfx1201", MIMG_GFX12, RDNA3},
    {"gfx1250", MIMG_GFX12, NO_IMAGES},
    {"gfx1251", MIMG_GFX12, NO_IMAGES},
    /* What a whole family has in common. */
    {"gfx9-generic", MIMG_GFX9, VEGA},
    {"gfx9-4-generic", MIMG_GFX9, NO_IMAGES},
    {"gfx10-1-generic", MIMG_GFX10, RDNA1},
    {"gfx10-3-generic", MIMG_GFX10, RDNA2},
    {"gfx11-generic", MIMG_GFX11, RDNA3 | MIMG_HAS_TRANS_USE_HAZARD},
    {"gfx12-generic", MIMG_GFX12, RDNA3},
    {"generic", MIMG_GFX6, NO_IMAGES},
    {"generic-hsa", MIMG_GFX7, NO_IMAGES},
    /* The code names of GFX6 to GFX8. */
    {"tahiti", MIMG_GFX6, GCN},
    {"pitcairn", MIMG_GFX6, GCN},
    {"verde", MIMG_GFX6, GCN},
    {"hainan", MIMG_GFX6, GCN},
    {"oland", MIMG_GFX6, GCN},
    {"kaveri", MIMG_GFX7, GCN},
    {"hawaii", MIMG_GFX7, GCN},
    {"kabini", MIMG_GFX7, GCN},
    {"mullins", MIMG_GFX7, GCN},
    {"bonaire", MIMG_GFX7, GCN},
    {"carrizo", MIMG_GFX8, CARRIZO},
    {"iceland", MIMG_GFX8, GCN3},
    {"tonga", MIMG_GFX8, GCN3},
    {"fiji", MIMG_GFX8, GCN3},
    {"polaris10", MIMG_GFX8, GCN3},
    {"polaris11", MIMG_GFX8, GCN3},
    {"tongapro", MIMG_GFX8, GCN3},
    {"stoney", MIMG_GFX8, STONEY},
};

const size_t mimg_target_count = COUNT_OF(targets);

const struct mimg_target *mimg_find_target(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(targets); i++)
        if (strcmp(targets[i].name, name) == 0)
            return &targets[i];
    return NULL;
}

const struct mimg_target *mimg_target_at(size_t index)
{
    return index < COUNT_OF(targets) ? &targets[index] : NULL;
}
