/* What is known of a site's operands: which are constant, and which need only 16 bits. */
#ifndef ANALYSIS_OPERANDS_H
#define ANALYSIS_OPERANDS_H

#include "analysis/facts.h"
#include "analysis/program.h"

/* Completes facts->access.operand, as the solution has them. */
void read_operands(struct facts *facts, const struct program *program,
                   const struct solution *solution, const struct graph_site *site,
                   struct arena *arena);

#endif
