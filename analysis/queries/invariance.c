/* What a value that is computed in a loop changes with. */
#include "analysis/queries/queries.h"

/* The most nodes of a formula, and inputs of a phi, that are looked at. */
enum { MAX_FORMULA = 128, MAX_INPUTS = 16 };

/* Blocks are numbered as they are walked, so one that precedes the header precedes the loop. */
struct variation variation_of(struct search *search, uint32_t node, uint32_t header, bool deeply)
{
    const struct graph *graph = search->graph;
    struct variation variation = {0};
    search_start(search, node);
    for (unsigned i = 0; i < search->found.count && i < MAX_FORMULA; i++) {
        const struct node *at = graph_node(graph, search->found.at[i]);
        const struct site *site = at->kind == NODE_TEXEL ? &graph->sites.at[at->texel.site] : NULL;
        if (at->pinned && at->block < header)
            continue;
        if (!at->pinned || (site && !site->is_effect && !site->signature->access.storage)) {
            search_add_inputs(search, at);
        } else if (at->kind == NODE_PHI && at->block == header &&
                   variation.counter_count < MAX_COUNTERS) {
            uint32_t phi = variation.counters[variation.counter_count++] = search->found.at[i];
            uint32_t next = deeply ? counter_input(graph, phi, true) : ZERO_NODE;
            variation.has_other_cause |= !next;
            search_add(search, next);
        } else {
            variation.has_other_cause = true;
        }
    }
    variation.has_other_cause |= search->found.count > MAX_FORMULA;
    return variation;
}

bool is_loop_invariant(struct search *search, uint32_t node, uint32_t header)
{
    struct variation variation = variation_of(search, node, header, false);
    return !variation.counter_count && !variation.has_other_cause;
}

uint32_t counter_input(const struct graph *graph, uint32_t phi, bool of_back_edges)
{
    const struct node *node = graph_node(graph, phi);
    uint32_t only = NO_NODE;
    FOR_EACH_INPUT(input, graph, node) {
        if (cfg_is_back_edge(&graph->cfg, phi_edge(node, input)) != of_back_edges)
            continue;
        if (node->phi.count > MAX_INPUTS || (only && only != graph_plain(graph, *input.at)))
            return NO_NODE;
        only = graph_plain(graph, *input.at);
    }
    return only;
}
