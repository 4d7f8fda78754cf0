/* Image instructions with their registers, their waits, and the waterfall loop around them. */
#ifndef TRANSLATE_ROUTINE_ISSUE_H
#define TRANSLATE_ROUTINE_ISSUE_H

#include "translate/routine/address.h"

/* It does nothing when the descriptors are uniform. Start from {inputs}. */
struct waterfall {
    const struct inputs *inputs;
    struct value all_lanes, lanes_left; /* no values before the loop starts */
};

/* What an image instruction returns. */
struct reply {
    const struct plan_step *step;
    struct value data;
};

/* Packs the step's address and data, starts the loop if it has not started, and adds the step. */
struct reply issue_step(struct code *code, struct waterfall *loop, const struct plan_step *step,
                        const struct slots *slots);
/* For all that was issued since the last wait, which must be of the same kind as `last`. */
void wait_for_replies(struct code *code, struct reply last);
void end_waterfall(struct code *code, const struct waterfall *loop);

/* One channel, texel or status of a reply. A 16-bit one is in the low half. */
struct value reply_value(struct code *code, struct reply reply, enum mimg_role role);

#endif
