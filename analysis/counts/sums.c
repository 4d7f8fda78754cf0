/* Integer formulas as sums of multiples, so that equal terms cancel. */
#include "analysis/counts/counts.h"

#include "support/number.h"

/* The most nodes of a formula that are looked at. */
enum { MAX_FORMULA = 32 };

uint64_t sum_remove(struct sum *sum, uint32_t node)
{
    for (unsigned i = 0; i < sum->count; i++) {
        struct sum_term term = sum->terms[i];
        if (term.node == node) {
            sum->terms[i] = sum->terms[--sum->count];
            return term.factor;
        }
    }
    return 0;
}

static bool add_term(struct sum *sum, struct sum_term term)
{
    term.factor = (term.factor + sum_remove(sum, term.node)) & number_mask(sum->bits);
    if (term.factor && sum->count == MAX_SUM_TERMS)
        return false;
    if (term.factor)
        sum->terms[sum->count++] = term;
    return true;
}

/* Gives the one or two terms that a term is the sum of, and returns how many; else 0. */
static unsigned split_term(const struct graph *graph, struct sum_term term, unsigned bits,
                           struct sum_term parts[2])
{
    const struct node *node = graph_node(graph, term.node);
    if (node->kind != NODE_COMPUTE || node->bits != bits)
        return 0;
    uint32_t op = node->op, a = node->operand[0], b = node->operand[1];
    uint64_t factor = op == SpvOpSNegate ? UINT64_MAX : op == SpvOpIMul ? graph_value(graph, b) : 1;
    parts[0] = (struct sum_term){a, term.factor * factor};
    parts[1] = (struct sum_term){b, op == SpvOpISub ? -term.factor : term.factor};
    if (op == SpvOpIAdd || op == SpvOpISub)
        return 2;
    return op == SpvOpSNegate || (op == SpvOpIMul && graph_is_constant(graph, b));
}

bool sum_add(struct sum *sum, const struct graph *graph, uint32_t node, uint64_t factor)
{
    struct sum_term queue[MAX_FORMULA] = {{node, factor}};
    for (unsigned i = 0, count = 1; i < count; i++) {
        struct sum_term term = {graph_plain(graph, queue[i].node), queue[i].factor};
        if (graph_is_constant(graph, term.node)) {
            sum->constant += term.factor * graph_value(graph, term.node);
            continue;
        }
        unsigned parts =
            count + 2 <= MAX_FORMULA ? split_term(graph, term, sum->bits, queue + count) : 0;
        if (!parts && !add_term(sum, term))
            return false;
        count += parts;
    }
    return true;
}
