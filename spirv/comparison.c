#include "spirv/comparison.h"

#include <math.h>
#include <spirv/unified1/GLSL.std.450.h>

#include "spirv/fold.h"
#include "spirv/number.h"

enum { MAX_CAPS = 32 };

bool comparison_is_met(const struct comparison *comparison, uint64_t value)
{
    uint64_t in[3] = {0}, result;
    in[comparison->side] = value;
    in[!comparison->side] = comparison->bound;
    return fold(comparison->node, in, &result) && result == comparison->goal;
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
            caps[(*count)++] = solution_reaches(solution, join->in[2]) ? join->in[1] : NONE;
        }
    } else if (cap_of(solution, node, min_and_clamp)) {
        caps[(*count)++] = cap_of(solution, node, min_and_clamp);
    }
    return *count > before;
}

bool comparison_take_ceiling(const struct solution *solution, struct comparison *comparison)
{
    enum { UNSIGNED, SIGNED, FLOAT };
    static const uint32_t ops[][2] = {[UNSIGNED] = {GLSLstd450UMin, GLSLstd450UClamp},
                                      [SIGNED] = {GLSLstd450SMin, GLSLstd450SClamp},
                                      [FLOAT] = {GLSLstd450FMin, GLSLstd450FClamp}};
    unsigned bits = comparison->node->input_bits;
    /* It must be met above the bound, not below. As bits, 0, 1 and 2 are rising floats too. */
    comparison->bound = 1;
    if (comparison_is_met(comparison, 0) || !comparison_is_met(comparison, 2))
        return false;
    unsigned type = op_compares_floats(comparison->node->op)           ? FLOAT
                    : comparison_is_met(comparison, number_mask(bits)) ? UNSIGNED
                                                                       : SIGNED;
    uint32_t caps[MAX_CAPS] = {comparison->node->in[!comparison->side]};
    bool found = false;
    for (unsigned i = 0, count = 1; i < count; i++) {
        if (caps[i] == NONE)
            continue;
        if (!solution_is_constant(solution, caps[i])) {
            if (!add_caps(solution, solution_source(solution, caps[i]), ops[type], caps, &count))
                return false;
        } else if (type == FLOAT &&
                   isnan(number_to_double(solution_value(solution, caps[i]), bits))) {
            return false;
        } else if (!found || comparison_is_met(comparison, solution_value(solution, caps[i]))) {
            comparison->bound = solution_value(solution, caps[i]);
            found = true;
        }
    }
    return found;
}
