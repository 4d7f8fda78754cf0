/* What there was no room to work out. */
#include "analysis/passes.h"

static const bool *find_unexpanded_values(const struct graph *graph, struct arena *scratch)
{
    bool *marks = ARENA_ARRAY(scratch, bool, graph->nodes->all.count);
    for (uint32_t n = 0; n < graph->nodes->all.count; n++) {
        const struct node *node = graph_node(graph, n);
        marks[n] =
            node_is(node, NODE_OPAQUE, OP_OUTLINED_CALL) ||
            (node->kind == NODE_VARIABLE && graph->has_outlined &&
             module_variable_storage(graph->module, node->variable.id) == SpvStorageClassPrivate) ||
            (node->kind == NODE_PHI && graph->cfg.blocks.at[node->block].kept_rolled);
    }
    spread_marks(graph, marks, NULL);
    return marks;
}

static enum limit limit_of(const struct analysis *analysis, uint32_t index, const bool *unexpanded)
{
    const struct graph *graph = &analysis->graph;
    const struct site *site = &graph->sites.at[index];
    const struct descriptor *descriptors = analysis->sites[index].descriptors;
    if (graph->is_coarse)
        return LIMIT_VARIABLES;
    if (!site_is_reached(graph, site))
        return LIMIT_NONE;
    const struct cfg_block *block = &graph->cfg.blocks.at[site->block];
    if (block->tangled)
        return LIMIT_TANGLE;
    if (graph->roots.at[block->root].kind == ROOT_OUTLINED)
        return LIMIT_FUNCTION;
    if (descriptors[IMAGE_OPERAND].is_unlisted || descriptors[SAMPLER_OPERAND].is_unlisted)
        return LIMIT_RESOURCES;
    if (graph_visit(graph, site->context.visit).too_large)
        return LIMIT_LOOP;
    bool is_unknown = analysis->variant.blocks[site->block].runs.most == COUNT_UNKNOWN;
    return unexpanded && (is_unknown || site_is_marked(graph, site, unexpanded)) ? LIMIT_OPERAND
                                                                                 : LIMIT_NONE;
}

void find_limits(struct analysis *analysis, struct arena *scratch)
{
    const struct graph *graph = &analysis->graph;
    const bool *unexpanded = graph->is_limited ? find_unexpanded_values(graph, scratch) : NULL;
    for (uint32_t s = 0; s < graph->sites.count; s++) {
        analysis->sites[s].limit = (uint8_t)limit_of(analysis, s, unexpanded);
        analysis->is_limited |= analysis->sites[s].limit != LIMIT_NONE;
    }
}
