#include "translate/routine/cube.h"

/* The last cube of the largest array, 8192 faces. A much larger layer would round the face away. */
enum { LAST_LAYER = 1364 };

struct face {
    struct machine_value id, sc, tc, ma; /* ma is twice the major component, with its sign */
    struct machine_value scale;          /* 1 / |ma| */
};

static struct machine_value f32(double real)
{
    return float_constant(real, 32);
}

/* Of either sign. */
static bool is_zero(struct machine_value value)
{
    return is_constant(value) && absolute_value(value).n == 0;
}

/*
 * The derivative of sc / |ma| is dsc / |ma| - sc * d|ma| / ma^2, and the same for tc. Without the
 * face's sign, dsc is -dz on an x face and else dx, and dtc is dz on a y face and else -dy. The
 * sign belongs to dtc on a y face and to dsc on the others, so it moves into their scales:
 *
 *     ds = dsc * s_scale + sc * shrink,  shrink = -2 * d(major component) / (ma * |ma|)
 *     dt = dtc * t_scale + tc * shrink
 *
 * The builder computes the face's terms only once for the two gradients.
 */
static void project_gradient(struct code *code, struct face face, struct machine_value gradient[3])
{
    struct machine_value dx = gradient[0], dy = gradient[1], dz = gradient[2];
    if (is_zero(dx) && is_zero(dy) && is_zero(dz))
        return; /* it is zero on every face */

    struct machine_value signed_scale = build1(code, OP_RCP, face.ma);
    struct machine_value on_x = build2(code, OP_LESS, face.id, f32(2));
    struct machine_value on_y =
        build2(code, OP_LESS, absolute_value(build2(code, OP_ADD, face.id, f32(-2.5))), f32(1));
    struct machine_value s_scale = build_select(code, on_y, face.scale, signed_scale);
    struct machine_value t_scale = build_select(code, on_y, signed_scale, face.scale);
    struct machine_value curve =
        build2(code, OP_MUL, build2(code, OP_MUL, face.scale, signed_scale), f32(-2));

    struct machine_value major = build_select(code, on_x, dx, build_select(code, on_y, dy, dz));
    struct machine_value shrink = build2(code, OP_MUL, major, curve);
    struct machine_value dsc = build_select(code, on_x, negated_value(dz), dx);
    struct machine_value dtc = build_select(code, on_y, dz, negated_value(dy));
    gradient[0] = build3(code, OP_MAD, face.sc, shrink, build2(code, OP_MUL, dsc, s_scale));
    gradient[1] = build3(code, OP_MAD, face.tc, shrink, build2(code, OP_MUL, dtc, t_scale));
}

/* Each cube of an array takes eight face numbers. */
static struct machine_value face_in_array(struct code *code, struct machine_value id,
                                          struct machine_value layer)
{
    layer = build3(code, OP_MEDIAN, layer, f32(0), f32(LAST_LAYER));
    if (!is_constant(layer))
        return build3(code, OP_MAD, layer, f32(8), id);
    return is_zero(layer) ? id : build2(code, OP_ADD, build2(code, OP_MUL, layer, f32(8)), id);
}

void project_on_cube(struct code *code, struct slots *slots)
{
    struct machine_value *slot = slots->role;
    struct machine_value x = slot[MIMG_ROLE_S], y = slot[MIMG_ROLE_T], z = slot[MIMG_ROLE_R];
    struct face face;
    face.ma = build3(code, OP_CUBE_MA, x, y, z);
    face.scale = build1(code, OP_RCP, absolute_value(face.ma));
    face.sc = build3(code, OP_CUBE_SC, x, y, z);
    face.tc = build3(code, OP_CUBE_TC, x, y, z);
    face.id = build3(code, OP_CUBE_ID, x, y, z);
    if (slot[MIMG_ROLE_DSDX].kind) {
        project_gradient(code, face, &slot[MIMG_ROLE_DSDX]);
        project_gradient(code, face, &slot[MIMG_ROLE_DSDY]);
    }

    /* The hardware wants both in [1, 2]. */
    slot[MIMG_ROLE_S] = build3(code, OP_MAD, face.sc, face.scale, f32(1.5));
    slot[MIMG_ROLE_T] = build3(code, OP_MAD, face.tc, face.scale, f32(1.5));
    struct machine_value layer = slot[MIMG_ROLE_LAYER];
    slot[MIMG_ROLE_FACE] = layer.kind ? face_in_array(code, face.id, layer) : face.id;
}
