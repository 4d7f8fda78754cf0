/*
 * A SPIR-V module, checked and indexed. After module_read, every instruction lies inside the
 * module, every one but an image operation has its required operands, and functions and blocks are
 * whole. What an operand refers to is checked by whoever reads it.
 */
#ifndef SPIRV_MODULE_H
#define SPIRV_MODULE_H

#include <string.h>

#include "spirv/grammar.h"
#include "spirv/problem.h"
#include "support/arena.h"

#define NONE UINT32_MAX

enum id_flag {
    ID_TYPED = 1 << 0,   /* word 1 of its definition is its type */
    ID_GUESSED = 1 << 1, /* it looks like the result of an opcode that we do not know */
    ID_NONUNIFORM = 1 << 2,
    ID_RELAXED = 1 << 3,
    ID_COHERENT = 1 << 4,
    ID_ROUNDED = 1 << 5,     /* a conversion with a required rounding mode */
    ID_DERIVATIVES = 1 << 6, /* an entry point that asks for them, outside the fragment stage */
    ID_LINKED = 1 << 7,
};

enum extension_set { SET_OTHER, SET_GLSL, SET_DEBUG_INFO, SET_NO_MEANING };

struct id {
    uint32_t word, name; /* where its definition and its name are; 0 without one */
    /* A label's block, a function's index, an import's set; otherwise its note, or 0. */
    unsigned link : 24;
    unsigned flags : 8;
};

enum note_flag {
    NOTE_PRECISE = 1 << 0, /* its arithmetic must be done as it is written */
    NOTE_VOLATILE = 1 << 1,
    NOTE_ALIASED = 1 << 2,
    NOTE_READ_ONLY = 1 << 3,
    NOTE_BUFFER_BLOCK = 1 << 4,
    NOTE_FLAT = 1 << 5,    /* of a struct: some member is */
    NOTE_UNIFORM = 1 << 6, /* it is the same in all lanes of a wave */
};

/* What few ids have. Each of the first members is the word that holds it, or 0. */
struct note {
    uint32_t set, binding, spec_id, built_in;
    uint32_t source; /* of a file name: the instruction that has its text */
    uint16_t flags, read_only_members;
};

/* What debug information says of an instruction. Each member is 0 when it is unknown. */
struct debug_place {
    uint32_t file, line; /* the file is the id of an OpString */
    uint32_t scope;      /* the word of a DebugScope */
};

struct block {
    uint32_t function, begin, terminator;
    uint32_t first_call, first_site;
    uint32_t loop_merge; /* the word of its OpLoopMerge, or 0 */
    bool has_phis;
    struct debug_place place; /* of its terminator */
};

struct function {
    uint32_t begin;
    uint32_t first_block, block_count; /* no blocks: only declared */
    uint32_t first_call, call_count;
};

struct call {
    uint32_t word, block, caller, callee;
    struct debug_place place;
};

struct entry_point {
    uint32_t word, function;
};

/* The place of an image operation. */
struct module_site {
    uint32_t word, block, function;
    struct debug_place place;
};

/* What the execution modes ask of arithmetic. Each member is a sum of the widths that it holds for.
 */
struct float_modes {
    uint8_t rounded, truncated; /* they have a rounding mode; and it is toward zero */
    uint8_t flushed;            /* denormals become zero */
    uint8_t preserved;          /* signed zeros, infinities and NaNs must be kept */
    bool differ;                /* not every entry point may have them */
};

/* Whether a compiler may take floats of that width for finite numbers, with none to flush. */
static inline bool floats_are_loose(const struct float_modes *modes, unsigned bits)
{
    return !((modes->preserved | modes->flushed) & bits);
}

struct module {
    struct arena *arena;
    struct problem problem; /* the first one */

    const uint32_t *words, *end;
    const uint32_t *declarations, *functions_begin; /* the first type, and the first function */
    uint32_t bound;
    uint32_t id_count; /* the size of ids: under bound when the header overstates it */
    struct id *ids;
    VECTOR(struct note) notes;

    VECTOR(struct function) functions;
    VECTOR(struct block) blocks;
    VECTOR(struct call) calls;
    VECTOR(struct entry_point) entry_points;
    VECTOR(struct module_site) sites;

    bool has_unknown_opcodes, has_nonuniform, has_precise, has_coherent, has_heaps;
    bool has_buffer_blocks;  /* so that the Uniform storage class may be written */
    bool aliases_by_default; /* any two variables may be the same memory */
    bool gather_bias_lod, multiview;
    bool has_other_sets, has_specs, has_uniform, has_volatile, has_kill, has_demote, has_ray_stages;
    bool is_glsl; /* so that a global without an initializer is undefined; HLSL's is zero */
    struct float_modes floats;
    /* Words of instructions. Those of the last two name constants, which are defined only later. */
    index_vector types, workgroup_sizes, fast_math_defaults;
};

/* False, with module->problem, when nothing can be translated. The bytes are used in place. */
bool module_read(struct module *module, struct arena *arena, const void *bytes, size_t size);

/* Makes "word 12 (OpLoad): ..."; without an instruction, the text alone. */
struct problem problem_at(const struct module *module, struct arena *arena, enum problem_kind kind,
                          const uint32_t *inst, const char *format, va_list arguments)
    PRINTF_LIKE(5, 0);
/* Keeps the module's first problem. Returns false. */
bool module_fail(struct module *module, enum problem_kind kind, const uint32_t *inst,
                 const char *format, ...) PRINTF_LIKE(4, 5);

/* The string that starts at a word of an instruction, or NULL if it does not end there. */
static inline const char *inst_string(const uint32_t *inst, uint32_t at)
{
    uint32_t length = inst_length(inst);
    /* The last word of a string holds its NUL, and the padding after that is zero too. */
    if (at < length &&
        (inst[length - 1] >> 24 == 0 || memchr(inst + at, 0, (length - at) * sizeof *inst) != NULL))
        return (const char *)(inst + at);
    return NULL;
}

/* An OpNop, long enough to be read as any type. It stands in for a missing definition. */
extern const uint32_t no_inst[10];

static inline const uint32_t *module_def(const struct module *module, uint32_t id)
{
    return id < module->id_count && module->ids[id].word ? module->words + module->ids[id].word
                                                         : no_inst;
}

static inline bool module_flag(const struct module *module, uint32_t id, enum id_flag flag)
{
    return id < module->id_count && module->ids[id].flags & flag;
}

static inline uint32_t module_type_id(const struct module *module, uint32_t id)
{
    return module_flag(module, id, ID_TYPED) ? module_def(module, id)[1] : 0;
}

static inline const uint32_t *module_type(const struct module *module, uint32_t id)
{
    return module_def(module, module_type_id(module, id));
}

/* The link of an id that `op` defines; NONE for any other id. */
static inline uint32_t module_link(const struct module *module, uint32_t id, SpvOp op)
{
    return inst_op(module_def(module, id)) == op ? (uint32_t)module->ids[id].link : NONE;
}

/* An unknown instruction outside the functions whose result has no type is taken for one. */
static inline bool module_is_type(const struct module *module, uint32_t id)
{
    return grammar_of(inst_op(module_def(module, id)))->family == FAMILY_TYPE ||
           (module_flag(module, id, ID_GUESSED) && !module_flag(module, id, ID_TYPED));
}

static inline bool module_defines_type(const struct module *module, const uint32_t *inst)
{
    return inst_length(inst) > 1 && module_def(module, inst[1]) == inst &&
           module_is_type(module, inst[1]);
}

/* All zero for an id without one. */
const struct note *module_note(const struct module *module, uint32_t id);

static inline bool module_is_precise(const struct module *module, uint32_t id)
{
    return module->has_precise && module_note(module, id)->flags & NOTE_PRECISE;
}

/* NULL without one, and for "". */
static inline const char *module_name(const struct module *module, uint32_t id)
{
    uint32_t word = id < module->id_count ? module->ids[id].name : 0;
    return word && *(const char *)(module->words + word) ? (const char *)(module->words + word)
                                                         : NULL;
}

/* The value of an integer OpConstant, if it fits; otherwise NONE. */
uint32_t module_literal(const struct module *module, uint32_t id);

/* The storage class of a typed or untyped variable; NONE for any other id. */
static inline uint32_t module_variable_storage(const struct module *module, uint32_t id)
{
    const uint32_t *inst = module_def(module, id);
    return inst_op(inst) == SpvOpVariable || inst_op(inst) == ExtOpUntypedVariableKHR ? inst[3]
                                                                                      : NONE;
}

/* Typed and untyped pointers both have it in word 2 of their type. */
static inline uint32_t module_pointer_storage(const struct module *module, uint32_t pointer)
{
    const uint32_t *type = module_type(module, pointer);
    return inst_length(type) > 2 ? type[2] : NONE;
}

/* How many words each case's value takes in an OpSwitch. */
static inline uint32_t switch_literal_words(const struct module *module, const uint32_t *inst)
{
    const uint32_t *type = module_type(module, inst[1]);
    return inst_op(type) == SpvOpTypeInt && type[2] > 32 ? 2 : 1;
}

/* "ResourceHeap" or "SamplerHeap" for a descriptor heap; otherwise NULL. */
const char *module_heap_name(const struct module *module, uint32_t variable);

/* The type of a variable, or of its elements if it is an array. */
const uint32_t *module_variable_type(const struct module *module, uint32_t variable);

/* The width of a scalar or of a vector's components: 1 for bool, and 0 if we cannot fold it. */
unsigned type_bits(const struct module *module, uint32_t type);

/* The id that an instruction gives a value, or 0. */
static inline uint32_t module_result(const struct module *module, const uint32_t *inst)
{
    bool defines = inst_length(inst) > 2 && module_def(module, inst[2]) == inst;
    return defines && module_flag(module, inst[2], ID_TYPED) ? inst[2] : 0;
}

/* Whether the instruction is debug information, which changes nothing. */
static inline bool module_is_debug(const struct module *module, const uint32_t *inst)
{
    if (!inst_is_extended(inst))
        return inst_op(inst) == SpvOpLine || inst_op(inst) == SpvOpNoLine;
    uint32_t set = module_link(module, inst[3], SpvOpExtInstImport);
    return set == SET_DEBUG_INFO || set == SET_NO_MEANING;
}

#endif
