/* Derivatives where they are undefined, and explicit ones where implicit ones would do. */
#include "analysis/lanes/uniformity.h"

struct quad {
    struct analysis *analysis;
    struct uniformity lanes;
    const bool *after_kill; /* by block: some pixels of a quad may have ended; NULL if none can */
};

static bool is_fragment_site(const struct analysis *analysis, uint32_t index)
{
    return site_stages(analysis->chosen.graph, &analysis->chosen.graph->sites.at[index]) &
               STAGE_FRAGMENT &&
           site_is_issued(analysis, index);
}

/* By block: whether every path from it ends in a kill. */
static const bool *find_doomed_blocks(const struct cfg *cfg, struct arena *scratch)
{
    bool *doomed = ARENA_ZEROED(scratch, bool, cfg->blocks.count);
    for (uint32_t rank = cfg->reached; rank-- > 0;) {
        uint32_t block = cfg->order[rank];
        bool all = cfg->blocks.at[block].out_count || cfg->blocks.at[block].kills;
        FOR_EACH_OUT_EDGE(e, cfg, block)
            all &= doomed[cfg->edges.at[e].to];
        doomed[block] = all;
    }
    return doomed;
}

static const bool *find_blocks_after_kill(struct quad *quad)
{
    const struct cfg *cfg = &quad->lanes.graph->cfg;
    struct arena *scratch = quad->lanes.scratch;
    const bool *doomed = find_doomed_blocks(cfg, scratch);
    index_vector open = {0};
    for (uint32_t e = 0; e < cfg->edges.count; e++) {
        const struct edge *edge = &cfg->edges.at[e];
        if (cfg_takes(cfg, e) && doomed[edge->to] && !doomed[edge->from] &&
            (branch_is_divergent(&quad->lanes, edge->from) ||
             start_of_divergence(&quad->lanes, edge->from) != NONE))
            VECTOR_PUSH(scratch, open, edge->from);
    }
    bool *after = open.count ? ARENA_ZEROED(scratch, bool, cfg->blocks.count) : NULL;
    while (open.count) {
        uint32_t block = open.at[--open.count];
        FOR_EACH_OUT_EDGE(e, cfg, block) {
            if (!after[cfg->edges.at[e].to])
                VECTOR_PUSH(scratch, open, cfg->edges.at[e].to);
            after[cfg->edges.at[e].to] = true;
        }
    }
    return after;
}

/*
 * Of a derivative in a block, of a value that another block computes. That one dominates it, and
 * dominators are numbered in their order. A neighbour that has left keeps its earlier values.
 */
static unsigned hazard_of(struct quad *quad, uint32_t value, uint32_t computed_in, uint32_t block)
{
    bool is_after_kill = quad->after_kill && quad->after_kill[computed_in];
    const struct cfg_block *facts = &quad->lanes.graph->cfg.blocks.at[block];
    uint32_t start = computed_in && (facts->under_branch || facts->loop != NONE)
                         ? start_of_divergence(&quad->lanes, block)
                         : NONE;
    if ((computed_in < start && !is_after_kill) || !value_is_divergent(&quad->lanes, value, block))
        return 0;
    return computed_in >= start ? ADVICE_DIVERGENT_DERIVATIVES : ADVICE_AFTER_KILL;
}

/* Marks the sites whose operands come from a dFdx, or the like, with that hazard. */
static void follow_explicit_derivatives(struct quad *quad, unsigned hazard, uint16_t advice)
{
    struct analysis *analysis = quad->analysis;
    const struct graph *graph = analysis->chosen.graph;
    bool *marks = NULL;
    FOR_EACH_ITEM(const struct event *, event, graph->events) {
        const struct node *node = graph_node(graph, event->node);
        if (event->kind != EVENT_DERIVATIVE || node->kind != NODE_COMPUTE ||
            !cfg_reaches(&graph->cfg, event->block) ||
            hazard_of(quad, node->operand[0], event->detail, event->block) != hazard)
            continue;
        if (!marks)
            marks = ARENA_ZEROED(quad->lanes.scratch, bool, graph->nodes->all.count);
        marks[event->node] = true;
    }
    if (marks)
        spread_marks(graph, marks, NULL);
    for (uint32_t s = 0; marks && s < graph->sites.count; s++)
        if (is_fragment_site(analysis, s) && site_is_marked(graph, &graph->sites.at[s], marks))
            analysis->sites[s].advice |= advice;
}

void find_undefined_derivatives(struct analysis *analysis, struct arena *scratch)
{
    const struct graph *graph = analysis->chosen.graph;
    struct quad quad = {analysis, {graph, DIFFERS_IN_QUAD, .scratch = scratch}, NULL};
    if (!(graph->stages & STAGE_FRAGMENT) || !graph->cfg.edges.count || !graph->sites.count)
        return;
    quad.after_kill = graph->module->has_kill ? find_blocks_after_kill(&quad) : NULL;
    for (uint32_t s = 0; s < graph->sites.count; s++) {
        const struct site *site = &graph->sites.at[s];
        const struct access *access = &site->signature->access;
        if (access->shape == SHAPE_RECT || !is_fragment_site(analysis, s) ||
            !(access_has_implicit_lod(access) || access->action == ACCESS_QUERY_LOD))
            continue;
        for (unsigned i = 0;
             i < access->dimensions && !(analysis->sites[s].advice & ADVICE_DIVERGENT_DERIVATIVES);
             i++)
            analysis->sites[s].advice |=
                (uint16_t)hazard_of(&quad, site_operand(graph, site, ROLE_COORDINATE, i),
                                    site->coordinate_blocks[i], site->block);
    }
    follow_explicit_derivatives(&quad, ADVICE_DIVERGENT_DERIVATIVES, ADVICE_DIVERGENT_GRADIENTS);
    follow_explicit_derivatives(&quad, ADVICE_AFTER_KILL, ADVICE_AFTER_KILL);
}

/* The earliest block that takes one of them, if they all are the coordinates' own; else NONE. */
static uint32_t start_of_own_derivatives(const struct graph *graph, const struct site *site)
{
    uint32_t first = site->block;
    for (unsigned role = ROLE_DDX; role <= ROLE_DDY; role++)
        for (unsigned i = 0; i < site->signature->access.operand[role].count; i++) {
            const struct node *node = graph_node(graph, site_operand(graph, site, role, i));
            if ((!node_computes(node, role == ROLE_DDX ? SpvOpDPdx : SpvOpDPdy) &&
                 !node_computes(node, role == ROLE_DDX ? SpvOpDPdxCoarse : SpvOpDPdyCoarse)) ||
                node->operand[0] != site_operand(graph, site, ROLE_COORDINATE, i))
                return NONE;
            first = (uint32_t)count_min(first, graph_value(graph, node->operand[1]));
        }
    return first;
}

static bool discards_between(const struct graph *graph, uint32_t first, uint32_t last)
{
    budget_spend(graph->nodes->budget, (last - first) / 16);
    for (uint32_t block = first; block < last; block++)
        FOR_EACH_OUT_EDGE(e, &graph->cfg, block)
            if (cfg_reaches(&graph->cfg, block) &&
                graph->cfg.blocks.at[graph->cfg.edges.at[e].to].kills)
                return true;
    return false;
}

/* Gradients that were taken before a divergent branch or a discard have a purpose. */
void find_needless_gradients(struct analysis *analysis, struct arena *scratch)
{
    const struct graph *graph = analysis->generic.graph;
    struct uniformity wave = {graph, MAY_DIFFER_IN_WAVE, .scratch = scratch};
    for (uint32_t s = 0; s < graph->sites.count; s++) {
        const struct site *site = &graph->sites.at[s];
        const struct access *access = &site->signature->access;
        if (!access->operand[ROLE_DDX].count || access->projective ||
            !is_fragment_site(analysis, s) ||
            graph->roots.at[graph->cfg.blocks.at[site->block].root].kind != ROOT_ENTRY)
            continue;
        uint32_t start = start_of_own_derivatives(graph, site);
        if (start != NONE && start_of_divergence(&wave, site->block) == NONE &&
            !discards_between(graph, start, site->block))
            analysis->sites[s].advice |= ADVICE_NEEDLESS_GRADIENTS;
    }
}

void find_wide_constants(struct analysis *analysis, struct arena *scratch)
{
    const struct graph *graph = analysis->chosen.graph;
    struct uniformity wave = {graph, MAY_DIFFER_IN_WAVE, .scratch = scratch};
    for (uint32_t s = 0; s < graph->sites.count; s++) {
        const struct site *site = &graph->sites.at[s];
        const struct access *access = &site->signature->access;
        bool is_constant = access_has_implicit_lod(access) && !access->operand[ROLE_MIN_LOD].count;
        for (unsigned i = 0; is_constant && i < access->operand[ROLE_COORDINATE].count; i++)
            is_constant = graph_is_constant(graph, site_operand(graph, site, ROLE_COORDINATE, i));
        if (is_constant && site_is_sound(site) && site_is_reached(graph, site) &&
            (graph->cfg.blocks.at[site->block].loop != NONE ||
             start_of_divergence(&wave, site->block) != NONE))
            analysis->sites[s].advice |= ADVICE_WIDE_CONSTANTS;
    }
}
