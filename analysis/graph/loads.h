/* Which scalar of which variable a node loads from memory. */
#ifndef ANALYSIS_GRAPH_LOADS_H
#define ANALYSIS_GRAPH_LOADS_H

#include "analysis/graph/graph.h"
#include "spirv/members.h"

/* The variable's id, or 0 if the node is no load from one. */
uint32_t loaded_variable(const struct graph *graph, uint32_t node);

/* False if it is not such a load. */
bool loaded_member(const struct graph *graph, uint32_t node, struct member *member);

#endif
