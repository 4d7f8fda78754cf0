#include "analysis/graph/loads.h"

/* The indices of an access chain, the last one first. */
struct address {
    uint32_t variable, depth;
    uint32_t indices[MEMBER_MAX_DEPTH];
};

static bool read_address(const struct graph *graph, uint32_t load, struct address *address)
{
    const struct node *node = graph_node(graph, load);
    if (node->kind != NODE_COMPONENT)
        return false;
    for (address->depth = 0;; address->depth++) {
        node = graph_node(graph, graph_plain(graph, node->operand[0]));
        if (node->kind != NODE_ACCESS_CHAIN || address->depth == MEMBER_MAX_DEPTH)
            break;
        const struct node *index = graph_node(graph, node->access_chain.index);
        address->indices[address->depth] =
            index->kind == NODE_CONSTANT && node_value(index) < ANY_ELEMENT
                ? (uint32_t)node_value(index)
                : ANY_ELEMENT;
    }
    address->variable = node->variable.id;
    return node->kind == NODE_VARIABLE &&
           inst_op(module_def(graph->module, node->variable.id)) == SpvOpVariable;
}

uint32_t loaded_variable(const struct graph *graph, uint32_t node)
{
    struct address address;
    return read_address(graph, node, &address) ? address.variable : 0;
}

/* Goes to the part that holds a component, and makes the component one of that part. */
static bool enter_component(const struct graph *graph, struct member *member, uint32_t *component)
{
    const uint32_t *type = module_def(graph->module, member->type);
    uint32_t index = 0;
    if (inst_op(type) == SpvOpTypeStruct) {
        for (; index + 2 < inst_length(type); index++) {
            if (*component < layout_of(graph->layouts, type[index + 2]).count)
                break;
            *component -= layout_of(graph->layouts, type[index + 2]).count;
        }
    } else if (layout_of(graph->layouts, member->type).is_folded) {
        index = ANY_ELEMENT;
    } else {
        uint32_t size = layout_of(graph->layouts, type[2]).count;
        if (!size)
            return false;
        index = *component / size;
        *component %= size;
    }
    return member_enter(graph->module, member, index);
}

bool loaded_member(const struct graph *graph, uint32_t node, struct member *member)
{
    struct address address;
    if (!read_address(graph, node, &address))
        return false;
    *member = member_of_variable(graph->module, address.variable);
    while (address.depth > 0)
        if (!member_enter(graph->module, member, address.indices[--address.depth]))
            return false;
    uint32_t component = graph_node(graph, node)->component.index;
    while (member_has_parts(graph->module, member))
        if (!enter_component(graph, member, &component))
            return false;
    return true;
}
