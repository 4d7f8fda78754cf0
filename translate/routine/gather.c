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
    struct machine_value applies; /* a mask; no value for other shapes */
    struct machine_value flip;    /* the bits that change in the descriptor */
};

static void flip_number_format(struct code *code, const struct inputs *inputs,
                               struct machine_value flip)
{
    struct machine_value dword = part_of(inputs->image.uniform, 1, 1);
    add_code(code, OP_S_XOR, dword, dword, flip);
}

static struct scaled_cube start_scaled_cube(struct code *code, const struct inputs *inputs)
{
    struct machine_value format = new_variables(code, VALUE_SCALAR, 1);
    struct scaled_cube cube = {.flip = new_variables(code, VALUE_SCALAR, 1)};
    add_code(code, OP_S_FIELD, format, part_of(inputs->image.uniform, 1, 1), constant(DATA_FORMAT));
    add_code(code, OP_S_EQUAL, NO_VALUE, format, constant(FORMAT_8_8_8_8));
    add_code(code, OP_S_SELECT, cube.flip, constant(INTEGER_TO_SCALED), constant(0));
    flip_number_format(code, inputs, cube.flip);
    cube.applies = build2(code, OP_EQUAL, format, constant(FORMAT_8_8_8_8));
    return cube;
}

/* Only a plain 2D image may have a sampler with unnormalized coordinates. */
static struct machine_value texel_size(struct code *code, const struct inputs *inputs,
                                       struct machine_value texels)
{
    const struct access *access = code->plan->access;
    struct machine_value size = build1(code, OP_RCP, build1(code, OP_F32_FROM_I32, texels));
    if (access->shape != SHAPE_2D || access->arrayed)
        return size;
    struct machine_value unnormalized =
        build3(code, OP_FIELD, part_of(inputs->sampler.uniform, 0, 1),
               constant(FORCE_UNNORMALIZED_BIT), constant(1));
    return build_select(code, build2(code, OP_EQUAL, constant(0), unnormalized), size,
                        float_constant(1, 32));
}

struct gather {
    struct code *code;
    const struct inputs *inputs;
    struct slots *slots;
    bool asks_size; /* the first step is a size query, for the shift */
    struct shared_address shared;
    struct waterfall loop;
    struct scaled_cube cube;
};

/* Leaves out s and t if each round has to shift them. */
static void share_gathers_address(struct gather *g)
{
    struct slots known = *g->slots;
    for (unsigned role = MIMG_ROLE_S; role <= MIMG_ROLE_T && g->asks_size; role++) {
        g->slots->role[role] = in_vgpr(g->code, known.role[role]);
        keep_through_loop(g->code, g->slots->role[role]);
        known.role[role] = NO_VALUE;
    }
    g->shared = share_address(g->code, &known);
}

/* Every lane gets this round's shift, which then cancels in the derivatives. */
static void shift_all_lanes(struct gather *g, const struct machine_value shift[2])
{
    struct code *code = g->code;
    struct machine_value uniform[2];
    for (unsigned i = 0; i < 2; i++) {
        uniform[i] = new_variables(code, VALUE_SCALAR, 1);
        add_code(code, OP_FIRST_LANE, uniform[i], shift[i], NO_VALUE);
    }
    struct machine_value lanes = pause_round(code, g->loop);
    for (unsigned i = 0; i < 2; i++)
        add_code(code, OP_ADD, shared_dword(&g->shared, MIMG_ROLE_S + i), uniform[i],
                 g->slots->role[MIMG_ROLE_S + i]);
    resume_round(code, lanes);
}

/* GFX6-8 pick the four texels of an integer format half a texel too far along. */
static void shift_by_half_a_texel(struct gather *g, struct reply size)
{
    struct code *code = g->code;
    struct machine_value *coordinate = &g->slots->role[MIMG_ROLE_S];
    struct machine_value half = float_constant(-0.5, 32), shift[2] = {{0}};
    if (code->plan->samples_cube) {
        g->cube = start_scaled_cube(code, g->inputs);
        half = build_select(code, g->cube.applies, constant(0), half);
    }
    for (unsigned i = 0; i < 2; i++) {
        struct machine_value texel =
            texel_size(code, g->inputs, reply_value(code, size, MIMG_ROLE_X + i));
        if (g->shared.step)
            shift[i] = build2(code, OP_MUL, texel, half);
        else
            coordinate[i] = build3(code, OP_MAD, texel, half, coordinate[i]);
    }
    if (g->shared.step)
        shift_all_lanes(g, shift);
}

/* A Rect image's coordinates count texels, so the same shift needs no size. */
static void shift_rect(struct code *code, struct slots *slots)
{
    for (unsigned role = MIMG_ROLE_S; role <= MIMG_ROLE_T; role++)
        slots->role[role] = build2(code, OP_ADD, slots->role[role], float_constant(-0.5, 32));
}

static struct operation prepare_step(const struct gather *g, const struct plan_step *step)
{
    if (!step_has_sampler(step))
        return prepare_access(g->code, g->inputs, step,
                              &(struct slots){.role[MIMG_ROLE_LOD] = constant(0)});
    return g->shared.step ? prepare_shared_access(g->code, g->inputs, step, &g->shared)
                          : prepare_access(g->code, g->inputs, step, g->slots);
}

/* Where each component of the result comes from. */
struct gathered {
    struct reply reply[4];
    enum mimg_role texel[4];
};

static void note_texels(struct gathered *gathered, struct reply reply)
{
    unsigned offset = reply.step->offset;
    for (unsigned i = 0; i < 4; i++) {
        /* A gather's last texel is the one at its offset. */
        if (offset == ROLE_OFFSET || offset == ROLE_OFFSETS + i) {
            gathered->reply[i] = reply;
            gathered->texel[i] = MIMG_ROLE_TEXEL0 + (offset == ROLE_OFFSET ? i : 3);
        }
    }
}

static struct gathered issue_steps(struct gather *g, struct operation first)
{
    const struct plan *plan = g->code->plan;
    struct gathered gathered = {0};
    struct reply reply = issue_access(g->code, g->loop, first);
    if (g->asks_size) {
        wait_for_replies(g->code, reply);
        shift_by_half_a_texel(g, reply);
    } else {
        note_texels(&gathered, reply);
    }
    for (unsigned i = 1; i < plan->step_count; i++) {
        reply = issue_access(g->code, g->loop, prepare_step(g, &plan->step[i]));
        note_texels(&gathered, reply);
    }
    wait_for_replies(g->code, reply);
    return gathered;
}

static struct machine_value merged_status(struct code *code, const struct gathered *gathered)
{
    struct machine_value status = constant(0);
    for (unsigned i = 0; i < (code->plan->kind == PLAN_FOUR_GATHERS ? 4 : 1); i++)
        status =
            build2(code, OP_OR, status, reply_value(code, gathered->reply[i], MIMG_ROLE_STATUS));
    return status;
}

static void output_gathered(struct code *code, const struct gathered *gathered,
                            struct scaled_cube cube)
{
    const struct access *access = code->plan->access;
    code->purpose = SPV2MIMG_FOR_RESULT;
    if (access->sparse)
        output_status(code, merged_status(code, gathered));
    for (unsigned i = 4; i-- > 0;) {
        if (!(output_components(access) >> i & 1))
            continue;
        struct machine_value texel = reply_value(code, gathered->reply[i], gathered->texel[i]);
        if (cube.applies.kind)
            texel = build_select(code, cube.applies, build1(code, OP_I32_FROM_F32, texel), texel);
        output_texel(code, i, texel);
    }
}

void build_gather(struct code *code, const struct inputs *inputs, struct slots *slots)
{
    const struct plan *plan = code->plan;
    struct gather g = {code, inputs, slots, .asks_size = !step_has_sampler(&plan->step[0])};
    if (plan->integer_gather && !g.asks_size)
        shift_rect(code, slots);
    /* Only the first step is prepared before the loop, where all lanes are still on. */
    if (plan->step_count > 1 && needs_waterfall(inputs) && takes_derivatives(plan))
        share_gathers_address(&g);
    struct operation first = prepare_step(&g, &plan->step[0]);

    g.loop = start_waterfall(code, inputs);
    struct gathered gathered = issue_steps(&g, first);
    if (g.cube.applies.kind) {
        /* A mask from the descriptor holds for this round of the loop only. */
        output_gathered(code, &gathered, g.cube);
        if (!inputs->image.lanes.kind) /* else the SGPRs are only a copy */
            flip_number_format(code, inputs, g.cube.flip);
        end_waterfall(code, g.loop);
    } else {
        end_waterfall(code, g.loop);
        output_gathered(code, &gathered, g.cube);
    }
}
