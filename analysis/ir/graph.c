#include "analysis/ir/graph.h"

_Static_assert(sizeof(struct node) == 16, "most of the analysis's memory is nodes");

void graph_start(struct graph *graph)
{
    const struct module *module = graph->module;
    struct arena *arena = module->arena;
    graph->values = ARENA_ZEROED(arena, struct value, module->id_count);
    graph->block_gates = ARENA_ZEROED(arena, uint32_t, module->blocks.count);
    graph->edge_gates = ARENA_ZEROED(arena, uint32_t, graph->cfg->edges.count);
    graph->functions = ARENA_ZEROED(arena, struct graph_function, module->functions.count);
    graph->calls = ARENA_ZEROED(arena, struct graph_call, module->calls.count);
    graph->sites = ARENA_ZEROED(arena, struct graph_site, module->sites.count);
    for (uint32_t f = 0; f < module->functions.count; f++)
        graph->values[module->words[module->functions.at[f].begin + 2]] =
            (struct value){f, 0, FORM_FUNCTION};
    /* About what a shader needs, so that the nodes seldom move. */
    VECTOR_RESERVE(arena, graph->nodes, (uint32_t)(module->end - module->functions_begin) + 64);
    graph_add(graph, (struct node){.kind = NODE_UNDEFINED});
    graph_add(graph, (struct node){.kind = NODE_UNDEFINED});
    graph_add(graph, (struct node){.kind = NODE_UNKNOWN, .varies = true});
    graph_constant(graph, NODE_CONSTANT, 1);
}

uint32_t graph_constant(struct graph *graph, enum node_kind kind, uint64_t value)
{
    return graph_add(graph, (struct node){.kind = kind & 31,
                                          .in = {0, (uint32_t)value, (uint32_t)(value >> 32)}});
}

uint32_t graph_compute(struct graph *graph, struct computation what, uint32_t a, uint32_t b,
                       uint32_t c)
{
    const struct node *nodes = graph->nodes.at;
    bool one_decides = what.op == SpvOpLogicalAnd || what.op == SpvOpLogicalOr;
    int varying = nodes[a].varies + nodes[b].varies + nodes[c].varies;
    uint32_t index = graph_add(graph, (struct node){.kind = NODE_COMPUTE,
                                                    .op = what.op & (OP_LIMIT - 1U),
                                                    .bits = what.bits & 127U,
                                                    .input_bits = what.input_bits & 127U,
                                                    .varies = varying > one_decides,
                                                    .in = {a, b, c}});
    if (what.bits != what.input_bits) {
        graph->has_narrowing |= node_narrows_to_half(&graph->nodes.at[index]);
        graph->has_widening |= what.input_bits == 16 && what.bits == 32;
    }
    return index;
}

uint32_t graph_equals(struct graph *graph, uint32_t node, unsigned bits, uint64_t value)
{
    uint32_t constant = graph_constant(graph, NODE_CONSTANT, value);
    return graph_compute(graph, (struct computation){SpvOpIEqual, 1, (uint8_t)bits}, node, constant,
                         NO_NODE);
}

uint32_t graph_select(struct graph *graph, uint32_t condition, uint32_t yes, uint32_t no)
{
    const struct node *nodes = graph->nodes.at;
    bool varies = nodes[condition].varies + nodes[yes].varies + nodes[no].varies >= 2;
    return graph_add(
        graph, (struct node){.kind = NODE_SELECT, .varies = varies, .in = {condition, yes, no}});
}

uint32_t graph_lanes(struct graph *graph, uint32_t input, enum lane_origin origin, uint32_t count)
{
    uint32_t first = graph_extend(graph, count);
    struct node *lanes = graph->nodes.at + first;
    for (uint32_t i = 0; i < count; i++)
        node_set(&lanes[i],
                 (struct node){
                     .kind = NODE_LANE, .varies = true, .op = origin & 7, .in = {input, 0, i}});
    return first;
}

uint32_t graph_merges(struct graph *graph, enum node_kind kind, uint32_t detail, uint32_t count)
{
    uint32_t first = graph_extend(graph, count);
    struct node *merges = graph->nodes.at + first;
    for (uint32_t i = 0; i < count; i++)
        node_set(&merges[i], (struct node){.kind = kind & 31, .in = {0, 0, detail}});
    return first;
}

void graph_join(struct graph *graph, uint32_t merge, uint32_t value, uint32_t gate, bool back)
{
    uint32_t before = graph->nodes.at[merge].in[0];
    uint32_t join =
        graph_add(graph, (struct node){.kind = NODE_JOIN, .op = back, .in = {before, value, gate}});
    graph->nodes.at[merge].in[0] = join;
}

void graph_sink(struct graph *graph, uint32_t value, uint32_t gate)
{
    budget_spend(graph->budget, 1);
    if (node_input_count(&graph->nodes.at[value]))
        VECTOR_PUSH(graph->module->arena, graph->sinks, (struct sink){value, gate});
}

uint32_t mixer_finish(struct graph *graph, const struct mixer *mixer, uint32_t op)
{
    return graph_add(graph, (struct node){.kind = NODE_MIX,
                                          .varies = true,
                                          .op = op % OP_LIMIT,
                                          .in = {mixer->in[0], mixer->in[1], mixer->in[2]}});
}
