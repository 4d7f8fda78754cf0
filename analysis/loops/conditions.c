#include "analysis/loops/conditions.h"

enum { MAX_GUARD_STEPS = 24 };

static void add_goal(struct goals *goals, uint32_t node, bool value)
{
    if (goals->count < MAX_GOALS)
        goals->at[goals->count++] = (struct goal){solution_source(goals->solution, node), value};
    else
        goals->is_complete = false;
}

static struct goal without_not(const struct solution *solution, struct goal goal)
{
    const struct node *node = &solution->graph->nodes.at[goal.node];
    if (node_computes(node, SpvOpLogicalNot))
        return (struct goal){node->operand[0], !goal.value};
    return goal;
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
        if (one_decides || solution_equals(goals->solution, node->operand[!i], value))
            add_goal(goals, node->operand[i], value);
    return goals->count > before;
}

static bool split_select(struct goals *goals, const struct node *node, bool value)
{
    bool if_true = solution_equals(goals->solution, node->select.if_true, value);
    if (!if_true && !solution_equals(goals->solution, node->select.if_false, value))
        return false;
    add_goal(goals, node->select.condition, if_true);
    add_goal(goals, if_true ? node->select.if_false : node->select.if_true, value);
    return true;
}

/* Whether the input comes straight from the branch above its phi, and always brings the value. */
static bool is_short_circuit(const struct solution *solution, const struct node *phi,
                             const struct node *input, bool value)
{
    const struct graph *graph = solution->graph;
    const struct node *way = graph_node(graph, input->phi_input.predicate);
    if (way->kind != NODE_EDGE || !solution_reaches(solution, input->phi_input.predicate) ||
        graph->cfg.edges.at[way->edge.index].from != graph->cfg.blocks.at[phi->phi.block].idom)
        return false;
    struct goal known =
        without_not(solution, (struct goal){way->edge.condition, way->edge.taken_if});
    struct goal wanted = without_not(solution, (struct goal){input->phi_input.value, value});
    return solution_equals(solution, input->phi_input.value, value) ||
           (known.node == wanted.node && known.value == wanted.value &&
            graph_node(graph, known.node)->kind != NODE_GLOBAL);
}

/* `a && b` with a branch between the two. */
static bool split_phi(struct goals *goals, const struct node *phi, bool value)
{
    const struct graph *graph = goals->solution->graph;
    const struct node *inputs[2];
    if (!phi_has_two_forward_inputs(graph, phi, inputs))
        return false;
    for (unsigned i = 0; i < 2; i++)
        if (is_short_circuit(goals->solution, phi, inputs[i], value)) {
            const struct node *way = graph_node(graph, inputs[i]->phi_input.predicate);
            add_goal(goals, way->edge.condition, way->edge.taken_if);
            add_goal(goals, inputs[!i]->phi_input.value, value);
            return true;
        }
    return false;
}

static bool split(struct goals *goals, struct goal goal)
{
    const struct node *node = &goals->solution->graph->nodes.at[goal.node];
    if (node->kind == NODE_COMPUTE)
        return split_logic(goals, node, goal.value);
    if (node->kind == NODE_SELECT)
        return split_select(goals, node, goal.value);
    return node->kind == NODE_PHI && split_phi(goals, node, goal.value);
}

void goals_find(struct goals *goals, const struct solution *solution, struct goal whole)
{
    unsigned kept = 0;
    goals->solution = solution;
    goals->count = 0;
    goals->is_complete = true;
    add_goal(goals, whole.node, whole.value);
    for (unsigned i = 0; i < goals->count; i++) {
        struct goal goal = goals->at[i];
        if (solution_is_constant(solution, goal.node) || !split(goals, goal))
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
void guards_add(struct guards *guards, const struct solution *solution, struct goal known)
{
    struct goals against;
    goals_find(&against, solution, (struct goal){known.node, !known.value});
    for (unsigned i = 0; i < against.count; i++)
        if (!solution_is_constant(solution, against.at[i].node))
            add_guard(guards, (struct goal){against.at[i].node, !against.at[i].value});
}

void guards_append(struct guards *guards, const struct guards *more)
{
    for (unsigned i = 0; i < more->count; i++)
        add_guard(guards, more->at[i]);
}

/* That of the one edge that enters the block, or else of its dominator. NO_NODE at the entry. */
static uint32_t predicate_before(const struct solution *solution, uint32_t block, unsigned *steps)
{
    const struct cfg *cfg = &solution->graph->cfg;
    uint32_t only = NO_NODE;
    FOR_EACH_IN_EDGE(e, cfg, block) {
        const struct edge *edge = &cfg->edges.at[e];
        bool enters = solution_reaches(solution, edge->predicate) && !cfg_is_back_edge(cfg, edge);
        if ((enters && only) || ++*steps > MAX_GUARD_STEPS) {
            uint32_t idom = cfg->blocks.at[block].idom;
            return idom == NONE ? NO_NODE : cfg->blocks.at[idom].predicate;
        }
        only = enters ? edge->predicate : only;
    }
    return only;
}

unsigned guards_add_path(struct guards *guards, const struct solution *solution, uint32_t predicate,
                         uint32_t since)
{
    unsigned steps = 0;
    for (; steps < MAX_GUARD_STEPS && predicate != since; steps++) {
        const struct node *node = graph_node(solution->graph, predicate);
        if (node->kind == NODE_EDGE) {
            guards_add(guards, solution, (struct goal){node->edge.condition, node->edge.taken_if});
            predicate = node->edge.predicate;
        } else if (node->kind == NODE_PHI) {
            predicate = predicate_before(solution, node->phi.block, &steps);
        } else {
            break;
        }
    }
    return steps;
}
