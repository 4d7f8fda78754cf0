/*
 * Makes the views. It goes through the blocks in their order, in which only back edges lead back. A
 * loop's phi is taken to keep its first value, until a round shows that it does not.
 */
#include <string.h>

#include "analysis/passes.h"

/* After that many rounds, every loop's phis are taken to change. */
enum { HOPEFUL_ROUNDS = 4 };

enum knowledge { KNOWS_SPECS = 1, KNOWS_UNIFORMS = 2 };

struct specializer {
    const struct analysis *analysis;
    const struct graph *graph;
    struct graph *view;
    unsigned knowledge;
    const struct graph *model; /* NULL, or the view whose edges it takes, and no fewer */
    struct rewriter rewriter;
    bool *reached; /* by block */
    bool *changes; /* by node: it is a phi whose inputs differ */
};

static uint32_t replace(const void *context, uint32_t index)
{
    const struct specializer *specializer = context;
    const struct node *node = graph_node(specializer->graph, index);
    uint64_t value = node_value(node);
    bool is_known = (node->kind == NODE_SPEC && specializer->knowledge & KNOWS_SPECS) ||
                    (specializer->knowledge & KNOWS_UNIFORMS &&
                     assumed_value(specializer->analysis, index, &value));
    return is_known ? node_constant(specializer->graph->nodes, value) : index;
}

/* As in the walk, no constant rules out a branch among cycles with several entries. */
static void leave_block(struct specializer *specializer, uint32_t block)
{
    const struct graph *graph = specializer->graph, *model = specializer->model;
    FOR_EACH_OUT_EDGE(e, &graph->cfg, block) {
        struct edge *edge = &specializer->view->cfg.edges.at[e];
        *edge = graph->cfg.edges.at[e];
        edge->condition = rewrite(&specializer->rewriter, edge->condition);
        if (model ? model->cfg.edges.at[e].to == NONE
                  : graph_equals(graph, edge->condition, !edge->taken_if) &&
                        !graph->cfg.blocks.at[block].tangled)
            edge->to = NONE;
        else
            specializer->reached[edge->to] = true;
    }
}

/* Whether the edge is taken, and comes from a block before `end`. */
static bool is_taken(const struct specializer *specializer, uint32_t edge, uint32_t end)
{
    const struct edge *taken = &specializer->view->cfg.edges.at[edge];
    return taken->from < end && specializer->reached[taken->from] && taken->to != NONE;
}

/* The value of a phi's inputs on such edges; NO_NODE if they differ. */
static uint32_t common_input(struct specializer *specializer, uint32_t phi, uint32_t end)
{
    const struct node node = *graph_node(specializer->graph, phi);
    uint32_t common = NONE;
    FOR_EACH_INPUT(input, specializer->graph, &node)
        if (common && is_taken(specializer, phi_edge(&node, input), end)) {
            uint32_t value = rewrite(&specializer->rewriter, *input.at);
            common = common == NONE ? value : node_common(specializer->graph->nodes, common, value);
        }
    return common == NONE ? UNDEFINED_NODE : common;
}

static void complete_phi(struct specializer *specializer, uint32_t phi)
{
    struct nodes *nodes = specializer->graph->nodes;
    index_vector *lists = &nodes->phi_lists;
    const struct node node = *node_at(nodes, phi);
    uint32_t edges = lists->count;
    for (int is_value = 0; is_value < 2; is_value++)
        for (uint32_t i = 0; i < node.phi.count; i++)
            if (is_taken(specializer, lists->at[node.phi.edges + i], NONE))
                VECTOR_PUSH(nodes->module->arena, *lists,
                            is_value
                                ? rewrite(&specializer->rewriter, lists->at[node.phi.values + i])
                                : lists->at[node.phi.edges + i]);
    node_set_inputs(nodes, specializer->rewriter.result[phi], edges, (lists->count - edges) / 2);
}

/* False if a phi has turned out to change. */
static bool run_round(struct specializer *specializer, bool is_hopeful)
{
    const struct cfg *cfg = &specializer->graph->cfg;
    bool settled = true, *changes = specializer->changes;
    rewriter_start(&specializer->rewriter);
    uint32_t *result = specializer->rewriter.result;
    memset(specializer->reached, 0, cfg->blocks.count * sizeof(bool));
    for (uint32_t b = 0; b < cfg->blocks.count; b++) {
        const struct cfg_block *block = &cfg->blocks.at[b];
        bool may_repeat = cfg_heads_loop(cfg, b) || block->tangled;
        for (uint32_t phi = block->first_phi; phi < block->first_phi + block->phi_count; phi++) {
            result[phi] = changes[phi] || (may_repeat && !is_hopeful)
                              ? NO_NODE
                              : common_input(specializer, phi, b);
            specializer->graph->nodes->block = b;
            if ((changes[phi] = !result[phi]))
                result[phi] = node_phi(specializer->graph->nodes);
        }
        if ((specializer->reached[b] |= cfg_reaches(cfg, b) && block->idom == NONE))
            leave_block(specializer, b);
    }
    FOR_EACH_ITEM(const struct cfg_block *, block, cfg->blocks)
        for (uint32_t phi = block->first_phi; phi < block->first_phi + block->phi_count; phi++) {
            if (changes[phi])
                complete_phi(specializer, phi);
            else if ((changes[phi] = common_input(specializer, phi, NONE) != result[phi]))
                settled = false;
        }
    return settled;
}

/* Gives a vector that has been copied items of its own. */
#define VECTOR_DETACH(arena, vector)                                                               \
    ((vector).capacity = (vector).count,                                                           \
     (vector).at = arena_copy(arena, (vector).at, (vector).count * sizeof *(vector).at))

static const struct graph *specialize(const struct analysis *analysis, unsigned knowledge,
                                      const struct graph *model, struct arena *scratch)
{
    const struct graph *graph = &analysis->graph;
    struct arena *arena = graph->module->arena;
    struct graph *view = arena_copy(arena, graph, sizeof *graph);
    arena_reset(scratch);
    VECTOR_DETACH(arena, view->cfg.blocks);
    VECTOR_DETACH(arena, view->cfg.edges);
    VECTOR_DETACH(arena, view->operands);
    VECTOR_DETACH(arena, view->events);
    VECTOR_DETACH(arena, view->workgroups);
    uint32_t affected = knowledge & KNOWS_UNIFORMS ? 0 : (union head){.from_spec = true}.header;
    struct specializer specializer = {analysis, graph, view, knowledge, .model = model};
    struct rewriter *rewriter = &specializer.rewriter;
    *rewriter =
        (struct rewriter){graph->nodes, scratch, affected, replace, .context = &specializer};
    specializer.reached = ARENA_ARRAY(scratch, bool, graph->cfg.blocks.count);
    specializer.changes = ARENA_ZEROED(scratch, bool, graph->nodes->all.count);
    for (unsigned round = 0; !run_round(&specializer, round < HOPEFUL_ROUNDS); round++)
        continue;
    FOR_EACH_ITEM(uint32_t *, operand, view->operands)
        *operand = rewrite(rewriter, *operand);
    FOR_EACH_ITEM(struct event *, event, view->events)
        event->node = rewrite(rewriter, event->node);
    FOR_EACH_ITEM(uint32_t *, size, view->workgroups)
        *size = rewrite(rewriter, *size);
    cfg_analyse(&view->cfg, arena, graph->nodes->budget);
    return view;
}

static struct view make_view(const struct analysis *analysis, unsigned knowledge,
                             const struct view *model, struct arena *scratch)
{
    struct view view = {.graph = &analysis->graph};
    if (knowledge)
        view.graph = specialize(analysis, knowledge, model ? model->graph : NULL, scratch);
    view.counted = analysis->assumed.count ? specialize(analysis, knowledge | KNOWS_UNIFORMS,
                                                        model ? model->counted : NULL, scratch)
                                           : view.graph;
    arena_reset(scratch);
    count_executions(&view, model != NULL, scratch);
    view.demand =
        model ? model->demand : find_demand(view.graph, NULL, analysis->module.arena, scratch);
    return view;
}

/* Not counting the exits of an unrolled loop, which has the chosen count in every variant. */
static bool skips_any(const struct view *chosen, const struct view *generic)
{
    const struct cfg *cfg = &chosen->counted->cfg;
    bool skips = false;
    for (uint32_t e = 0; e < cfg->edges.count; e++)
        skips |= !cfg->edges.at[e].shortens_loop &&
                 (cfg->edges.at[e].to != generic->counted->cfg.edges.at[e].to ||
                  chosen->graph->cfg.edges.at[e].to != generic->graph->cfg.edges.at[e].to);
    for (uint32_t b = 0; b < cfg->blocks.count; b++)
        skips |= cfg_heads_loop(cfg, b) && !chosen->loops[b].most;
    return skips;
}

void make_views(struct analysis *analysis, struct arena *scratch)
{
    analysis->chosen = analysis->generic = make_view(analysis, 0, NULL, scratch);
    if (analysis->module.has_specs)
        analysis->chosen = make_view(analysis, KNOWS_SPECS, NULL, scratch);
    analysis->variant = analysis->chosen;
    analysis->variant.demand = analysis->generic.demand;
    /* If the chosen values skip nothing, their view serves for the other variants too. */
    if (analysis->module.has_specs && skips_any(&analysis->chosen, &analysis->generic))
        analysis->variant = make_view(analysis, KNOWS_SPECS, &analysis->generic, scratch);
}
