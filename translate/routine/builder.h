/*
 * Adds operations to a routine. Formulas can use any value anywhere: the builder folds constants,
 * reuses what it has already computed, and keeps to the target's limits on sources. Nothing removes
 * dead code, so build only what will be read.
 */
#ifndef TRANSLATE_ROUTINE_BUILDER_H
#define TRANSLATE_ROUTINE_BUILDER_H

#include "translate/routine/code.h"

#define NO_VALUE ((struct value){0})

static inline struct value constant(uint32_t bits)
{
    return (struct value){VALUE_CONSTANT, .n = bits};
}

/* An f16 or an f32. */
struct value float_constant(double real, unsigned bits);
/* Of an f32. Only an arithmetic operation or a select may read these. */
struct value negated_value(struct value value);
struct value absolute_value(struct value value);

struct value new_variables(struct code *code, enum value_kind kind, unsigned count);
struct value fixed_registers(struct code *code, enum value_kind kind, unsigned first,
                             unsigned count);

/* A vector operation without side effects. It may come to a constant, or to one of its sources. */
struct value build1(struct code *code, enum opcode opcode, struct value a);
struct value build2(struct code *code, enum opcode opcode, struct value a, struct value b);
struct value build3(struct code *code, enum opcode opcode, struct value a, struct value b,
                    struct value c);

struct value build_select(struct code *code, struct value mask, struct value if_set,
                          struct value if_clear);
/* The low halves of two values. */
struct value build_pack(struct code *code, struct value low, struct value high);
struct value in_vgpr(struct code *code, struct value value);

/* Adds the operation just as it is given. The pointer holds until the next one is added. */
struct operation *add_code(struct code *code, enum opcode opcode, struct value result,
                           struct value a, struct value b);

#endif
