#include "analysis/ir/graph.h"

#include <string.h>

#include "analysis/ir/identities.h"

void graph_start(struct graph *graph, uint32_t expected_nodes)
{
    VECTOR_RESERVE(graph->module->arena, graph->nodes, expected_nodes + FIRST_FREE_NODE);
    graph_add(graph, (struct node){.kind = NODE_UNDEFINED});
    graph_add(graph, (struct node){.kind = NODE_UNDEFINED});
    graph_add(graph, (struct node){.kind = NODE_UNKNOWN, .varies = true});
    graph_constant(graph, NODE_CONSTANT, 1);
}

uint32_t graph_constant(struct graph *graph, enum node_kind kind, uint64_t value)
{
    return graph_add(graph, (struct node){.kind = kind & 31,
                                          .constant = {(uint32_t)value, (uint32_t)(value >> 32)}});
}

uint32_t graph_compute(struct graph *graph, struct computation what, uint32_t a, uint32_t b,
                       uint32_t c)
{
    struct node node = {.kind = NODE_COMPUTE,
                        .op = what.op & (OP_LIMIT - 1U),
                        .bits = what.bits & 127U,
                        .input_bits = what.input_bits & 127U,
                        .simplifies = what.simplifies,
                        .operand = {a, b, c}};
    node.varies = surely_varies(graph->nodes.at, &node);
    if (what.bits != what.input_bits) {
        graph->has_narrowing |= node_narrows_to_half(&node);
        graph->has_widening |= what.input_bits == 16 && what.bits == 32;
    }
    return graph_add(graph, node);
}

uint32_t graph_equals(struct graph *graph, uint32_t node, unsigned bits, uint64_t value)
{
    uint32_t constant = graph_constant(graph, NODE_CONSTANT, value);
    return graph_compute(graph, (struct computation){SpvOpIEqual, 1, (uint8_t)bits, false}, node,
                         constant, NO_NODE);
}

uint32_t graph_select(struct graph *graph, uint32_t condition, uint32_t yes, uint32_t no)
{
    const struct node *nodes = graph->nodes.at;
    bool varies = nodes[condition].varies + nodes[yes].varies + nodes[no].varies >= 2;
    return graph_add(
        graph,
        (struct node){.kind = NODE_SELECT, .varies = varies, .select = {condition, yes, no}});
}

uint32_t graph_edge(struct graph *graph, uint32_t edge, uint32_t predicate, uint32_t condition,
                    bool taken_if)
{
    return graph_add(graph,
                     (struct node){.kind = NODE_EDGE,
                                   .edge = {predicate, condition, edge & INT32_MAX, taken_if}});
}

uint32_t graph_components(struct graph *graph, uint32_t source, enum component_origin origin,
                          uint32_t count)
{
    uint32_t first = graph_extend(graph, count);
    for (uint32_t i = 0; i < count; i++)
        graph->nodes.at[first + i] = (struct node){
            .kind = NODE_COMPONENT, .varies = true, .component = {source, i, (uint32_t)origin}};
    return first;
}

uint32_t graph_phis(struct graph *graph, enum node_kind kind, uint32_t owner, uint32_t count)
{
    uint32_t first = graph_extend(graph, count);
    for (uint32_t i = 0; i < count; i++)
        graph->nodes.at[first + i] = (struct node){.kind = kind & 31, .phi.block = owner};
    return first;
}

void graph_add_phi_input(struct graph *graph, uint32_t phi, uint32_t value, uint32_t predicate,
                         bool back_edge)
{
    uint32_t previous = graph->nodes.at[phi].phi.last_input;
    uint32_t input = graph_add(graph, (struct node){.kind = NODE_PHI_INPUT,
                                                    .back_edge = back_edge,
                                                    .phi_input = {previous, value, predicate}});
    graph->nodes.at[phi].phi.last_input = input;
}

void graph_effect(struct graph *graph, uint32_t value, uint32_t predicate)
{
    budget_spend(graph->budget, 1);
    if (node_input_count(graph_node(graph, value)))
        VECTOR_PUSH(graph->module->arena, graph->effects, (struct effect){value, predicate});
}

uint32_t graph_list(struct graph *graph, const uint32_t *nodes, uint32_t count)
{
    VECTOR_RESERVE(graph->module->arena, graph->lists, count);
    memcpy(graph->lists.at + graph->lists.count, nodes, count * sizeof *nodes);
    graph->lists.count += count;
    return graph->lists.count - count;
}

uint32_t dependence_node(struct graph *graph, const struct dependence *dependence, uint32_t op)
{
    const uint32_t *on = dependence->on;
    return graph_add(graph, (struct node){.kind = NODE_OPAQUE,
                                          .varies = true,
                                          .op = op % OP_LIMIT,
                                          .operand = {on[0], on[1], on[2]}});
}
