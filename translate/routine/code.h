/*
 * A routine while it is being made: a list of operations on variables of one dword. Each variable
 * gets a register when the list is complete.
 */
#ifndef TRANSLATE_ROUTINE_CODE_H
#define TRANSLATE_ROUTINE_CODE_H

#include "translate/plan.h"
#include "translate/routine/isa.h"

/* Scalar registers, numbered as the hardware does. */
enum {
    IMAGE_REGISTER = 0,
    SAMPLER_REGISTER = 8,
    FIRST_FREE_SGPR = 12,
    RETURN_REGISTER = 30,
    VCC_REGISTER = 106,
    EXEC_REGISTER = 126,
    REGISTER_LIMIT = 128, /* in either file */
};

enum machine_value_kind {
    VALUE_NONE,
    VALUE_CONSTANT,
    VALUE_VECTOR,
    VALUE_SCALAR,
    VALUE_MASK, /* a comparison's: scalar, and best in vcc */
};

/* A constant, or variables that must lie in consecutive registers. */
struct machine_value {
    uint8_t kind;  /* enum machine_value_kind */
    uint8_t count; /* of variables: 0 for a constant */
    bool negated, absolute;
    uint32_t n; /* the constant's bits, or the first variable */
};

struct virtual_register {
    bool is_vector;
    bool fixed;      /* the convention names its register */
    bool spans_loop; /* every round uses it in all lanes, served or not */
    uint8_t reg;
};

enum { MAX_SOURCES = MIMG_MAX_ADDRESS };

struct operation {
    enum opcode opcode;
    enum spv2mimg_purpose purpose;
    bool starts_loop;
    bool reusable; /* its result is never written again, and may lie anywhere */
    struct machine_value result, carry;
    unsigned source_count;
    struct machine_value source[MAX_SOURCES];

    /* Of OP_ACCESS, whose sources are the entries of its address. */
    const struct plan_step *step;
    struct machine_value row; /* consecutive registers that hold the end of the address, if any */
    struct machine_value
        data;           /* what it reads besides; if it has a result too, they are the same */
    bool keeps_address; /* its result must not overlap an address that is in flight */
};

typedef VECTOR(struct operation) operation_vector;

/* Most routines are tiny, and thousands can share an arena, so their vectors start small. */
enum { USUAL_ROUTINE_SIZE = 6 };
#define SMALL_VECTOR(arena, type)                                                                  \
    {                                                                                              \
        ARENA_ARRAY(arena, type, USUAL_ROUTINE_SIZE), 0, USUAL_ROUTINE_SIZE                        \
    }

/* An input or an output. */
struct parameter {
    struct spv2mimg_parameter about; /* without registers */
    struct machine_value value;
};

typedef VECTOR(struct parameter) parameter_vector;

struct code {
    const struct plan *plan;
    struct arena *arena;
    struct isa isa;
    enum spv2mimg_purpose purpose; /* of the operations that are added next */

    operation_vector operations;
    VECTOR(struct virtual_register) variables;
    parameter_vector inputs, outputs;
};

static inline bool is_constant(struct machine_value value)
{
    return value.kind == VALUE_CONSTANT;
}

static inline bool is_vector(struct machine_value value)
{
    return value.kind == VALUE_VECTOR;
}

static inline bool is_scalar(struct machine_value value)
{
    return value.kind == VALUE_SCALAR || value.kind == VALUE_MASK;
}

/* Some of a value's variables. */
static inline struct machine_value part_of(struct machine_value value, unsigned first,
                                           unsigned count)
{
    return (struct machine_value){value.kind, (uint8_t)count, .n = value.n + first};
}

/* The first register of a value that has one. */
static inline unsigned register_of(const struct code *code, struct machine_value value)
{
    return code->variables.at[value.n].reg;
}

/* The registers in an image instruction's data field. */
static inline struct machine_value access_data(const struct operation *access)
{
    return access->data.kind ? access->data : access->result;
}

/* Whether the entries of its address have got registers that need no scattered encoding. */
static inline bool address_is_in_a_row(const struct code *code, const struct operation *access)
{
    for (unsigned i = 1; i < access->source_count; i++)
        if (register_of(code, access->source[i]) != register_of(code, access->source[0]) + i)
            return false;
    return true;
}

static inline bool access_writes(const struct access *access)
{
    return access->action == ACCESS_STORE || access->action == ACCESS_ATOMIC;
}

static inline bool step_has_sampler(const struct plan_step *step)
{
    enum mimg_operation operation = mimg_opcode_operation(step->inst.opcode);
    return operation == MIMG_SAMPLE || operation == MIMG_GATHER4 || operation == MIMG_GET_LOD;
}

/* Whether the lod comes from the coordinates of the other lanes in each quad. */
static inline bool takes_derivatives(const struct plan *plan)
{
    enum { EXPLICIT = MIMG_VARIANT_D | MIMG_VARIANT_L | MIMG_VARIANT_LZ };
    for (unsigned i = 0; i < plan->step_count; i++)
        if (step_has_sampler(&plan->step[i]) &&
            !(mimg_opcode_variant(plan->step[i].inst.opcode) & EXPLICIT))
            return true;
    return false;
}

/* The passes, in order. */
void allocate_registers(struct code *code);
void avoid_hazards(struct code *code);
const struct spv2mimg_routine *publish_routine(const struct code *code);

#endif
