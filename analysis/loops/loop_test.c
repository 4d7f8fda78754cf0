#include "analysis/loops/loop_test.h"

#include <math.h>
#include <spirv/unified1/GLSL.std.450.h>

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
        return node->in[solution_is_constant(solution, node->in[1])];
    return node->op == OP_GLSL + min_and_clamp[1] ? node->in[2] : NO_NODE;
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
        caps[(*count)++] = node->in[1];
        caps[(*count)++] = node->in[2];
    } else if (node_is_merge(node) && node->kind != NODE_CELL) {
        FOR_EACH_JOIN(join, solution->graph, node) {
            if (*count == MAX_CAPS)
                return false;
            /* A join that is never taken still takes a place, which bounds the walk. */
            caps[(*count)++] = solution_reaches(solution, join->in[2]) ? join->in[1] : NO_NODE;
        }
    } else if (cap_of(solution, node, min_and_clamp)) {
        caps[(*count)++] = cap_of(solution, node, min_and_clamp);
    }
    return *count > before;
}

enum order { NO_ORDER, UNSIGNED, SIGNED, FLOAT };

/*
 * The order in which the test is met above its bound and not below. Trying it against 1 covers
 * every opcode, side and goal at once: as bits, 0, 1 and 2 rise in every type, and all ones is
 * above 1 only if unsigned.
 */
static enum order rising_order(struct loop_test test)
{
    test.bound = 1;
    if (loop_test_is_met(&test, 0) || !loop_test_is_met(&test, 2))
        return NO_ORDER;
    if (op_compares_floats(test.node->op))
        return FLOAT;
    return loop_test_is_met(&test, number_mask(test.node->input_bits)) ? UNSIGNED : SIGNED;
}

bool loop_test_take_ceiling(const struct solution *solution, struct loop_test *test)
{
    static const uint32_t ops[][2] = {[UNSIGNED] = {GLSLstd450UMin, GLSLstd450UClamp},
                                      [SIGNED] = {GLSLstd450SMin, GLSLstd450SClamp},
                                      [FLOAT] = {GLSLstd450FMin, GLSLstd450FClamp}};
    enum order type = rising_order(*test);
    unsigned bits = test->node->input_bits;
    if (!type)
        return false;
    uint32_t caps[MAX_CAPS] = {test->node->in[!test->side]};
    bool found = false;
    for (unsigned i = 0, count = 1; i < count; i++) {
        if (caps[i] == NO_NODE)
            continue;
        if (!solution_is_constant(solution, caps[i])) {
            if (!add_caps(solution, solution_source(solution, caps[i]), ops[type], caps, &count))
                return false;
        } else if (type == FLOAT &&
                   isnan(number_to_double(solution_value(solution, caps[i]), bits))) {
            return false;
        } else if (!found || loop_test_is_met(test, solution_value(solution, caps[i]))) {
            test->bound = solution_value(solution, caps[i]);
            found = true;
        }
    }
    return found;
}
