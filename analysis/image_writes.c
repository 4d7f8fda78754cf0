#include "analysis/image_writes.h"

/* Marks an image that is written, before the walk has come to a write. */
enum { WRITTEN_LATER = 1 };

static uint32_t later(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

static bool writes_image(const struct graph_site *site)
{
    enum access_action action = site->signature->access.action;
    return action == ACCESS_STORE || action == ACCESS_ATOMIC || action == ACCESS_FOREIGN;
}

static bool may_alias(const struct module *module, const struct share *share)
{
    return module->aliases_by_default || module_note(module, share->variable)->flags & NOTE_ALIASED;
}

/* Variables with one set and binding are one image. Keys that collide only cost a merge. */
static uint32_t key_of(const struct module *module, const struct share *share)
{
    const struct note *note = module_note(module, share->variable);
    if (!note->binding)
        return share->node;
    uint32_t set = note->set ? module->words[note->set] : 0;
    return UINT32_C(1) << 30 |
           ((set << 20 ^ module->words[note->binding]) & ((UINT32_C(1) << 30) - 1));
}

static const struct resource_set *images_of(const struct image_writes *writes, uint32_t site)
{
    const struct resources *resources = &writes->program->resources;
    return &resources->sets.at[resources->sites[site].image.set];
}

static void note_write(struct image_writes *writes, uint32_t site, uint32_t time)
{
    const struct program *program = writes->program;
    const struct resource_set *set = images_of(writes, site);
    bool untraced = !set->count;
    budget_spend(program->graph.budget, set->count);
    for (uint32_t i = 0; i < set->count; i++) {
        const struct share *share = &program->resources.shares.at[set->first + i];
        untraced |= may_alias(program->graph.module, share);
        uint32_t key = key_of(program->graph.module, share);
        node_map_set(&writes->latest, key, later(time, node_map_get(&writes->latest, key)));
    }
    writes->latest_anywhere = later(time, writes->latest_anywhere);
    if (untraced)
        writes->latest_untraced = later(time, writes->latest_untraced);
}

/* The order of the sites says nothing about what is in a loop or another function. */
static bool has_fixed_place(const struct cfg *cfg, uint32_t block)
{
    return cfg->blocks.at[block].loop == NONE && !cfg->calls.count &&
           !cfg->functions.at[cfg->blocks.at[block].function].irreducible;
}

static bool is_barrier(const struct graph *graph, uint32_t effect)
{
    const struct node *node = graph_node(graph, graph->effects.at[effect].value);
    return node->kind == NODE_OPAQUE && node->op == OP_BARRIER;
}

static bool has_barrier_and_loop(const struct graph *graph)
{
    bool has_loop = false, has_barrier = false;
    for (uint32_t f = 0; f < graph->functions.count; f++)
        has_loop |= graph->cfg.functions.at[f].has_loops;
    for (uint32_t e = 0; has_loop && e < graph->effects.count; e++)
        has_barrier |= is_barrier(graph, e);
    return has_barrier;
}

struct image_writes image_writes_start(const struct program *program, struct arena *scratch)
{
    const struct graph *graph = &program->graph;
    struct image_writes writes = {.program = program,
                                  .latest = node_map_start(scratch, graph->budget)};
    for (uint32_t s = 0; s < graph->sites.count; s++)
        if (writes_image(&graph->sites.at[s]))
            note_write(&writes, s,
                       has_fixed_place(&graph->cfg, graph->sites.at[s].block) ? WRITTEN_LATER
                                                                              : NONE);
    if (writes.latest_anywhere && has_barrier_and_loop(graph))
        writes.latest_barrier = NONE;
    return writes;
}

static void pass_barriers(struct image_writes *writes, uint32_t site)
{
    const struct graph *graph = &writes->program->graph;
    for (; writes->next_effect < graph->effects.count; writes->next_effect++) {
        if (!is_barrier(graph, writes->next_effect))
            continue;
        if (graph->effects.at[writes->next_effect].value > graph->sites.at[site].inputs)
            break;
        writes->latest_barrier = later(site + WRITTEN_LATER, writes->latest_barrier);
    }
}

static uint32_t latest_write(const struct image_writes *writes, uint32_t site)
{
    const struct program *program = writes->program;
    const struct module *module = program->graph.module;
    const struct resource_set *set = images_of(writes, site);
    uint32_t time = set->count ? writes->latest_untraced : writes->latest_anywhere;
    budget_spend(program->graph.budget, set->count);
    for (uint32_t i = 0; i < set->count; i++) {
        const struct share *share = &program->resources.shares.at[set->first + i];
        if (module_flag(module, share->variable, ID_COHERENT))
            return NONE;
        time = later(time, may_alias(module, share)
                               ? writes->latest_anywhere
                               : node_map_get(&writes->latest, key_of(module, share)));
    }
    return time ? later(time, writes->latest_barrier) : WRITTEN_LATER;
}

uint32_t image_writes_pass(struct image_writes *writes, uint32_t site)
{
    const struct graph_site *facts = &writes->program->graph.sites.at[site];
    const struct access *access = &facts->signature->access;
    if (writes_image(facts))
        note_write(writes, site, site + 1 + WRITTEN_LATER);
    if (access->action != ACCESS_LOAD || !access->storage)
        return 0;
    if (writes->latest_anywhere)
        pass_barriers(writes, site);
    uint32_t time = access->coherent ? NONE : latest_write(writes, site);
    return time == NONE ? NONE : time - WRITTEN_LATER;
}
