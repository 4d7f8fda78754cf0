/* Branch conditions, taken apart into comparisons. */
#include "analysis/queries/queries.h"

enum { MAX_GUARD_STEPS = 24 };

/*
 * `a && b` with a branch between the two, where the walk has made no select of it: an input comes
 * straight from the branch above its phi, and always brings the value.
 */
static unsigned split_phi(const struct graph *graph, const struct node *phi, bool value,
                          struct goal parts[2])
{
    const uint32_t *inputs = graph_inputs(graph, phi).at;
    for (unsigned i = 0; i < 2 && phi->phi.count == 2 && !graph_is_loop_phi(graph, phi); i++) {
        const struct edge *way =
            &graph->cfg.edges.at[graph->nodes->phi_lists.at[phi->phi.edges + i]];
        const struct node *brought = graph_node(graph, inputs[i]);
        bool is_negated = node_computes(brought, SpvOpNot);
        parts[0] = edge_goal(way);
        parts[1] = (struct goal){inputs[!i], value};
        if (way->condition && way->from == graph->cfg.blocks.at[phi->block].idom &&
            (graph_equals(graph, inputs[i], value) ||
             (way->condition == (is_negated ? brought->operand[0] : inputs[i]) &&
              way->taken_if == (value != is_negated))))
            return 2;
    }
    return 0;
}

/* Gives the goals of which one must be met, and returns how many; or 0. */
static unsigned split(const struct graph *graph, struct goal goal, struct goal parts[2])
{
    const struct node *node = graph_node(graph, goal.node);
    if (node->kind == NODE_PHI)
        return split_phi(graph, node, goal.value, parts);
    if (node->kind == NODE_SELECT) {
        bool if_true = graph_equals(graph, node->select.if_true, goal.value);
        parts[0] = (struct goal){node->select.condition, if_true};
        parts[1] = (struct goal){node->operand[if_true ? 2 : 1], goal.value};
        return if_true || graph_equals(graph, node->select.if_false, goal.value) ? 2 : 0;
    }
    parts[0] = (struct goal){node->operand[0], goal.value != node_computes(node, SpvOpNot)};
    parts[1] = (struct goal){node->operand[1], goal.value};
    if (node_computes(node, goal.value ? SpvOpBitwiseOr : SpvOpBitwiseAnd))
        return 2;
    return node_computes(node, SpvOpNot);
}

void goals_find(struct goals *goals, const struct graph *graph, struct goal whole)
{
    unsigned count = 1;
    goals->at[0] = whole;
    goals->count = 0;
    goals->is_complete = true;
    for (unsigned i = 0; i < count; i++) {
        struct goal goal = {graph_plain(graph, goals->at[i].node), goals->at[i].value}, parts[2];
        unsigned found = split(graph, goal, parts);
        goals->is_complete &= count + found <= MAX_GOALS;
        for (unsigned part = 0; part < found && count < MAX_GOALS; part++)
            goals->at[count++] = parts[part];
        if (!found)
            goals->at[goals->count++] = goal;
    }
}

/* Whatever would give the condition the other value is not so. */
void guards_add(struct guards *guards, const struct graph *graph, struct goal known)
{
    struct goals against;
    goals_find(&against, graph, (struct goal){known.node, !known.value});
    for (unsigned i = 0; i < against.count && guards->count < MAX_GUARDS; i++) {
        bool is_news = !graph_is_constant(graph, against.at[i].node);
        for (unsigned known_at = 0; known_at < guards->count; known_at++)
            is_news &= guards->at[known_at].node != against.at[i].node;
        if (is_news)
            guards->at[guards->count++] = (struct goal){against.at[i].node, !against.at[i].value};
    }
}

unsigned guards_add_path(struct guards *guards, const struct graph *graph, uint32_t edge,
                         uint32_t block, uint32_t since)
{
    const struct cfg *cfg = &graph->cfg;
    const struct edge *way = edge == NONE ? NULL : &cfg->edges.at[edge];
    unsigned steps = 0;
    for (; steps < MAX_GUARD_STEPS; steps++) {
        if (way && way->condition)
            guards_add(guards, graph, edge_goal(way));
        block = way ? way->from : steps ? cfg->blocks.at[block].idom : block;
        if (block == since || block == NONE)
            break;
        way = cfg_only_way_in(cfg, block);
    }
    return steps;
}
