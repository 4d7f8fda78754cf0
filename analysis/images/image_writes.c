#include "analysis/images/image_writes.h"

/* Marks an image that is written, before the walk has come to a write. */
enum { WRITTEN_LATER = 1 };

static uint32_t later(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

static bool writes_image(const struct graph *graph, const struct site *site)
{
    enum access_action action = site->signature->access.action;
    return (action == ACCESS_STORE || action == ACCESS_ATOMIC || action == ACCESS_FOREIGN) &&
           site_is_reached(graph, site);
}

static bool may_alias(const struct module *module, uint32_t variable)
{
    return module->aliases_by_default || module_note(module, variable)->flags & NOTE_ALIASED;
}

/* Variables with one set and binding are one image. */
static uint32_t *time_of(const struct image_writes *writes, uint32_t variable)
{
    const struct module *module = writes->graph->module;
    const struct note *note = module_note(module, variable);
    struct nodes *nodes = writes->graph->nodes;
    uint32_t set = !note->binding ? NONE : note->set ? module->words[note->set] : 0;
    uint32_t binding = note->binding ? module->words[note->binding] : variable;
    return key_value(nodes, node_key(nodes, KEY_IMAGE, writes->walk, set, binding));
}

static void note_write(struct image_writes *writes, uint32_t site, uint32_t time)
{
    struct handle image = writes->resources->sites[site].image;
    bool untraced = !image.count;
    for (uint32_t i = 0; i < image.count; i++) {
        uint32_t variable = writes->resources->variables.at[image.first + i];
        uint32_t *latest = time_of(writes, variable);
        *latest = later(time, *latest);
        untraced |= may_alias(writes->graph->module, variable);
    }
    writes->latest_anywhere = later(time, writes->latest_anywhere);
    if (untraced)
        writes->latest_untraced = later(time, writes->latest_untraced);
}

/* The order of the sites says nothing about what is in a loop or an outlined function. */
static bool has_fixed_place(const struct graph *graph, uint32_t block)
{
    const struct cfg_block *facts = &graph->cfg.blocks.at[block];
    return facts->loop == NONE && !facts->tangled &&
           graph->roots.at[facts->root].kind == ROOT_ENTRY;
}

static bool is_barrier(const struct graph *graph, const struct event *event)
{
    return event->kind == EVENT_BARRIER && cfg_reaches(&graph->cfg, event->block);
}

struct image_writes image_writes_start(const struct graph *graph, const struct resources *resources)
{
    struct image_writes writes = {graph, resources, .walk = node_unknown(graph->nodes)};
    for (uint32_t s = 0; s < graph->sites.count; s++)
        if (writes_image(graph, &graph->sites.at[s]))
            note_write(&writes, s,
                       has_fixed_place(graph, graph->sites.at[s].block) ? WRITTEN_LATER : NONE);
    for (uint32_t e = 0; writes.latest_anywhere && e < graph->events.count; e++)
        if (is_barrier(graph, &graph->events.at[e]) &&
            !has_fixed_place(graph, graph->events.at[e].block))
            writes.latest_barrier = NONE;
    return writes;
}

static void pass_barriers(struct image_writes *writes, uint32_t site)
{
    const struct graph *graph = writes->graph;
    for (; writes->next_event < graph->events.count; writes->next_event++) {
        const struct event *event = &graph->events.at[writes->next_event];
        if (event->sites_before > site)
            break;
        if (is_barrier(graph, event))
            writes->latest_barrier =
                later(event->sites_before + WRITTEN_LATER, writes->latest_barrier);
    }
}

static uint32_t latest_write(const struct image_writes *writes, uint32_t site)
{
    const struct module *module = writes->graph->module;
    struct handle image = writes->resources->sites[site].image;
    uint32_t time = image.count ? writes->latest_untraced : writes->latest_anywhere;
    for (uint32_t i = 0; i < image.count; i++) {
        uint32_t variable = writes->resources->variables.at[image.first + i];
        if (module_flag(module, variable, ID_COHERENT))
            return NONE;
        time = later(time, may_alias(module, variable) ? writes->latest_anywhere
                                                       : *time_of(writes, variable));
    }
    return time ? later(time, writes->latest_barrier) : WRITTEN_LATER;
}

uint32_t image_writes_pass(struct image_writes *writes, uint32_t site)
{
    const struct site *facts = &writes->graph->sites.at[site];
    const struct access *access = &facts->signature->access;
    if (writes_image(writes->graph, facts))
        note_write(writes, site, site + 1 + WRITTEN_LATER);
    if (access->action != ACCESS_LOAD || !access->storage)
        return 0;
    if (writes->latest_anywhere)
        pass_barriers(writes, site);
    uint32_t time = access->coherent ? NONE : latest_write(writes, site);
    return time == NONE ? NONE : time - WRITTEN_LATER;
}
