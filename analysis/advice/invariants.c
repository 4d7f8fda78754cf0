/* Samples and loads that give the same texel in every iteration of their innermost loop. */
#include "analysis/advice/advice.h"

/* How many nodes of a rolled loop are searched for something that changes. */
enum { MAX_SEARCHED = 256 };

static bool reads_texels(const struct graph_site *site)
{
    enum access_action action = site->signature->access.action;
    return action == ACCESS_SAMPLE || action == ACCESS_GATHER || action == ACCESS_LOAD;
}

/* Unrolled loops */

/* Takes an operation's copies for one call path. They are in the order of their iterations. */
static bool merge_in_each_loop(const struct adviser *adviser, const uint32_t *copies,
                               uint32_t count)
{
    const struct graph_site *sites = adviser->graph->sites.at;
    uint32_t previous = NONE;
    bool any = false;
    for (const uint32_t *copy = copies; copy < copies + count; copy++) {
        if (!view_uses_site(&adviser->program->chosen, &sites[*copy]))
            continue;
        if (previous != NONE && sites[previous].iteration < sites[*copy].iteration) {
            if (original_of(adviser->program, previous) != original_of(adviser->program, *copy) ||
                adviser->program->repeats[*copy].rests_on_spec)
                return false;
            any = true;
        }
        previous = *copy;
    }
    return any;
}

static void find_in_unrolled_loops(const struct adviser *adviser)
{
    const struct graph_site *sites = adviser->graph->sites.at;
    const uint32_t *copies = adviser->program->copies;
    for (uint32_t first = 0, end; first < adviser->graph->sites.count; first = end) {
        const struct graph_site *site = &sites[copies[first]];
        for (end = first + 1; end < adviser->graph->sites.count; end++)
            if (sites[copies[end]].source != site->source || sites[copies[end]].path != site->path)
                break;
        if (!site->unrolled_loops || !reads_texels(site) ||
            !merge_in_each_loop(adviser, copies + first, end - first))
            continue;
        for (uint32_t i = first; i < end; i++)
            adviser->advice[copies[i]] |= ADVICE_MERGED_INVARIANT;
    }
}

/* Rolled loops */

static bool writes_images(const struct graph *graph)
{
    for (uint32_t s = 0; s < graph->sites.count; s++) {
        enum access_action action = graph->sites.at[s].signature->access.action;
        if (action == ACCESS_STORE || action == ACCESS_ATOMIC)
            return true;
    }
    return false;
}

/* Whether a node in a loop has the same value as long as its inputs do. */
static bool follows_inputs(const struct node *node, bool texels_change)
{
    if (node->kind == NODE_COMPONENT)
        return node->component.origin <= FROM_HANDLE ||
               (node->component.origin == FROM_TEXEL && !texels_change);
    return !node_is_phi(node) && node->kind != NODE_RESULT;
}

/* The nodes before a header's predicate are outside its loop. */
static bool is_invariant(const struct solution *solution, uint32_t index, uint32_t first_in_loop,
                         bool texels_change)
{
    uint32_t pending[2 * MAX_SEARCHED + 1];
    unsigned count = 0;
    pending[count++] = index;
    for (unsigned searched = 0; count && searched < MAX_SEARCHED; searched++) {
        index = solution_source(solution, pending[--count]);
        const struct node *node = graph_node(solution->graph, index);
        if (node->kind == NODE_UNKNOWN || node->kind == NODE_GLOBAL)
            return false;
        if (index < first_in_loop || solution_is_constant(solution, index))
            continue;
        if (!follows_inputs(node, texels_change))
            return false;
        count += solution_inputs(solution, index, pending + count);
    }
    return !count;
}

static void find_in_rolled_loops(const struct adviser *adviser)
{
    const struct graph *graph = adviser->graph;
    const struct view *view = &adviser->program->chosen;
    bool texels_change = writes_images(graph);
    for (uint32_t s = 0; s < graph->sites.count; s++) {
        const struct graph_site *site = &graph->sites.at[s];
        const struct access *access = &site->signature->access;
        uint32_t header = graph->cfg.blocks.at[site->block].loop;
        if (header == NONE || view->executions.loops[header].most < 2 ||
            !view->executions.blocks[site->block].on_every_path || !reads_texels(site) ||
            (access->storage && (texels_change || graph->module->has_coherent)) ||
            !adviser_is_issued(adviser, s))
            continue;
        if (is_invariant(&adviser->program->generic.solution, site->inputs,
                         graph->cfg.blocks.at[header].predicate, texels_change))
            adviser->advice[s] |= ADVICE_LOOP_INVARIANT;
    }
}

void find_loop_invariants(const struct adviser *adviser)
{
    if (adviser->program->repeats)
        find_in_unrolled_loops(adviser);
    if (adviser->program->chosen.executions.loops)
        find_in_rolled_loops(adviser);
}
