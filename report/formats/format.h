/* The writers behind struct format, and the wording that they share. */
#ifndef REPORT_FORMATS_FORMAT_H
#define REPORT_FORMATS_FORMAT_H

#include "report/formats/routine.h"
#include "report/report.h"

void write_listing(struct text *out, struct report *report, size_t target);
void write_asm(struct text *out, struct report *report, size_t target);
void write_bin(struct text *out, struct report *report, size_t target);
void write_json(struct text *out, struct report *report, size_t target);
void write_csv(struct text *out, struct report *report, size_t target);
void gather_stats(struct text *out, struct report *report, size_t target);
void write_table(struct text *out, struct report *report);

extern const char csv_header[];

/* The stable names of JSON and CSV. */
const char *kind_name(enum spv2mimg_kind kind);
const char *use_name(enum spv2mimg_use use);
/* NULL for a texel buffer. */
const char *dim_name(const struct spv2mimg_instruction *instruction);

struct routine_label operation_label(const struct report *report, size_t target, size_t index);

/* The hardware's words are little-endian. */
static inline uint8_t instruction_byte(const struct spv2mimg_instruction *instruction, size_t at)
{
    return (uint8_t)(instruction->words[at / 4] >> at % 4 * 8);
}

/* "blur.frag", or "blur.frag [-DTAPS=9]" */
void describe_module(struct text *out, const struct report *report);
/* "shadow.frag:9". The operation must have a line. */
void describe_line(struct text *out, const struct spv2mimg_operation *op);
/* That, or else the function, or else the word offset. */
void describe_place(struct text *out, const struct spv2mimg_operation *op);
/* "albedo", or without a name "%12" */
void describe_name(struct text *out, const struct spv2mimg_resource *resource);
/* "0.1": the set and the binding, with "-" for one that it lacks. */
void describe_slot(struct text *out, const struct spv2mimg_resource *resource);
/* "albedo (set 0, binding 1)" */
void describe_resource(struct text *out, const struct spv2mimg_resource *resource);
/* "x27", "x?" */
void describe_executions(struct text *out, uint64_t executions);
/* "OpImageFetch Lod|ConstOffset, 2D array" */
void describe_opcode(struct text *out, const struct spv2mimg_operation *op);
/* "v0 bias  v1.lo s  v1.hi t" */
void describe_registers(struct text *out, const struct spv2mimg_dword *const *dwords, size_t count,
                        unsigned first);
/* LLVM's text. */
void describe_instruction(struct text *out, const struct mimg_target *target,
                          const struct spv2mimg_instruction *instruction);
/* The same without its operands: the mnemonic and the modifiers. */
void describe_variant(struct text *out, const struct mimg_target *target,
                      const struct spv2mimg_instruction *instruction);

#endif
