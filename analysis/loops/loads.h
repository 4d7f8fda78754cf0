/* Which scalar of which variable a node loads from memory. */
#ifndef ANALYSIS_LOOPS_LOADS_H
#define ANALYSIS_LOOPS_LOADS_H

#include "analysis/propagate.h"
#include "spirv/members.h"

/* The variable's id, or 0 if the node is no load from one. */
uint32_t loaded_variable(const struct solution *solution, uint32_t node);

/* `written` is the graph that has the module's types. False if it is not such a load. */
bool loaded_member(const struct solution *solution, const struct graph *written, uint32_t node,
                   struct member *member);

#endif
