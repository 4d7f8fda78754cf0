/* The processors that LLVM knows, and what each can do. */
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

_Static_assert(COUNT_OF(mimg_generations) == MIMG_LATEST_GENERATION - MIMG_GFX6 + 1,
               "one row a generation");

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

struct processor {
    struct mimg_target target;
    uint8_t elf_machine; /* EF_AMDGPU_MACH; 0 for none */
};

static const struct processor processors[] = {
    {{"gfx600", MIMG_GFX6, GCN}, 0x20},
    {{"gfx601", MIMG_GFX6, GCN}, 0x21},
    {{"gfx602", MIMG_GFX6, GCN}, 0x3a},
    {{"gfx700", MIMG_GFX7, GCN}, 0x22},
    {{"gfx701", MIMG_GFX7, GCN}, 0x23},
    {{"gfx702", MIMG_GFX7, GCN}, 0x24},
    {{"gfx703", MIMG_GFX7, GCN}, 0x25},
    {{"gfx704", MIMG_GFX7, GCN}, 0x26},
    {{"gfx705", MIMG_GFX7, GCN}, 0x3b},
    {{"gfx801", MIMG_GFX8, CARRIZO}, 0x28},
    {{"gfx802", MIMG_GFX8, GCN3}, 0x29},
    {{"gfx803", MIMG_GFX8, GCN3}, 0x2a},
    {{"gfx805", MIMG_GFX8, GCN3}, 0x3c},
    {{"gfx810", MIMG_GFX8, STONEY}, 0x2b},
    {{"gfx900", MIMG_GFX9, VEGA}, 0x2c},
    {{"gfx902", MIMG_GFX9, VEGA}, 0x2d},
    {{"gfx904", MIMG_GFX9, VEGA}, 0x2e},
    {{"gfx906", MIMG_GFX9, VEGA}, 0x2f},
    {{"gfx908", MIMG_GFX9, CDNA1}, 0x30},
    {{"gfx909", MIMG_GFX9, VEGA}, 0x31},
    {{"gfx90a", MIMG_GFX9, CDNA2}, 0x3f},
    {{"gfx90c", MIMG_GFX9, VEGA}, 0x32},
    {{"gfx942", MIMG_GFX9, NO_IMAGES}, 0x4c},
    {{"gfx950", MIMG_GFX9, NO_IMAGES}, 0x4f},
    {{"gfx1010", MIMG_GFX10, RDNA1}, 0x33},
    {{"gfx1011", MIMG_GFX10, RDNA1}, 0x34},
    {{"gfx1012", MIMG_GFX10, RDNA1}, 0x35},
    {{"gfx1013", MIMG_GFX10, RDNA1 | RDNA2}, 0x42},
    {{"gfx1030", MIMG_GFX10, RDNA2}, 0x36},
    {{"gfx1031", MIMG_GFX10, RDNA2}, 0x37},
    {{"gfx1032", MIMG_GFX10, RDNA2}, 0x38},
    {{"gfx1033", MIMG_GFX10, RDNA2}, 0x39},
    {{"gfx1034", MIMG_GFX10, RDNA2}, 0x3e},
    {{"gfx1035", MIMG_GFX10, RDNA2}, 0x3d},
    {{"gfx1036", MIMG_GFX10, RDNA2}, 0x45},
    {{"gfx1100", MIMG_GFX11, RDNA3 | MIMG_HAS_TRANS_USE_HAZARD}, 0x41},
    {{"gfx1101", MIMG_GFX11, RDNA3 | MIMG_HAS_TRANS_USE_HAZARD}, 0x46},
    {{"gfx1102", MIMG_GFX11, RDNA3 | MIMG_HAS_TRANS_USE_HAZARD}, 0x47},
    {{"gfx1103", MIMG_GFX11, RDNA3 | MIMG_HAS_TRANS_USE_HAZARD}, 0x44},
    {{"gfx1150", MIMG_GFX11, RDNA3}, 0x43},
    {{"gfx1151", MIMG_GFX11, RDNA3}, 0x4a},
    {{"gfx1152", MIMG_GFX11, RDNA3}, 0x55},
    {{"gfx1153", MIMG_GFX11, RDNA3}, 0x58},
    {{"gfx1154", MIMG_GFX11, RDNA3}, 0x57},
    {{"gfx1170", MIMG_GFX11, RDNA3}, 0x5d},
    {{"gfx1171", MIMG_GFX11, RDNA3}, 0x5e},
    {{"gfx1172", MIMG_GFX11, RDNA3}, 0x5c},
    {{"gfx1200", MIMG_GFX12, RDNA3}, 0x48},
    {{"gfx1201", MIMG_GFX12, RDNA3}, 0x4e},
    {{"gfx1250", MIMG_GFX12, NO_IMAGES}, 0x49},
    {{"gfx1251", MIMG_GFX12, NO_IMAGES}, 0x5a},
    /* What a whole family has in common. */
    {{"gfx9-generic", MIMG_GFX9, VEGA}, 0x51},
    {{"gfx9-4-generic", MIMG_GFX9, NO_IMAGES}, 0x5f},
    {{"gfx10-1-generic", MIMG_GFX10, RDNA1}, 0x52},
    {{"gfx10-3-generic", MIMG_GFX10, RDNA2}, 0x53},
    {{"gfx11-generic", MIMG_GFX11, RDNA3 | MIMG_HAS_TRANS_USE_HAZARD}, 0x54},
    {{"gfx11-7-generic", MIMG_GFX11, RDNA3}, 0x62},
    {{"gfx12-generic", MIMG_GFX12, RDNA3}, 0x59},
    {{"generic", MIMG_GFX6, NO_IMAGES}, 0},
    {{"generic-hsa", MIMG_GFX7, NO_IMAGES}, 0},
    /* The code names of GFX6 to GFX8. */
    {{"tahiti", MIMG_GFX6, GCN}, 0},
    {{"pitcairn", MIMG_GFX6, GCN}, 0},
    {{"verde", MIMG_GFX6, GCN}, 0},
    {{"hainan", MIMG_GFX6, GCN}, 0},
    {{"oland", MIMG_GFX6, GCN}, 0},
    {{"kaveri", MIMG_GFX7, GCN}, 0},
    {{"hawaii", MIMG_GFX7, GCN}, 0},
    {{"kabini", MIMG_GFX7, GCN}, 0},
    {{"mullins", MIMG_GFX7, GCN}, 0},
    {{"bonaire", MIMG_GFX7, GCN}, 0},
    {{"carrizo", MIMG_GFX8, CARRIZO}, 0},
    {{"iceland", MIMG_GFX8, GCN3}, 0},
    {{"tonga", MIMG_GFX8, GCN3}, 0},
    {{"fiji", MIMG_GFX8, GCN3}, 0},
    {{"polaris10", MIMG_GFX8, GCN3}, 0},
    {{"polaris11", MIMG_GFX8, GCN3}, 0},
    {{"tongapro", MIMG_GFX8, GCN3}, 0},
    {{"stoney", MIMG_GFX8, STONEY}, 0},
};

const size_t mimg_target_count = COUNT_OF(processors);

const struct mimg_target *mimg_find_target(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(processors); i++)
        if (strcmp(processors[i].target.name, name) == 0)
            return &processors[i].target;
    return NULL;
}

const struct mimg_target *mimg_target_at(size_t index)
{
    return index < COUNT_OF(processors) ? &processors[index].target : NULL;
}

const struct mimg_target *mimg_elf_target(uint32_t e_flags)
{
    uint8_t machine = e_flags & 0xff;
    for (size_t i = 0; machine && i < COUNT_OF(processors); i++)
        if (processors[i].elf_machine == machine)
            return &processors[i].target;
    return NULL;
}
