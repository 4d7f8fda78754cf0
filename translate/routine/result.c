#include "translate/routine/result.h"

/* Sample i has fragment i. */
#define IDENTITY_MASK UINT32_C(0x76543210)

enum { STRIDE_FIRST_BIT = 16, STRIDE_BITS = 14 }; /* in dword 1 of a buffer's descriptor */

static void output_converted(struct code *code, unsigned component, struct machine_value value,
                             unsigned bits)
{
    struct type to = output_type(code->plan);
    struct number number = {{(uint8_t)bits, to.is_float, to.is_signed}, .low = value};
    output_component(code, component, build_conversion(code, number, to), constant(0));
}

void output_texel(struct code *code, unsigned component, struct machine_value texel)
{
    output_converted(code, component, texel, code->plan->d16 ? 16 : 32);
}

/* A 64-bit format has one channel, which reads as (x, 0, 0, 1). */
static void output_wide_texel(struct code *code, unsigned component, struct reply reply)
{
    if (component == 0)
        output_component(code, 0, part_of(reply.data, 0, 1), part_of(reply.data, 1, 1));
    else
        output_component(code, component, constant(component == 3), constant(0));
}

/* Exact below 2^31. */
static struct machine_value divided_by_6(struct code *code, struct machine_value value)
{
    return build2(code, OP_MUL_HIGH, value, constant(0x2aaaaaab));
}

static struct machine_value query_component(struct code *code, unsigned component,
                                            struct reply reply)
{
    const struct plan *plan = code->plan;
    struct machine_value value = reply_value(code, reply, MIMG_ROLE_X + plan->channel[component]);
    bool counts_faces = plan->access->action == ACCESS_QUERY_SIZE &&
                        plan->access->shape == SHAPE_CUBE && component == 2;
    return counts_faces ? divided_by_6(code, value) : value;
}

/* An image without an FMASK has a null descriptor for it. */
static struct machine_value fragment_mask(struct code *code, const struct inputs *inputs,
                                          struct reply reply)
{
    struct machine_value null =
        build2(code, OP_EQUAL, constant(0), descriptor_dword(inputs->image, 1));
    return build_select(code, null, constant(IDENTITY_MASK), reply_value(code, reply, MIMG_ROLE_X));
}

static void output_one(struct code *code, const struct inputs *inputs, unsigned component,
                       struct reply reply)
{
    const struct access *access = code->plan->access;
    if (access->action == ACCESS_FRAGMENT_MASK)
        output_converted(code, component, fragment_mask(code, inputs, reply), 32);
    else if (access->action >= ACCESS_QUERY_LOD)
        output_converted(code, component, query_component(code, component, reply), 32);
    else if (access->result.bits == 64)
        output_wide_texel(code, component, reply);
    else if (access->action == ACCESS_ATOMIC)
        output_texel(code, component, part_of(reply.data, 0, 1));
    else
        output_texel(code, component, reply_value(code, reply, MIMG_ROLE_X + component));
}

void output_reply(struct code *code, const struct inputs *inputs, struct reply reply)
{
    const struct access *access = code->plan->access;
    if (access->sparse)
        output_status(code, reply_value(code, reply, MIMG_ROLE_STATUS));
    for (unsigned i = 4; i-- > 0;)
        if (output_components(access) >> i & 1)
            output_one(code, inputs, i, reply);
}

/* A multisample image has no levels, so its LAST_LEVEL holds the logarithm of the count. */
static struct machine_value sample_count(struct code *code, struct descriptor image)
{
    const uint8_t *field = code->isa.sample_count_field;
    struct machine_value logarithm =
        build3(code, OP_FIELD, descriptor_dword(image, 3), constant(field[0]), constant(field[1]));
    return build2(code, OP_SHIFT_LEFT, logarithm, constant(1));
}

/* A texel's size is a power of two, or three times one, so no true division is needed. */
static struct machine_value buffer_size(struct code *code, struct descriptor buffer)
{
    struct machine_value size = descriptor_dword(buffer, 2);
    if (!code->isa.buffer_size_in_bytes)
        return size;
    struct machine_value stride = build3(code, OP_FIELD, descriptor_dword(buffer, 1),
                                         constant(STRIDE_FIRST_BIT), constant(STRIDE_BITS));
    struct machine_value twos = build1(code, OP_LOWEST_BIT, stride);
    struct machine_value odd = build2(code, OP_SHIFT_RIGHT, twos, stride);
    size = build2(code, OP_SHIFT_RIGHT, twos, size);
    struct machine_value two_thirds = build2(code, OP_MUL_HIGH, size, constant(0xaaaaaaab));
    struct machine_value third = build2(code, OP_SHIFT_RIGHT, constant(1), two_thirds);
    return build_select(code, build2(code, OP_EQUAL, constant(3), odd), third, size);
}

void output_from_descriptor(struct code *code, const struct inputs *inputs)
{
    const struct plan *plan = code->plan;
    struct machine_value value = plan->kind == PLAN_IDENTITY_MASK ? constant(IDENTITY_MASK)
                                 : plan->access->action == ACCESS_QUERY_SAMPLES
                                     ? sample_count(code, inputs->image)
                                     : buffer_size(code, inputs->image);
    output_converted(code, 0, value, 32);
}
