#include "analysis/counts/conditions.h"

enum { MAX_GUARD_STEPS = 24 };

static void add_goal(struct goals *goals, uint32_t node, bool value)
{
    if (goals->count < MAX_GOALS)
        goals->at[goals->count++] = (struct goal){graph_plain(goals->graph, node), value};
    else
        goals->is_complete = false;
}

static bool split_logic(struct goals *goals, const struct node *node, bool value)
{
    if (node->op == SpvOpLogicalNot) {
        add_goal(goals, node->operand[0], !value);
        return true;
    }
    if (node->op != SpvOpLogicalAnd && node->op != SpvOpLogicalOr)
        return false;
    bool one_decides = value == (node->op == SpvOpLogicalOr);
    unsigned before = goals->count;
    for (unsigned i = 0; i < 2; i++)
        if (one_decides || graph_equals(goals->graph, node->operand[!i], value))
            add_goal(goals, node->operand[i], value);
    return goals->count > before;
}

static bool split_select(struct goals *goals, const struct node *node, bool value)
{
    bool if_true = graph_equals(goals->graph, node->select.if_true, value);
    if (!if_true && !graph_equals(goals->graph, node->select.if_false, value))
        return false;
    add_goal(goals, node->select.condition, if_true);
    add_goal(goals, if_true ? node->select.if_false : node->select.if_true, value);
    return true;
}

/* Whether the input comes straight from the branch above its phi, and always brings the value. */
static bool is_short_circuit(const struct graph *graph, const struct node *phi,
                             struct phi_input input, bool value)
{
    const struct edge *way = &graph->cfg.edges.at[input.edge];
    const struct node *brought = graph_node(graph, input.value);
    bool is_negated = node_computes(brought, SpvOpLogicalNot);
    return way->condition && way->from == graph->cfg.blocks.at[phi->block].idom &&
           (graph_equals(graph, input.value, value) ||
            (way->condition == (is_negated ? brought->operand[0] : input.value) &&
             way->taken_if == (value != is_negated)));
}

/* `a && b` with a branch between the two, where the walk has made no select of it. */
static bool split_phi(struct goals *goals, const struct node *phi, bool value)
{
    const struct graph *graph = goals->graph;
    const struct phi_input *inputs = graph->nodes->phi_inputs.at + phi->phi.first;
    for (unsigned i = 0; i < 2 && phi->phi.count == 2 && !graph_is_loop_phi(graph, phi); i++)
        if (is_short_circuit(graph, phi, inputs[i], value)) {
            const struct edge *way = &graph->cfg.edges.at[inputs[i].edge];
            add_goal(goals, way->condition, way->taken_if);
            add_goal(goals, inputs[!i].value, value);
            return true;
        }
    return false;
}

static bool split(struct goals *goals, struct goal goal)
{
    const struct node *node = graph_node(goals->graph, goal.node);
    if (node->kind == NODE_COMPUTE)
        return split_logic(goals, node, goal.value);
    if (node->kind == NODE_SELECT)
        return split_select(goals, node, goal.value);
    return node->kind == NODE_PHI && split_phi(goals, node, goal.value);
}

void goals_find(struct goals *goals, const struct graph *graph, struct goal whole)
{
    unsigned kept = 0;
    goals->graph = graph;
    goals->count = 0;
    goals->is_complete = true;
    add_goal(goals, whole.node, whole.value);
    for (unsigned i = 0; i < goals->count; i++) {
        struct goal goal = goals->at[i];
        if (graph_is_constant(graph, goal.node) || !split(goals, goal))
            goals->at[kept++] = goal;
    }
    goals->count = kept;
}

static void add_guard(struct guards *guards, struct goal guard)
{
    for (unsigned i = 0; i < guards->count; i++)
        if (guards->at[i].node == guard.node)
            return;
    if (guards->count < MAX_GUARDS)
        guards->at[guards->count++] = guard;
}

/* Whatever would give the condition the other value is not so. */
void guards_add(struct guards *guards, const struct graph *graph, struct goal known)
{
    struct goals against;
    goals_find(&against, graph, (struct goal){known.node, !known.value});
    for (unsigned i = 0; i < against.count; i++)
        if (!graph_is_constant(graph, against.at[i].node))
            add_guard(guards, (struct goal){against.at[i].node, !against.at[i].value});
}

void guards_append(struct guards *guards, const struct guards *more)
{
    for (unsigned i = 0; i < more->count; i++)
        add_guard(guards, more->at[i]);
}

unsigned guards_add_path(struct guards *guards, const struct graph *graph, uint32_t edge,
                         uint32_t block, uint32_t since)
{
    const struct cfg *cfg = &graph->cfg;
    const struct edge *way = edge == NONE ? NULL : &cfg->edges.at[edge];
    unsigned steps = 0;
    for (; steps < MAX_GUARD_STEPS; steps++) {
        if (way && way->condition)
            guards_add(guards, graph, (struct goal){way->condition, way->taken_if});
        block = way ? way->from : steps ? cfg->blocks.at[block].idom : block;
        if (block == since || block == NONE)
            break;
        way = cfg_only_way_in(cfg, block);
    }
    return steps;
}
