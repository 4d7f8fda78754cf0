/* Where an operation is in the source, and the source's text. */
#include "analysis/passes.h"

#include "spirv/inlining.h"

enum { MAX_CALLS = 2 * PATH_END_CALLS };

static struct location line_of(struct analysis *analysis, uint32_t file, uint32_t line)
{
    const struct module *module = &analysis->module;
    return (struct location){.file = source_string(module, file),
                             .source = sources_line(&analysis->sources, module, file, line),
                             .line = line};
}

struct location locate(struct analysis *analysis, uint32_t word, uint32_t function,
                       struct debug_place place)
{
    const struct module *module = &analysis->module;
    const char *inlined = inlined_function(module, place.scope);
    struct location location = line_of(analysis, place.file, place.line);
    location.word = word;
    uint32_t id = module->words[module->functions.at[function].begin + 2];
    location.function = inlined ? inlined : module_name(module, id);
    location.function_id = inlined ? 0 : id;
    return location;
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
    *calls = arena_copy(arena, list.at + list.first, (MAX_CALLS - list.first) * sizeof *list.at);
    return MAX_CALLS - list.first;
}

const char **analysis_source(struct analysis *analysis, size_t index, struct arena *arena,
                             const char **name, uint32_t *count)
{
    return sources_text(&analysis->sources, &analysis->module, index, arena, name, count);
}

void analysis_recover(struct analysis *analysis)
{
    analysis->sources = (struct sources){0};
}
