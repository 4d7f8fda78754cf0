#include "analysis/taint.h"

#include "analysis/lane_sources.h"

enum mark { UNSEEN, CLEAN_SO_FAR, TAINTED };

static bool comes_from_summary(const struct graph *graph, const struct node *node)
{
    if (node->kind == NODE_RESULT)
        return graph->functions.at[graph->cfg.calls.at[node->result.call].callee].is_summary;
    return node->kind == NODE_PHI && graph->cfg.blocks.at[node->phi.block].kept_rolled;
}

static bool is_source(const struct taint_search *search, uint32_t index)
{
    const struct graph *graph = search->solution->graph;
    const struct node *node = graph_node(graph, index);
    if (search->taint == TAINT_NONUNIFORM)
        return node->kind == NODE_NONUNIFORM && !solution_is_constant(search->solution, index);
    if (search->taint == TAINT_SUMMARY)
        return comes_from_summary(graph, node);
    if (node->kind != NODE_VARIABLE)
        return false;
    enum lane_source source = lane_source_of(graph, node);
    return source == LANES_DIFFER || source == PRIMITIVES_DIFFER;
}

/* Subgroup operations are how shaders make a value uniform, but for those that only swap lanes. */
static bool evens_out(const struct node *node)
{
    bool swaps = (node->op >= SpvOpGroupNonUniformShuffleXor &&
                  node->op <= SpvOpGroupNonUniformShuffleDown) ||
                 node->op == SpvOpGroupNonUniformQuadBroadcast ||
                 node->op == SpvOpGroupNonUniformQuadSwap;
    return node->kind == NODE_OPAQUE && !swaps &&
           (node->op == OP_REDUCTION || grammar_of(node->op)->family == FAMILY_SUBGROUP);
}

/* The inputs whose taint would reach the node. Returns how many. */
static unsigned carriers(const struct taint_search *search, uint32_t index, uint32_t inputs[3])
{
    const struct node *nodes = search->solution->graph->nodes.at, *node = &nodes[index];
    bool loads_data =
        node->kind == NODE_COMPONENT && node->component.origin != FROM_HANDLE &&
        (node->component.origin == FROM_TEXEL || nodes[node->component.source].kind != NODE_OPAQUE);
    if (node->kind == NODE_EDGE || evens_out(node) ||
        (loads_data && search->taint == TAINT_NONUNIFORM) ||
        (node_comes_from(node, FROM_TEXEL) && search->taint == TAINT_SUMMARY))
        return 0;
    return solution_inputs(search->solution, index, inputs);
}

static void spread_taint(struct taint_search *search, uint32_t index)
{
    VECTOR_PUSH(search->users.arena, search->work, index);
    while (search->work.count) {
        index = search->work.at[--search->work.count];
        if (search->marks[index] != TAINTED)
            users_queue(&search->users, index, &search->work);
        search->marks[index] = TAINTED;
    }
}

static void visit(struct taint_search *search, uint32_t index)
{
    search->marks[index] = is_source(search, index) ? TAINTED : CLEAN_SO_FAR;
    if (search->marks[index] != TAINTED)
        VECTOR_PUSH(search->users.arena, search->path, index);
}

/* Goes on to an input of the path's last node, or else is done with that node. */
static void step(struct taint_search *search)
{
    uint32_t index = search->path.at[search->path.count - 1], inputs[3], unseen = NONE;
    unsigned count = carriers(search, index, inputs);
    bool tainted = false;
    for (unsigned i = count; i-- > 0;) {
        tainted |= search->marks[inputs[i]] == TAINTED;
        unseen = search->marks[inputs[i]] == UNSEEN ? inputs[i] : unseen;
    }
    if (!tainted && unseen != NONE) {
        visit(search, unseen);
        return;
    }
    search->path.count--;
    if (tainted)
        spread_taint(search, index);
    for (unsigned i = 0; !tainted && i < count; i++)
        users_add(&search->users, inputs[i], index);
}

struct taint_search taint_start(const struct solution *solution, enum taint taint,
                                struct arena *scratch)
{
    return (struct taint_search){.solution = solution,
                                 .taint = taint,
                                 .marks =
                                     ARENA_ZEROED(scratch, uint8_t, solution->graph->nodes.count),
                                 .users = users_start(solution->graph, scratch)};
}

bool is_tainted(struct taint_search *search, uint32_t node)
{
    if (search->marks[node] == UNSEEN)
        visit(search, node);
    while (search->path.count)
        step(search);
    return search->marks[node] == TAINTED;
}
