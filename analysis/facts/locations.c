/* Where an operation is, in the terms of its source. facts_calls is here too. */
#include "analysis/facts/parts.h"

#include <string.h>

#include "spirv/inlining.h"

enum { MAX_CALLS = 2 * PATH_END_CALLS };

static struct location line_of(struct analysis *analysis, uint32_t file, uint32_t line)
{
    const struct module *module = &analysis->module;
    return (struct location){.file = source_string(module, file),
                             .source = sources_line(&analysis->sources, module, file, line),
                             .line = line};
}

static struct location locate(struct analysis *analysis, uint32_t word, uint32_t function,
                              struct debug_place place)
{
    const struct module *module = &analysis->module;
    const char *inlined = inlined_function(module, place.scope);
    struct location location = line_of(analysis, place.file, place.line);
    location.word = word;
    location.function =
        inlined ? inlined : module_text(module, module->functions.at[function].name);
    location.function_id = inlined ? 0 : module->words[module->functions.at[function].begin + 2];
    return location;
}

struct location locate_operation(struct analysis *analysis, uint32_t operation)
{
    const struct module_site *site = &analysis->module.sites.at[operation];
    return locate(analysis, site->word, site->function, site->place);
}

struct location locate_branch(struct analysis *analysis, uint32_t source_block)
{
    const struct block *block = &analysis->module.blocks.at[source_block];
    return locate(analysis, block->terminator, block->function, block->place);
}

/* It is filled from its end, since paths are linked from the inside. */
struct call_list {
    struct location at[MAX_CALLS];
    uint32_t first;
    uint32_t spare; /* the places that the real calls leave for remembered ones */
};

static void add_inlined_calls(struct analysis *analysis, struct call_list *list, uint32_t scope)
{
    struct inlined_call calls[MAX_CALLS];
    uint32_t count = inlined_calls(&analysis->module, scope, calls, list->spare);
    list->spare -= count;
    for (uint32_t i = 0; i < count; i++) {
        list->at[--list->first] = line_of(analysis, calls[i].file, calls[i].line);
        list->at[list->first].function = calls[i].caller;
    }
}

uint32_t facts_calls(struct analysis *analysis, const struct facts *instance, struct arena *arena,
                     const struct location **calls)
{
    const struct module *module = &analysis->module;
    const struct call_path *paths = instance->path == NONE ? NULL : analysis->graph.paths.at;
    uint32_t real = paths ? (uint32_t)count_min(paths[instance->path].length, MAX_CALLS) : 0;
    struct call_list list;
    list.first = MAX_CALLS;
    list.spare = MAX_CALLS - real;
    add_inlined_calls(analysis, &list, module->sites.at[instance->operation].place.scope);
    for (uint32_t path = instance->path; real-- > 0;
         path = real == PATH_END_CALLS ? paths[path].start : paths[path].outer) {
        const struct call *call = &module->calls.at[paths[path].call];
        list.at[--list.first] = locate(analysis, call->word, call->caller, call->place);
        add_inlined_calls(analysis, &list, call->place.scope);
    }
    size_t count = MAX_CALLS - list.first;
    *calls = memcpy(ARENA_ARRAY(arena, struct location, count), list.at + list.first,
                    count * sizeof *list.at);
    return (uint32_t)count;
}
