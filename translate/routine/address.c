#include "translate/routine/address.h"

#include "translate/routine/cube.h"

struct set_up {
    struct code *code;
    const struct plan *plan;
    const struct access *access;
    const struct inputs *inputs;
    struct machine_value *slot;
    struct type type; /* of the coordinates, and of all that shares their width */
};

static bool has(const struct set_up *s, enum access_role role)
{
    return s->access->operand[role].count > 0;
}

static struct machine_value operand_as(const struct set_up *s, enum access_role role, unsigned i,
                                       struct type type)
{
    return build_conversion(s->code, s->inputs->operand[role][i], type);
}

static struct machine_value scalar_or_zero(const struct set_up *s, enum access_role role)
{
    return has(s, role) ? operand_as(s, role, 0, s->type) : constant(0);
}

static struct machine_value project(const struct set_up *s, struct machine_value value,
                                    struct type type)
{
    if (!s->access->projective)
        return value;
    bool half = type.bits == 16;
    struct machine_value q = operand_as(s, ROLE_COORDINATE, s->access->dimensions, type);
    return build2(s->code, half ? OP_MUL_F16 : OP_MUL, value,
                  build1(s->code, half ? OP_RCP_F16 : OP_RCP, q));
}

static struct machine_value coordinate(const struct set_up *s, unsigned i)
{
    struct code *code = s->code;
    struct machine_value value = project(s, operand_as(s, ROLE_COORDINATE, i, s->type), s->type);
    if (s->plan->adds_offset && i < s->access->operand[ROLE_OFFSET].count)
        value = build2(code, OP_ADD_INT, value, operand_as(s, ROLE_OFFSET, i, I32));
    if (s->access->shape == SHAPE_SUBPASS)
        value = build2(
            code, OP_ADD_INT, value,
            build_conversion(code, (struct number){F32, .low = s->inputs->frag_coord[i]}, I32));
    return value;
}

/* No value, if the operation has no layer. */
static struct machine_value layer(const struct set_up *s)
{
    const struct operand *all = &s->access->operand[ROLE_COORDINATE];
    if (s->access->multiview)
        return s->inputs->view_index;
    if (!s->access->arrayed || all->count <= s->access->dimensions)
        return NO_VALUE;
    struct machine_value value = operand_as(s, ROLE_COORDINATE, s->access->dimensions, s->type);
    if (!s->type.is_float || !all->is_float)
        return value;
    return build1(s->code, s->type.bits == 16 ? OP_ROUND_F16 : OP_ROUND, value);
}

/* From the last to the first, so that each quotient can take the register after its own. */
static void set_coordinates(const struct set_up *s)
{
    for (unsigned i = s->access->dimensions; i-- > 0;)
        s->slot[MIMG_ROLE_S + i] = coordinate(s, i);
    s->slot[MIMG_ROLE_LAYER] = layer(s);
    s->slot[MIMG_ROLE_INDEX] = s->slot[MIMG_ROLE_S];
    s->slot[MIMG_ROLE_FACE] = s->slot[MIMG_ROLE_R]; /* of a cube without a sampler */
    if (has(s, ROLE_DREF))
        s->slot[MIMG_ROLE_DREF] = project(s, operand_as(s, ROLE_DREF, 0, F32), F32);
}

static void set_gradients(const struct set_up *s)
{
    struct type type = {s->plan->g16 ? 16 : 32, true, false};
    for (unsigned i = 0; i < s->access->dimensions; i++) {
        s->slot[MIMG_ROLE_DSDX + i] = operand_as(s, ROLE_DDX, i, type);
        s->slot[MIMG_ROLE_DSDY + i] = operand_as(s, ROLE_DDY, i, type);
    }
}

/* GFX9 keeps a 1D image as one row of a 2D image. */
static void set_fillers(const struct set_up *s)
{
    s->slot[MIMG_ROLE_T] = s->type.is_float ? float_constant(0.5, s->type.bits) : constant(0);
    s->slot[MIMG_ROLE_DTDX] = s->slot[MIMG_ROLE_DTDY] = constant(0);
}

static void set_levels(const struct set_up *s)
{
    struct machine_value *slot = s->slot;
    slot[MIMG_ROLE_BIAS] = scalar_or_zero(s, ROLE_BIAS);
    slot[MIMG_ROLE_MIN_LOD] = scalar_or_zero(s, ROLE_MIN_LOD);
    slot[MIMG_ROLE_SAMPLE] = scalar_or_zero(s, ROLE_SAMPLE);
    slot[MIMG_ROLE_LOD] = scalar_or_zero(s, s->plan->lod_from_bias ? ROLE_BIAS : ROLE_LOD);
    if (s->plan->lod_from_bias && has(s, ROLE_MIN_LOD))
        slot[MIMG_ROLE_LOD] = build2(s->code, s->type.bits == 16 ? OP_MAX_F16 : OP_MAX,
                                     slot[MIMG_ROLE_LOD], slot[MIMG_ROLE_MIN_LOD]);
}

/* What a store or an atomic writes. */
static void set_data(const struct set_up *s)
{
    const struct operand *texel = &s->access->operand[ROLE_VALUE];
    struct number value = s->inputs->operand[ROLE_VALUE][0];
    struct number comparator = s->inputs->operand[ROLE_COMPARATOR][0];
    s->slot[MIMG_ROLE_X] = s->slot[MIMG_ROLE_VALUE] = value.low;
    s->slot[MIMG_ROLE_Y] = s->slot[MIMG_ROLE_VALUE_HIGH] = value.high;
    s->slot[MIMG_ROLE_COMPARATOR] = comparator.low;
    s->slot[MIMG_ROLE_COMPARATOR_HIGH] = comparator.high;
    struct type type = {s->plan->d16 ? 16 : 32, texel->is_float, texel->is_signed};
    for (unsigned i = 0; i < texel->count && texel->bits < 64; i++)
        s->slot[MIMG_ROLE_X + i] = operand_as(s, ROLE_VALUE, i, type);
}

void build_slots(struct code *code, const struct inputs *inputs, struct slots *slots)
{
    const struct plan *plan = code->plan;
    struct type type = {plan->a16 ? 16 : 32, access_has_sampler(plan->access), false};
    const struct set_up s = {code, plan, plan->access, inputs, slots->role, type};
    if (has(&s, ROLE_COORDINATE))
        set_coordinates(&s);
    if (has(&s, ROLE_DDX))
        set_gradients(&s);
    if (plan->samples_cube)
        project_on_cube(code, slots);
    if (plan->filler)
        set_fillers(&s);
    set_levels(&s);
    if (has(&s, ROLE_VALUE))
        set_data(&s);
}

enum { OFFSET_MASK = 63, OFFSET_STRIDE = 8 }; /* a component has the low six bits of its byte */

/* Puts a component in the lowest byte of a word, where the word has zeros. */
static struct machine_value with_component(struct code *code, struct machine_value word,
                                           struct machine_value component)
{
    if (is_constant(component) || (is_constant(word) && word.n == 0))
        return build2(code, OP_OR, word, build2(code, OP_AND, constant(OFFSET_MASK), component));
    return build3(code, OP_MERGE, constant(OFFSET_MASK), component, word);
}

/* From the last component to the first. A constant zero only makes the next shift longer. */
struct machine_value build_offset(struct code *code, const struct inputs *inputs,
                                  enum access_role role)
{
    struct machine_value word = constant(0);
    uint32_t shift = 0;
    for (unsigned i = code->plan->access->operand[role].count; i-- > 0;) {
        struct machine_value component = inputs->operand[role][i].low;
        shift += OFFSET_STRIDE;
        if (is_constant(component) && (component.n & OFFSET_MASK) == 0)
            continue;
        word = with_component(code, build2(code, OP_SHIFT_LEFT, constant(shift), word), component);
        shift = 0;
    }
    return shift ? build2(code, OP_SHIFT_LEFT, constant(shift), word) : word;
}
