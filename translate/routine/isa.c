#include "translate/routine/isa.h"

static const struct {
    const char *mnemonic;
    uint32_t traits;
} opcodes[] = {
#define OPCODE(id, mnemonic, traits) {mnemonic, traits},
#include "translate/routine/opcodes.def"
#undef OPCODE
};

#define GCN                                                                                        \
    .mask_dwords = 2, .scalar_sources = 1, .descriptor_wait_states = 5,                            \
    .sample_count_field = {16, 4}
#define RDNA .mask_dwords = 1, .scalar_sources = 2, .long_literals = true

static const struct isa generations[] = {
    [MIMG_GFX6] = {GCN, .add_carries = true},
    [MIMG_GFX7] = {GCN, .add_carries = true},
    [MIMG_GFX8] = {GCN, .add_carries = true, .buffer_size_in_bytes = true},
    [MIMG_GFX9] = {GCN},
    [MIMG_GFX10] = {RDNA, .sample_count_field = {16, 4}, .long_address_hazard = true},
    [MIMG_GFX11] = {RDNA, .sample_count_field = {16, 4}},
    [MIMG_GFX12] = {RDNA, .sample_count_field = {15, 5}, .scalar_write_hazard = true},
};

_Static_assert(sizeof generations / sizeof *generations == MIMG_LATEST_GENERATION + 1,
               "one row a generation");

#define COUNTER(name)                                                                              \
    (&(const struct spv2mimg_argument){SPV2MIMG_ARGUMENT_COUNTER, .counter = #name})

static const struct spv2mimg_registers null_register = {SPV2MIMG_NULL, 0, 1};
static const struct spv2mimg_argument null = {.registers = &null_register};
static const struct spv2mimg_argument zero = {.kind = SPV2MIMG_ARGUMENT_CONSTANT};

/* Each row holds from its generation on, until a later row for the same opcode. */
static const struct {
    enum opcode opcode;
    enum mimg_generation since;
    struct spelling spelling;
} respellings[] = {
    /* clang-format off */
    {OP_MAX,         MIMG_GFX12, {"v_max_num_f32",      {0}}},
    {OP_MAX_F16,     MIMG_GFX12, {"v_max_num_f16",      {0}}},
    {OP_MEDIAN,      MIMG_GFX12, {"v_med3_num_f32",     {0}}},
    {OP_MAD,         MIMG_GFX10, {"v_fma_f32",          {0}}},
    {OP_MAD_ADDEND,  MIMG_GFX10, {"v_fmaak_f32",        {0}}},
    {OP_MAD_FACTOR,  MIMG_GFX10, {"v_fmamk_f32",        {0}}},
    {OP_ADD_INT,     MIMG_GFX8,  {"v_add_u32",          {0}}},
    {OP_ADD_INT,     MIMG_GFX10, {"v_add_nc_u32",       {0}}},
    {OP_MASK_MOVE,   MIMG_GFX10, {"s_mov_b32",          {0}}},
    {OP_MASK_AND,    MIMG_GFX10, {"s_and_b32",          {0}}},
    {OP_MASK_XOR,    MIMG_GFX10, {"s_xor_b32",          {0}}},
    {OP_MASK_NARROW, MIMG_GFX10, {"s_and_saveexec_b32", {0}}},

    {OP_WAIT_SAMPLE, MIMG_GFX6,  {"s_waitcnt",          {COUNTER(vmcnt)}}},
    {OP_WAIT_SAMPLE, MIMG_GFX12, {"s_wait_samplecnt",   {&zero}}},
    {OP_WAIT_LOAD,   MIMG_GFX6,  {"s_waitcnt",          {COUNTER(vmcnt)}}},
    {OP_WAIT_LOAD,   MIMG_GFX12, {"s_wait_loadcnt",     {&zero}}},
    {OP_WAIT_STORE,  MIMG_GFX6,  {"s_waitcnt",          {COUNTER(vmcnt), COUNTER(expcnt)}}},
    {OP_WAIT_STORE,  MIMG_GFX7,  {"s_waitcnt",          {COUNTER(vmcnt)}}},
    {OP_WAIT_STORE,  MIMG_GFX10, {"s_waitcnt_vscnt",    {&null, &zero}}},
    {OP_WAIT_STORE,  MIMG_GFX12, {"s_wait_storecnt",    {&zero}}},
    {OP_WAIT_ATOMIC, MIMG_GFX6,  {"s_waitcnt",          {COUNTER(vmcnt), COUNTER(expcnt)}}},
    {OP_WAIT_ATOMIC, MIMG_GFX7,  {"s_waitcnt",          {COUNTER(vmcnt)}}},
    {OP_WAIT_ATOMIC, MIMG_GFX12, {"s_wait_loadcnt",     {&zero}}},
    {OP_WAIT_VGPR,   MIMG_GFX11, {"s_waitcnt_depctr",   {COUNTER(depctr_va_vdst)}}},
    {OP_WAIT_SGPR,   MIMG_GFX12, {"s_wait_alu",         {COUNTER(depctr_va_sdst)}}},
    {OP_WAIT_VCC,    MIMG_GFX12, {"s_wait_alu",         {COUNTER(depctr_va_vcc)}}},
    {OP_WAIT_SALU,   MIMG_GFX12, {"s_wait_alu",         {COUNTER(depctr_sa_sdst)}}},
    /* clang-format on */
};

struct isa isa_of(const struct mimg_target *target)
{
    struct isa isa = generations[target->generation];
    isa.transcendental_hazard = target->features & MIMG_HAS_TRANS_USE_HAZARD;
    return isa;
}

struct spelling isa_spelling(const struct mimg_target *target, enum opcode opcode)
{
    struct spelling spelling = {opcodes[opcode].mnemonic, {0}};
    for (size_t i = 0; i < sizeof respellings / sizeof *respellings; i++)
        if (respellings[i].opcode == opcode && respellings[i].since <= target->generation)
            spelling = respellings[i].spelling;
    return spelling;
}

bool opcode_is(enum opcode opcode, enum instruction_trait trait)
{
    return opcodes[opcode].traits & trait;
}

bool is_inline_constant(uint32_t bits)
{
    uint32_t magnitude = bits & 0x7fffffff;
    return bits <= 64 || bits >= (uint32_t)-16 || magnitude == 0x3f000000 /* 0.5 */ ||
           magnitude == 0x3f800000 /* 1 */ || magnitude == 0x40000000 /* 2 */ ||
           magnitude == 0x40800000 /* 4 */;
}
