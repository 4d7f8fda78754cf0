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
    if (node->kind == NODE_COMPUTE && node->op == SpvOpLogicalNot)
        return (struct goal){node->in[0], !goal.value};
    return goal;
}

static bool split_logic(struct goals *goals, const struct node *node, bool value)
{
    if (node->op == SpvOpLogicalNot) {
        add_goal(goals, node->in[0], !value);
        return true;
    }
    if (node->op != SpvOpLogicalAnd && node->op != SpvOpLogicalOr)
        return false;
    bool one_decides = value == (node->op == SpvOpLogicalOr);
    unsigned before = goals->count;
    for (unsigned i = 0; i < 2; i++)
        if (one_decides || solution_equals(goals->solution, node->in[!i], value))
            add_goal(goals, node->in[i], value);
    return goals->count > before;
}

static bool split_select(struct goals *goals, const struct node *node, bool value)
{
    for (unsigned arm = 1; arm <= 2; arm++)
        if (solution_equals(goals->solution, node->in[arm], value)) {
            add_goal(goals, node->in[0], arm == 1);
            add_goal(goals, node->in[3 - arm], value);
            return true;
        }
    return false;
}

/* Whether the join comes straight from the branch above its phi, and always brings the value. */
static bool is_short_circuit(const struct solution *solution, const struct node *phi,
                             const struct node *join, bool value)
{
    const struct graph *graph = solution->graph;
    const struct node *gate = &graph->nodes.at[join->in[2]];
    if (gate->kind != NODE_EDGE || !solution_reaches(solution, join->in[2]) ||
        graph->cfg->edges.at[node_detail(gate)].from != graph->cfg->blocks[node_detail(phi)].idom)
        return false;
    struct goal known = without_not(solution, (struct goal){gate->in[1], gate->op});
    struct goal wanted = without_not(solution, (struct goal){join->in[1], value});
    return solution_equals(solution, join->in[1], value) ||
           (known.node == wanted.node && known.value == wanted.value &&
            graph->nodes.at[known.node].kind != NODE_CELL);
}

/* `a && b` with a branch between the two. */
static bool split_phi(struct goals *goals, const struct node *phi, bool value)
{
    const struct node *nodes = goals->solution->graph->nodes.at;
    const struct node *joins[2] = {&nodes[phi->in[0]], &nodes[nodes[phi->in[0]].in[0]]};
    if (joins[1] == nodes || joins[1]->in[0] || joins[0]->op || joins[1]->op)
        return false;
    for (unsigned i = 0; i < 2; i++)
        if (is_short_circuit(goals->solution, phi, joins[i], value)) {
            add_goal(goals, nodes[joins[i]->in[2]].in[1], nodes[joins[i]->in[2]].op);
            add_goal(goals, joins[!i]->in[1], value);
            return true;
        }
    return false;
}

static bool split(struct goals *goals, struct goal goal)
{
    const struct node *node = &goals->solution->graph->nodes.at[goal.node];
    return node->kind == NODE_COMPUTE ? split_logic(goals, node, goal.value)
           : node->kind == NODE_SELECT
               ? split_select(goals, node, goal.value)
               : node->kind == NODE_PHI && split_phi(goals, node, goal.value);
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
