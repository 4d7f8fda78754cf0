#include "spirv/grammar.h"

#include "grammar.inc"

const char *grammar_name(uint32_t opcode)
{
    return names + grammar_of(opcode)->name;
}
