/*
 * libspv2mimg: what each image operation of a SPIR-V module becomes on an AMD GPU.
 *
 * A translator holds one module at a time and all the memory for it. Translators share nothing, so
 * each thread can have its own.
 *
 * The library owns every struct but the options and their lists, and later versions may add members
 * at their end. That is why lists are arrays of pointers. Enums may gain values.
 */
#ifndef SPV2MIMG_H
#define SPV2MIMG_H

#include <mimg.h>

#ifdef __cplusplus
extern "C" {
#endif
#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

#define SPV2MIMG_VERSION "1.2.0"

/* The largest module, in bytes. */
#define SPV2MIMG_MAX_MODULE_SIZE ((size_t)64 << 20)

/* A count that cannot be proved, and one that is at least this large. */
#define SPV2MIMG_UNKNOWN UINT64_MAX
#define SPV2MIMG_SATURATED ((UINT64_C(1) << 53) - 1)

enum spv2mimg_status {
    SPV2MIMG_OK,
    SPV2MIMG_NOT_SPIRV,   /* no SPIR-V magic number */
    SPV2MIMG_MALFORMED,   /* SPIR-V, but damaged or ill-typed */
    SPV2MIMG_UNSUPPORTED, /* sound, but the target or this library has no answer for it */
    SPV2MIMG_TOO_LARGE,   /* past a stated limit */
    SPV2MIMG_NO_ENTRY,    /* the module lacks the entry point that the options name */
    SPV2MIMG_BAD_ARGUMENT,
    SPV2MIMG_NO_MEMORY,
};

enum spv2mimg_option {
    SPV2MIMG_LITERAL = 1 << 0,           /* no folding, full dmask */
    SPV2MIMG_RELAXED_PRECISION = 1 << 1, /* RelaxedPrecision results may use d16 */
    SPV2MIMG_ROUTINES = 1 << 2,          /* build each operation's routine */
    SPV2MIMG_EXPAND = 1 << 3, /* -O2: inline, unroll and merge; not with SPV2MIMG_LITERAL */
};

/* The value of a specialization constant, as text for its type: "true", "-3", "0x10", "0.5". */
struct spv2mimg_spec {
    uint32_t id;
    const char *value;
};

/* The value of a uniform or push-constant member. It sets counts and paths, never instructions. */
struct spv2mimg_assumption {
    const char *name;  /* as count_depends_on has it: "params.taps" */
    const char *value; /* as for a specialization constant */
};

/* Start from {.size = sizeof options}. What it points to must outlive the translator. */
struct spv2mimg_options {
    size_t size;
    uint32_t flags;    /* enum spv2mimg_option */
    const char *entry; /* NULL: every entry point */
    const struct spv2mimg_spec *specs;
    size_t spec_count;
    const struct spv2mimg_assumption *assumptions;
    size_t assumption_count;
};

struct spv2mimg_module {
    enum spv2mimg_status status;
    const char *error;      /* the place and the cause; NULL when all is well */
    size_t operation_count; /* with an error: those that can still be translated, often none */
    const bool *specs_used; /* for each of the options' specs, whether the module has that id */
    const bool *assumptions_used; /* likewise, whether it has a member of that name */
    bool limited; /* some analysis passed its budget: see the remark "analysis-limited" */
    uint32_t workgroup_size[3]; /* as specialized; all 0 without one */
};

/* A variable that an image or sampler comes from. */
struct spv2mimg_resource {
    const char *name; /* NULL when the module has none */
    uint32_t id;
    bool has_set, has_binding;
    uint32_t set, binding;
    /* The operation's, with this variable. */
    uint64_t executions, executions_if_never, executions_if_once;
    uint64_t variant_executions, variant_if_never, variant_if_once;
};

/* What a register, or half of one, holds. */
struct spv2mimg_part {
    const char *role;    /* "s", "dref", "r", "status"; NULL for an unused half */
    const char *formula; /* how set-up code derives it ("s/q"); NULL for an operand as it is */
    const char *value;   /* its constant value ("0x3e01", "0.5"); NULL when not constant */
};

/* low alone, or two 16-bit halves. */
struct spv2mimg_dword {
    bool halves;
    const struct spv2mimg_part *low, *high;
};

/* An image or texel-buffer instruction, in the canonical registers. */
struct spv2mimg_instruction {
    const struct mimg_inst *inst;
    const uint32_t *words;
    size_t word_count;
    const struct spv2mimg_dword *const *address; /* from v0 */
    size_t address_dwords;
    const struct spv2mimg_dword *const *data; /* from inst->data.first */
    size_t data_dwords;
    bool buffer;         /* a texel-buffer instruction: it has no dim */
    const char *purpose; /* of a helper or one of several ("gather 2 of 4"); else NULL */
};

/* What one invocation is spared, if each loop of unknown count runs once. Below 0, it is a cost. */
struct spv2mimg_saving {
    int64_t instructions, address_dwords, data_dwords;
};

struct spv2mimg_remark {
    const char *name; /* stable: "a16-lost" */
    const char *text;
    bool warning;                        /* the shader is probably wrong, not just slow */
    const char *fix;                     /* what to write instead */
    const struct spv2mimg_saving *saves; /* by the fix; NULL if that cannot be counted */
};

enum spv2mimg_kind {
    SPV2MIMG_SAMPLE,
    SPV2MIMG_GATHER,
    SPV2MIMG_LOAD,
    SPV2MIMG_STORE,
    SPV2MIMG_ATOMIC,
    SPV2MIMG_LOD_QUERY,
    SPV2MIMG_SIZE_QUERY, /* size, levels or samples */
    SPV2MIMG_OTHER,      /* another vendor's */
};

enum spv2mimg_use {
    SPV2MIMG_USED,
    SPV2MIMG_UNREAD,          /* nothing reads the result */
    SPV2MIMG_UNCALLED,        /* no entry point calls the function */
    SPV2MIMG_RULED_OUT,       /* a constant, or the control flow alone, keeps it from running */
    SPV2MIMG_SPECIALIZED_OUT, /* unused only under these values of the specialization constants */
};

/* A call on the way from an entry point to an operation. Names and places are as for operations. */
struct spv2mimg_call {
    const char *function, *file; /* the caller's */
    uint32_t line;
    const char *source;
    size_t word; /* of its OpFunctionCall; 0 if only debug information remembers the call */
    uint32_t function_id; /* the caller's */
};

struct spv2mimg_routine;

/* An image operation of the module, or an instance of one. */
struct spv2mimg_operation {
    const char *opcode;   /* "OpImageSampleImplicitLod" */
    const char *operands; /* "Bias|ConstOffset", or "" */
    const char *shape;    /* "2D array", "cube", "buffer"; NULL when the image is unreadable */
    enum spv2mimg_kind kind;
    uint32_t id; /* of the result; 0 without one */
    size_t word; /* where the instruction starts in the module */

    /* These are the module's bytes, not always UTF-8. Each is NULL, or 0, when unknown. */
    const char *function, *file;
    uint32_t line;
    const char *source; /* the text of that line, when the module holds it */

    enum spv2mimg_status status;
    const char *error; /* why there are no instructions; NULL when status is SPV2MIMG_OK */

    enum spv2mimg_use use;
    bool specialized; /* the instruction or the count rests on a specialization constant */
    bool waterfall;   /* a descriptor differs between lanes, so the instruction needs a loop */

    /* The most times that one invocation runs it. */
    uint64_t executions;
    /* The same, if no specialization constant ruled out any branch. */
    uint64_t variant_executions;
    /* Each of the two if every loop of unknown count ran no time, and if it ran once. */
    uint64_t executions_if_never, executions_if_once, variant_if_never, variant_if_once;
    /* The loops around it and its callers, and how many of them have no known count. */
    uint32_t loop_depth, unknown_loops;
    bool under_branch;

    /* Empty when they cannot be traced. A combined image and sampler is only in resources. */
    const struct spv2mimg_resource *const *resources, *const *samplers;
    size_t resource_count, sampler_count;

    const struct spv2mimg_instruction *const *instructions;
    size_t instruction_count;
    const char *descriptor_read; /* how the result is found, if no instruction is needed */

    const struct spv2mimg_remark *const *remarks;
    size_t remark_count;

    const struct spv2mimg_routine *routine; /* with SPV2MIMG_ROUTINES; see spv2mimg_routine.h */

    /*
     * With SPV2MIMG_EXPAND, what a driver makes of a used operation: an instance for each call path
     * and unrolled iteration, with alike ones taken together. Each has its own counts, resources,
     * instructions, remarks and routine, and no instances. One whose result is unread is left out.
     * The operation's own instructions suit them all, and its counts say how often the source runs
     * it, whether or not a copy is unread or merged.
     */
    const struct spv2mimg_operation *const *instances;
    size_t instance_count;
    const struct spv2mimg_call *const *calls; /* of an instance, outermost first */
    size_t call_count;
    /* Of an instance without instructions: the operation with this index does its work. */
    bool merged;
    size_t merged_into;

    /* What sets an unknown count: "params.taps", which can be assumed, or "a texel of depth". */
    const char *const *count_depends_on;
    size_t count_dependency_count;

    uint32_t function_id; /* of its OpFunction; 0 if debug information says that it was inlined */
    uint32_t function_loop_depth; /* of an instance: the loops around it that are not a caller's */
};

/* A total in which loops of unknown count stay apart: `open` is their part, if each ran once. */
struct spv2mimg_total {
    uint64_t known, open;
    uint32_t nesting; /* the most such loops around any of it; 0 exactly when open is */
};

/* What the instances on one way through the shader add up to. */
struct spv2mimg_path {
    const struct spv2mimg_total *instructions, *address_dwords, *data_dwords, *waterfall_loops;
    /* The longest chain of instructions in which each takes an operand from the one before. */
    const struct spv2mimg_total *depth;
    /* Read and written through storage images whose format is declared. */
    const struct spv2mimg_total *texel_bytes;
    /* Loads, stores and atomics on buffers, at addresses that differ between lanes. */
    const struct spv2mimg_total *buffer_accesses;
};

/* A branch or a discard by which a lane can skip image instructions. Its place is as a call's. */
struct spv2mimg_early_out {
    const char *function, *file;
    uint32_t line;
    const char *source;
    size_t word;
    bool discards;
};

/*
 * On the shortest path every branch costs its cheaper side. On the longest, one that is the same
 * for the whole wave costs its more expensive side, and one that can differ between lanes, both.
 */
struct spv2mimg_cost {
    enum spv2mimg_status status;
    const struct spv2mimg_path *shortest, *longest;
    /* The same, if no specialization constant ruled out any branch. */
    const struct spv2mimg_path *variant_shortest, *variant_longest;
    /* variant_shortest if each loop of unknown count ran twice, unless a lane breaks out. */
    const struct spv2mimg_path *variant_shortest_if_twice;
    /* The same, for a lane that is not discarded, if there can be one. */
    const struct spv2mimg_path *variant_shortest_kept;
    /* Among the variants, in the module's order. */
    const struct spv2mimg_early_out *const *early_outs;
    size_t early_out_count;
};

/* A source file whose text the module holds. The lines are the module's bytes, without newlines. */
struct spv2mimg_source {
    const char *file;
    const char *const *lines;
    size_t line_count;
};

struct spv2mimg;

/* options may be NULL. Returns NULL without memory, or for options that this version lacks. */
struct spv2mimg *spv2mimg_create(const struct spv2mimg_options *options);
void spv2mimg_destroy(struct spv2mimg *translator);

/*
 * Reads and analyses a module, in place of the last. Never NULL. The bytes must stay as they are,
 * and the result stays valid, until the next read.
 */
const struct spv2mimg_module *spv2mimg_read(struct spv2mimg *translator, const void *bytes,
                                            size_t size);

/*
 * Translates the module's index-th image operation. Never NULL: see its status. The result, with
 * all that it points to, stays valid until the next call on this translator.
 */
const struct spv2mimg_operation *spv2mimg_translate(struct spv2mimg *translator,
                                                    const struct mimg_target *target, size_t index);

/* The module's paths. Never NULL: see its status. Valid until the next call on this translator. */
const struct spv2mimg_cost *spv2mimg_find_cost(struct spv2mimg *translator,
                                               const struct mimg_target *target);

/* The index-th source file; NULL past the last, or without memory. Valid as the cost is. */
const struct spv2mimg_source *spv2mimg_source_at(struct spv2mimg *translator, size_t index);

/* Arithmetic on counts: it saturates, and keeps SPV2MIMG_UNKNOWN unless multiplied by zero. */
uint64_t spv2mimg_count_add(uint64_t a, uint64_t b);
uint64_t spv2mimg_count_multiply(uint64_t a, uint64_t b);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif

#endif
