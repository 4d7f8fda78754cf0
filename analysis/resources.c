#include "analysis/resources.h"

#include "analysis/ir/node_map.h"
#include "analysis/ir/site.h"

enum { NO_SET = 0, UNTRACED_SET, ABANDONED_SET };

/* How many shares may be traced, and how many listed. */
enum { SHARES_AT_LEAST = 1 << 16, SHARES_PER_WORD = 1 };

struct tracer {
    struct resources *resources;
    const struct solution *solution;
    const struct graph *graph;
    const struct executions **executions;
    struct arena *scratch;
    /* By node. */
    struct node_map sets;
    struct node_map marks; /* a variable's place in the shares; for others, the last walk to it */
    uint32_t walk;
    int64_t room; /* for more shares */
    index_vector pending, work, leaves;
};

static const struct runs any_number = {COUNT_UNKNOWN, COUNT_UNKNOWN, COUNT_UNKNOWN};

/* Goes back through loads and access chains, to a variable or to where several ways meet. */
static uint32_t strip(const struct tracer *tracer, uint32_t index, bool *indexed)
{
    for (;;) {
        const struct node *node = &tracer->graph->nodes.at[index];
        uint32_t inputs[3];
        budget_spend(tracer->graph->budget, 1);
        if (node->kind == NODE_ACCESS_CHAIN)
            *indexed |= !solution_is_constant(tracer->solution, node->access_chain.index);
        else if (node->kind == NODE_COMPONENT)
            *indexed |= node->component.origin != FROM_HANDLE;
        else if (node->kind != NODE_NONUNIFORM && node->kind != NODE_SELECT)
            return index;
        if (node->kind != NODE_SELECT)
            index = node_base(node);
        else if (solution_inputs(tracer->solution, index, inputs) == 1)
            index = inputs[0];
        else
            return index;
    }
}

static bool is_resource(const struct module *module, const struct node *variable)
{
    uint32_t storage = module_variable_storage(module, variable->variable.id);
    return storage != SpvStorageClassFunction && storage != SpvStorageClassPrivate;
}

static uint32_t open_set(struct tracer *tracer, bool indexed)
{
    struct resources *resources = tracer->resources;
    VECTOR_PUSH(tracer->graph->module->arena, resources->sets,
                (struct resource_set){resources->shares.count, 0, indexed, false});
    return resources->sets.count - 1;
}

/* Adds to the set that was opened last. */
static void add_share(struct tracer *tracer, struct share share)
{
    struct resources *resources = tracer->resources;
    struct resource_set *set = &resources->sets.at[resources->sets.count - 1];
    uint32_t at = node_map_get(&tracer->marks, share.node);
    tracer->room--;
    if (at - set->first < set->count && resources->shares.at[at].node == share.node) {
        struct runs *calls = resources->shares.at[at].calls;
        for (unsigned i = 0; i < COUNTINGS; i++)
            calls[i] = runs_combine(count_add, calls[i], share.calls[i]);
        return;
    }
    node_map_set(&tracer->marks, share.node, resources->shares.count);
    VECTOR_PUSH(tracer->graph->module->arena, resources->shares, share);
    set->count++;
}

/*
 * With a call, the shares are those of an argument, and become those of its parameter. False if
 * there is no room for them.
 */
static bool add_set(struct tracer *tracer, uint32_t index, const struct cfg_call *call)
{
    struct resources *resources = tracer->resources;
    struct resource_set set = resources->sets.at[index];
    if (set.abandoned || tracer->room < set.count)
        return false;
    resources->sets.at[resources->sets.count - 1].indexed |= set.indexed;
    for (uint32_t s = set.first; s < set.first + set.count; s++) {
        struct share share = resources->shares.at[s];
        for (unsigned i = 0; call && i < COUNTINGS; i++) {
            const struct executions *executions = tracer->executions[i];
            struct runs callers =
                runs_combine(count_min, share.calls[i], executions->functions[call->caller].runs);
            share.calls[i] =
                runs_combine(count_multiply, callers, executions->blocks[call->block].runs);
        }
        add_share(tracer, share);
    }
    return true;
}

/* Whether the node's set is there. If not, it is put in line. */
static bool is_ready(struct tracer *tracer, uint32_t node)
{
    bool ready = node_map_get(&tracer->sets, node);
    if (!ready)
        VECTOR_PUSH(tracer->scratch, tracer->pending, node);
    return ready;
}

static bool runs_once(const struct tracer *tracer, uint32_t block)
{
    for (unsigned i = 0; i < COUNTINGS; i++)
        if (tracer->executions[i]->blocks[block].runs.most != 1)
            return false;
    return true;
}

static uint32_t trace_parameter(struct tracer *tracer, const struct node *parameter)
{
    const struct graph *graph = tracer->graph;
    bool ready = true, indexed = false;
    FOR_EACH_PHI_INPUT(input, graph, parameter) {
        ready &= is_ready(tracer, strip(tracer, input->phi_input.value, &indexed));
    }
    if (!ready)
        return NO_SET;
    /* The inputs and the calls are both listed latest first. A root has one input more. */
    const struct graph_function *function = &graph->functions.at[parameter->phi.function];
    uint32_t set = open_set(tracer, indexed), call = function->last_call;
    FOR_EACH_PHI_INPUT(input, graph, parameter) {
        uint32_t passed =
            node_map_get(&tracer->sets, strip(tracer, input->phi_input.value, &indexed));
        /* A chain of calls that only hand it on shares one list. */
        if (call != NONE && !function->root &&
            graph->calls.at[function->last_call].previous == NONE &&
            runs_once(tracer, graph->cfg.calls.at[call].block)) {
            tracer->resources->sets.at[set] = tracer->resources->sets.at[passed];
            tracer->resources->sets.at[set].indexed |= indexed;
        } else if (!add_set(tracer, passed, call == NONE ? NULL : &graph->cfg.calls.at[call])) {
            return ABANDONED_SET;
        }
        call = call == NONE ? NONE : graph->calls.at[call].previous;
    }
    return set;
}

static void reach(struct tracer *tracer, uint32_t index)
{
    bool indexed = false;
    index = strip(tracer, index, &indexed);
    if (tracer->graph->nodes.at[index].kind == NODE_VARIABLE) {
        VECTOR_PUSH(tracer->scratch, tracer->leaves, index);
    } else if (node_map_get(&tracer->marks, index) != tracer->walk) {
        node_map_set(&tracer->marks, index, tracer->walk);
        VECTOR_PUSH(tracer->scratch, tracer->work, index);
    }
}

/* Finds the variables and parameters behind a node. False if a local walk leaves its function. */
static bool find_leaves(struct tracer *tracer, uint32_t start, bool local)
{
    const struct solution *solution = tracer->solution;
    tracer->walk++;
    tracer->leaves.count = tracer->work.count = 0;
    reach(tracer, start);
    while (tracer->work.count) {
        uint32_t index = tracer->work.at[--tracer->work.count];
        const struct node *node = &tracer->graph->nodes.at[index];
        if (local && node->kind == NODE_PARAMETER) {
            VECTOR_PUSH(tracer->scratch, tracer->leaves, index);
        } else if (node->kind == NODE_SELECT) {
            reach(tracer, node->select.if_true);
            reach(tracer, node->select.if_false);
        } else if (node_is_phi(node) || node->kind == NODE_RESULT) {
            if (local && node->kind != NODE_PHI)
                return false;
            if (node->kind == NODE_RESULT)
                node = &tracer->graph->nodes.at[node->result.output];
            /* In code that cannot run, every way counts, so that it still has names. */
            bool runs = solution->state[index] != STATE_NONE;
            FOR_EACH_PHI_INPUT(input, tracer->graph, node) {
                reach(tracer, !runs || solution_reaches(solution, input->phi_input.predicate)
                                  ? input->phi_input.value
                                  : 0);
            }
        }
    }
    return true;
}

static uint32_t trace_choice(struct tracer *tracer, uint32_t index)
{
    bool ready = true;
    if (!find_leaves(tracer, index, true))
        find_leaves(tracer, index, false);
    for (uint32_t i = 0; i < tracer->leaves.count; i++)
        ready &= is_ready(tracer, tracer->leaves.at[i]);
    if (!ready)
        return NO_SET;
    uint32_t set = open_set(tracer, true);
    for (uint32_t i = 0; i < tracer->leaves.count; i++)
        if (!add_set(tracer, node_map_get(&tracer->sets, tracer->leaves.at[i]), NULL))
            return ABANDONED_SET;
    return set;
}

/* NO_SET if other nodes must go first. */
static uint32_t trace_node(struct tracer *tracer, uint32_t index)
{
    const struct node *node = &tracer->graph->nodes.at[index];
    if (node->kind == NODE_PARAMETER)
        return trace_parameter(tracer, node);
    if (node->kind != NODE_VARIABLE)
        return trace_choice(tracer, index);
    if (!is_resource(tracer->graph->module, node))
        return UNTRACED_SET;
    uint32_t set = open_set(tracer, false);
    add_share(tracer, (struct share){node->variable.id, index, {any_number, any_number}});
    return set;
}

static struct handle trace(struct tracer *tracer, uint32_t index)
{
    bool indexed = false;
    index = strip(tracer, index, &indexed);
    is_ready(tracer, index);
    while (tracer->pending.count) {
        uint32_t node = tracer->pending.at[tracer->pending.count - 1];
        if (node_map_get(&tracer->sets, node))
            tracer->pending.count--;
        else
            node_map_set(&tracer->sets, node, trace_node(tracer, node));
    }
    uint32_t set = node_map_get(&tracer->sets, index);
    return (struct handle){set & INT32_MAX, indexed || tracer->resources->sets.at[set].indexed};
}

void resources_trace(struct resources *resources, const struct solution *solution,
                     const struct executions *executions[COUNTINGS], struct arena *scratch)
{
    const struct graph *graph = solution->graph;
    const struct module *module = graph->module;
    int64_t room = SHARES_AT_LEAST + SHARES_PER_WORD * (module->end - module->words), listed = 0;
    struct tracer tracer = {.room = 4 * room,
                            .resources = resources,
                            .solution = solution,
                            .graph = graph,
                            .executions = executions,
                            .scratch = scratch,
                            .sets = node_map_start(scratch, graph->budget),
                            .marks = node_map_start(scratch, graph->budget)};
    *resources = (struct resources){
        .sites = ARENA_ZEROED(module->arena, struct site_handles, graph->sites.count)};
    open_set(&tracer, false);
    open_set(&tracer, true);
    open_set(&tracer, true);
    resources->sets.at[ABANDONED_SET].abandoned = true;
    for (uint32_t s = 0; s < graph->sites.count; s++) {
        struct site_handles *handles = &resources->sites[s];
        handles->image = trace(&tracer, site_image(graph, &graph->sites.at[s]));
        if (site_sampler(graph, &graph->sites.at[s]))
            handles->sampler = trace(&tracer, site_sampler(graph, &graph->sites.at[s]));
        listed += resources->sets.at[handles->image.set].count;
        if (handles->sampler.set != handles->image.set)
            listed += resources->sets.at[handles->sampler.set].count;
    }
    resources->most_listed =
        listed > room ? (uint32_t)(room / (graph->sites.count + 1)) + 1 : UINT32_MAX;
}
