/* What goes into the facts, besides the results of the passes. */
#ifndef ANALYSIS_FACTS_PARTS_H
#define ANALYSIS_FACTS_PARTS_H

#include "analysis/facts.h"
#include "analysis/program.h"

/*
 * Sets `copies` and `first_copy`. An operation's instances are in the source order of their calls.
 * One that cannot run has a single instance, in dead code.
 */
void list_copies(struct analysis *analysis, struct arena *scratch);

/* By site, its enum limit; NULL if no instance has one. */
const uint8_t *find_limits(const struct analysis *analysis, struct arena *scratch);

struct location locate_operation(struct analysis *analysis, uint32_t operation);
struct location locate_branch(struct analysis *analysis, uint32_t source_block);

/* Completes facts->access.operand, as the view has them. `generic` tells what is specialized. */
void read_operands(struct facts *facts, const struct graph *view, const struct graph *generic,
                   const struct site *site);

/* Sorts in place, and adds up the uses of the same variable. */
struct resource_list sorted_resources(struct resource_use *uses, uint32_t count);

#endif
