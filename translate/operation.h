/* Puts together what users see of one operation: the analysis's facts, and the plan's instructions.
 */
#ifndef TRANSLATE_OPERATION_H
#define TRANSLATE_OPERATION_H

#include "analysis/analysis.h"
#include "spirv/source.h"
#include "translate/spv2mimg.h"

struct operation_request {
    const struct analysis *analysis;
    struct sources *sources;
    uint32_t site;
    const struct mimg_target *target;
    uint32_t options; /* enum spv2mimg_option */
    struct arena *arena;
};

void operation_translate(const struct operation_request *request,
                         struct spv2mimg_operation *operation);

enum spv2mimg_status status_of_problem(enum problem_kind kind);

#endif
