#include "analysis/propagate.h"

#include "analysis/ir/fold.h"
#include "analysis/ir/users.h"

enum { MAX_COPIES = 256 };

struct solver {
    struct solution *solution;
    const struct node *nodes;
    struct users users;
    index_vector undecided; /* the nodes that may be constant or unreached, in the sweep's order */
    struct propagation_options options;
    index_vector changed;
    /* Whatever still has no value is undefined, and what is made from it can be anything. */
    bool settling;
};

static uint32_t constant_state(struct solution *solution, uint64_t value)
{
    if (value <= 1)
        return STATE_FALSE + (uint32_t)value;
    VECTOR_PUSH(solution->graph->module->arena, solution->constants, value);
    return solution->constants.count - 1;
}

static inline uint32_t meet(const struct solution *solution, uint32_t a, uint32_t b)
{
    if (a == b || !a || !b)
        return a ? a : b;
    bool equal =
        a > STATE_TRUE && b > STATE_TRUE && solution->constants.at[a] == solution->constants.at[b];
    return equal ? a : STATE_VARIES;
}

static uint32_t input_state(const struct solver *solver, uint32_t node)
{
    uint32_t state = solver->solution->state[node];
    return !state && solver->settling ? STATE_VARIES : state;
}

static uint32_t evaluate_with_constants(struct solver *solver, const struct node *node)
{
    struct known_operands known = {0};
    bool waits = false, varies = false;
    for (unsigned i = 0; i < 3 && node->operand[i]; i++) {
        uint32_t state = input_state(solver, node->operand[i]);
        waits |= state == STATE_NONE;
        varies |= state == STATE_VARIES;
        known.is_constant[i] = state >= STATE_FALSE;
        known.value[i] = solver->solution->constants.at[state];
    }
    uint64_t result;
    if (!waits && !varies && fold(node, known.value, &result))
        return constant_state(solver->solution, result);
    int same = has_identities(node) ? identity_operand(node, &known) : -1;
    if (same >= 0)
        return input_state(solver, node->operand[same]);
    return waits ? STATE_NONE : STATE_VARIES;
}

/* Most operands are not constant. Their states are then 0 or 1, and the result varies if all do. */
static inline uint32_t evaluate_compute(struct solver *solver, const struct node *node)
{
    const uint32_t *state = solver->solution->state, *operand = node->operand;
    uint32_t a = state[operand[0]], b = state[operand[1]], c = state[operand[2]];
    if ((a | b | c) > STATE_VARIES)
        return evaluate_with_constants(solver, node);
    return solver->settling | (a & (b | !operand[1]) & (c | !operand[2]));
}

static uint32_t evaluate_edge(const struct solver *solver, uint32_t index)
{
    const struct node *node = &solver->nodes[index];
    if (solver->options.edges)
        return solver->options.edges->state[index];
    uint32_t condition = input_state(solver, node->edge.condition);
    bool open = solver->options.every_branch || condition == STATE_VARIES ||
                (condition != STATE_NONE && (condition != STATE_FALSE) == node->edge.taken_if);
    return open && solver->solution->state[node->edge.predicate] ? STATE_VARIES : STATE_NONE;
}

static uint32_t evaluate_operation(struct solver *solver, uint32_t index)
{
    const struct node *node = &solver->nodes[index];
    struct solution *solution = solver->solution;
    const uint32_t *state = solution->state;
    uint32_t condition;
    switch (node->kind) {
    case NODE_SPEC:
        if (solver->options.any_spec)
            return STATE_VARIES;
        return constant_state(solution, node_constant(node));
    case NODE_CONSTANT:
        return constant_state(solution, node_constant(node));
    case NODE_EDGE:
        return evaluate_edge(solver, index);
    case NODE_SELECT:
        condition = input_state(solver, node->select.condition);
        if (condition == STATE_VARIES)
            return meet(solution, state[node->select.if_true], state[node->select.if_false]);
        if (condition == STATE_NONE)
            return STATE_NONE;
        return state[condition == STATE_FALSE ? node->select.if_false : node->select.if_true];
    default: /* a copy of its input, or undefined */
        return state[node_base(node)];
    }
}

static inline uint32_t evaluate(struct solver *solver, uint32_t index)
{
    const struct node *node = &solver->nodes[index];
    const uint32_t *state = solver->solution->state;
    if (node->kind == NODE_COMPUTE)
        return evaluate_compute(solver, node);
    if (node->kind == NODE_PHI_INPUT)
        return meet(solver->solution, state[node->phi_input.previous],
                    state[node->phi_input.predicate] ? state[node->phi_input.value] : STATE_NONE);
    return node_is_phi(node) ? state[node->phi.last_input] : evaluate_operation(solver, index);
}

/* For a node that is marked as varying, which assumed loads may make untrue. */
static uint32_t evaluate_assumed(struct solver *solver, uint32_t index)
{
    enum {
        DERIVED = 1 << NODE_COMPUTE | 1 << NODE_SELECT | 1 << NODE_NONUNIFORM | 1 << NODE_PHI |
                  1 << NODE_PHI_INPUT | 1 << NODE_EDGE
    };
    if (solver->options.assumed[index])
        return constant_state(solver->solution, *solver->options.assumed[index]);
    return 1U << solver->nodes[index].kind & DERIVED ? evaluate(solver, index) : STATE_VARIES;
}

/* Passes a node's new state on to those that watch it, and theirs. */
static void spread(struct solver *solver, uint32_t changed)
{
    uint32_t *state = solver->solution->state;
    for (;; changed = solver->changed.at[--solver->changed.count]) {
        FOR_EACH_USER(user, &solver->users, changed) {
            uint32_t n = user->node, old = state[n];
            if (old == STATE_VARIES)
                continue;
            state[n] = meet(solver->solution, old,
                            node_is_phi(&solver->nodes[n]) ? state[changed] : evaluate(solver, n));
            if (state[n] != old)
                VECTOR_PUSH(solver->users.arena, solver->changed, n);
        }
        if (!solver->changed.count)
            return;
    }
}

static inline void watch(struct solver *solver, uint32_t input, uint32_t user)
{
    uint32_t state = solver->solution->state[input];
    bool is_final = input == NO_NODE || state == STATE_VARIES ||
                    (state != STATE_NONE && !node_input_count(&solver->nodes[input]));
    if (!is_final)
        users_add(&solver->users, input, user);
}

/* A phi watches all of its inputs, so that a loop's body is swept with its first values. */
static inline void watch_inputs(struct solver *solver, uint32_t index)
{
    const struct node *node = &solver->nodes[index];
    if (node_is_phi(node)) {
        for (uint32_t n = node->phi.last_input; n; n = solver->nodes[n].phi_input.previous)
            users_add(&solver->users, n, index);
        return;
    }
    for (unsigned i = node_input_count(node); i-- > 0;)
        watch(solver, node->inputs[i], index);
}

static void sweep(struct solver *solver)
{
    uint32_t *state = solver->solution->state;
    for (uint32_t i = 0; i < solver->undecided.count; i++) {
        uint32_t n = solver->undecided.at[i];
        uint32_t found = state[n] =
            solver->nodes[n].varies ? evaluate_assumed(solver, n) : evaluate(solver, n);
        if (found != STATE_VARIES)
            watch_inputs(solver, n);
        if (solver->users.latest[n] && found)
            spread(solver, n);
    }
}

/* What has no value by now is undefined or unreached. */
static void settle(struct solver *solver)
{
    uint32_t *state = solver->solution->state;
    solver->settling = true;
    for (uint32_t i = 0; i < solver->undecided.count; i++) {
        uint32_t n = solver->undecided.at[i];
        if (!state[n] && (state[n] = evaluate(solver, n)))
            spread(solver, n);
    }
}

static void keep_undecided(const struct solver *solver)
{
    struct solution *solution = solver->solution;
    for (uint32_t i = 0; i < solver->undecided.count; i++)
        if (solution->state[solver->undecided.at[i]] != STATE_VARIES)
            VECTOR_PUSH(solution->graph->module->arena, solution->undecided,
                        solver->undecided.at[i]);
}

static void start_from(struct solver *solver, const struct solution *narrower)
{
    uint32_t *state = solver->solution->state;
    for (uint32_t n = 0, count = narrower->graph->nodes.count; n < count; n++)
        state[n] = STATE_VARIES;
    solver->undecided = narrower->undecided;
    for (uint32_t i = 0; i < solver->undecided.count; i++)
        state[solver->undecided.at[i]] = STATE_NONE;
}

/* Settles the nodes that are marked as varying, and lists the rest. The processor could not predict
 * a branch here. */
static void start_nodes(struct solver *solver, uint32_t first, uint32_t end)
{
    uint32_t *state = solver->solution->state,
             *next = solver->undecided.at + solver->undecided.count;
    uint32_t trusts_marks = !solver->options.assumed;
    const struct node *nodes = solver->nodes;
    for (size_t n = first; n < end; n++) {
        uint32_t varies = state[n] = nodes[n].varies & trusts_marks;
        *next = (uint32_t)n;
        next += 1 - varies;
    }
    solver->undecided.count = (uint32_t)(next - solver->undecided.at);
}

/* Callers go first, so that most nodes see their final inputs and are evaluated once. */
static void start_functions(struct solver *solver, const struct graph *graph)
{
    uint32_t end = graph->global_count;
    VECTOR_RESERVE(solver->users.arena, solver->undecided, graph->nodes.count);
    start_nodes(solver, 0, end);
    for (uint32_t i = graph->functions.count; i-- > 0;) {
        const struct graph_function *function = &graph->functions.at[graph->cfg.callees_first[i]];
        start_nodes(solver, function->predicate, function->end_node);
        end = function->end_node > end ? function->end_node : end;
    }
    start_nodes(solver, end, graph->nodes.count);
}

void propagate_constants(struct solution *solution, const struct graph *graph,
                         struct arena *scratch, struct propagation_options options)
{
    struct arena *arena = graph->module->arena;
    struct solver solver = {.solution = solution,
                            .nodes = graph->nodes.at,
                            .users = users_start(graph, scratch),
                            .options = options};
    *solution = (struct solution){.graph = graph,
                                  .state = ARENA_ARRAY(arena, uint32_t, graph->nodes.count),
                                  .has_foreign_edges = options.edges != NULL};
    VECTOR_RESERVE(arena, solution->constants, 64U);
    for (unsigned known = 0; known <= STATE_TRUE; known++)
        solution->constants.at[solution->constants.count++] = known == STATE_TRUE;

    if (options.narrower)
        start_from(&solver, options.narrower);
    else
        start_functions(&solver, graph);
    sweep(&solver);
    if (graph->has_specs && !options.narrower)
        keep_undecided(&solver);
    settle(&solver);
}

uint32_t solution_shortcut(const struct solution *solution, const struct node *node)
{
    if (node->kind == NODE_SELECT) {
        if (!solution_is_constant(solution, node->select.condition))
            return NO_NODE;
        return solution_value(solution, node->select.condition) ? node->select.if_true
                                                                : node->select.if_false;
    }
    struct known_operands known;
    for (unsigned i = 0; i < 3; i++)
        known.is_constant[i] = solution_is_constant(solution, node->operand[i]);
    if (!known.is_constant[0] && !known.is_constant[1] && !known.is_constant[2])
        return NO_NODE;
    for (unsigned i = 0; i < 3; i++)
        known.value[i] = solution_value(solution, node->operand[i]);
    int same = identity_operand(node, &known);
    return same < 0 ? NO_NODE : node->operand[same];
}

/* NO_NODE if it has several, or none. A loop's phi may also take itself. */
static uint32_t only_input(const struct solution *solution, uint32_t phi, unsigned *steps)
{
    const struct graph *graph = solution->graph;
    uint32_t only = NO_NODE;
    FOR_EACH_PHI_INPUT(input, graph, &graph->nodes.at[phi]) {
        if (++*steps > MAX_COPIES)
            return NO_NODE;
        if (!solution_reaches(solution, input->phi_input.predicate) ||
            input->phi_input.value == phi)
            continue;
        if (only && only != input->phi_input.value)
            return NO_NODE;
        only = input->phi_input.value;
    }
    return only;
}

uint32_t solution_source(const struct solution *solution, uint32_t index)
{
    for (unsigned steps = 0; steps < MAX_COPIES; steps++) {
        const struct node *node = &solution->graph->nodes.at[index];
        uint32_t inputs[3], source = NO_NODE;
        if (node->kind == NODE_NONUNIFORM || node->kind == NODE_SELECT || node->simplifies)
            source = solution_inputs(solution, index, inputs) == 1 ? inputs[0] : NO_NODE;
        else if (node_is_phi(node) &&
                 node->kind != NODE_GLOBAL) /* a global's may be an old value */
            source = only_input(solution, index, &steps);
        if (!source)
            break;
        index = source;
    }
    return index;
}

bool solution_same_value(const struct solution *solution, uint32_t a, uint32_t b)
{
    if (solution_is_constant(solution, a))
        return solution_equals(solution, b, solution_value(solution, a));
    uint32_t source = solution_source(solution, a);
    return source == solution_source(solution, b) && source != UNKNOWN_NODE &&
           graph_node(solution->graph, source)->kind != NODE_GLOBAL;
}
