/*
 * Puts a wait before each instruction that the hardware would let read a register too soon.
 * routines.md lists the hazards. Looking back in a straight line is enough, because every
 * round of a loop ends with an image instruction and its wait, which settle them all.
 */
#include "translate/routine/builder.h"

enum {
    TRANSCENDENTAL_REACH = 6, /* vector instructions */
    SHORT_ADDRESS = 5,        /* scattered entries */
};

static bool overlap(const struct code *code, struct machine_value a, struct machine_value b)
{
    if (!(is_vector(a) && is_vector(b)) && !(is_scalar(a) && is_scalar(b)))
        return false;
    return register_of(code, a) < register_of(code, b) + b.count &&
           register_of(code, b) < register_of(code, a) + a.count;
}

static bool feeds(const struct code *code, const struct operation *writer,
                  const struct operation *reader)
{
    for (unsigned i = 0; i < reader->source_count; i++)
        if (overlap(code, writer->result, reader->source[i]))
            return true;
    return false;
}

static bool writes_scalar(const struct code *code, const struct operation *operation, unsigned reg)
{
    return is_scalar(operation->result) && register_of(code, operation->result) == reg;
}

static void add_wait(struct code *code, enum opcode wait)
{
    add_code(code, wait, NO_VALUE, NO_VALUE, NO_VALUE);
}

static void add_wait_states(struct code *code, unsigned count)
{
    add_code(code, OP_NOP, NO_VALUE, constant(count - 1), NO_VALUE);
}

/* The n-th last of the operations so far, from 0; NULL past the first, or at an access. */
static const struct operation *earlier(const struct code *code, uint32_t n)
{
    if (n >= code->operations.count)
        return NULL;
    const struct operation *operation = &code->operations.at[code->operations.count - 1 - n];
    return operation->opcode == OP_ACCESS ? NULL : operation;
}

static void wait_for_descriptor(struct code *code)
{
    const struct operation *before;
    for (unsigned n = 0; n < code->isa.descriptor_wait_states && (before = earlier(code, n)); n++) {
        if (before->opcode == OP_FIRST_LANE) {
            add_wait_states(code, code->isa.descriptor_wait_states - n);
            return;
        }
    }
}

static void part_exec_from_long_address(struct code *code, const struct operation *access)
{
    const struct operation *before = earlier(code, 0);
    if (access->source_count > SHORT_ADDRESS && !address_is_in_a_row(code, access) && before &&
        writes_scalar(code, before, EXEC_REGISTER))
        add_wait_states(code, 1);
}

static void wait_for_transcendental(struct code *code, const struct operation *reader)
{
    const struct operation *before;
    unsigned between = 0;
    for (uint32_t n = 0; between < TRANSCENDENTAL_REACH && (before = earlier(code, n)); n++) {
        if (before->opcode == OP_WAIT_VGPR)
            return;
        if (opcode_is(before->opcode, IS_TRANSCENDENTAL) && feeds(code, before, reader)) {
            add_wait(code, OP_WAIT_VGPR);
            return;
        }
        between += opcode_is(before->opcode, IS_VALU);
    }
}

/* Whether the reader must have this wait between itself and the writer. */
static bool needs_scalar_wait(const struct code *code, const struct operation *writer,
                              const struct operation *reader, enum opcode wait)
{
    if (!is_scalar(writer->result) || writes_scalar(code, writer, EXEC_REGISTER) ||
        !feeds(code, writer, reader))
        return false;
    if (opcode_is(writer->opcode, IS_SALU))
        return wait == OP_WAIT_SALU;
    if (!opcode_is(reader->opcode, IS_VALU))
        return false;
    return wait == (writes_scalar(code, writer, VCC_REGISTER) ? OP_WAIT_VCC : OP_WAIT_SGPR);
}

/* Only an SGPR that the VALU has ever read is at risk, but the caller may have read any. */
static void wait_for_scalar(struct code *code, const struct operation *reader, enum opcode wait)
{
    const struct operation *before;
    for (uint32_t n = 0; (before = earlier(code, n)) && before->opcode != wait; n++) {
        if (needs_scalar_wait(code, before, reader, wait)) {
            add_wait(code, wait);
            return;
        }
    }
}

static void prepare_for(struct code *code, const struct operation *operation)
{
    if (operation->opcode == OP_ACCESS) {
        wait_for_descriptor(code);
        if (code->isa.long_address_hazard)
            part_exec_from_long_address(code, operation);
        return;
    }
    if (code->isa.transcendental_hazard && opcode_is(operation->opcode, IS_VALU))
        wait_for_transcendental(code, operation);
    if (code->isa.scalar_write_hazard) {
        wait_for_scalar(code, operation, OP_WAIT_SGPR); /* that the VALU wrote */
        wait_for_scalar(code, operation, OP_WAIT_VCC);  /* likewise, with a counter of its own */
        wait_for_scalar(code, operation, OP_WAIT_SALU); /* anything that the SALU wrote */
    }
}

void avoid_hazards(struct code *code)
{
    operation_vector bare = code->operations;
    code->operations = (operation_vector)SMALL_VECTOR(code->arena, struct operation);
    for (uint32_t i = 0; i < bare.count; i++) {
        prepare_for(code, &bare.at[i]);
        VECTOR_PUSH(code->arena, code->operations, bare.at[i]);
    }
}
