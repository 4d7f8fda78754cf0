#include "translate/routine/issue.h"

#include <assert.h>

/* The waterfall loop */

static struct machine_value exec_mask(struct code *code)
{
    return fixed_registers(code, VALUE_SCALAR, EXEC_REGISTER, code->isa.mask_dwords);
}

static void read_first_lane(struct code *code, struct descriptor descriptor)
{
    for (unsigned i = 0; i < descriptor.lanes.count; i++)
        add_code(code, OP_FIRST_LANE, part_of(descriptor.uniform, i, 1),
                 part_of(descriptor.lanes, i, 1), NO_VALUE);
}

static void keep_matching_lanes(struct code *code, struct waterfall *loop,
                                struct descriptor descriptor)
{
    for (unsigned i = 0; i < descriptor.lanes.count; i += 2) {
        struct machine_value match = build2(code, OP_EQUAL_64, part_of(descriptor.uniform, i, 2),
                                            part_of(descriptor.lanes, i, 2));
        if (loop->lanes_left.kind) {
            struct machine_value exec = exec_mask(code);
            add_code(code, OP_MASK_AND, exec, exec, match);
        } else {
            loop->lanes_left = new_variables(code, VALUE_SCALAR, code->isa.mask_dwords);
            add_code(code, OP_MASK_NARROW, loop->lanes_left, match, NO_VALUE);
        }
    }
}

bool needs_waterfall(const struct inputs *inputs)
{
    return inputs->image.lanes.kind || inputs->sampler.lanes.kind;
}

static struct machine_value saved_exec(struct code *code)
{
    struct machine_value lanes = new_variables(code, VALUE_SCALAR, code->isa.mask_dwords);
    add_code(code, OP_MASK_MOVE, lanes, exec_mask(code), NO_VALUE)->purpose = SPV2MIMG_FOR_LOOP;
    return lanes;
}

static void set_exec(struct code *code, struct machine_value lanes)
{
    add_code(code, OP_MASK_MOVE, exec_mask(code), lanes, NO_VALUE)->purpose = SPV2MIMG_FOR_LOOP;
}

struct waterfall start_waterfall(struct code *code, const struct inputs *inputs)
{
    struct waterfall loop = {0};
    if (!needs_waterfall(inputs))
        return loop;
    code->purpose = SPV2MIMG_FOR_LOOP;
    loop.all_lanes = saved_exec(code);
    uint32_t first = code->operations.count;
    read_first_lane(code, inputs->image);
    read_first_lane(code, inputs->sampler);
    keep_matching_lanes(code, &loop, inputs->image);
    keep_matching_lanes(code, &loop, inputs->sampler);
    code->operations.at[first].starts_loop = true;
    code->purpose = SPV2MIMG_FOR_SET_UP;
    return loop;
}

void end_waterfall(struct code *code, struct waterfall loop)
{
    if (loop.all_lanes.kind) {
        struct machine_value exec = exec_mask(code);
        code->purpose = SPV2MIMG_FOR_LOOP;
        add_code(code, OP_MASK_XOR, exec, exec, loop.lanes_left);
        add_code(code, OP_REPEAT, NO_VALUE, NO_VALUE, NO_VALUE);
        set_exec(code, loop.all_lanes);
    }
    code->purpose = SPV2MIMG_FOR_RESULT;
}

struct machine_value pause_round(struct code *code, struct waterfall loop)
{
    struct machine_value lanes = saved_exec(code);
    set_exec(code, loop.all_lanes);
    return lanes;
}

void resume_round(struct code *code, struct machine_value lanes)
{
    set_exec(code, lanes);
}

void keep_through_loop(struct code *code, struct machine_value value)
{
    code->variables.at[value.n].spans_loop = true;
}

/* Registers in a row */

static struct machine_value packed(struct code *code, const struct slots *slots,
                                   struct mimg_dword dword)
{
    struct machine_value low = slots->role[dword.role[0]];
    assert(low.kind);
    return dword.role[1] ? build_pack(code, low, slots->role[dword.role[1]]) : low;
}

/* Copying from the last copy lets four gathers share their coordinates' registers. */
static struct machine_value last_copy(const struct code *code, struct machine_value value)
{
    for (uint32_t i = 0; i < code->operations.count && is_vector(value); i++) {
        const struct operation *operation = &code->operations.at[i];
        if (operation->opcode == OP_MOVE && is_vector(operation->source[0]) &&
            operation->source[0].n == value.n)
            value = operation->result;
    }
    return value;
}

/* The allocator makes most of these moves vanish. Last first, so that a row can shift up. */
static void fill_row(struct code *code, struct machine_value row,
                     const struct machine_value *values, unsigned count)
{
    for (unsigned i = count; i-- > 0;)
        if (values[i].kind)
            add_code(code, OP_MOVE, part_of(row, i, 1), last_copy(code, values[i]), NO_VALUE);
}

/* How many of the address's first dwords may lie anywhere. */
static unsigned scattered_dwords(const struct mimg_target *target, const struct plan_step *step)
{
    unsigned dwords = step->layout.address_dwords;
    unsigned limit = mimg_scatter_limit(target, step->inst.opcode);
    if (dwords <= limit)
        return dwords;
    return target->features & MIMG_HAS_PARTIAL_NSA ? limit - 1 : 0;
}

static void build_address(struct code *code, const struct inputs *inputs, const struct slots *slots,
                          struct operation *access)
{
    const struct mimg_layout *layout = &access->step->layout;
    struct machine_value dwords[MIMG_MAX_ADDRESS] = {{0}};
    for (unsigned i = 0; i < layout->address_dwords; i++)
        dwords[i] = layout->address[i].role[0] == MIMG_ROLE_OFFSET
                        ? build_offset(code, inputs, access->step->offset)
                        : packed(code, slots, layout->address[i]);

    unsigned scattered = scattered_dwords(code->plan->target, access->step);
    if (scattered < layout->address_dwords) {
        access->row = new_variables(code, VALUE_VECTOR, layout->address_dwords - scattered);
        access->source[scattered] = access->row;
        fill_row(code, access->row, dwords + scattered, access->row.count);
    }
    for (unsigned i = 0; i < scattered; i++)
        access->source[i] = in_vgpr(code, last_copy(code, dwords[i]));
    access->source_count = scattered + (scattered < layout->address_dwords);
}

/* The shared address. The gathers' addresses differ only in the offset, which comes first. */

static const struct plan_step *longest_gather(const struct plan *plan)
{
    const struct plan_step *longest = &plan->step[plan->step_count - 1];
    for (unsigned i = 0; i < plan->step_count; i++)
        if (plan->step[i].layout.address_dwords > longest->layout.address_dwords)
            longest = &plan->step[i];
    return longest;
}

struct shared_address share_address(struct code *code, const struct slots *slots)
{
    struct shared_address shared = {.step = longest_gather(code->plan)};
    const struct mimg_layout *layout = &shared.step->layout;
    for (unsigned i = 0; i < layout->address_dwords; i++)
        if (slots->role[layout->address[i].role[0]].kind)
            shared.dword[i] = packed(code, slots, layout->address[i]);

    unsigned scattered = scattered_dwords(code->plan->target, shared.step);
    if (scattered < layout->address_dwords) {
        shared.row = new_variables(code, VALUE_VECTOR, layout->address_dwords - scattered);
        fill_row(code, shared.row, shared.dword + scattered, shared.row.count);
    }
    for (unsigned i = 0; i < layout->address_dwords; i++) {
        if (i >= scattered)
            shared.dword[i] = part_of(shared.row, i - scattered, 1);
        else if (shared.dword[i].kind)
            shared.dword[i] = in_vgpr(code, shared.dword[i]);
        if (layout->address[i].role[0] != MIMG_ROLE_OFFSET)
            keep_through_loop(code, shared.dword[i]);
    }
    return shared;
}

struct machine_value shared_dword(const struct shared_address *shared, enum mimg_role role)
{
    unsigned i = 0;
    while (shared->step->layout.address[i].role[0] != role) {
        i++;
        assert(i < shared->step->layout.address_dwords);
    }
    return shared->dword[i];
}

/* The offset has no part in derivatives, so the round's own lanes can write it. */
static void borrow_address(struct code *code, const struct inputs *inputs,
                           const struct shared_address *shared, struct operation *access)
{
    const struct mimg_layout *layout = &access->step->layout;
    unsigned scattered = scattered_dwords(code->plan->target, access->step);
    access->row = shared->row;
    access->source_count = scattered + (scattered < layout->address_dwords);
    for (unsigned i = 0; i < access->source_count; i++)
        access->source[i] = shared_dword(shared, layout->address[i].role[0]);

    if (layout->address[0].role[0] == MIMG_ROLE_OFFSET) {
        struct machine_value offset = build_offset(code, inputs, access->step->offset);
        if (scattered > 0)
            access->source[0] = in_vgpr(code, offset);
        else
            add_code(code, OP_MOVE, access->source[0], offset, NO_VALUE);
    }
    if (scattered < layout->address_dwords)
        access->source[scattered].count = (uint8_t)(layout->address_dwords - scattered);
}

/* The data, and the access itself */

/* With either d16 bug, the data takes as many registers as it would unpacked. */
static unsigned spare_dwords(const struct code *code, const struct plan_step *step)
{
    enum mimg_operation operation = mimg_opcode_operation(step->inst.opcode);
    uint32_t bug = operation == MIMG_GATHER4 ? MIMG_HAS_D16_GATHER_BUG
                   : operation == MIMG_STORE ? MIMG_HAS_D16_STORE_BUG
                                             : 0;
    unsigned spare = 0;
    for (unsigned i = 0; i < step->layout.data_dwords && code->plan->target->features & bug; i++)
        spare += step->layout.data[i].role[1] != MIMG_ROLE_NONE;
    return spare;
}

static void build_data(struct code *code, const struct slots *slots, struct operation *access)
{
    const struct access *spirv = code->plan->access;
    const struct mimg_layout *layout = &access->step->layout;
    struct machine_value row =
        new_variables(code, VALUE_VECTOR, layout->data_dwords + spare_dwords(code, access->step));
    bool writes = access_writes(spirv);
    if (!writes || output_components(spirv))
        access->result = row;
    if (!writes && !(access->step->inst.flags & MIMG_TFE))
        return;

    /* With tfe the hardware writes either the texel or the status, so both start as zero. */
    struct machine_value dwords[MIMG_MAX_ADDRESS] = {{0}};
    for (unsigned i = 0; i < layout->data_dwords; i++)
        dwords[i] = writes ? packed(code, slots, layout->data[i]) : constant(0);
    fill_row(code, row, dwords, layout->data_dwords);
    access->data = row;
}

struct operation prepare_access(struct code *code, const struct inputs *inputs,
                                const struct plan_step *step, const struct slots *slots)
{
    struct operation access = {OP_ACCESS, SPV2MIMG_FOR_ACCESS, .step = step};
    build_address(code, inputs, slots, &access);
    build_data(code, slots, &access);
    return access;
}

struct operation prepare_shared_access(struct code *code, const struct inputs *inputs,
                                       const struct plan_step *step,
                                       const struct shared_address *shared)
{
    struct operation access = {OP_ACCESS, SPV2MIMG_FOR_ACCESS, .step = step};
    borrow_address(code, inputs, shared, &access);
    build_data(code, &(struct slots){0}, &access); /* a gather sends no data */
    return access;
}

struct reply issue_access(struct code *code, struct waterfall loop, struct operation access)
{
    access.keeps_address = loop.all_lanes.kind || code->plan->kind == PLAN_FOUR_GATHERS;
    VECTOR_PUSH(code->arena, code->operations, access);
    return (struct reply){access.step, access.result};
}

void wait_for_replies(struct code *code, struct reply last)
{
    enum opcode wait = step_has_sampler(last.step)          ? OP_WAIT_SAMPLE
                       : !access_writes(code->plan->access) ? OP_WAIT_LOAD
                       : last.data.kind                     ? OP_WAIT_ATOMIC
                                                            : OP_WAIT_STORE;
    add_code(code, wait, NO_VALUE, NO_VALUE, NO_VALUE);
}

struct machine_value reply_value(struct code *code, struct reply reply, enum mimg_role role)
{
    const struct mimg_layout *layout = &reply.step->layout;
    unsigned i = 0;
    while (layout->data[i].role[0] != role && layout->data[i].role[1] != role) {
        i++;
        assert(i < layout->data_dwords);
    }
    struct machine_value dword = part_of(reply.data, i, 1);
    return layout->data[i].role[0] == role ? dword
                                           : build2(code, OP_SHIFT_RIGHT, constant(16), dword);
}
