/*
 * Adds operations to a routine. Formulas can use any value anywhere: the builder folds constants,
 * reuses what it has already computed, and keeps to the target's limits on sources. Nothing removes
 * dead code, so build only what will be read.
 */
#ifndef TRANSLATE_ROUTINE_BUILDER_H
#define TRANSLATE_ROUTINE_BUILDER_H

#include "translate/routine/code.h"

#define NO_VALUE ((struct machine_value){0})

static inline struct machine_value constant(uint32_t bits)
{
    return (struct machine_value){VALUE_CONSTANT, .n = bits};
}

/* An f16 or an f32. */
struct machine_value float_constant(double real, unsigned bits);
/* Of an f32. Only an arithmetic operation or a select may read these. */
struct machine_value negated_value(struct machine_value value);
struct machine_value absolute_value(struct machine_value value);

struct machine_value new_variables(struct code *code, enum machine_value_kind kind, unsigned count);
struct machine_value fixed_registers(struct code *code, enum machine_value_kind kind,
                                     unsigned first, unsigned count);

/* A vector operation without side effects. It may come to a constant, or to one of its sources. */
struct machine_value build1(struct code *code, enum opcode opcode, struct machine_value a);
struct machine_value build2(struct code *code, enum opcode opcode, struct machine_value a,
                            struct machine_value b);
struct machine_value build3(struct code *code, enum opcode opcode, struct machine_value a,
                            struct machine_value b, struct machine_value c);

struct machine_value build_select(struct code *code, struct machine_value mask,
                                  struct machine_value if_set, struct machine_value if_clear);
/* The low halves of two values. */
struct machine_value build_pack(struct code *code, struct machine_value low,
                                struct machine_value high);
struct machine_value in_vgpr(struct code *code, struct machine_value value);

/* Adds the operation just as it is given. The pointer holds until the next one is added. */
struct operation *add_code(struct code *code, enum opcode opcode, struct machine_value result,
                           struct machine_value a, struct machine_value b);

#endif
