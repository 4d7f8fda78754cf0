/* Image instructions with their registers, their waits, and the waterfall loop around them. */
#ifndef TRANSLATE_ROUTINE_ISSUE_H
#define TRANSLATE_ROUTINE_ISSUE_H

#include "translate/routine/address.h"

/* Where the descriptors are uniform there is no loop, and no values here. */
struct waterfall {
    struct machine_value all_lanes, lanes_left;
};

/*
 * One address for all the gathers of a loop that takes implicit derivatives. Those also read the
 * address in the lanes that sit a round out, so it cannot be put together by the round's own lanes.
 */
struct shared_address {
    const struct plan_step *step; /* the gather with the longest address; NULL for none */
    struct machine_value dword[MIMG_MAX_ADDRESS]; /* of that step */
    struct machine_value row; /* the last of those, if they cannot be scattered */
};

/* What an image instruction returns. */
struct reply {
    const struct plan_step *step;
    struct machine_value data;
};

bool needs_waterfall(const struct inputs *inputs);
struct waterfall start_waterfall(struct code *code, const struct inputs *inputs);
void end_waterfall(struct code *code, struct waterfall loop);
/* Inside the loop, switches every lane on. Returns the round's own lanes, for resume_round. */
struct machine_value pause_round(struct code *code, struct waterfall loop);
void resume_round(struct code *code, struct machine_value lanes);
/* For a VGPR that every round uses in all lanes. */
void keep_through_loop(struct code *code, struct machine_value value);

/* Call it before the loop. The offset, and any slot without a value, are left to be written. */
struct shared_address share_address(struct code *code, const struct slots *slots);
struct machine_value shared_dword(const struct shared_address *shared, enum mimg_role role);

/* These put a step's address and data in registers, and return the access for issue_access. */
struct operation prepare_access(struct code *code, const struct inputs *inputs,
                                const struct plan_step *step, const struct slots *slots);
struct operation prepare_shared_access(struct code *code, const struct inputs *inputs,
                                       const struct plan_step *step,
                                       const struct shared_address *shared);
struct reply issue_access(struct code *code, struct waterfall loop, struct operation access);
/* For all that was issued since the last wait, which must be of the same kind as `last`. */
void wait_for_replies(struct code *code, struct reply last);

/* One channel, texel or status of a reply. A 16-bit one is in the low half. */
struct machine_value reply_value(struct code *code, struct reply reply, enum mimg_role role);

#endif
