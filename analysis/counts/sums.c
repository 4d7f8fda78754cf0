#include "analysis/counts/sums.h"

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
    for (unsigned i = 0; i < sum->count; i++) {
        if (sum->terms[i].node == term.node) {
            term.factor += sum_remove(sum, sum->terms[i].node);
            break;
        }
    }
    term.factor &= number_mask(sum->bits);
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
    uint32_t a = node->operand[0], b = node->operand[1];
    switch (node->op) {
    case SpvOpIAdd:
    case SpvOpISub:
        parts[0] = (struct sum_term){a, term.factor};
        parts[1] = (struct sum_term){b, node->op == SpvOpIAdd ? term.factor : -term.factor};
        return 2;
    case SpvOpSNegate:
        parts[0] = (struct sum_term){a, -term.factor};
        return 1;
    case SpvOpIMul:
        parts[0] = (struct sum_term){a, term.factor * graph_value(graph, b)};
        return graph_is_constant(graph, b);
    default:
        return 0;
    }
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
