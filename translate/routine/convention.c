#include "translate/routine/convention.h"

struct input_name {
    enum access_role role;
    const char *name;
};

static const struct input_name offsets[] = {
    {ROLE_OFFSET, "offset"},       {ROLE_OFFSETS, "offset0"},     {ROLE_OFFSETS + 1, "offset1"},
    {ROLE_OFFSETS + 2, "offset2"}, {ROLE_OFFSETS + 3, "offset3"},
};

/* After the offsets, in the order of the hardware's address. */
static const struct input_name address_operands[] = {
    {ROLE_BIAS, "bias"},
    {ROLE_DREF, "dref"},
    {ROLE_DDX, "ddx"},
    {ROLE_DDY, "ddy"},
    {ROLE_COORDINATE, "coordinate"},
    {ROLE_SAMPLE, "sample"},
    {ROLE_LOD, "lod"},
    {ROLE_MIN_LOD, "min_lod"},
};

static struct type type_of(const struct operand *operand)
{
    return (struct type){operand->bits, operand->is_float, operand->is_signed};
}

static unsigned dwords_of(struct type type)
{
    return type.bits > 32 ? 2 : 1;
}

static const char *type_name(struct type type)
{
    static const char names[][3][4] = {
        {"u16", "i16", "f16"}, {"u32", "i32", "f32"}, {"u64", "i64", "f64"}};
    return names[type.bits / 32][type.is_float ? 2 : type.is_signed];
}

struct machine_value build_conversion(struct code *code, struct number number, struct type to)
{
    struct type from = number.type;
    struct machine_value value = number.low;
    if (from.is_float == to.is_float && from.bits == to.bits)
        return value;
    if (from.bits == 16 && from.is_float)
        value = build1(code, OP_F32_FROM_F16, value);
    else if (from.bits == 16 && from.is_signed)
        value = build3(code, OP_SIGNED_FIELD, value, constant(0), constant(16));
    else if (from.bits == 16)
        value = build2(code, OP_AND, constant(0xffff), value);
    if (from.is_float != to.is_float)
        value = build1(code, to.is_float ? OP_F32_FROM_I32 : OP_I32_FROM_F32, value);
    return to.is_float && to.bits == 16 ? build1(code, OP_F16_FROM_F32, value) : value;
}

struct machine_value descriptor_dword(struct descriptor descriptor, unsigned dword)
{
    return part_of(descriptor.lanes.kind ? descriptor.lanes : descriptor.uniform, dword, 1);
}

/* Inputs */

struct declaring {
    struct code *code;
    struct inputs *inputs;
    unsigned next_vgpr;
};

static struct machine_value add_input(struct code *code, struct spv2mimg_parameter about,
                                      struct machine_value value)
{
    VECTOR_PUSH(code->arena, code->inputs, (struct parameter){about, value});
    return value;
}

static struct machine_value take_vgprs(struct declaring *d, struct spv2mimg_parameter about,
                                       unsigned count)
{
    d->next_vgpr += count;
    return add_input(d->code, about,
                     fixed_registers(d->code, VALUE_VECTOR, d->next_vgpr - count, count));
}

static void align_vgprs(struct declaring *d)
{
    if (d->code->plan->target->features & MIMG_HAS_EVEN_VGPRS)
        d->next_vgpr += d->next_vgpr % 2;
}

/* Whether the instruction takes this operand in 16 bits. */
static bool is_taken_narrow(const struct plan *plan, enum access_role role)
{
    if (role == ROLE_DDX || role == ROLE_DDY)
        return plan->g16;
    if (role == ROLE_VALUE)
        return plan->d16;
    return plan->a16 && (role == ROLE_COORDINATE || role == ROLE_BIAS || role == ROLE_LOD ||
                         role == ROLE_SAMPLE || role == ROLE_MIN_LOD);
}

static void declare_component(struct declaring *d, struct input_name input, unsigned i)
{
    const struct access *access = d->code->plan->access;
    const struct operand *operand = &access->operand[input.role];
    struct number *number = &d->inputs->operand[input.role][i];
    number->type = type_of(operand);
    if (input.role >= ROLE_OFFSET && input.role < ROLE_OFFSETS + 4)
        number->type.is_signed = true; /* whatever its type says */
    if (operand->constant >> i & 1) {
        number->low = constant((uint32_t)operand->value[i]);
        number->high = constant((uint32_t)(operand->value[i] >> 32));
        return;
    }
    bool folded = operand->bits > 16 && is_taken_narrow(d->code->plan, input.role);
    if (folded)
        number->type = (struct type){16, operand->is_float,
                                     input.role == ROLE_VALUE && access->has_signed_texels};
    struct spv2mimg_parameter about = {input.name, operand->count > 1 ? (int)i : -1,
                                       type_name(number->type), folded, NULL};
    struct machine_value registers = take_vgprs(d, about, dwords_of(number->type));
    number->low = part_of(registers, 0, 1);
    number->high = registers.count > 1 ? part_of(registers, 1, 1) : NO_VALUE;
}

/* What is written has the result's registers, where a constant leaves its place empty. */
static void declare_data(struct declaring *d, struct input_name input)
{
    const struct operand *operand = &d->code->plan->access->operand[input.role];
    for (unsigned i = 0; i < operand->count && (i == 0 || operand->bits < 64); i++) {
        unsigned end = d->next_vgpr + dwords_of(type_of(operand));
        declare_component(d, input, i);
        d->next_vgpr = end;
    }
}

static void declare_operand(struct declaring *d, struct input_name input)
{
    for (unsigned i = 0; i < d->code->plan->access->operand[input.role].count; i++)
        declare_component(d, input, i);
}

/* A constant offset keeps a register for its word, or the whole address might have to move up. */
static void declare_offsets(struct declaring *d)
{
    const struct plan *plan = d->code->plan;
    unsigned first = d->next_vgpr;
    for (size_t n = 0; n < sizeof offsets / sizeof *offsets; n++)
        declare_operand(d, offsets[n]);
    for (unsigned i = 0; i < plan->step_count && d->next_vgpr == first; i++)
        d->next_vgpr += plan->step[i].layout.address[0].role[0] == MIMG_ROLE_OFFSET;
}

static void declare_frag_coord(struct declaring *d)
{
    for (int i = 0; i < 2; i++)
        d->inputs->frag_coord[i] =
            take_vgprs(d, (struct spv2mimg_parameter){"frag_coord", i, .type = "f32"}, 1);
}

static struct descriptor declare_descriptor(struct declaring *d, const char *name, unsigned first,
                                            unsigned dwords, bool nonuniform)
{
    struct spv2mimg_parameter about = {name, .component = -1};
    struct descriptor descriptor = {.uniform =
                                        fixed_registers(d->code, VALUE_SCALAR, first, dwords)};
    if (nonuniform) {
        align_vgprs(d);
        descriptor.lanes = take_vgprs(d, about, dwords);
    } else {
        add_input(d->code, about, descriptor.uniform);
    }
    return descriptor;
}

static unsigned result_dwords(const struct access *access)
{
    return access->result.count * dwords_of(type_of(&access->result));
}

void declare_inputs(struct code *code, struct inputs *inputs)
{
    const struct access *access = code->plan->access;
    struct declaring d = {code, inputs, 0};
    declare_data(&d, (struct input_name){ROLE_VALUE, "texel"});
    declare_data(&d, (struct input_name){ROLE_COMPARATOR, "comparator"});
    if (d.next_vgpr == 0)
        d.next_vgpr = result_dwords(access) + access->sparse;

    align_vgprs(&d);
    declare_offsets(&d);
    for (size_t n = 0; n < sizeof address_operands / sizeof *address_operands; n++) {
        declare_operand(&d, address_operands[n]);
        if (address_operands[n].role == ROLE_COORDINATE && access->shape == SHAPE_SUBPASS)
            declare_frag_coord(&d);
    }

    inputs->image = declare_descriptor(
        &d, access->action == ACCESS_FRAGMENT_MASK ? "fmask" : "image", IMAGE_REGISTER,
        access->shape == SHAPE_BUFFER ? 4 : 8, access->nonuniform_image);
    if (access_has_sampler(access))
        inputs->sampler =
            declare_descriptor(&d, "sampler", SAMPLER_REGISTER, 4, access->nonuniform_sampler);
    else if (access->multiview)
        inputs->view_index =
            add_input(code, (struct spv2mimg_parameter){"view_index", -1, .type = "u32"},
                      fixed_registers(code, VALUE_SCALAR, SAMPLER_REGISTER, 1));
    inputs->return_address =
        add_input(code, (struct spv2mimg_parameter){"return_address", .component = -1},
                  fixed_registers(code, VALUE_SCALAR, RETURN_REGISTER, 2));
}

/* Outputs */

struct type output_type(const struct plan *plan)
{
    struct type type = type_of(&plan->access->result);
    if (plan->result_folded)
        type.bits = 16;
    return type;
}

unsigned output_components(const struct access *access)
{
    if (access->action == ACCESS_ATOMIC)
        return !access->result_unread;
    return access->read & operand_all(&access->result);
}

static struct machine_value add_output(struct code *code, struct spv2mimg_parameter about,
                                       unsigned first, unsigned count)
{
    struct machine_value registers = fixed_registers(code, VALUE_VECTOR, first, count);
    VECTOR_PUSH(code->arena, code->outputs, (struct parameter){about, registers});
    return registers;
}

void output_status(struct code *code, struct machine_value status)
{
    struct spv2mimg_parameter about = {"status", -1, .type = "u32"};
    add_code(code, OP_MOVE, add_output(code, about, result_dwords(code->plan->access), 1), status,
             NO_VALUE);
}

void output_component(struct code *code, unsigned component, struct machine_value low,
                      struct machine_value high)
{
    const struct plan *plan = code->plan;
    struct type type = output_type(plan);
    unsigned dwords = dwords_of(type);
    struct spv2mimg_parameter about = {"result",
                                       plan->access->result.count > 1 ? (int)component : -1,
                                       type_name(type), plan->result_folded, NULL};
    struct machine_value registers = add_output(code, about, component * dwords, dwords);
    if (dwords > 1)
        add_code(code, OP_MOVE, part_of(registers, 1, 1), high, NO_VALUE);
    add_code(code, OP_MOVE, part_of(registers, 0, 1), low, NO_VALUE);
}
