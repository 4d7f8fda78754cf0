/* The built-in inputs that the size of a workgroup, a wave or a framebuffer bounds. */
#ifndef ANALYSIS_LOOPS_BUILT_INS_H
#define ANALYSIS_LOOPS_BUILT_INS_H

#include "analysis/loops/interval.h"
#include "analysis/propagate.h"

/* Start with only `written` set. The size is read when it is first needed. */
struct workgroup {
    const struct solution *written; /* of the graph that has the module's constants by id */
    bool was_read, is_known;
    double size[3], invocations; /* the most of any entry point */
};

/* The whole type, unless the node is the load of such an input. */
struct interval range_of_built_in(struct workgroup *workgroup, const struct solution *solution,
                                  uint32_t node, struct number_type type);

/* Whether the node loads an invocation's id along an axis on which the workgroup is 1 wide. */
bool is_id_on_unit_axis(struct workgroup *workgroup, const struct solution *solution,
                        uint32_t node);

#endif
