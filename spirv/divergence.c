#include "spirv/divergence.h"

static bool is_same_in_wave(uint32_t built_in)
{
    return built_in == SpvBuiltInWorkgroupId || built_in == SpvBuiltInNumWorkgroups ||
           built_in == SpvBuiltInViewIndex || built_in == SpvBuiltInDrawIndex ||
           built_in == SpvBuiltInSubgroupSize || built_in == SpvBuiltInSubgroupId ||
           built_in == SpvBuiltInNumSubgroups || built_in == SpvBuiltInBaseVertex ||
           built_in == SpvBuiltInBaseInstance;
}

static unsigned own_taint(const struct module *module, const struct node *node)
{
    if (node->kind != NODE_VARIABLE)
        return node->kind == NODE_NONUNIFORM ? TAINT_NONUNIFORM : 0;
    const uint32_t *inst = module_def(module, node_detail(node));
    uint32_t built_in = module_note(module, node_detail(node))->built_in;
    bool is_input = inst_op(inst) == SpvOpVariable && inst[3] == SpvStorageClassInput;
    return is_input && !(built_in && is_same_in_wave(module->words[built_in])) ? TAINT_PER_PIXEL
                                                                               : 0;
}

/* The taints that get from an input to the node. */
static unsigned passed_taints(const struct solution *solution, uint32_t input, uint32_t index)
{
    const struct node *node = &solution->graph->nodes.at[index];
    uint32_t inputs[3];
    bool matters = false;
    for (unsigned i = solution_inputs(solution, index, inputs); i-- > 0;)
        matters |= inputs[i] == input;
    /* Subgroup operations are how shaders make a value uniform. */
    if (!matters || node->kind == NODE_EDGE ||
        (node->kind == NODE_MIX && grammar_of(node->op)->family == FAMILY_SUBGROUP))
        return 0;
    bool loads_data = node->kind == NODE_LANE && node->op != LANE_OF_HANDLE;
    return loads_data ? TAINT_PER_PIXEL : TAINT_PER_PIXEL | TAINT_NONUNIFORM;
}

static uint8_t *find_taints(const struct solution *solution, struct arena *scratch)
{
    const struct graph *graph = solution->graph;
    struct users users = graph_users(graph, scratch, true);
    uint8_t *taints = ARENA_ARRAY(graph->module->arena, uint8_t, graph->nodes.count);
    index_vector work = {0};
    for (uint32_t n = 0; n < graph->nodes.count; n++) {
        bool constant = solution_is_constant(solution, n);
        taints[n] = constant ? 0 : (uint8_t)own_taint(graph->module, &graph->nodes.at[n]);
        if (taints[n])
            VECTOR_PUSH(scratch, work, n);
    }
    while (work.count) {
        uint32_t node = work.at[--work.count];
        for (uint32_t u = users.start[node]; u < users.start[node + 1]; u++) {
            uint32_t user = users.list[u];
            unsigned added = taints[node] & ~(unsigned)taints[user];
            if (added && (added &= passed_taints(solution, node, user))) {
                taints[user] |= (uint8_t)added;
                VECTOR_PUSH(scratch, work, user);
            }
        }
    }
    return taints;
}

static struct frequency total(const struct executions *executions, uint32_t function,
                              uint32_t block)
{
    return frequency_within(executions->functions[function], executions->blocks[block]);
}

static bool has_site_under_branch_in_loop(const struct module *module,
                                          const struct executions *executions)
{
    for (uint32_t s = 0; s < module->sites.count; s++) {
        struct frequency site =
            total(executions, module->sites.at[s].function, module->sites.at[s].block);
        if (site.under_branch && site.loop_depth)
            return true;
    }
    return false;
}

/* Whether the block is one side of a per-pixel branch that stays in its loop. */
static bool follows_pixel_branch(const struct divergence *divergence, const struct graph *graph,
                                 const struct executions *executions, uint32_t block)
{
    const struct cfg *cfg = graph->cfg;
    const struct node *gate = &graph->nodes.at[graph->block_gates[block]];
    uint32_t above = cfg->blocks[block].idom;
    return gate->kind == NODE_EDGE && cfg->edges.at[node_detail(gate)].to == block &&
           divergence->taints[gate->in[1]] & TAINT_PER_PIXEL &&
           !executions->blocks[block].on_every_path &&
           executions->blocks[block].loop_depth >= executions->blocks[above].loop_depth;
}

static void find_branches(struct divergence *divergence, const struct graph *graph,
                          const struct executions *executions, uint32_t function)
{
    const struct module *module = graph->module;
    bool *branched = divergence->branched_in_loop;
    uint32_t first = module->functions.at[function].first_block;
    for (uint32_t c = graph->functions[function].last_call; c != NONE; c = graph->calls[c].previous)
        branched[first] |= branched[module->calls.at[c].block];
    for (uint32_t i = 1; i < graph->cfg->functions[function].reached_blocks; i++) {
        uint32_t block = graph->cfg->order[first + i], above = graph->cfg->blocks[block].idom;
        branched[block] =
            executions->blocks[block].runs.most &&
            (branched[above] || (total(executions, function, above).loop_depth &&
                                 follows_pixel_branch(divergence, graph, executions, block)));
    }
}

void divergence_find(struct divergence *divergence, const struct solution *solution,
                     const struct executions *executions, struct arena *scratch)
{
    const struct graph *graph = solution->graph;
    const struct module *module = graph->module;
    *divergence = (struct divergence){0};
    if (!module->has_nonuniform && !has_site_under_branch_in_loop(module, executions))
        return;
    divergence->taints = find_taints(solution, scratch);
    divergence->branched_in_loop = ARENA_ZEROED(module->arena, bool, module->blocks.count);
    for (uint32_t i = module->functions.count; i-- > 0;)
        find_branches(divergence, graph, executions, graph->cfg->callees_first[i]);
}
