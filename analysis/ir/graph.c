#include "analysis/ir/graph.h"

#include <string.h>

#include "analysis/ir/identities.h"

void graph_start(struct graph *graph, uint32_t expected_nodes)
{
    VECTOR_RESERVE(graph->module->arena, graph->nodes, expected_nodes + FIRST_FREE_NODE);
    graph_new(graph, NODE_UNDEFINED);
    graph_new(graph, NODE_UNDEFINED);
    graph_new(graph, NODE_UNKNOWN)->varies = true;
    graph_constant(graph, NODE_CONSTANT, 1);
}

uint32_t graph_variable(struct graph *graph, uint32_t id)
{
    struct node *node = graph_new(graph, NODE_VARIABLE);
    node->varies = true;
    node->variable.id = id;
    return graph_last(graph);
}

uint32_t graph_result(struct graph *graph, uint32_t output, uint32_t call)
{
    struct node *node = graph_new(graph, NODE_RESULT);
    node->result.output = output;
    node->result.call = call;
    return graph_last(graph);
}

uint32_t graph_constant(struct graph *graph, enum node_kind kind, uint64_t value)
{
    struct node *node = graph_new(graph, kind);
    node->constant.low = (uint32_t)value;
    node->constant.high = (uint32_t)(value >> 32);
    return graph_last(graph);
}

uint32_t graph_compute(struct graph *graph, struct computation what, uint32_t a, uint32_t b,
                       uint32_t c)
{
    struct node *node = graph_new(graph, NODE_COMPUTE);
    node->op = what.op & (OP_LIMIT - 1U);
    node->bits = what.bits & 127U;
    node->input_bits = what.input_bits & 127U;
    node->simplifies = what.simplifies;
    node->operand[0] = a;
    node->operand[1] = b;
    node->operand[2] = c;
    node->varies = surely_varies(graph->nodes.at, node);
    if (what.bits != what.input_bits) {
        graph->has_narrowing |= node_narrows_to_half(node);
        graph->has_widening |= what.input_bits == 16 && what.bits == 32;
    }
    return graph_last(graph);
}

uint32_t graph_equals(struct graph *graph, uint32_t node, unsigned bits, uint64_t value)
{
    uint32_t constant = graph_constant(graph, NODE_CONSTANT, value);
    return graph_compute(graph, (struct computation){SpvOpIEqual, 1, (uint8_t)bits, false}, node,
                         constant, NO_NODE);
}

uint32_t graph_select(struct graph *graph, uint32_t condition, uint32_t yes, uint32_t no)
{
    struct node *node = graph_new(graph, NODE_SELECT);
    const struct node *nodes = graph->nodes.at;
    node->varies = nodes[condition].varies + nodes[yes].varies + nodes[no].varies >= 2;
    node->select.condition = condition;
    node->select.if_true = yes;
    node->select.if_false = no;
    return graph_last(graph);
}

uint32_t graph_edge(struct graph *graph, uint32_t edge, uint32_t predicate, uint32_t condition,
                    bool taken_if)
{
    struct node *node = graph_new(graph, NODE_EDGE);
    node->varies = graph->nodes.at[predicate].varies && graph->nodes.at[condition].varies;
    node->edge.predicate = predicate;
    node->edge.condition = condition;
    node->edge.index = edge & INT32_MAX;
    node->edge.taken_if = taken_if;
    return graph_last(graph);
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
    struct node *input = graph_new(graph, NODE_PHI_INPUT), *head = &graph->nodes.at[phi];
    input->back_edge = back_edge;
    input->varies = head->varies;
    input->phi_input.previous = head->phi.last_input;
    input->phi_input.value = value;
    input->phi_input.predicate = predicate;
    head->phi.last_input = graph_last(graph);
}

void graph_add_way_in(struct graph *graph, uint32_t phi, uint32_t predicate)
{
    graph->nodes.at[phi].varies |= graph->nodes.at[predicate].varies;
    graph_add_phi_input(graph, phi, UNKNOWN_NODE, predicate, false);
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
    struct node *node = graph_new(graph, NODE_OPAQUE);
    node->op = op % OP_LIMIT;
    graph->has_widening |= op == GLSL_OP(UnpackHalf2x16);
    node->varies = true;
    for (unsigned i = 0; i < 3; i++)
        node->operand[i] = dependence->on[i];
    return graph_last(graph);
}
