/* Following data flow: backwards from one node, or forwards from many. */
#include "analysis/queries/queries.h"

void search_start(struct search *search, uint32_t node)
{
    if (!search->seen_in)
        search->seen_in = ARENA_ZEROED(search->scratch, uint32_t, search->graph->nodes->all.count);
    search->number++;
    search->found.count = 0;
    search_add(search, node);
}

void search_add(struct search *search, uint32_t node)
{
    if (!node || search_has(search, node) || graph_is_constant(search->graph, node))
        return;
    search->seen_in[node] = search->number;
    VECTOR_PUSH(search->scratch, search->found, node);
}

void search_add_inputs(struct search *search, const struct node *node)
{
    FOR_EACH_INPUT(input, search->graph, node)
        search_add(search, *input.at);
}

/* Only a phi can have a later node for an input, so each sweep passes one more of those. */
void spread_marks(const struct graph *graph, bool *marks, bool (*stops)(const struct node *))
{
    const struct nodes *nodes = graph->nodes;
    for (bool has_news = true; has_news;) {
        has_news = false;
        budget_spend(nodes->budget, (nodes->all.count + nodes->phi_lists.count) / 8);
        for (uint32_t n = 0; n < nodes->all.count; n++) {
            const struct node *node = node_at(nodes, n);
            FOR_EACH_INPUT(input, graph, node)
                if (marks[*input.at] && !marks[n] && node->kind != NODE_TEXEL &&
                    !(stops && stops(node)))
                    marks[n] = has_news = true;
        }
    }
}

bool site_is_marked(const struct graph *graph, const struct site *site, const bool *marks)
{
    bool marked = false;
    for (unsigned i = 0; i < site->signature->operand_count; i++)
        marked |= marks[site_operands(graph, site)[i]];
    return marked;
}
