/* The interval of each operation's result, from those of its operands. */
#ifndef ANALYSIS_COUNTS_TRANSFER_H
#define ANALYSIS_COUNTS_TRANSFER_H

#include "analysis/counts/interval.h"

/* How a NODE_COMPUTE reads its operands. False if intervals tell nothing of such a result. */
bool transfer_operand_type(const struct node *node, struct number_type result,
                           struct number_type *operand);
/* Only for a node that transfer_operand_type accepts. */
struct interval transfer(const struct node *node, struct number_type result,
                         const struct interval operands[3]);

#endif
