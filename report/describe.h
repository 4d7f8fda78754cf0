/* The words that several outputs use for the same fact. */
#ifndef REPORT_DESCRIBE_H
#define REPORT_DESCRIBE_H

#include "report/report.h"

/* The stable names of JSON and CSV. */
const char *kind_name(enum spv2mimg_kind kind);
const char *use_name(enum spv2mimg_use use);
/* Whether the shader is probably wrong, as statistics and verdicts take it. */
bool is_warning(const struct spv2mimg_remark *remark);
/* NULL for a texel buffer. */
const char *dim_name(const struct spv2mimg_instruction *instruction);

/* "blur.frag", or "blur.frag [-DTAPS=9]" */
void describe_module(struct text *out, const struct report *report);
/* "shadow.frag:9", or else the function, or else the word offset. */
void describe_place(struct text *out, const struct spv2mimg_operation *op);
/* The same without the file's folders. */
void describe_place_in_file(struct text *out, const struct spv2mimg_operation *op);
/* "from util.glsl:12", or without a line "from main (word 80)". `whole_path`: with the folders. */
void describe_call(struct text *out, struct report *report, const struct spv2mimg_call *call,
                   bool whole_path);
/* Several, given outermost first and written innermost first: "from util.glsl:12, from a.frag:31"
 */
void describe_calls(struct text *out, struct report *report,
                    const struct spv2mimg_call *const *calls, size_t count);
/* "main (word 80)", for what its function alone would not identify. */
void describe_word(struct text *out, const char *function, size_t word);
/* "albedo", or without a name "%12" */
void describe_name(struct text *out, const struct spv2mimg_resource *resource);
/* "0.1": the set and the binding, with "-" for one that it lacks. */
void describe_slot(struct text *out, const struct spv2mimg_resource *resource);
/* "albedo (set 0, binding 1)" */
void describe_resource(struct text *out, const struct spv2mimg_resource *resource);
/* "x27", "x?" */
void describe_executions(struct text *out, uint64_t executions);
/* The same, with "x?, set by params.taps" at -O2. */
void describe_count(struct text *out, const struct report *report,
                    const struct spv2mimg_operation *op);
/* "give --assume p.n=...". Writes nothing and returns false if that would not give it a count. */
bool describe_assumptions(struct text *out, const struct spv2mimg_operation *op);
#define BOUND_THE_LOOP "bound the loop with min(), or give --assume if a uniform sets its count"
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
