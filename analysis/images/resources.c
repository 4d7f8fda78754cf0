#include "analysis/images/resources.h"

/* How many nodes may be searched for the variables behind choices. */
enum { STEPS_AT_LEAST = 1 << 18, STEPS_PER_WORD = 4 };

struct tracer {
    struct resources resources;
    const struct graph *graph;
    struct arena *scratch;
    uint32_t *seen_in; /* by node, the last search that came to it */
    uint32_t search;
    index_vector work;
    int64_t fuel;
};

/* Goes back through loads and access chains, to a variable or to where several ways meet. */
static uint32_t strip(const struct graph *graph, uint32_t index, bool *is_indexed)
{
    for (;;) {
        const struct node *node = graph_node(graph, index);
        budget_spend(graph->nodes->budget, 1);
        if (node->kind == NODE_ACCESS_CHAIN)
            *is_indexed |= !graph_is_constant(graph, node->access_chain.index) &&
                           graph_node(graph, node->access_chain.index)->kind != NODE_SPEC;
        else if (node->kind == NODE_COMPONENT)
            *is_indexed |= !node_comes_from(node, FROM_HANDLE);
        else if (node->kind != NODE_NONUNIFORM)
            return index;
        index = node->operand[0];
    }
}

/* False for a local or private one, which stands for a handle that we have lost track of. */
static bool add_variable(struct tracer *tracer, uint32_t id)
{
    uint32_t storage = module_variable_storage(tracer->graph->module, id);
    if (storage == SpvStorageClassFunction || storage == SpvStorageClassPrivate)
        return false;
    VECTOR_PUSH(tracer->graph->module->arena, tracer->resources.variables, id);
    return true;
}

static void reach(struct tracer *tracer, uint32_t index)
{
    bool is_indexed = false;
    index = strip(tracer->graph, index, &is_indexed);
    tracer->fuel--;
    if (tracer->seen_in[index] != tracer->search)
        VECTOR_PUSH(tracer->scratch, tracer->work, index);
    tracer->seen_in[index] = tracer->search;
}

static void add_choices(struct tracer *tracer, uint32_t start)
{
    const struct graph *graph = tracer->graph;
    if (!tracer->seen_in)
        tracer->seen_in = ARENA_ZEROED(tracer->scratch, uint32_t, graph->nodes->all.count);
    tracer->search++;
    tracer->work.count = 0;
    for (reach(tracer, start); tracer->work.count && tracer->fuel > 0;) {
        const struct node *node = graph_node(graph, tracer->work.at[--tracer->work.count]);
        if (node->kind == NODE_VARIABLE) {
            add_variable(tracer, node->variable.id);
        } else if (node->kind == NODE_SELECT) {
            reach(tracer, node->select.if_true);
            reach(tracer, node->select.if_false);
        } else if (node->kind == NODE_PHI) {
            FOR_EACH_PHI_INPUT(input, graph->nodes, node)
                reach(tracer, input->value);
        }
    }
}

static struct handle trace(struct tracer *tracer, uint32_t index)
{
    struct handle handle = {.first = tracer->resources.variables.count};
    if (!index)
        return handle;
    index = strip(tracer->graph, index, &handle.is_indexed);
    const struct node *node = graph_node(tracer->graph, index);
    if (node->kind == NODE_VARIABLE) {
        handle.is_indexed |= !add_variable(tracer, node->variable.id);
    } else {
        add_choices(tracer, index);
        handle.is_indexed = true;
        handle.is_unlisted = tracer->work.count > 0;
    }
    handle.count = handle.is_unlisted ? 0 : tracer->resources.variables.count - handle.first;
    tracer->resources.has_indexed |= handle.is_indexed;
    return handle;
}

struct resources resources_trace(const struct graph *graph, struct arena *scratch)
{
    const struct module *module = graph->module;
    struct tracer tracer = {
        .resources.sites = ARENA_ARRAY(module->arena, struct site_handles, graph->sites.count),
        .graph = graph,
        .scratch = scratch,
        .fuel = STEPS_AT_LEAST + STEPS_PER_WORD * (module->end - module->words)};
    for (uint32_t s = 0; s < graph->sites.count; s++) {
        struct site_handles *handles = &tracer.resources.sites[s];
        handles->image = trace(&tracer, site_image(graph, &graph->sites.at[s]));
        handles->sampler = trace(&tracer, site_sampler(graph, &graph->sites.at[s]));
    }
    return tracer.resources;
}
