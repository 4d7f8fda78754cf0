#include "translate/routine/builder.h"

#include "support/number.h"
#include "translate/routine/fold.h"

#define SIGN_BIT UINT32_C(0x80000000)

struct machine_value float_constant(double real, unsigned bits)
{
    return constant((uint32_t)number_from_double(real, bits));
}

struct machine_value negated_value(struct machine_value value)
{
    if (is_constant(value))
        return constant(value.n ^ SIGN_BIT);
    value.negated = !value.negated;
    return value;
}

struct machine_value absolute_value(struct machine_value value)
{
    if (is_constant(value))
        return constant(value.n & ~SIGN_BIT);
    value.negated = false;
    value.absolute = true;
    return value;
}

struct machine_value new_variables(struct code *code, enum machine_value_kind kind, unsigned count)
{
    struct machine_value value = {(uint8_t)kind, (uint8_t)count, .n = code->variables.count};
    for (unsigned i = 0; i < count; i++)
        VECTOR_PUSH(code->arena, code->variables,
                    (struct virtual_register){.is_vector = is_vector(value)});
    return value;
}

struct machine_value fixed_registers(struct code *code, enum machine_value_kind kind,
                                     unsigned first, unsigned count)
{
    struct machine_value value = new_variables(code, kind, count);
    for (unsigned i = 0; i < count; i++) {
        code->variables.at[value.n + i].fixed = true;
        code->variables.at[value.n + i].reg = (uint8_t)(first + i);
    }
    return value;
}

static struct operation *append(struct code *code, struct operation operation)
{
    operation.purpose = opcode_is(operation.opcode, IS_WAIT) ? SPV2MIMG_FOR_WAIT : code->purpose;
    VECTOR_PUSH(code->arena, code->operations, operation);
    return &code->operations.at[code->operations.count - 1];
}

struct operation *add_code(struct code *code, enum opcode opcode, struct machine_value result,
                           struct machine_value a, struct machine_value b)
{
    unsigned count = b.kind ? 2 : a.kind ? 1 : 0;
    return append(code, (struct operation){opcode, .result = result, .source_count = count,
                                           .source = {a, b}});
}

static bool is_plain(struct machine_value value)
{
    return !value.negated && !value.absolute;
}

static bool is_plain_vector(struct machine_value value)
{
    return is_vector(value) && is_plain(value);
}

static bool is_literal(struct machine_value value)
{
    return is_constant(value) && !is_inline_constant(value.n);
}

static bool same_value(struct machine_value a, struct machine_value b)
{
    return a.kind == b.kind && a.n == b.n && a.negated == b.negated && a.absolute == b.absolute;
}

/* Adds the operation, unless the same one is there already. */
static struct machine_value compute(struct code *code, struct operation operation,
                                    enum machine_value_kind kind)
{
    for (uint32_t i = 0; i < code->operations.count; i++) {
        const struct operation *old = &code->operations.at[i];
        if (old->opcode == operation.opcode && old->reusable &&
            same_value(old->source[0], operation.source[0]) &&
            same_value(old->source[1], operation.source[1]) &&
            same_value(old->source[2], operation.source[2]))
            return old->result;
    }
    operation.reusable = true;
    operation.result = new_variables(code, kind, kind == VALUE_MASK ? code->isa.mask_dwords : 1);
    if (operation.opcode == OP_ADD_INT && code->isa.add_carries)
        operation.carry = new_variables(code, VALUE_MASK, code->isa.mask_dwords);
    return append(code, operation)->result;
}

static struct machine_value moved_to(struct code *code, enum machine_value_kind kind,
                                     struct machine_value value)
{
    enum opcode move = kind == VALUE_VECTOR ? OP_MOVE : OP_S_MOVE;
    return compute(code, (struct operation){move, .source_count = 1, .source = {value}}, kind);
}

struct machine_value in_vgpr(struct code *code, struct machine_value value)
{
    return is_vector(value) ? value : moved_to(code, VALUE_VECTOR, value);
}

static void swap_factors(struct operation *operation)
{
    struct machine_value first = operation->source[0];
    operation->source[0] = operation->source[1];
    operation->source[1] = first;
}

static bool has_short_form(const struct operation *operation)
{
    return opcode_is(operation->opcode, HAS_SHORT_FORM) && is_plain(operation->source[0]) &&
           (operation->source_count == 1 || is_plain_vector(operation->source[1]));
}

/* A multiply-add has two opcodes of its own for a literal. */
static bool take_literal_form(struct operation *operation)
{
    const struct machine_value *source = operation->source;
    if (operation->opcode != OP_MAD || !is_plain_vector(source[0]))
        return false;
    if (is_plain_vector(source[1]) && is_literal(source[2]))
        operation->opcode = OP_MAD_ADDEND;
    else if (is_literal(source[1]) && is_plain_vector(source[2]))
        operation->opcode = OP_MAD_FACTOR;
    return operation->opcode != OP_MAD;
}

/* Moves to registers the sources that no encoding of the operation could hold. */
static void legalize(struct code *code, struct operation *operation)
{
    if (take_literal_form(operation))
        return;
    if (opcode_is(operation->opcode, COMMUTES) && !is_vector(operation->source[1]))
        swap_factors(operation);

    bool takes_literal = code->isa.long_literals || has_short_form(operation);
    unsigned scalars_left = code->isa.scalar_sources;
    for (unsigned i = operation->source_count; i-- > 0;) { /* a select's mask first */
        struct machine_value *source = &operation->source[i];
        if (!is_scalar(*source) && !is_literal(*source))
            continue;
        bool excess_literal = is_literal(*source) && !takes_literal;
        if (scalars_left == 0 || (excess_literal && code->isa.long_literals)) {
            *source = in_vgpr(code, *source);
            continue;
        }
        takes_literal &= !is_literal(*source);
        scalars_left--;
        if (excess_literal)
            *source = moved_to(code, VALUE_SCALAR, *source);
    }
}

/* The source that the operation would return unchanged, if there is one. */
static struct machine_value unchanged_source(const struct operation *operation)
{
    struct machine_value neutral = NO_VALUE;
    if (operation->opcode == OP_ADD_INT || operation->opcode == OP_OR)
        neutral = constant(0);
    else if (operation->opcode == OP_MUL || operation->opcode == OP_MUL_F16)
        neutral = float_constant(1, operation->opcode == OP_MUL ? 32 : 16);
    for (unsigned i = 0; i < 2 && neutral.kind; i++)
        if (same_value(operation->source[i], neutral) && is_plain(operation->source[1 - i]))
            return operation->source[1 - i];
    return NO_VALUE;
}

struct machine_value build3(struct code *code, enum opcode opcode, struct machine_value a,
                            struct machine_value b, struct machine_value c)
{
    unsigned count = c.kind ? 3 : b.kind ? 2 : 1;
    struct operation operation = {opcode, .source_count = count, .source = {a, b, c}};
    uint32_t folded;
    if (is_constant(a) && b.kind <= VALUE_CONSTANT && c.kind <= VALUE_CONSTANT &&
        fold_constants(opcode, (const uint32_t[]){a.n, b.n, c.n}, &folded))
        return constant(folded);
    struct machine_value same = unchanged_source(&operation);
    if (same.kind)
        return same;
    legalize(code, &operation);
    return compute(code, operation, opcode_is(opcode, MAKES_MASK) ? VALUE_MASK : VALUE_VECTOR);
}

struct machine_value build2(struct code *code, enum opcode opcode, struct machine_value a,
                            struct machine_value b)
{
    return build3(code, opcode, a, b, NO_VALUE);
}

struct machine_value build1(struct code *code, enum opcode opcode, struct machine_value a)
{
    return build3(code, opcode, a, NO_VALUE, NO_VALUE);
}

struct machine_value build_select(struct code *code, struct machine_value mask,
                                  struct machine_value if_set, struct machine_value if_clear)
{
    if (is_constant(mask))
        return mask.n ? if_set : if_clear;
    if (same_value(if_set, if_clear))
        return if_set;
    return build3(code, OP_SELECT, if_clear, if_set, mask);
}

/* Not v_pack_b32_f16: as a float operation, it may flush what is really an integer. */
struct machine_value build_pack(struct code *code, struct machine_value low,
                                struct machine_value high)
{
    if (is_vector(low) && is_vector(high))
        return build3(code, OP_PERMUTE, high, low, constant(0x05040100));
    low = build2(code, OP_AND, constant(0xffff), low);
    return build2(code, OP_OR, low, build2(code, OP_SHIFT_LEFT, constant(16), high));
}
