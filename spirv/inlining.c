#include "spirv/inlining.h"

#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>

#include "spirv/source.h"

#define DEBUG(name) NonSemanticShaderDebugInfo100Debug##name

enum { FIRST_OPERAND = 5, MAX_NESTED_BLOCKS = 64 };

/* Operands, counted from the first. */
enum { SCOPE_SCOPE, SCOPE_INLINED_AT };
enum { INLINED_AT_LINE, INLINED_AT_SCOPE, INLINED_AT_OUTER };
enum { FUNCTION_NAME, FUNCTION_SOURCE = 2 };
enum { BLOCK_SOURCE, BLOCK_PARENT = 3 };
enum { SOURCE_FILE };

/* 0 unless the instruction is that one, and has that operand. */
static uint32_t operand_of(const struct module *module, const uint32_t *inst, uint32_t kind,
                           uint32_t operand)
{
    bool has_it = inst_is_extended(inst) && inst_length(inst) > FIRST_OPERAND + operand &&
                  inst[4] == kind &&
                  module_link(module, inst[3], SpvOpExtInstImport) == SET_DEBUG_INFO;
    return has_it ? inst[FIRST_OPERAND + operand] : 0;
}

static const char *function_around(const struct module *module, uint32_t scope)
{
    for (unsigned i = 0; i < MAX_NESTED_BLOCKS; i++) {
        uint32_t parent =
            operand_of(module, module_def(module, scope), DEBUG(LexicalBlock), BLOCK_PARENT);
        if (!parent)
            break;
        scope = parent;
    }
    return source_string(
        module, operand_of(module, module_def(module, scope), DEBUG(Function), FUNCTION_NAME));
}

static uint32_t file_of(const struct module *module, uint32_t scope)
{
    const uint32_t *inst = module_def(module, scope);
    uint32_t source = operand_of(module, inst, DEBUG(LexicalBlock), BLOCK_SOURCE) |
                      operand_of(module, inst, DEBUG(Function), FUNCTION_SOURCE);
    return operand_of(module, module_def(module, source), DEBUG(Source), SOURCE_FILE);
}

static uint32_t innermost_call(const struct module *module, uint32_t scope)
{
    return scope ? operand_of(module, module->words + scope, DEBUG(Scope), SCOPE_INLINED_AT) : 0;
}

uint32_t inlined_calls(const struct module *module, uint32_t scope, struct inlined_call *calls,
                       uint32_t most)
{
    uint32_t count = 0;
    for (uint32_t call = innermost_call(module, scope); call && count < most; count++) {
        const uint32_t *inst = module_def(module, call);
        uint32_t caller = operand_of(module, inst, DEBUG(InlinedAt), INLINED_AT_SCOPE);
        uint32_t line =
            module_literal(module, operand_of(module, inst, DEBUG(InlinedAt), INLINED_AT_LINE));
        if (!caller)
            break;
        calls[count] = (struct inlined_call){function_around(module, caller),
                                             file_of(module, caller), line == NONE ? 0 : line};
        call = operand_of(module, inst, DEBUG(InlinedAt), INLINED_AT_OUTER);
    }
    return count;
}

const char *inlined_function(const struct module *module, uint32_t scope)
{
    if (!innermost_call(module, scope))
        return NULL;
    return function_around(module,
                           operand_of(module, module->words + scope, DEBUG(Scope), SCOPE_SCOPE));
}

uint32_t first_call_on_line(const struct module *module, uint32_t index)
{
    enum { MOST_ON_LINE = 64 };
    const struct call *call = &module->calls.at[index];
    uint32_t first = index;
    for (uint32_t back = 1; call->place.line && back <= index && back <= MOST_ON_LINE; back++) {
        const struct call *other = call - back;
        if (other->caller != call->caller || other->place.line != call->place.line ||
            other->place.file != call->place.file)
            break;
        first = other->callee == call->callee ? index - back : first;
    }
    return first;
}
