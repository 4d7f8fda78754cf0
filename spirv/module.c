#include "spirv/module.h"

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "strings are read in place, which needs a little-endian host"
#endif

const uint32_t no_inst[10] = {0};

struct problem problem_at(const struct module *module, struct arena *arena, enum problem_kind kind,
                          const uint32_t *inst, const char *format, va_list arguments)
{
    const char *text = arena_vformat(arena, format, arguments);
    if (!inst)
        return (struct problem){kind, text};
    const char *name = grammar_name(inst_op(inst));
    if (!*name)
        name = arena_format(arena, "opcode %u", inst_op(inst));
    return (struct problem){
        kind, arena_format(arena, "word %td (%s): %s", inst - module->words, name, text)};
}

bool module_fail(struct module *module, enum problem_kind kind, const uint32_t *inst,
                 const char *format, ...)
{
    if (!module->problem.kind) {
        va_list arguments;
        va_start(arguments, format);
        module->problem = problem_at(module, module->arena, kind, inst, format, arguments);
        va_end(arguments);
    }
    return false;
}

const struct note *module_note(const struct module *module, uint32_t id)
{
    uint32_t op = inst_op(module_def(module, id));
    bool has_note = id < module->id_count && op != SpvOpLabel && op != SpvOpFunction &&
                    op != SpvOpExtInstImport;
    return &module->notes.at[has_note ? module->ids[id].link : 0];
}

uint32_t module_literal(const struct module *module, uint32_t id)
{
    const uint32_t *constant = module_def(module, id);
    if (inst_op(constant) != SpvOpConstant || inst_op(module_type(module, id)) != SpvOpTypeInt ||
        (inst_length(constant) > 4 && constant[4]))
        return NONE;
    return constant[3];
}

unsigned type_bits(const struct module *module, uint32_t type)
{
    const uint32_t *inst = module_def(module, type);
    if (inst_op(inst) == SpvOpTypeVector)
        inst = module_def(module, inst[2]);
    if (inst_op(inst) == SpvOpTypeInt)
        return inst[2] >= 8 && inst[2] <= 64 ? inst[2] : 0;
    /* A fourth word names an encoding other than IEEE's. */
    if (inst_op(inst) == SpvOpTypeFloat && inst_length(inst) == 3)
        return inst[2] == 16 || inst[2] == 32 || inst[2] == 64 ? inst[2] : 0;
    return inst_op(inst) == SpvOpTypeBool;
}

const uint32_t *module_variable_type(const struct module *module, uint32_t variable)
{
    const uint32_t *type = module_type(module, variable);
    const uint32_t *inst = module_def(module, variable);
    if (inst_op(inst) == ExtOpUntypedVariableKHR)
        type = module_def(module, inst_length(inst) > 4 ? inst[4] : 0);
    else if (inst_op(type) == SpvOpTypePointer)
        type = module_def(module, type[3]);
    /* An element's type comes before its array's, unless the module has a cycle. */
    while ((inst_op(type) == SpvOpTypeArray || inst_op(type) == SpvOpTypeRuntimeArray) &&
           module_def(module, type[2]) < type && module_def(module, type[2]) != no_inst)
        type = module_def(module, type[2]);
    return type;
}

const char *module_heap_name(const struct module *module, uint32_t variable)
{
    uint32_t word = module_note(module, variable)->built_in,
             built_in = word ? module->words[word] : NONE;
    if (built_in == ExtBuiltInResourceHeapEXT)
        return "ResourceHeap";
    return built_in == ExtBuiltInSamplerHeapEXT ? "SamplerHeap" : NULL;
}
