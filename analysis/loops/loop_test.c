#include "analysis/loops/loop_test.h"

#include <math.h>

#include "analysis/ir/fold.h"
#include "support/number.h"

enum { MAX_CAPS = 32 };

bool loop_test_is_met(const struct loop_test *test, uint64_t value)
{
    uint64_t in[3] = {0}, result;
    in[test->side] = value;
    in[!test->side] = test->bound;
    return fold(test->node, in, &result) && result == test->goal;
}

/* The operand of a min or a clamp that it cannot exceed; NO_NODE for another node. */
static uint32_t cap_of(const struct solution *solution, const struct node *node,
                       const uint32_t min_and_clamp[2])
{
    if (node->kind != NODE_COMPUTE)
        return NO_NODE;
    if (node->op == OP_GLSL + min_and_clamp[0])
        return node->operand[solution_is_constant(solution, node->operand[1])];
    return node->op == OP_GLSL + min_and_clamp[1] ? node->operand[2] : NO_NODE;
}

/* Appends the nodes that this one is no larger than the largest of. False if there are none. */
static bool add_caps(const struct solution *solution, uint32_t index,
                     const uint32_t min_and_clamp[2], uint32_t *caps, unsigned *count)
{
    const struct node *node = &solution->graph->nodes.at[index];
    unsigned before = *count;
    if (*count + 2 > MAX_CAPS)
        return false;
    if (node->kind == NODE_SELECT) {
        caps[(*count)++] = node->select.if_true;
        caps[(*count)++] = node->select.if_false;
    } else if (node_is_phi(node) && node->kind != NODE_GLOBAL) {
        FOR_EACH_PHI_INPUT(input, solution->graph, node) {
            if (*count == MAX_CAPS)
                return false;
            /* An input that is never taken still takes a place, which bounds the walk. */
            caps[(*count)++] = solution_reaches(solution, input->phi_input.predicate)
                                   ? input->phi_input.value
                                   : NO_NODE;
        }
    } else if (cap_of(solution, node, min_and_clamp)) {
        caps[(*count)++] = cap_of(solution, node, min_and_clamp);
    }
    return *count > before;
}

/* Whether the test is met above its bound and not below. */
static bool is_met_by_rising(const struct loop_test *test)
{
    unsigned holds = comparison_of(test->node->op).holds_if;
    unsigned met = test->goal ? holds : ~holds;
    return met & (test->side ? IF_LESS : IF_GREATER) &&
           !(met & (test->side ? IF_GREATER : IF_LESS));
}

bool loop_test_take_ceiling(const struct solution *solution, struct loop_test *test)
{
    static const uint32_t ops[][2] = {[ORDER_UNSIGNED] = {GLSLstd450UMin, GLSLstd450UClamp},
                                      [ORDER_SIGNED] = {GLSLstd450SMin, GLSLstd450SClamp},
                                      [ORDER_FLOAT] = {GLSLstd450FMin, GLSLstd450FClamp}};
    enum order type = comparison_of(test->node->op).order;
    unsigned bits = test->node->input_bits;
    if (!is_met_by_rising(test))
        return false;
    uint32_t caps[MAX_CAPS] = {test->node->operand[!test->side]};
    bool found = false;
    for (unsigned i = 0, count = 1; i < count; i++) {
        if (caps[i] == NO_NODE)
            continue;
        if (!solution_is_constant(solution, caps[i])) {
            if (!add_caps(solution, solution_source(solution, caps[i]), ops[type], caps, &count))
                return false;
        } else if (type == ORDER_FLOAT &&
                   isnan(number_to_double(solution_value(solution, caps[i]), bits))) {
            return false;
        } else if (!found || loop_test_is_met(test, solution_value(solution, caps[i]))) {
            test->bound = solution_value(solution, caps[i]);
            found = true;
        }
    }
    return found;
}
