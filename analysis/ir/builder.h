/* What the parts of graph_build share. */
#ifndef ANALYSIS_IR_BUILDER_H
#define ANALYSIS_IR_BUILDER_H

#include "analysis/ir/build.h"
#include "analysis/ir/ssa.h"

struct builder {
    struct graph *graph;
    struct module *module;
    const struct analysis_options *options;
    struct ssa ssa;
    uint32_t function, block; /* NONE outside */
    uint32_t predicate;       /* UNDEFINED_NODE in a block that no path leads to */
    uint32_t next_call, next_site;
    index_vector arguments;
};

/* An instruction, or the one inside an OpSpecConstantOp. */
struct inst {
    const uint32_t *words;
    uint32_t op, type, id; /* type and id are 0 without a result */
    const uint32_t *operand;
    uint32_t operand_count;
    uint32_t components; /* of its result */
};

static inline struct inst inst_view(const struct builder *builder, const uint32_t *words)
{
    const struct grammar *grammar = grammar_of(inst_op(words));
    uint32_t length = inst_length(words), first = 1U + grammar->has_type + grammar->has_result;
    bool has_value = grammar->has_type && grammar->has_result;
    if (grammar->family == FAMILY_UNKNOWN && length > 2 &&
        module_def(builder->module, words[2]) == words) {
        has_value = true;
        first = 3;
    }
    uint32_t type = has_value ? words[1] : 0;
    return (struct inst){.words = words,
                         .op = inst_op(words),
                         .type = type,
                         .id = has_value ? words[2] : 0,
                         .operand = words + first,
                         .operand_count = length - first,
                         .components = type_components(builder->graph, type)};
}

static inline bool is_texel_pointer(uint32_t op)
{
    return op == SpvOpImageTexelPointer || op == ExtOpUntypedImageTexelPointerEXT;
}

/* build_values.c. Those that return false have done nothing, and leave it to build_opaque. */
struct value mark_nonuniform(struct graph *graph, struct value value);
void define_components(struct builder *builder, uint32_t id, const uint32_t *components,
                       uint32_t count);
/* Gives `count` components of an operand, whatever is wrong with it. */
void take_components(struct builder *builder, const uint32_t *words, uint32_t id,
                     uint32_t *components, uint32_t count);
/* For any instruction: it uses all of its operands, and we know nothing of its result.
 * Returns the result's first node. */
uint32_t build_opaque(struct builder *builder, const struct inst *inst);
bool build_constant(struct builder *builder, const struct inst *inst);
bool build_composite(struct builder *builder, const struct inst *inst);
/* An opaque node over all of its operands. */
uint32_t depend_on_operands(struct builder *builder, const struct inst *inst);
/* Whether the id has no value, though it must. */
bool is_unusable(const struct builder *builder, uint32_t id);

/* build_sites.c */
void build_site(struct builder *builder, const struct inst *inst);
void build_texel_pointer(struct builder *builder, const struct inst *inst);

/* build_arithmetic.c */
bool build_arithmetic(struct builder *builder, const struct inst *inst);

/* build_memory.c */
void build_variable(struct builder *builder, const struct inst *inst);
void build_store(struct builder *builder, const uint32_t *words, uint32_t pointer,
                 const uint32_t *components, uint32_t count);
bool build_untyped_chain(struct builder *builder, const struct inst *inst);
bool build_memory_access(struct builder *builder, const struct inst *inst);

/* build_calls.c */
void build_interface(struct builder *builder);
bool build_call(struct builder *builder, const struct inst *inst);
void build_return(struct builder *builder, const uint32_t *terminator);

static inline void define_value(struct builder *builder, uint32_t id, struct value value)
{
    bool nonuniform =
        builder->module->has_nonuniform && module_flag(builder->module, id, ID_NONUNIFORM);
    builder->graph->values[id] = nonuniform ? mark_nonuniform(builder->graph, value) : value;
}

static inline void define_run(struct builder *builder, uint32_t id, uint32_t first, uint32_t count)
{
    define_value(builder, id, (struct value){first, (uint16_t)count, DEFINES_RUN});
}

static inline struct place *builder_place(const struct builder *builder, uint32_t id)
{
    return variables_place(&builder->ssa.variables, builder->graph, id);
}

static inline struct variable *builder_variable(const struct builder *builder,
                                                const struct place *place)
{
    return &builder->ssa.variables.all.at[place->variable];
}

#endif
