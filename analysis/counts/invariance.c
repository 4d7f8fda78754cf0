#include "analysis/counts/invariance.h"

/* The most nodes of a formula, and inputs of a phi, that are looked at. */
enum { MAX_FORMULA = 96, MAX_INPUTS = 16 };

struct search {
    uint32_t seen[MAX_FORMULA];
    unsigned count;
    struct variation *variation;
};

static void visit(struct search *search, const struct graph *graph, uint32_t index)
{
    const struct node *node = graph_node(graph, index);
    if (!node->pinned && !node_input_count(node))
        return;
    for (unsigned i = 0; i < search->count; i++)
        if (search->seen[i] == index)
            return;
    if (search->count < MAX_FORMULA)
        search->seen[search->count++] = index;
    else
        search->variation->has_other_cause = true;
}

static void add_counter(struct variation *variation, uint32_t phi)
{
    for (unsigned i = 0; i < variation->counter_count; i++)
        if (variation->counters[i] == phi)
            return;
    if (variation->counter_count < MAX_COUNTERS)
        variation->counters[variation->counter_count++] = phi;
    else
        variation->has_other_cause = true;
}

/* Blocks are numbered as they are walked, so one that precedes the header precedes the loop. */
void variation_add(struct variation *variation, const struct graph *graph, uint32_t node,
                   uint32_t header)
{
    struct search search;
    search.count = 0;
    search.variation = variation;
    visit(&search, graph, node);
    for (unsigned i = 0; i < search.count; i++) {
        const struct node *at = graph_node(graph, search.seen[i]);
        const struct site *site = at->kind == NODE_TEXEL ? &graph->sites.at[at->texel.site] : NULL;
        if (!at->pinned) {
            for (unsigned input = 0; input < node_input_count(at); input++)
                visit(&search, graph, at->operand[input]);
        } else if (at->block < header) {
            continue;
        } else if (at->kind == NODE_PHI && at->block == header) {
            add_counter(variation, search.seen[i]);
        } else if (site && !site->is_effect && !site->signature->access.storage) {
            for (unsigned operand = 0; operand < site->signature->operand_count; operand++)
                visit(&search, graph, site_operands(graph, site)[operand]);
        } else {
            variation->has_other_cause = true;
        }
    }
}

uint32_t counter_input(const struct graph *graph, uint32_t phi, bool of_back_edges)
{
    uint32_t only = NO_NODE;
    if (graph_node(graph, phi)->phi.count > MAX_INPUTS)
        return NO_NODE;
    FOR_EACH_PHI_INPUT(input, graph->nodes, graph_node(graph, phi)) {
        if (cfg_is_back_edge(&graph->cfg, input->edge) != of_back_edges)
            continue;
        if (only && only != graph_plain(graph, input->value))
            return NO_NODE;
        only = graph_plain(graph, input->value);
    }
    return only;
}
