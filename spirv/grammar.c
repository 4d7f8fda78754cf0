#include "spirv/grammar.h"

#define EXTENSION_ROW(name, opcode, family, has_type, has_result, least_words, leading_ids)        \
    [opcode] = {0, FAMILY_##family, has_type, has_result, 0, least_words, leading_ids},
#include "grammar.inc"

const char *grammar_name(uint32_t opcode)
{
    switch (opcode) {
#define EXTENSION(name, opcode, ...)                                                               \
    case opcode:                                                                                   \
        return "Op" #name;
#include "spirv/extensions.def"
#undef EXTENSION
    default:
        return names + grammar_of(opcode)->name;
    }
}
