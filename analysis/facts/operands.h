/* What is known of a site's operands: which are constant, and which need only 16 bits. */
#ifndef ANALYSIS_FACTS_OPERANDS_H
#define ANALYSIS_FACTS_OPERANDS_H

#include "analysis/facts.h"
#include "analysis/graph/graph.h"

/* Completes facts->access.operand, as the view has them. `generic` tells what is specialized. */
void read_operands(struct facts *facts, const struct graph *view, const struct graph *generic,
                   const struct site *site);

#endif
