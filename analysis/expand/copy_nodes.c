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

/* Each fold takes the graph's last node, and gives it or what replaces it. */

static uint32_t replace_last(struct graph *graph, uint32_t node)
{
    graph->nodes.count--;
    return node;
}

static uint32_t replace_by_constant(struct graph *graph, enum node_kind kind, uint64_t value)
{
    graph->nodes.count--;
    return graph_constant(graph, kind, value);
}

static uint32_t fold_computation(struct graph *graph, struct node *node)
{
    if (operands_vary(graph->nodes.at, node)) {
        node->varies = true;
        return graph_last(graph);
    }
    struct known_operands known = {0};
    bool all_known = true, all_settled = true, any_constant = false, any_spec = false;
    for (unsigned i = 0; i < 3 && node->operand[i]; i++) {
        const struct node *operand = graph_node(graph, node->operand[i]);
        all_known &= has_known_value(operand);
        any_constant |= known.is_constant[i] = operand->kind == NODE_CONSTANT;
        all_settled &= operand->varies || operand->kind == NODE_CONSTANT;
        any_spec |= operand->kind == NODE_SPEC;
        known.value[i] = node_constant(operand);
    }
    uint64_t result;
    bool folds = all_known && fold(node, known.value, &result);
    if (folds && !any_spec)
        return replace_by_constant(graph, NODE_CONSTANT, result);
    int same = any_constant && has_identities(node) ? identity_operand(node, &known) : -1;
    if (same >= 0)
        return replace_last(graph, node->operand[same]);
    if (folds)
        return replace_by_constant(graph, NODE_SPEC, result);
    node->varies = all_settled || surely_varies(graph->nodes.at, node);
    return graph_last(graph);
}

static uint32_t fold_select(struct graph *graph, struct node *node)
{
    const struct node *condition = graph_node(graph, node->select.condition);
    const struct node *yes = graph_node(graph, node->select.if_true),
                      *no = graph_node(graph, node->select.if_false);
    uint32_t chosen = node_constant(condition) ? node->select.if_true : node->select.if_false;
    if (condition->kind == NODE_CONSTANT || yes == no)
        return replace_last(graph, chosen);
    if (condition->kind == NODE_SPEC && has_known_value(yes) && has_known_value(no))
        return replace_by_constant(graph, NODE_SPEC, node_constant(graph_node(graph, chosen)));
    node->varies = condition->varies ? surely_differ(yes, no) : yes->varies && no->varies;
    return graph_last(graph);
}

static uint32_t copy_texel_pointer(struct expander *expander, uint32_t index)
{
    struct texel_pointer pointer = expander->source->texel_pointers.at[index];
    pointer.record = copy_list(expander, pointer.record, RECORD_SIZE);
    VECTOR_PUSH(expander->graph->module->arena, expander->graph->texel_pointers, pointer);
    return expander->graph->texel_pointers.count - 1;
}

static uint32_t copy_node(struct expander *expander, const struct node *original)
{
    struct graph *graph = expander->graph;
    if (original->kind == NODE_RESULT) /* the call has just given the outputs their values */
        return copy_of(expander, original->result.output);
    uint32_t index = graph->nodes.count;
    struct node *node = &graph->nodes.at[index];
    *node = *original;
    for (unsigned i = node_input_count(original); i-- > 0;)
        node->inputs[i] = copy_of(expander, original->inputs[i]);
    graph->nodes.count++;
    if (original->kind == NODE_COMPUTE)
        return fold_computation(graph, node);
    if (original->kind == NODE_SELECT)
        return fold_select(graph, node);
    if (original->kind == NODE_NONUNIFORM &&
        has_known_value(graph_node(graph, node->nonuniform.value)))
        return replace_last(graph, node->nonuniform.value);
    if (node_comes_from(original, FROM_TEXEL_POINTER))
        node->component.index = copy_texel_pointer(expander, node->component.index);
    return index;
}

static void copy_site(struct expander *expander, struct graph_site site)
{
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
    VECTOR_RESERVE(source->module->arena, expander->graph->nodes, span.end.node - span.begin.node);
    for (uint32_t n = span.begin.node; n < span.end.node; n++)
        if (!(1U << source->nodes.at[n].kind & SKIPPED) &&
            !solution_is_constant(expander->solution, n))
            expander->copy_of[n] = copy_node(expander, graph_node(source, n));
    for (uint32_t e = span.begin.effect; e < span.end.effect; e++)
        graph_effect(expander->graph, copy_of(expander, source->effects.at[e].value),
                     open_predicate(expander));
    for (uint32_t s = span.begin.site; s < span.end.site; s++)
        copy_site(expander, source->sites.at[s]);
}
