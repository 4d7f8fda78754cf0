#include "analysis/loops/sums.h"

#include "support/number.h"

/* The most nodes of a formula that are looked at. */
enum { MAX_FORMULA = 32 };

/* Whether equal inputs give it equal values. */
static bool is_pure(const struct node *node)
{
    return (node->kind == NODE_COMPUTE && grammar_of(node->op)->family != FAMILY_SUBGROUP) ||
           node->kind == NODE_SELECT || node->kind == NODE_ACCESS_CHAIN ||
           node_comes_from(node, FROM_FORMULA);
}

static bool same_operation(const struct node *a, const struct node *b)
{
    return a->kind == b->kind && a->op == b->op && a->bits == b->bits && is_pure(a) && is_pure(b) &&
           (a->kind != NODE_COMPONENT || a->component.index == b->component.index);
}

bool same_formula(const struct solution *solution, uint32_t a, uint32_t b)
{
    uint32_t left[MAX_FORMULA], right[MAX_FORMULA];
    left[0] = a;
    right[0] = b;
    for (unsigned i = 0, count = 1; i < count; i++) {
        if (solution_same_value(solution, left[i], right[i]))
            continue;
        const struct node *x = graph_node(solution->graph, solution_source(solution, left[i]));
        const struct node *y = graph_node(solution->graph, solution_source(solution, right[i]));
        if (!same_operation(x, y) || count + node_input_count(x) > MAX_FORMULA)
            return false;
        for (unsigned input = 0; input < node_input_count(x); input++) {
            left[count] = x->inputs[input];
            right[count++] = y->inputs[input];
        }
    }
    return true;
}

/* What a formula is made from, apart from constants. */
struct leaves {
    uint32_t at[MAX_FORMULA];
    unsigned count;
};

/* Where the formula is too large, its inner nodes are leaves. */
static void find_leaves(struct leaves *leaves, const struct solution *solution, uint32_t root)
{
    leaves->at[0] = root;
    leaves->count = 0;
    for (unsigned i = 0, count = 1; i < count; i++) {
        uint32_t index = solution_source(solution, leaves->at[i]);
        const struct node *node = graph_node(solution->graph, index);
        if (solution_is_constant(solution, index))
            continue;
        if (!is_pure(node) || count + node_input_count(node) > MAX_FORMULA) {
            leaves->at[leaves->count++] = index;
            continue;
        }
        for (unsigned input = 0; input < node_input_count(node) && node->inputs[input]; input++)
            leaves->at[count++] = node->inputs[input];
    }
}

static bool is_invariant_but_for(const struct solution *solution, uint32_t node, uint32_t header,
                                 uint32_t exception)
{
    const struct cfg *cfg = &solution->graph->cfg;
    uint32_t function = cfg->blocks.at[header].function;
    struct leaves leaves;
    find_leaves(&leaves, solution, node);
    for (unsigned i = 0; i < leaves.count; i++) {
        const struct node *leaf = graph_node(solution->graph, leaves.at[i]);
        bool precedes_loop = leaf->kind == NODE_PHI && leaf->phi.block != header &&
                             cfg->blocks.at[leaf->phi.block].function == function &&
                             cfg_dominates(cfg, leaf->phi.block, header);
        bool is_argument = leaf->kind == NODE_PARAMETER && leaf->phi.function == function;
        if (!precedes_loop && !is_argument && leaf->kind != NODE_VARIABLE &&
            leaves.at[i] != exception)
            return false;
    }
    return true;
}

bool is_loop_invariant(const struct solution *solution, uint32_t node, uint32_t header)
{
    return is_invariant_but_for(solution, node, header, NO_NODE);
}

bool counts_by_itself(const struct solution *solution, uint32_t phi)
{
    const struct node *node = graph_node(solution->graph, phi);
    unsigned count = 0;
    FOR_EACH_PHI_INPUT(input, solution->graph, node) {
        if (++count > MAX_FORMULA ||
            (input->back_edge &&
             !is_invariant_but_for(solution, input->phi_input.value, node->phi.block, phi)))
            return false;
    }
    return true;
}

uint32_t find_counter(const struct solution *solution, uint32_t node, uint32_t header)
{
    struct leaves leaves;
    find_leaves(&leaves, solution, node);
    for (unsigned i = 0; i < leaves.count; i++) {
        const struct node *leaf = graph_node(solution->graph, leaves.at[i]);
        if (leaf->kind == NODE_PHI && leaf->phi.block == header)
            return leaves.at[i];
    }
    return NO_NODE;
}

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

static bool add_term(struct sum *sum, const struct solution *solution, struct sum_term term)
{
    for (unsigned i = 0; i < sum->count; i++) {
        if (same_formula(solution, sum->terms[i].node, term.node)) {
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
static unsigned split_term(const struct solution *solution, struct sum_term term, unsigned bits,
                           struct sum_term parts[2])
{
    const struct node *node = graph_node(solution->graph, term.node);
    if (node->kind != NODE_COMPUTE || node->bits != bits)
        return 0;
    uint32_t a = node->operand[0], b = node->operand[1];
    if (node->op == SpvOpIMul && solution_is_constant(solution, a)) {
        a = node->operand[1];
        b = node->operand[0];
    }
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
        parts[0] = (struct sum_term){a, term.factor * solution_value(solution, b)};
        return solution_is_constant(solution, b);
    case SpvOpShiftLeftLogical:
        parts[0] = (struct sum_term){a, term.factor << solution_value(solution, b) % bits};
        return solution_is_constant(solution, b) && solution_value(solution, b) < bits;
    default:
        return 0;
    }
}

bool sum_add(struct sum *sum, const struct solution *solution, uint32_t node, uint64_t factor)
{
    struct sum_term queue[MAX_FORMULA] = {{node, factor}};
    for (unsigned i = 0, count = 1; i < count; i++) {
        struct sum_term term = {solution_source(solution, queue[i].node), queue[i].factor};
        if (solution_is_constant(solution, term.node)) {
            sum->constant += term.factor * solution_value(solution, term.node);
            continue;
        }
        unsigned parts =
            count + 2 <= MAX_FORMULA ? split_term(solution, term, sum->bits, queue + count) : 0;
        if (!parts && !add_term(sum, solution, term))
            return false;
        count += parts;
    }
    return true;
}
