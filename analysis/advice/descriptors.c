/* Descriptors whose index differs between lanes. */
#include "analysis/advice/advice.h"
#include "analysis/lane_sources.h"
#include "analysis/uniformity.h"

/* How many dominators are searched for a guard. */
enum { MAX_GUARD_DISTANCE = 64 };

static bool is_subgroup_result(const struct solution *solution, uint32_t index)
{
    const struct graph *graph = solution->graph;
    const struct node *node = graph_node(graph, solution_source(solution, index));
    return node->kind == NODE_COMPONENT &&
           lane_source_of(graph, graph_node(graph, node->component.source)) == LANES_AGREE;
}

/* As in `if (subgroupAllEqual(i))`, or `if (i == subgroupBroadcastFirst(i))`. */
static bool selects_equal_lanes(const struct solution *solution, const struct node *edge)
{
    const struct node *test =
        graph_node(solution->graph, solution_source(solution, edge->edge.condition));
    if (node_computes(test, edge->edge.taken_if ? SpvOpIEqual : SpvOpINotEqual))
        return is_subgroup_result(solution, test->operand[0]) ||
               is_subgroup_result(solution, test->operand[1]);
    return edge->edge.taken_if && is_subgroup_result(solution, edge->edge.condition);
}

/* Whether the shader has a waterfall loop of its own, or some such. */
static bool is_scalarized_by_hand(const struct solution *solution, uint32_t block)
{
    const struct cfg *cfg = &solution->graph->cfg;
    for (unsigned i = 0; i < MAX_GUARD_DISTANCE && block != NONE; i++) {
        const struct node *predicate = graph_node(solution->graph, cfg->blocks.at[block].predicate);
        if (predicate->kind == NODE_EDGE && selects_equal_lanes(solution, predicate))
            return true;
        block = cfg->blocks.at[block].idom;
    }
    return false;
}

/* Whether NonUniform is there is left to the facts. */
void find_missing_nonuniform(const struct adviser *adviser)
{
    const struct graph *graph = adviser->graph;
    const struct view *view = &adviser->program->variant;
    struct uniformity lanes =
        uniformity_start(adviser->program, &view->solution, DIFFERS_IN_WAVE, adviser->scratch);
    for (uint32_t s = 0; s < graph->sites.count; s++) {
        const struct graph_site *site = &graph->sites.at[s];
        struct site_handles handles = adviser->program->resources.sites[s];
        if ((!handles.image.indexed && !handles.sampler.indexed) || !site_is_sound(site) ||
            !view_uses_site(view, site) || is_scalarized_by_hand(&view->solution, site->block))
            continue;
        if (handles.image.indexed &&
            value_is_divergent(&lanes, site_image(graph, site), site->block))
            adviser->advice[s] |= ADVICE_IMAGE_DIFFERS;
        if (handles.sampler.indexed && access_has_sampler(&site->signature->access) &&
            value_is_divergent(&lanes, site_sampler(graph, site), site->block))
            adviser->advice[s] |= ADVICE_SAMPLER_DIFFERS;
    }
}
