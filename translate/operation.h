/* Puts together what users see of one operation: the analysis's facts, and the plan's instructions.
 */
#ifndef TRANSLATE_OPERATION_H
#define TRANSLATE_OPERATION_H

#include "analysis/facts.h"
#include "translate/plan.h"

/* What is the same for all the operations of a module on one target. */
struct request {
    struct analysis *analysis;
    uint32_t operation_count, site_count;
    const struct mimg_target *target;
    uint32_t options; /* enum spv2mimg_option */
    struct arena *arena;
};

/* Of the instances that an operation stands for, those that a fix would change. Start from {0}. */
struct advised {
    uint64_t gradient_runs, invariant_runs, duplicate_runs;
    VECTOR(const struct footprint *) footprints;
};

/* Chooses the instructions for facts without a problem. False, with a refusal, if it cannot. */
bool operation_plan(const struct request *request, const struct facts *facts, struct plan *plan);

/* Sets all but the calls, and keeps the instances, which must be complete or none. */
void operation_describe(const struct request *request, const struct facts *facts,
                        const struct advised *advised, struct spv2mimg_operation *operation);

enum spv2mimg_status status_of_problem(enum problem_kind kind);

#endif
