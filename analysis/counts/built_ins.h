/* The built-in inputs that the size of a workgroup, a wave or a framebuffer bounds. */
#ifndef ANALYSIS_COUNTS_BUILT_INS_H
#define ANALYSIS_COUNTS_BUILT_INS_H

#include "analysis/counts/interval.h"
#include "analysis/graph/graph.h"

/* The most of any entry point. All zero unless each is known. */
struct workgroup {
    uint32_t size[3], invocations;
};

struct workgroup workgroup_of(const struct graph *graph);

/* The whole type, unless the node is the load of such an input. */
struct interval range_of_built_in(const struct graph *graph, uint32_t node,
                                  struct number_type type);

/* Whether the node loads an invocation's id along an axis on which the workgroup is 1 wide. */
bool is_id_on_unit_axis(const struct graph *graph, uint32_t node);

#endif
