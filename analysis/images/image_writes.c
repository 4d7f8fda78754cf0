/*
 * What may have written an image. As SPIR-V allows, two bindings are taken for two images unless
 * one is Aliased, or they are a kernel's.
 */
#include "analysis/passes.h"

/* A write's time is FIRST plus the number of sites up to it, or one of the other two. */
enum { NEVER, FIRST };
#define ANY_TIME NONE

/* The times of the latest writes. */
struct writes {
    const struct analysis *analysis;
    const struct graph *graph;
    uint32_t anywhere, untraced;
    uint32_t barrier; /* after which the writes of other invocations can be seen */
};

static void raise_to(uint32_t *time, uint32_t later)
{
    *time = later > *time ? later : *time;
}

static bool may_alias(const struct module *module, uint32_t variable)
{
    return variable == UNTRACED || module->aliases_by_default ||
           module_note(module, variable)->flags & NOTE_ALIASED;
}

/* Variables with one set and binding are one image. */
static uint32_t *time_of(const struct graph *graph, uint32_t variable)
{
    const struct module *module = graph->module;
    const struct note *note = module_note(module, variable);
    uint32_t set = !note->binding ? NONE : note->set ? module->words[note->set] : 0;
    return key_value(graph->nodes, KEY_IMAGE, set,
                     note->binding ? module->words[note->binding] : variable, 0);
}

/* The order of the sites says nothing about what is in a loop or an outlined function. */
static uint32_t time_in(const struct graph *graph, uint32_t block, uint32_t sites_so_far)
{
    const struct cfg_block *facts = &graph->cfg.blocks.at[block];
    if (!cfg_reaches(&graph->cfg, block))
        return NEVER;
    return facts->loop == NONE && !facts->tangled && graph->roots.at[facts->root].kind == ROOT_ENTRY
               ? sites_so_far + FIRST
               : ANY_TIME;
}

static void note_write(struct writes *writes, uint32_t index, uint32_t sites_so_far)
{
    const struct site *site = &writes->graph->sites.at[index];
    enum access_action action = site->signature->access.action;
    if (action != ACCESS_STORE && action != ACCESS_ATOMIC && action != ACCESS_FOREIGN)
        return;
    struct descriptor image = writes->analysis->sites[index].descriptors[IMAGE_OPERAND];
    uint32_t time = time_in(writes->graph, site->block, sites_so_far);
    bool untraced = !image.count;
    for (uint32_t i = 0; i < image.count; i++) {
        raise_to(time_of(writes->graph, image.variables[i]), time);
        untraced |= may_alias(writes->graph->module, image.variables[i]);
    }
    raise_to(&writes->anywhere, time);
    raise_to(&writes->untraced, untraced ? time : NEVER);
}

static uint32_t unchanged_since(const struct writes *writes, uint32_t site)
{
    const struct module *module = writes->graph->module;
    const struct access *access = &writes->graph->sites.at[site].signature->access;
    struct descriptor image = writes->analysis->sites[site].descriptors[IMAGE_OPERAND];
    if (access->action != ACCESS_LOAD || !access->storage)
        return 0;
    uint32_t time = access->coherent ? ANY_TIME : image.count ? writes->untraced : writes->anywhere;
    for (uint32_t i = 0; i < image.count; i++)
        raise_to(&time, module_flag(module, image.variables[i], ID_COHERENT) ? ANY_TIME
                        : may_alias(module, image.variables[i])
                            ? writes->anywhere
                            : *time_of(writes->graph, image.variables[i]));
    raise_to(&time, time == NEVER ? FIRST : writes->barrier);
    return time == ANY_TIME ? NONE : time - FIRST;
}

/* What is written at all, and what at any time, is noted before the sites are taken in order. */
void find_image_writes(struct analysis *analysis, struct arena *scratch)
{
    const struct graph *graph = analysis->variant.graph;
    const struct event *events = graph->events.at;
    struct writes writes = {analysis, graph, .anywhere = NEVER};
    (void)scratch;
    for (uint32_t s = 0; s < graph->sites.count; s++)
        note_write(&writes, s, 0);
    FOR_EACH_ITEM(const struct event *, event, graph->events)
        if (event->kind == EVENT_BARRIER)
            raise_to(&writes.barrier, time_in(graph, event->block, 0));
    for (uint32_t s = 0, e = 0; s < graph->sites.count; s++) {
        for (; e < graph->events.count && events[e].sites_before <= s; e++)
            if (events[e].kind == EVENT_BARRIER)
                raise_to(&writes.barrier, time_in(graph, events[e].block, s));
        note_write(&writes, s, s + 1);
        analysis->sites[s].unchanged_since = unchanged_since(&writes, s);
    }
}
