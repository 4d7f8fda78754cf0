/* Which scalar of which variable a node loads from memory. */
#include "analysis/queries/queries.h"

#include "support/count.h"

/* Goes to the part that holds a component, and makes the component one of that part. */
static bool enter_component(const struct graph *graph, struct member *member, uint32_t *component)
{
    const uint32_t *type = module_def(graph->module, member->type);
    uint32_t index = 0;
    if (inst_op(type) == SpvOpTypeStruct) {
        for (; index + 2 < inst_length(type); index++) {
            if (*component < graph_layout(graph, type[index + 2]).count)
                break;
            *component -= graph_layout(graph, type[index + 2]).count;
        }
    } else if (graph_layout(graph, member->type).is_folded) {
        index = ANY_ELEMENT;
    } else {
        uint32_t size = graph_layout(graph, type[2]).count;
        if (!size)
            return false;
        index = *component / size;
        *component %= size;
    }
    return member_enter(graph->module, member, index);
}

uint32_t loaded_member(const struct graph *graph, uint32_t node, struct member *member)
{
    const struct node *load = graph_node(graph, node), *at = load;
    uint32_t indices[MEMBER_MAX_DEPTH], depth = 0, component = load->component.index;
    while (load->kind == NODE_COMPONENT &&
           (at = graph_node(graph, graph_plain(graph, at->operand[0])))->kind ==
               NODE_ACCESS_CHAIN &&
           depth < MEMBER_MAX_DEPTH) {
        uint32_t index = at->access_chain.index;
        indices[depth++] = graph_is_constant(graph, index)
                               ? (uint32_t)count_min(graph_value(graph, index), ANY_ELEMENT)
                               : ANY_ELEMENT;
    }
    if (at == load || at->kind != NODE_VARIABLE ||
        inst_op(module_def(graph->module, at->variable.id)) != SpvOpVariable)
        return 0;
    *member = member_of_variable(graph->module, at->variable.id);
    bool is_found = true;
    while (is_found && (depth || member_has_parts(graph->module, member)))
        is_found = depth ? member_enter(graph->module, member, indices[--depth])
                         : enter_component(graph, member, &component);
    member->type = is_found ? member->type : 0;
    return at->variable.id;
}

struct built_in loaded_built_in(const struct graph *graph, uint32_t node)
{
    const struct node *at = graph_node(graph, graph_node(graph, node)->component.source);
    uint32_t axis = graph_node(graph, node)->component.index;
    if (at->kind == NODE_ACCESS_CHAIN) {
        uint32_t index = at->access_chain.index;
        axis = graph_is_constant(graph, index) ? (uint32_t)graph_value(graph, index) : NONE;
        at = graph_node(graph, at->access_chain.base);
    }
    uint32_t word =
        at->kind == NODE_VARIABLE ? module_note(graph->module, at->variable.id)->built_in : 0;
    return (struct built_in){word ? graph->module->words[word] : NONE, axis};
}

struct workgroup workgroup_of(const struct graph *graph)
{
    enum { MOST_WORKGROUPS = 64 };
    struct workgroup most = {0};
    for (uint32_t i = 0; i < graph->workgroups.count; i += 3) {
        uint64_t invocations = 1;
        for (unsigned axis = 0; axis < 3; axis++) {
            uint32_t size = (uint32_t)graph_value(graph, graph->workgroups.at[i + axis]);
            invocations = count_multiply(invocations, size);
            most.size[axis] = (uint32_t)count_max(most.size[axis], size);
        }
        if (!invocations || invocations > INT32_MAX || i == 3 * MOST_WORKGROUPS)
            return (struct workgroup){0};
        most.invocations = (uint32_t)count_max(most.invocations, invocations);
    }
    return most;
}
