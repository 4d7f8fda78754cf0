/*
 * Routines: the whole code of one image operation, from its SPIR-V operands in registers to its
 * SPIR-V result in registers. docs/reference/routines.md gives the register convention.
 *
 * The library owns every struct, and later versions may add members at their end. Enums may gain
 * values.
 */
#ifndef SPV2MIMG_ROUTINE_H
#define SPV2MIMG_ROUTINE_H

#include <spv2mimg.h>

#ifdef __cplusplus
extern "C" {
#endif

enum spv2mimg_file {
    SPV2MIMG_VGPR,
    SPV2MIMG_SGPR,
    SPV2MIMG_VCC, /* this and exec: one register in wave32, two in wave64 */
    SPV2MIMG_EXEC,
    SPV2MIMG_SCC,
    SPV2MIMG_NULL,
};

/* Consecutive registers. */
struct spv2mimg_registers {
    enum spv2mimg_file file;
    uint32_t first, count;
};

/* An input or an output: a scalar, one component of a vector, or a descriptor. */
struct spv2mimg_parameter {
    const char *name; /* "coordinate", "image", "result", "status" */
    int component;    /* from 0; -1 unless it is part of a vector */
    const char *type; /* "f16", "i32", "u64"; NULL for a descriptor and the return address */
    bool folded;      /* 16-bit, from the far side of a conversion that the instruction absorbs */
    const struct spv2mimg_registers *registers;
};

enum spv2mimg_argument_kind {
    SPV2MIMG_ARGUMENT_REGISTERS,
    SPV2MIMG_ARGUMENT_CONSTANT,
    SPV2MIMG_ARGUMENT_COUNTER, /* `vmcnt(0)`: a wait's field and its value */
    SPV2MIMG_ARGUMENT_LOOP,    /* the label of the statement that starts the loop */
};

struct spv2mimg_argument {
    enum spv2mimg_argument_kind kind;
    const struct spv2mimg_registers *registers;
    bool negated, absolute; /* a float's modifiers: -|v0| */
    uint32_t value;         /* the bits of a constant, or a counter's value */
    const char *counter;
};

enum spv2mimg_purpose {
    SPV2MIMG_FOR_SET_UP,
    SPV2MIMG_FOR_ACCESS, /* an image or texel-buffer instruction */
    SPV2MIMG_FOR_RESULT,
    SPV2MIMG_FOR_LOOP,
    SPV2MIMG_FOR_WAIT, /* for memory, or for a hazard to pass */
    SPV2MIMG_FOR_RETURN,
};

struct spv2mimg_statement {
    enum spv2mimg_purpose purpose;
    bool starts_loop;
    const char *mnemonic;         /* LLVM's */
    const struct mimg_inst *inst; /* of an access, which has no arguments; else NULL */
    const struct spv2mimg_argument *const *arguments; /* in the assembler's order */
    size_t argument_count;
};

struct spv2mimg_routine {
    const struct spv2mimg_statement *const *statements;
    size_t statement_count;

    const struct spv2mimg_parameter *const *inputs, *const *outputs;
    size_t input_count, output_count;
    /* All that may change besides the outputs. Inputs can be among them. */
    const struct spv2mimg_registers *const *clobbers;
    size_t clobber_count;

    uint32_t vgprs, sgprs; /* how many are inputs, outputs or clobbers */
    uint32_t wave_size;
    bool whole_quad_mode; /* it takes derivatives: the caller must enable helper lanes */
    bool exact_mode;      /* it writes memory: the caller must disable them */
};

#ifdef __cplusplus
}
#endif

#endif
