#include "analysis/loops/loads.h"

#include "analysis/ir/place.h"

/* The indices of an access chain, the last one first. */
struct address {
    uint32_t variable, depth;
    uint32_t indices[MEMBER_MAX_DEPTH];
};

static bool read_address(const struct solution *solution, uint32_t load, struct address *address)
{
    const struct node *node = graph_node(solution->graph, load);
    if (node->kind != NODE_COMPONENT)
        return false;
    for (address->depth = 0;; address->depth++) {
        node = graph_node(solution->graph, solution_source(solution, node_base(node)));
        if (node->kind != NODE_ACCESS_CHAIN || address->depth == MEMBER_MAX_DEPTH)
            break;
        uint32_t index = node->access_chain.index;
        address->indices[address->depth] =
            solution_is_constant(solution, index) && solution_value(solution, index) < ANY_ELEMENT
                ? (uint32_t)solution_value(solution, index)
                : ANY_ELEMENT;
    }
    address->variable = node->variable.id;
    return node->kind == NODE_VARIABLE &&
           inst_op(module_def(solution->graph->module, node->variable.id)) == SpvOpVariable;
}

uint32_t loaded_variable(const struct solution *solution, uint32_t node)
{
    struct address address;
    return read_address(solution, node, &address) ? address.variable : 0;
}

/* Goes to the part that holds a component, and makes the component one of that part. */
static bool enter_component(const struct graph *written, struct member *member, uint32_t *component)
{
    const uint32_t *type = module_def(written->module, member->type);
    uint32_t index = 0;
    if (inst_op(type) == SpvOpTypeStruct) {
        for (; index + 2 < inst_length(type); index++) {
            if (*component < type_components(written, type[index + 2]))
                break;
            *component -= type_components(written, type[index + 2]);
        }
    } else if (written->values[member->type].kind == DEFINES_FOLDED_ARRAY) {
        index = ANY_ELEMENT;
    } else {
        uint32_t size = type_components(written, type[2]);
        if (!size)
            return false;
        index = *component / size;
        *component %= size;
    }
    return member_enter(written->module, member, index);
}

bool loaded_member(const struct solution *solution, const struct graph *written, uint32_t node,
                   struct member *member)
{
    struct address address;
    if (!read_address(solution, node, &address))
        return false;
    *member = member_of_variable(written->module, address.variable);
    while (address.depth > 0)
        if (!member_enter(written->module, member, address.indices[--address.depth]))
            return false;
    uint32_t component = graph_node(solution->graph, node)->component.index;
    while (member_has_parts(written->module, member))
        if (!enter_component(written, member, &component))
            return false;
    return true;
}
