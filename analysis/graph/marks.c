#include "analysis/graph/marks.h"

/* Only a phi can have a later node for an input, so each sweep passes one more of those. */
void spread_marks(const struct graph *graph, bool *marks, bool (*stops)(const struct node *))
{
    const struct nodes *nodes = graph->nodes;
    for (bool has_news = true; has_news;) {
        has_news = false;
        budget_spend(nodes->budget, (nodes->all.count + nodes->phi_inputs.count) / 8);
        for (uint32_t n = 0; n < nodes->all.count; n++) {
            const struct node *node = node_at(nodes, n);
            bool marked = false;
            for (unsigned i = 0; i < node_input_count(node); i++)
                marked |= marks[node->operand[i]];
            if (node->kind == NODE_PHI)
                FOR_EACH_PHI_INPUT(input, nodes, node)
                    marked |= marks[input->value];
            if (marked && !marks[n] && !(stops && stops(node)))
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
