/* What SPIRV-Headers' grammar says about each opcode, and how to take an instruction apart. */
#ifndef SPIRV_GRAMMAR_H
#define SPIRV_GRAMMAR_H

#include <spirv/unified1/spirv.h>
#include <stdbool.h>
#include <stdint.h>

/* What the oldest supported SPIRV-Headers lack has their name, with Ext in place of Spv. */
enum {
#define EXTENSION(name, opcode, ...) ExtOp##name = (opcode),
#include "spirv/extensions.def"
#undef EXTENSION
    ExtBuiltInSamplerHeapEXT = 5122,
    ExtBuiltInResourceHeapEXT = 5123,
    ExtCapabilityGraphARM = 4191,
    ExtExecutionModeFPFastMathDefault = 6028,
    ExtFPEncodingBFloat16KHR = 0,
};

enum family {
    FAMILY_UNKNOWN, /* a newer one than we know */
    FAMILY_TYPE,
    FAMILY_PURE, /* the result depends on the operands alone, and nothing else happens */
    FAMILY_SUBGROUP,
    FAMILY_ATOMIC,
    FAMILY_IMAGE,
    FAMILY_OTHER,
};

/* The last is for a module with no extended instructions but those of GLSL.std.450. */
enum region { IN_BLOCKS = 1, IN_DECLARATIONS = 2, IN_ANNOTATIONS = 4, IN_GLSL_BLOCKS = 8 };

struct grammar {
    uint16_t name;
    uint8_t family;
    bool has_type, has_result;
    uint8_t plain_in; /* the regions in which the reader has little to do for it */
    uint8_t least_words;
    uint8_t leading_ids; /* operands after the result that are surely ids */
};

enum { GRAMMAR_OPCODES = 8192 };

/* By opcode. A row that is all zero stands for an unknown one. */
extern const struct grammar grammar_rows[GRAMMAR_OPCODES];

static inline const struct grammar *grammar_of(uint32_t opcode)
{
    return &grammar_rows[opcode < GRAMMAR_OPCODES ? opcode : GRAMMAR_OPCODES - 1];
}

/* "" for an unknown opcode. */
const char *grammar_name(uint32_t opcode);

static inline uint32_t inst_op(const uint32_t *inst)
{
    return inst[0] & SpvOpCodeMask;
}

static inline uint32_t inst_length(const uint32_t *inst)
{
    return inst[0] >> SpvWordCountShift;
}

static inline bool inst_is_extended(const uint32_t *inst)
{
    return inst_op(inst) == SpvOpExtInst || inst_op(inst) == ExtOpExtInstWithForwardRefsKHR;
}

/* The word of the first operand that is neither the result nor its type. */
static inline uint32_t inst_first_operand(const uint32_t *inst)
{
    const struct grammar *grammar = grammar_of(inst_op(inst));
    return 1U + grammar->has_type + grammar->has_result;
}

/* The word up to which the operands are surely ids. Those after it may be. */
static inline uint32_t inst_first_literal(const uint32_t *inst)
{
    const struct grammar *grammar = grammar_of(inst_op(inst));
    if (grammar->family == FAMILY_UNKNOWN)
        return 0;
    return grammar->leading_ids == UINT8_MAX ? UINT32_MAX
                                             : inst_first_operand(inst) + grammar->leading_ids;
}

#define FOR_EACH_INST(inst, begin, end)                                                            \
    for (const uint32_t *(inst) = (begin); (inst) < (end); (inst) += inst_length(inst))

#endif
