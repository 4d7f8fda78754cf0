/* Which variables an image or a sampler can come from. */
#include "analysis/passes.h"

/* How many nodes may be searched behind choices. A search's first few are free. */
enum { STEPS_AT_LEAST = 1 << 19, STEPS_PER_WORD = 8, FREE_STEPS = 8 };

/* Returns whether an index or a choice at run time picks the descriptor here. */
static bool step_back(struct search *search, const struct node *node, index_vector *variables)
{
    const struct graph *graph = search->graph;
    if (node->kind == NODE_VARIABLE) {
        /* A local or private one stands for a handle that we have lost track of. */
        uint32_t storage = module_variable_storage(graph->module, node->variable.id);
        bool is_lost = storage == SpvStorageClassFunction || storage == SpvStorageClassPrivate;
        VECTOR_PUSH(search->scratch, *variables, is_lost ? UNTRACED : node->variable.id);
        return is_lost;
    }
    if (node->kind >= NODE_COMPONENT && node->kind <= NODE_ACCESS_CHAIN) {
        search_add(search, node->operand[0]);
        return node->kind == NODE_ACCESS_CHAIN
                   ? !node_has_value(graph_node(graph, node->access_chain.index))
                   : node->kind == NODE_COMPONENT && node->op != FROM_HANDLE;
    }
    if (node->kind == NODE_PHI)
        search_add_inputs(search, node);
    else if (node->kind != NODE_SELECT && node != graph_node(graph, UNDEFINED_NODE))
        VECTOR_PUSH(search->scratch, *variables, UNTRACED);
    for (unsigned i = 1; node->kind == NODE_SELECT && i < 3; i++)
        search_add(search, node->operand[i]);
    return true;
}

void trace_resources(struct analysis *analysis, struct arena *scratch)
{
    const struct graph *graph = analysis->variant.graph;
    struct search search = {graph, .scratch = scratch};
    index_vector variables = {0}, untraced = {(uint32_t[]){UNTRACED}, 1, 1};
    int64_t fuel = STEPS_AT_LEAST + STEPS_PER_WORD * (graph->module->end - graph->module->words);
    for (uint32_t n = 0; n < graph->sites.count * DESCRIPTOR_OPERANDS; n++) {
        uint32_t s = n / DESCRIPTOR_OPERANDS, which = n % DESCRIPTOR_OPERANDS, at = 0;
        struct descriptor *descriptor = &analysis->sites[s].descriptors[which];
        variables.count = 0;
        search_start(&search, site_operands(graph, &graph->sites.at[s])[which]);
        for (; at < search.found.count && (at < FREE_STEPS || fuel > 0); at++) {
            const struct node *node = graph_node(graph, search.found.at[at]);
            fuel -= node->kind == NODE_PHI ? node->phi.count : at >= FREE_STEPS;
            if (node->kind == NODE_PHI && fuel <= 0)
                break;
            descriptor->is_indexed |= step_back(&search, node, &variables);
        }
        descriptor->is_indexed |= descriptor->is_unlisted = at < search.found.count;
        index_vector ids = descriptor->is_unlisted ? untraced : variables;
        descriptor->count = ids.count;
        descriptor->variables =
            arena_copy(graph->module->arena, ids.at, ids.count * sizeof *ids.at);
    }
}
