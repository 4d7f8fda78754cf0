/*
 * The choice of instructions for one image operation on one target. The listing and the routine are
 * both made from it, so they cannot disagree.
 */
#ifndef TRANSLATE_PLAN_H
#define TRANSLATE_PLAN_H

#include "spirv/access.h"
#include "support/arena.h"
#include "translate/spv2mimg.h"

enum { PLAN_MAX_STEPS = 5, PLAN_MAX_REMARKS = 20 };

enum plan_kind {
    PLAN_INSTRUCTION,
    PLAN_FOUR_GATHERS,    /* one step for each result that is read; it keeps its last texel */
    PLAN_DESCRIPTOR_READ, /* a sample count or a buffer's size: no step */
    PLAN_IDENTITY_MASK,   /* a fragment mask on a target without FMASK: no step */
};

enum remark_kind {
#define REMARK(id, name, warning, fix) REMARK_##id,
#include "translate/remarks.def"
#undef REMARK
};

struct plan_remark {
    enum remark_kind kind;
    const char *text; /* what is wrong */
};

/* An instruction with opcode, dim, dmask and flags, but no registers. */
struct plan_step {
    struct mimg_inst inst;
    struct mimg_layout layout;
    enum access_role offset; /* the operand behind MIMG_ROLE_OFFSET */
};

struct plan {
    const struct mimg_target *target;
    const struct access *access;
    uint32_t options; /* enum spv2mimg_option */
    struct arena *arena;

    enum plan_kind kind;
    /*
     * With a16 or g16 each operand concerned is 16-bit, a constant that fits, `narrow` or
     * `widened`, whose conversion is folded away. So is a store's value with d16. Without them,
     * 16-bit operands must be widened.
     */
    bool a16, g16, d16;
    bool result_folded; /* d16 absorbed the result's conversions: it is wanted as f16 */

    bool samples_cube;   /* the address is (s, t, face), made from a direction */
    bool filler;         /* GFX9 has no 1D images: t and its gradients are fillers */
    bool adds_offset;    /* a load has no `_o`: the offset is added to the coordinates */
    bool lod_from_bias;  /* no derivatives: the lod is max(bias or 0, min_lod if any) */
    bool integer_gather; /* GFX6-8 need a half-texel shift; unless Rect, step 0 gets the size */

    /* For each component of a query's result, the channel (0 is x) that holds it. */
    uint8_t channel[4];

    unsigned step_count;
    struct plan_step step[PLAN_MAX_STEPS];

    unsigned remark_count;
    struct plan_remark remark[PLAN_MAX_REMARKS];
    const char *refusal;
};

/* Takes target, access, options and arena, and sets the rest. False, with a refusal, if it cannot.
 */
bool plan_make(struct plan *plan);

void plan_remark(struct plan *plan, enum remark_kind kind, const char *text);

/* The offset as the hardware takes it, from the components that are constant. */
uint32_t plan_packed_offset(const struct operand *offset);

#endif
