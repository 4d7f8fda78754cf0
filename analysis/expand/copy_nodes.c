/* Copies straight-line code, and folds what the copy's constants allow. */
#include "analysis/expand/expander.h"
#include "analysis/ir/fold.h"
#include "analysis/ir/site.h"

void copy_constants(struct expander *expander)
{
    const struct solution *solution = expander->solution;
    uint32_t first = expander->graph->nodes.count, count = expander->source->nodes.count;
    for (uint32_t state = 0; state < solution->constants.count; state++)
        graph_constant(expander->graph, NODE_CONSTANT, solution->constants.at[state]);
    expander->copy_of = ARENA_ARRAY(expander->scratch, uint32_t, count);
    for (uint32_t n = 0; n < count; n++)
        expander->copy_of[n] =
            solution_is_constant(solution, n) ? first + solution->state[n] : UNKNOWN_NODE;
    for (uint32_t n = 0; n < FIRST_FREE_NODE; n++)
        expander->copy_of[n] = n;
}

static uint32_t copy_list(struct expander *expander, uint32_t first, uint32_t count)
{
    uint32_t nodes[MAX_SITE_OPERANDS];
    _Static_assert((int)RECORD_SIZE <= MAX_SITE_OPERANDS, "a record is copied as operands are");
    for (uint32_t i = 0; i < count; i++)
        nodes[i] = copy_of(expander, expander->source->lists.at[first + i]);
    return graph_list(expander->graph, nodes, count);
}

/* NO_NODE if it does not fold. */
static uint32_t fold_computation(struct graph *graph, const struct node *node)
{
    struct known_operands known = {0};
    bool all_known = true, any_constant = false, any_spec = false;
    for (unsigned i = 0; i < 3 && node->operand[i]; i++) {
        const struct node *operand = graph_node(graph, node->operand[i]);
        all_known &= has_known_value(operand);
        any_constant |= known.is_constant[i] = operand->kind == NODE_CONSTANT;
        any_spec |= operand->kind == NODE_SPEC;
        known.value[i] = node_constant(operand);
    }
    uint64_t result;
    if (all_known && !any_spec && fold(node, known.value, &result))
        return graph_constant(graph, NODE_CONSTANT, result);
    int same = any_constant && has_identities(node) ? identity_operand(node, &known) : -1;
    if (same >= 0)
        return node->operand[same];
    if (all_known && any_spec && fold(node, known.value, &result))
        return graph_constant(graph, NODE_SPEC, result);
    return NO_NODE;
}

static uint32_t copy_computation(struct graph *graph, struct node node)
{
    uint32_t folded = fold_computation(graph, &node);
    if (folded)
        return folded;
    node.varies = surely_varies(graph->nodes.at, &node);
    return graph_add(graph, node);
}

static uint32_t copy_select(struct graph *graph, struct node node)
{
    const struct node *condition = graph_node(graph, node.select.condition);
    uint32_t chosen = node_constant(condition) ? node.select.if_true : node.select.if_false;
    if (condition->kind == NODE_CONSTANT || node.select.if_true == node.select.if_false)
        return chosen;
    if (condition->kind == NODE_SPEC && has_known_value(graph_node(graph, node.select.if_true)) &&
        has_known_value(graph_node(graph, node.select.if_false)))
        return graph_constant(graph, NODE_SPEC, node_constant(graph_node(graph, chosen)));
    return graph_select(graph, node.select.condition, node.select.if_true, node.select.if_false);
}

static uint32_t copy_texel_pointer(struct expander *expander, uint32_t index)
{
    struct texel_pointer pointer = expander->source->texel_pointers.at[index];
    pointer.record = copy_list(expander, pointer.record, RECORD_SIZE);
    VECTOR_PUSH(expander->graph->module->arena, expander->graph->texel_pointers, pointer);
    return expander->graph->texel_pointers.count - 1;
}

/* Whether a constant of this copy is where some value would make an operand unneeded. */
static bool could_drop_operand(const struct expander *expander, const struct node *node)
{
    if (node->kind == NODE_SELECT)
        return is_locally_known(expander, node->select.condition);
    bool some_unknown = false, some_deciding = false;
    for (unsigned i = 0; i < 3 && node->operand[i]; i++) {
        some_unknown |=
            !has_known_value(graph_node(expander->graph, copy_of(expander, node->operand[i])));
        some_deciding |=
            is_locally_known(expander, node->operand[i]) && operand_can_decide(node, i);
    }
    return some_unknown && some_deciding;
}

static uint32_t copy_node(struct expander *expander, struct node node)
{
    struct graph *graph = expander->graph;
    if (expander->on_trial && (node.kind == NODE_SELECT || node.simplifies) &&
        could_drop_operand(expander, &node))
        expander->on_trial = false;
    for (unsigned i = node_input_count(&node); i-- > 0;)
        node.inputs[i] = copy_of(expander, node.inputs[i]);
    switch (node.kind) {
    case NODE_COMPUTE:
        return copy_computation(graph, node);
    case NODE_SELECT:
        return copy_select(graph, node);
    case NODE_RESULT: /* the call has just given the outputs their values */
        return node.result.output;
    case NODE_NONUNIFORM:
        if (has_known_value(graph_node(graph, node.nonuniform.value)))
            return node.nonuniform.value;
        break;
    case NODE_COMPONENT:
        if (node.component.origin == FROM_TEXEL_POINTER)
            node.component.index = copy_texel_pointer(expander, node.component.index);
        break;
    default:
        break;
    }
    return graph_add(graph, node);
}

static void copy_site(struct expander *expander, struct graph_site site)
{
    expander->on_trial = false;
    site.block = expander->block;
    site.inputs = copy_of(expander, site.inputs);
    site.path = expander->frame->path;
    site.unrolled_loops = expander->unrolled_loops;
    site.iteration = expander->iteration;
    if (site.record == NONE)
        site.first_operand = copy_list(expander, site.first_operand, site.signature->operand_count);
    else
        site.record = copy_list(expander, site.record, RECORD_SIZE);
    VECTOR_PUSH(expander->graph->module->arena, expander->graph->sites, site);
}

void copy_span(struct expander *expander, struct span span)
{
    /* Control flow is made anew. */
    enum {
        SKIPPED = 1 << NODE_PHI | 1 << NODE_PARAMETER | 1 << NODE_OUTPUT | 1 << NODE_PHI_INPUT |
                  1 << NODE_EDGE
    };
    const struct graph *source = expander->source;
    spend(expander,
          span.end.node - span.begin.node + (span.end.site - span.begin.site) * SITE_STEPS);
    for (uint32_t n = span.begin.node; n < span.end.node; n++)
        if (!(1U << source->nodes.at[n].kind & SKIPPED) &&
            !solution_is_constant(expander->solution, n))
            expander->copy_of[n] = copy_node(expander, source->nodes.at[n]);
    for (uint32_t e = span.begin.effect; e < span.end.effect; e++)
        graph_effect(expander->graph, copy_of(expander, source->effects.at[e].value),
                     open_predicate(expander));
    for (uint32_t s = span.begin.site; s < span.end.site; s++)
        copy_site(expander, source->sites.at[s]);
}
