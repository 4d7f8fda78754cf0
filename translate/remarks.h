/* The remarks that rest on the analysis, rather than on the choice of instructions. */
#ifndef TRANSLATE_REMARKS_H
#define TRANSLATE_REMARKS_H

#include "analysis/facts.h"
#include "translate/plan.h"

void remark_on_facts(struct plan *plan, const struct facts *facts);

#endif
