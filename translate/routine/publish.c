/* From allocated code to the public structs. */
#include "translate/routine/code.h"

#include <string.h>

enum { MAX_ARGUMENTS = 5 };

static const void *keep(const struct code *code, const void *item, size_t size)
{
    return memcpy(arena_alloc(code->arena, size), item, size);
}

#define KEEP(code, type, ...) ((const type *)keep(code, &(type){__VA_ARGS__}, sizeof(type)))

static const struct spv2mimg_registers *registers_at(const struct code *code, bool vector,
                                                     unsigned first, unsigned count)
{
    if (!vector && first >= VCC_REGISTER)
        return KEEP(code, struct spv2mimg_registers,
                    first == VCC_REGISTER ? SPV2MIMG_VCC : SPV2MIMG_EXEC, 0, count);
    return KEEP(code, struct spv2mimg_registers, vector ? SPV2MIMG_VGPR : SPV2MIMG_SGPR, first,
                count);
}

static const struct spv2mimg_registers *registers_of(const struct code *code,
                                                     struct machine_value value)
{
    return registers_at(code, is_vector(value), register_of(code, value), value.count);
}

/* Statements */

static const struct spv2mimg_argument *argument_of(const struct code *code,
                                                   struct machine_value value)
{
    if (is_constant(value))
        return KEEP(code, struct spv2mimg_argument, SPV2MIMG_ARGUMENT_CONSTANT, .value = value.n);
    return KEEP(code, struct spv2mimg_argument, SPV2MIMG_ARGUMENT_REGISTERS,
                registers_of(code, value), value.negated, .absolute = value.absolute);
}

static struct mimg_range range_of(const struct code *code, struct machine_value value,
                                  unsigned count)
{
    return (struct mimg_range){(uint16_t)register_of(code, value), (uint16_t)count};
}

static void set_address(const struct code *code, const struct operation *access,
                        struct mimg_inst *inst)
{
    if (address_is_in_a_row(code, access)) {
        mimg_set_address(code->plan->target, inst, register_of(code, access->source[0]),
                         access->step->layout.address_dwords);
        return;
    }
    inst->address_count = (uint8_t)access->source_count;
    for (unsigned i = 0; i < access->source_count; i++)
        inst->address[i] = range_of(code, access->source[i], access->source[i].count);
}

static const struct mimg_inst *inst_of(const struct code *code, const struct operation *access)
{
    struct mimg_inst inst = access->step->inst;
    set_address(code, access, &inst);
    inst.data = range_of(code, access_data(access), access->step->layout.data_dwords);
    inst.resource = (struct mimg_range){IMAGE_REGISTER, mimg_opcode_is_buffer(inst.opcode) ? 4 : 8};
    if (step_has_sampler(access->step))
        inst.sampler = (struct mimg_range){SAMPLER_REGISTER, 4};
    return keep(code, &inst, sizeof inst);
}

static void set_arguments(const struct code *code, const struct operation *operation,
                          struct spv2mimg_statement *statement)
{
    static const struct spv2mimg_argument loop = {.kind = SPV2MIMG_ARGUMENT_LOOP};
    struct spelling spelling = isa_spelling(code->plan->target, operation->opcode);
    const struct spv2mimg_argument *list[MAX_ARGUMENTS];
    size_t count = 0;
    if (operation->result.kind)
        list[count++] = argument_of(code, operation->result);
    if (operation->carry.kind)
        list[count++] = argument_of(code, operation->carry);
    for (unsigned i = 0; i < operation->source_count; i++)
        list[count++] = argument_of(code, operation->source[i]);
    for (unsigned i = 0; i < 2 && spelling.fixed[i]; i++)
        list[count++] = spelling.fixed[i];
    if (operation->opcode == OP_REPEAT)
        list[count++] = &loop;
    statement->mnemonic = spelling.mnemonic;
    statement->arguments = keep(code, list, count * sizeof *list);
    statement->argument_count = count;
}

static const struct spv2mimg_statement *statement_of(const struct code *code,
                                                     const struct operation *operation)
{
    struct spv2mimg_statement statement = {operation->purpose,
                                           .starts_loop = operation->starts_loop};
    if (operation->opcode == OP_ACCESS) {
        statement.inst = inst_of(code, operation);
        statement.mnemonic = mimg_mnemonic(code->plan->target, statement.inst->opcode);
    } else {
        set_arguments(code, operation, &statement);
    }
    return keep(code, &statement, sizeof statement);
}

/* The header */

enum use { READ = 1, WRITTEN = 2, RETURNED = 4 };

struct uses {
    uint8_t of[2][REGISTER_LIMIT]; /* each SGPR, and each VGPR: a set of enum use */
    bool scc;
};

static void note_use(const struct code *code, struct uses *uses, struct machine_value value,
                     enum use use)
{
    for (unsigned i = 0; i < value.count; i++)
        uses->of[is_vector(value)][register_of(code, value) + i] |= (uint8_t)use;
}

static void find_uses(const struct code *code, struct uses *uses)
{
    for (uint32_t i = 0; i < code->inputs.count; i++)
        note_use(code, uses, code->inputs.at[i].value, READ);
    for (uint32_t i = 0; i < code->outputs.count; i++)
        note_use(code, uses, code->outputs.at[i].value, RETURNED);
    for (uint32_t i = 0; i < code->operations.count; i++) {
        const struct operation *operation = &code->operations.at[i];
        note_use(code, uses, operation->result, WRITTEN);
        note_use(code, uses, operation->carry, WRITTEN);
        if (operation->data.kind) { /* a store's spare registers count as written */
            unsigned named = operation->step->layout.data_dwords;
            note_use(code, uses, part_of(operation->data, named, operation->data.count - named),
                     WRITTEN);
        }
        uses->scc |= opcode_is(operation->opcode, WRITES_SCC);
    }
}

/* exec and a scalar input are always put back as they were. */
static bool is_clobbered(const struct uses *uses, bool vector, unsigned reg)
{
    unsigned use = reg < EXEC_REGISTER ? uses->of[vector][reg] : 0;
    return (use & WRITTEN) && !(use & RETURNED) && (vector || !(use & READ));
}

static void set_clobbers(const struct code *code, const struct uses *uses,
                         struct spv2mimg_routine *routine)
{
    VECTOR(const struct spv2mimg_registers *) list = {0};
    for (int vector = 1; vector >= 0; vector--) {
        for (unsigned first = 0, end; first < REGISTER_LIMIT; first = end + 1) {
            for (end = first; is_clobbered(uses, vector, end);)
                end++;
            if (end > first)
                VECTOR_PUSH(code->arena, list, registers_at(code, vector, first, end - first));
        }
    }
    if (uses->scc)
        VECTOR_PUSH(code->arena, list, KEEP(code, struct spv2mimg_registers, SPV2MIMG_SCC, 0, 1));
    routine->clobbers = list.at;
    routine->clobber_count = list.count;
}

static uint32_t count_used(const uint8_t *uses, unsigned end)
{
    uint32_t count = 0;
    for (unsigned reg = 0; reg < end; reg++)
        count += uses[reg] != 0;
    return count;
}

static const struct spv2mimg_parameter *const *
parameters_of(const struct code *code, parameter_vector parameters, bool reversed)
{
    const struct spv2mimg_parameter **list =
        ARENA_ARRAY(code->arena, const struct spv2mimg_parameter *, parameters.count);
    for (uint32_t i = 0; i < parameters.count; i++) {
        struct parameter parameter = parameters.at[reversed ? parameters.count - 1 - i : i];
        parameter.about.registers = registers_of(code, parameter.value);
        list[i] = keep(code, &parameter.about, sizeof parameter.about);
    }
    return list;
}

const struct spv2mimg_routine *publish_routine(const struct code *code)
{
    const struct spv2mimg_statement **statements =
        ARENA_ARRAY(code->arena, const struct spv2mimg_statement *, code->operations.count);
    for (uint32_t i = 0; i < code->operations.count; i++)
        statements[i] = statement_of(code, &code->operations.at[i]);

    struct uses uses = {0};
    find_uses(code, &uses);
    struct spv2mimg_routine routine = {
        .statements = statements,
        .statement_count = code->operations.count,
        .inputs = parameters_of(code, code->inputs, false),
        .input_count = code->inputs.count,
        .outputs = parameters_of(code, code->outputs, true),
        .output_count = code->outputs.count,
        .vgprs = count_used(uses.of[1], REGISTER_LIMIT),
        .sgprs = count_used(uses.of[0], VCC_REGISTER),
        .wave_size = 32U * code->isa.mask_dwords,
        .whole_quad_mode = takes_derivatives(code->plan),
        .exact_mode = access_writes(code->plan->access),
    };
    set_clobbers(code, &uses, &routine);
    return keep(code, &routine, sizeof routine);
}
