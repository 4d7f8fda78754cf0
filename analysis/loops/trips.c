#include "analysis/loops/trips.h"

#include "analysis/loops/counter.h"
#include "support/count.h"

enum { MAX_GOALS = 32 };

/* The loop ends if any goal is met. */
struct goals {
    const struct solution *solution;
    struct goal at[MAX_GOALS];
    unsigned count;
};

static void add_goal(struct goals *goals, uint32_t node, bool value)
{
    if (goals->count < MAX_GOALS)
        goals->at[goals->count++] = (struct goal){solution_source(goals->solution, node), value};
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

uint64_t trips_until(struct trip_search *search, uint32_t condition, bool value)
{
    struct goals goals = {.solution = search->solution};
    uint64_t trips = COUNT_UNKNOWN;
    add_goal(&goals, condition, value);
    for (unsigned i = 0; i < goals.count; i++) {
        struct goal goal = goals.at[i];
        if (solution_equals(search->solution, goal.node, goal.value))
            return 0;
        if (!solution_is_constant(search->solution, goal.node) && !split(&goals, goal))
            trips = count_min(trips, counter_trips(search, goal));
    }
    return trips;
}
