/*
 * Goes through the blocks in the order of the walk, in which all edges but back edges lead forward.
 * A loop's phi is taken to keep its first value, until a round shows that it does not.
 */
#include "analysis/graph/specialize.h"

#include <string.h>

#include "analysis/graph/rewrite.h"

/* After that many rounds, every loop's phis are taken to change. */
enum { HOPEFUL_ROUNDS = 4 };

struct specializer {
    const struct graph *graph;
    struct graph *view;
    struct specialization how;
    struct rewriter rewriter;
    bool *reached; /* by block */
    bool *changes; /* by node: it is a phi whose inputs differ */
    bool hopeful;
};

static uint32_t replace(const void *context, uint32_t index)
{
    const struct specializer *specializer = context;
    const struct graph *graph = specializer->graph;
    const struct node *node = graph_node(graph, index);
    uint64_t value = node_value(node);
    bool is_known =
        (node->kind == NODE_SPEC && specializer->how.applies_specs) ||
        (specializer->how.assumed && assumed_value(specializer->how.assumed, graph, index, &value));
    return is_known ? node_constant(graph->nodes, value) : index;
}

static bool is_taken(const struct specializer *specializer, uint32_t edge)
{
    const struct edge *taken = &specializer->view->cfg.edges.at[edge];
    return specializer->reached[taken->from] && taken->to != NONE;
}

static void leave_block(struct specializer *specializer, uint32_t block)
{
    const struct graph *graph = specializer->graph, *model = specializer->how.edges_of;
    FOR_EACH_OUT_EDGE(e, &graph->cfg, block) {
        struct edge *edge = &specializer->view->cfg.edges.at[e];
        *edge = graph->cfg.edges.at[e];
        edge->condition = rewrite(&specializer->rewriter, edge->condition);
        if (model ? model->cfg.edges.at[e].to == NONE
                  : graph_equals(graph, edge->condition, !edge->taken_if))
            edge->to = NONE;
        else
            specializer->reached[edge->to] = true;
    }
}

/* The value of a phi's inputs from the blocks before `end`; NO_NODE if they differ. */
static uint32_t common_input(struct specializer *specializer, uint32_t phi, uint32_t end)
{
    const struct graph *graph = specializer->graph;
    struct node node = *graph_node(graph, phi);
    uint32_t common = UNDEFINED_NODE;
    bool some_undefined = false;
    for (uint32_t i = 0; i < node.phi.count; i++) {
        struct phi_input input = graph->nodes->phi_inputs.at[node.phi.first + i];
        if (graph->cfg.edges.at[input.edge].from >= end || !is_taken(specializer, input.edge))
            continue;
        uint32_t value = rewrite(&specializer->rewriter, input.value);
        if (value == UNDEFINED_NODE)
            some_undefined = true;
        else if (common != UNDEFINED_NODE && value != common)
            return NO_NODE;
        else
            common = value;
    }
    /* As in the walk, an undefined value can be any constant. */
    return !some_undefined || common == UNDEFINED_NODE || graph_is_constant(graph, common)
               ? common
               : NO_NODE;
}

static void enter_block(struct specializer *specializer, uint32_t index)
{
    const struct cfg *cfg = &specializer->graph->cfg;
    const struct cfg_block *block = &cfg->blocks.at[index];
    bool may_repeat = cfg_heads_loop(cfg, index) || block->tangled;
    for (uint32_t phi = block->first_phi; phi < block->first_phi + block->phi_count; phi++) {
        uint32_t value = common_input(specializer, phi, index);
        specializer->changes[phi] |= !value || (may_repeat && !specializer->hopeful);
        specializer->graph->nodes->block = index;
        specializer->rewriter.result[phi] =
            specializer->changes[phi] ? node_phi(specializer->graph->nodes) : value;
    }
}

static void complete_phi(struct specializer *specializer, uint32_t phi)
{
    struct nodes *nodes = specializer->graph->nodes;
    struct node node = *node_at(nodes, phi);
    uint32_t count = 0;
    for (uint32_t i = 0; i < node.phi.count; i++) {
        struct phi_input input = nodes->phi_inputs.at[node.phi.first + i];
        if (!is_taken(specializer, input.edge))
            continue;
        input.value = rewrite(&specializer->rewriter, input.value);
        VECTOR_PUSH(nodes->module->arena, nodes->phi_inputs, input);
        count++;
    }
    node_set_inputs(nodes, specializer->rewriter.result[phi], count);
}

/* False if a phi has turned out to change. */
static bool run_round(struct specializer *specializer)
{
    const struct cfg *cfg = &specializer->graph->cfg;
    bool settled = true;
    rewriter_start(&specializer->rewriter);
    memset(specializer->reached, 0, cfg->blocks.count * sizeof(bool));
    for (uint32_t i = 0; i < cfg->roots.count; i++)
        specializer->reached[cfg->roots.at[i]] = true;
    for (uint32_t b = 0; b < cfg->blocks.count; b++) {
        /* A cycle with several entries may be entered from a later block. */
        specializer->reached[b] |= cfg->blocks.at[b].tangled && cfg_reaches(cfg, b);
        enter_block(specializer, b);
        if (specializer->reached[b])
            leave_block(specializer, b);
    }
    for (const struct cfg_block *block = cfg->blocks.at; block < cfg->blocks.at + cfg->blocks.count;
         block++)
        for (uint32_t phi = block->first_phi; phi < block->first_phi + block->phi_count; phi++) {
            if (specializer->changes[phi]) {
                complete_phi(specializer, phi);
            } else if (common_input(specializer, phi, NONE) != specializer->rewriter.result[phi]) {
                specializer->changes[phi] = true;
                settled = false;
            }
        }
    return settled;
}

/* Gives a vector that has been copied items of its own. */
#define VECTOR_DETACH(arena, vector)                                                               \
    ((vector).capacity = (vector).count,                                                           \
     (vector).at = arena_copy(arena, (vector).at, (vector).count * sizeof *(vector).at))

static void rewrite_uses(struct specializer *specializer)
{
    struct graph *view = specializer->view;
    struct rewriter *rewriter = &specializer->rewriter;
    struct arena *arena = view->module->arena;
    VECTOR_DETACH(arena, view->operands);
    VECTOR_DETACH(arena, view->effects);
    VECTOR_DETACH(arena, view->events);
    VECTOR_DETACH(arena, view->workgroups);
    for (uint32_t i = 0; i < view->operands.count; i++)
        view->operands.at[i] = rewrite(rewriter, view->operands.at[i]);
    for (uint32_t i = 0; i < view->effects.count; i++)
        view->effects.at[i].value = rewrite(rewriter, view->effects.at[i].value);
    for (uint32_t i = 0; i < view->events.count; i++)
        view->events.at[i].node = rewrite(rewriter, view->events.at[i].node);
    for (uint32_t i = 0; i < 3 * view->workgroups.count; i++) {
        uint32_t *axis = &view->workgroups.at[i / 3].axis[i % 3];
        *axis = rewrite(rewriter, *axis);
    }
}

const struct graph *graph_specialize(const struct graph *graph, struct specialization how,
                                     struct arena *scratch)
{
    struct arena *arena = graph->module->arena;
    struct graph *view = arena_copy(arena, graph, sizeof *graph);
    VECTOR_DETACH(arena, view->cfg.blocks);
    VECTOR_DETACH(arena, view->cfg.edges);
    struct specializer specializer = {
        .graph = graph,
        .view = view,
        .how = how,
        .rewriter = {graph->nodes, scratch, replace, &specializer,
                     .affected = how.assumed ? 0 : (struct node){.from_spec = true}.header},
        .reached = ARENA_ARRAY(scratch, bool, graph->cfg.blocks.count),
        .changes = ARENA_ZEROED(scratch, bool, graph->nodes->all.count),
        .hopeful = true};
    for (unsigned round = 1; !run_round(&specializer); round++)
        specializer.hopeful = round < HOPEFUL_ROUNDS;
    rewrite_uses(&specializer);
    cfg_analyse(&view->cfg, arena, scratch, graph->nodes->budget);
    return view;
}
