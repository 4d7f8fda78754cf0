#include "translate/routine/gather.h"

#include "translate/routine/issue.h"
#include "translate/routine/result.h"

/* GFX6-8 descriptors. */
enum {
    FORCE_UNNORMALIZED_BIT = 15, /* of the sampler's dword 0 */
    DATA_FORMAT = 6 << 16 | 20,  /* of the image's dword 1: width and first bit */
    FORMAT_8_8_8_8 = 10,         /* a data format */
    INTEGER_TO_SCALED = 6 << 26, /* flips the number format: UINT 4 to USCALED 2, SINT 5 to 3 */
};

/* An 8_8_8_8 cube is gathered as scaled floats, which need no shift. */
struct scaled_cube {
    struct value applies; /* a mask; no value for other shapes */
    struct value flip;    /* the bits that change in the descriptor */
};

static void flip_number_format(struct code *code, const struct inputs *inputs, struct value flip)
{
    struct value dword = part_of(inputs->image.uniform, 1, 1);
    add_code(code, OP_S_XOR, dword, dword, flip);
}

static struct scaled_cube start_scaled_cube(struct code *code, const struct inputs *inputs)
{
    struct value format = new_variables(code, VALUE_SCALAR, 1);
    struct scaled_cube cube = {.flip = new_variables(code, VALUE_SCALAR, 1)};
    add_code(code, OP_S_FIELD, format, part_of(inputs->image.uniform, 1, 1), constant(DATA_FORMAT));
    add_code(code, OP_S_EQUAL, NO_VALUE, format, constant(FORMAT_8_8_8_8));
    add_code(code, OP_S_SELECT, cube.flip, constant(INTEGER_TO_SCALED), constant(0));
    flip_number_format(code, inputs, cube.flip);
    cube.applies = build2(code, OP_EQUAL, format, constant(FORMAT_8_8_8_8));
    return cube;
}

/* Only a plain 2D image may have a sampler with unnormalized coordinates. */
static struct value texel_size(struct code *code, const struct inputs *inputs, struct value texels)
{
    const struct access *access = code->plan->access;
    struct value size = build1(code, OP_RCP, build1(code, OP_F32_FROM_I32, texels));
    if (access->shape != SHAPE_2D || access->arrayed)
        return size;
    struct value unnormalized = build3(code, OP_FIELD, part_of(inputs->sampler.uniform, 0, 1),
                                       constant(FORCE_UNNORMALIZED_BIT), constant(1));
    return build_select(code, build2(code, OP_EQUAL, constant(0), unnormalized), size,
                        float_constant(1, 32));
}

/* GFX6-8 pick the four texels of an integer format half a texel too far along. */
static struct scaled_cube shift_by_half_a_texel(struct code *code, struct waterfall *loop,
                                                struct slots *slots)
{
    struct value *coordinate = &slots->role[MIMG_ROLE_S];
    struct value shift = float_constant(-0.5, 32);
    struct scaled_cube cube = {0};
    if (code->plan->access->shape == SHAPE_RECT) {
        for (unsigned i = 0; i < 2; i++)
            coordinate[i] = build2(code, OP_ADD, coordinate[i], shift);
        return cube;
    }
    struct slots level_zero = {.role[MIMG_ROLE_LOD] = constant(0)};
    struct reply size = issue_step(code, loop, &code->plan->step[0], &level_zero);
    wait_for_replies(code, size);
    if (code->plan->samples_cube) {
        cube = start_scaled_cube(code, loop->inputs);
        shift = build_select(code, cube.applies, constant(0), shift);
    }
    for (unsigned i = 0; i < 2; i++) {
        struct value texel =
            texel_size(code, loop->inputs, reply_value(code, size, MIMG_ROLE_X + i));
        coordinate[i] = build3(code, OP_MAD, texel, shift, coordinate[i]);
    }
    return cube;
}

/* Where each component of the result comes from. */
struct gathered {
    struct reply reply[4];
    enum mimg_role texel[4];
};

static struct gathered issue_gathers(struct code *code, struct waterfall *loop,
                                     const struct slots *slots)
{
    const struct plan *plan = code->plan;
    struct gathered gathered = {0};
    struct reply reply = {0};
    for (const struct plan_step *step = plan->step; step < plan->step + plan->step_count; step++) {
        if (!step_has_sampler(step))
            continue;
        reply = issue_step(code, loop, step, slots);
        for (unsigned i = 0; i < 4; i++) {
            /* A gather's last texel is the one at its offset. */
            if (step->offset == ROLE_OFFSET || step->offset == ROLE_OFFSETS + i) {
                gathered.reply[i] = reply;
                gathered.texel[i] = MIMG_ROLE_TEXEL0 + (step->offset == ROLE_OFFSET ? i : 3);
            }
        }
    }
    wait_for_replies(code, reply);
    return gathered;
}

static struct value merged_status(struct code *code, const struct gathered *gathered)
{
    struct value status = constant(0);
    for (unsigned i = 0; i < (code->plan->form == PLAN_FOUR_GATHERS ? 4 : 1); i++)
        status =
            build2(code, OP_OR, status, reply_value(code, gathered->reply[i], MIMG_ROLE_STATUS));
    return status;
}

void build_gather(struct code *code, const struct inputs *inputs, struct slots *slots)
{
    const struct access *access = code->plan->access;
    struct waterfall loop = {.inputs = inputs};
    struct scaled_cube cube = {0};
    if (code->plan->integer_gather)
        cube = shift_by_half_a_texel(code, &loop, slots);
    struct gathered gathered = issue_gathers(code, &loop, slots);

    /* A mask from the descriptor holds for this round of the loop only. */
    code->purpose = SPV2MIMG_FOR_RESULT;
    if (!cube.applies.kind)
        end_waterfall(code, &loop);
    if (access->sparse)
        output_status(code, merged_status(code, &gathered));
    for (unsigned i = 4; i-- > 0;) {
        if (!(output_components(access) >> i & 1))
            continue;
        struct value texel = reply_value(code, gathered.reply[i], gathered.texel[i]);
        if (cube.applies.kind)
            texel = build_select(code, cube.applies, build1(code, OP_I32_FROM_F32, texel), texel);
        output_texel(code, i, texel);
    }
    if (cube.applies.kind) {
        if (!inputs->image.lanes.kind) /* else the SGPRs are only a copy */
            flip_number_format(code, inputs, cube.flip);
        end_waterfall(code, &loop);
    }
}
