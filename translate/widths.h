/* The 16-bit modes. Each call sets its part of the plan, and says why when a mode is lost. */
#ifndef TRANSLATE_WIDTHS_H
#define TRANSLATE_WIDTHS_H

#include "translate/plan.h"

/* Sets a16 and g16. `variant` tells which operands are left after folding. */
void choose_address_widths(struct plan *plan, uint32_t variant);

/* Sets d16 and result_folded. */
void choose_data_width(struct plan *plan);

#endif
