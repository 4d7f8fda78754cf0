/* Implicit derivatives where they are undefined, and explicit ones where implicit ones would do. */
#include "analysis/advice/advice.h"
#include "analysis/uniformity.h"

/* With more discards than this, one is taken to be in the way. */
enum { MAX_DISCARDS = 64 };

static bool is_fragment_sample(const struct adviser *adviser, uint32_t index)
{
    const struct graph_site *site = &adviser->graph->sites.at[index];
    return adviser->program->stages[site_function(adviser->graph, site)] & STAGE_FRAGMENT &&
           adviser_is_issued(adviser, index);
}

static bool needs_derivatives(const struct access *access)
{
    return access->shape != SHAPE_RECT &&
           (access_has_implicit_lod(access) || access->action == ACCESS_QUERY_LOD);
}

/* Nodes are made in the order of their blocks, but for phis. A driver moves a load up by itself. */
static bool is_computed_since(const struct solution *solution, uint32_t index, uint32_t block)
{
    const struct graph *graph = solution->graph;
    const struct cfg_block *start = &graph->cfg.blocks.at[block];
    index = solution_source(solution, index);
    const struct node *node = graph_node(graph, index);
    if (node->kind == NODE_PHI)
        return graph->cfg.blocks.at[node->phi.block].rank >= start->rank;
    bool is_loaded = node_comes_from(node, FROM_FORMULA) &&
                     graph_node(graph, node->component.source)->kind != NODE_OPAQUE;
    return index > start->predicate && !is_loaded;
}

void find_divergent_derivatives(const struct adviser *adviser)
{
    const struct graph *graph = adviser->graph;
    const struct view *view = &adviser->program->chosen;
    struct uniformity quad =
        uniformity_start(adviser->program, &view->solution, DIFFERS_IN_QUAD, adviser->scratch);
    for (uint32_t s = 0; s < graph->sites.count; s++) {
        const struct graph_site *site = &graph->sites.at[s];
        const struct access *access = &site->signature->access;
        if (!view_may_skip_block(view, site->block) || !needs_derivatives(access) ||
            !is_fragment_sample(adviser, s))
            continue;
        uint32_t start = start_of_divergence(&quad, site->block);
        for (unsigned i = 0; start != NONE && i < access->dimensions; i++) {
            uint32_t coordinate = site_operand(graph, site, ROLE_COORDINATE, i);
            if (is_computed_since(&view->solution, coordinate, start) &&
                value_is_divergent(&quad, coordinate, site->block))
                adviser->advice[s] |= ADVICE_DIVERGENT_DERIVATIVES;
        }
    }
}

/* The node that takes the derivative, if it is the coordinate's own; otherwise NO_NODE. */
static uint32_t own_derivative(const struct adviser *adviser, const struct graph_site *site,
                               unsigned role, unsigned component)
{
    const struct graph *graph = adviser->graph;
    uint32_t index = solution_source(&adviser->program->chosen.solution,
                                     site_operand(graph, site, role, component));
    const struct node *node = graph_node(graph, index);
    if (!node_computes(node, role == ROLE_DDX ? SpvOpDPdx : SpvOpDPdy) &&
        !node_computes(node, role == ROLE_DDX ? SpvOpDPdxCoarse : SpvOpDPdyCoarse))
        return NO_NODE;
    struct value_numbers *numbers = adviser_numbers(adviser);
    uint32_t number = number_of_node(numbers, node->operand[0]);
    uint32_t coordinate = site_operand(graph, site, ROLE_COORDINATE, component);
    return number != NO_NUMBER && number == number_of_node(numbers, coordinate) ? index : NO_NODE;
}

/* The earliest of them, if they all are the coordinates' own; otherwise NO_NODE. */
static uint32_t first_own_derivative(const struct adviser *adviser, const struct graph_site *site)
{
    uint32_t first = site->inputs;
    for (unsigned role = ROLE_DDX; role <= ROLE_DDY; role++)
        for (unsigned i = 0; first && i < site->signature->access.operand[role].count; i++)
            first = (uint32_t)count_min(first, own_derivative(adviser, site, role, i));
    return first;
}

/* The predicates of the blocks that end an invocation. */
static index_vector list_discards(const struct adviser *adviser)
{
    const struct cfg *cfg = &adviser->graph->cfg;
    index_vector discards = {0};
    for (const struct cfg_block *block = cfg->blocks.at; block < cfg->blocks.at + cfg->blocks.count;
         block++)
        if (block->end == ENDS_INVOCATION &&
            solution_reaches(&adviser->program->chosen.solution, block->predicate))
            VECTOR_PUSH(adviser->scratch, discards, block->predicate);
    return discards;
}

static bool discards_between(index_vector discards, uint32_t first_node, uint32_t last_node)
{
    bool found = discards.count > MAX_DISCARDS;
    for (uint32_t i = 0; !found && i < discards.count; i++)
        found = first_node < discards.at[i] && discards.at[i] < last_node;
    return found;
}

/* Gradients that were taken before a divergent branch or a discard have a purpose. */
void find_needless_gradients(const struct adviser *adviser)
{
    const struct graph *graph = adviser->graph;
    struct uniformity wave = uniformity_start(adviser->program, &adviser->program->generic.solution,
                                              MAY_DIFFER_IN_WAVE, adviser->scratch);
    index_vector discards = {0};
    bool has_listed = false;
    for (uint32_t s = 0; s < graph->sites.count; s++) {
        const struct graph_site *site = &graph->sites.at[s];
        const struct access *access = &site->signature->access;
        if (!access->operand[ROLE_DDX].count || access->projective ||
            !graph->functions.at[site_function(graph, site)].root ||
            !is_fragment_sample(adviser, s))
            continue;
        uint32_t derivative = first_own_derivative(adviser, site);
        if (!derivative || start_of_divergence(&wave, site->block) != NONE)
            continue;
        if (!has_listed)
            discards = list_discards(adviser);
        has_listed = true;
        if (!discards_between(discards, derivative, site->inputs))
            adviser->advice[s] |= ADVICE_NEEDLESS_GRADIENTS;
    }
}
