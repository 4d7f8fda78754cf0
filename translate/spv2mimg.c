/* The library's entry points. They own the memory, and catch the jump that its failure makes. */
#include <stdlib.h>
#include <string.h>

#include "translate/cost.h"
#include "translate/instances.h"

_Static_assert(SPV2MIMG_MAX_MODULE_SIZE == MODULE_MAX_SIZE, "the header states the reader's limit");

enum {
    KNOWN_OPTIONS =
        SPV2MIMG_LITERAL | SPV2MIMG_RELAXED_PRECISION | SPV2MIMG_ROUTINES | SPV2MIMG_EXPAND
};

struct spv2mimg {
    uint32_t flags;
    struct analysis_options options;
    jmp_buf on_failure;
    struct arena arena;   /* for the module */
    struct arena scratch; /* for one pass, or one operation */
    struct analysis *analysis;
    uint32_t site_count;

    /* What the calls hand out. */
    struct spv2mimg_module module;
    struct spv2mimg_operation operation;
    struct spv2mimg_cost cost;
    struct spv2mimg_source source;
    bool *specs_used, *assumptions_used;
};

/* An earlier version's options lack the later members, and a later one's may ask nothing new. */
static bool copy_options(struct spv2mimg_options *copy, const struct spv2mimg_options *given)
{
    if (given->size < offsetof(struct spv2mimg_options, assumptions))
        return false;
    for (size_t i = sizeof *copy; i < given->size; i++)
        if (((const char *)given)[i])
            return false;
    memcpy(copy, given, given->size < sizeof *copy ? given->size : sizeof *copy);
    return true;
}

static bool are_valid(const struct spv2mimg_options *options)
{
    if (options->flags & ~(uint32_t)KNOWN_OPTIONS ||
        (options->flags & SPV2MIMG_LITERAL && options->flags & SPV2MIMG_EXPAND) ||
        (options->spec_count && !options->specs) ||
        (options->assumption_count && !options->assumptions))
        return false;
    for (size_t i = 0; i < options->spec_count; i++)
        if (!options->specs[i].value)
            return false;
    for (size_t i = 0; i < options->assumption_count; i++)
        if (!options->assumptions[i].name || !options->assumptions[i].value)
            return false;
    return true;
}

/* False without memory. */
static bool take_options(struct spv2mimg *translator, const struct spv2mimg_options *given)
{
    size_t specs = given->spec_count, assumptions = given->assumption_count;
    struct analysis_options *options = &translator->options;
    *options = (struct analysis_options){
        given->entry, calloc(specs + 1, sizeof *options->specs), specs,
        calloc(assumptions + 1, sizeof *options->assumptions), assumptions};
    translator->specs_used = calloc(specs + assumptions + 1, sizeof(bool));
    if (!options->specs || !options->assumptions || !translator->specs_used)
        return false;
    translator->assumptions_used = translator->specs_used + specs;
    for (size_t i = 0; i < specs; i++)
        options->specs[i] = (struct spec_choice){given->specs[i].id, given->specs[i].value, false};
    for (size_t i = 0; i < assumptions; i++)
        options->assumptions[i] =
            (struct assumption){given->assumptions[i].name, given->assumptions[i].value, false};
    return true;
}

struct spv2mimg *spv2mimg_create(const struct spv2mimg_options *options)
{
    struct spv2mimg_options copy = {0};
    if (options && !(copy_options(&copy, options) && are_valid(&copy)))
        return NULL;
    struct spv2mimg *translator = calloc(1, sizeof *translator);
    if (!translator)
        return NULL;
    translator->flags = copy.flags;
    translator->arena.on_failure = translator->scratch.on_failure = &translator->on_failure;
    if (!take_options(translator, &copy)) {
        spv2mimg_destroy(translator);
        return NULL;
    }
    return translator;
}

void spv2mimg_destroy(struct spv2mimg *translator)
{
    if (!translator)
        return;
    arena_free(&translator->arena);
    arena_free(&translator->scratch);
    free(translator->options.specs);
    free(translator->options.assumptions);
    free(translator->specs_used);
    free(translator);
}

static void read_module(struct spv2mimg *translator, const void *bytes, size_t size)
{
    const struct analysis_options *options = &translator->options;
    for (size_t i = 0; i < options->spec_count; i++)
        options->specs[i].used = false;
    for (size_t i = 0; i < options->assumption_count; i++)
        options->assumptions[i].used = false;
    struct analysis_result result =
        analyse(&translator->arena, &translator->scratch, bytes, size, options);
    for (size_t i = 0; i < options->spec_count; i++)
        translator->specs_used[i] = options->specs[i].used;
    for (size_t i = 0; i < options->assumption_count; i++)
        translator->assumptions_used[i] = options->assumptions[i].used;
    translator->analysis = result.analysis;
    translator->module.status = status_of_problem(result.problem.kind);
    translator->module.error = result.problem.text;
    translator->module.operation_count = result.operation_count;
    translator->site_count = result.site_count;
    translator->module.limited = result.limited;
    memcpy(translator->module.workgroup_size, result.workgroup_size, sizeof result.workgroup_size);
}

const struct spv2mimg_module *spv2mimg_read(struct spv2mimg *translator, const void *bytes,
                                            size_t size)
{
    translator->analysis = NULL;
    translator->module = (struct spv2mimg_module){.status = SPV2MIMG_NO_MEMORY,
                                                  .error = "out of memory",
                                                  .specs_used = translator->specs_used,
                                                  .assumptions_used = translator->assumptions_used};
    if (!setjmp(translator->on_failure))
        read_module(translator, bytes, size);
    return &translator->module;
}

static struct request start_request(struct spv2mimg *translator, const struct mimg_target *target)
{
    arena_reset(&translator->scratch);
    return (struct request){translator->analysis,   (uint32_t)translator->module.operation_count,
                            translator->site_count, target,
                            translator->flags,      &translator->scratch};
}

static const struct spv2mimg_operation *fail(struct spv2mimg *translator,
                                             enum spv2mimg_status status, const char *error)
{
    translator->operation = (struct spv2mimg_operation){
        .opcode = "", .operands = "", .kind = SPV2MIMG_OTHER, .status = status, .error = error};
    return &translator->operation;
}

const struct spv2mimg_operation *spv2mimg_translate(struct spv2mimg *translator,
                                                    const struct mimg_target *target, size_t index)
{
    if (!target || index >= translator->module.operation_count)
        return fail(translator, SPV2MIMG_BAD_ARGUMENT,
                    target ? "the module has no such operation" : "no target");
    if (setjmp(translator->on_failure)) {
        analysis_recover(translator->analysis);
        return fail(translator, SPV2MIMG_NO_MEMORY, "out of memory");
    }
    struct request request = start_request(translator, target);
    operation_translate(&request, (uint32_t)index, &translator->operation);
    return &translator->operation;
}

const struct spv2mimg_cost *spv2mimg_find_cost(struct spv2mimg *translator,
                                               const struct mimg_target *target)
{
    static const struct spv2mimg_total nothing = {0};
    static const struct spv2mimg_path empty = {&nothing, &nothing, &nothing, &nothing,
                                               &nothing, &nothing, &nothing};
    translator->cost = (struct spv2mimg_cost){target ? SPV2MIMG_OK : SPV2MIMG_BAD_ARGUMENT,
                                              &empty,
                                              &empty,
                                              &empty,
                                              &empty,
                                              &empty,
                                              &empty,
                                              NULL,
                                              0};
    if (!target || !translator->analysis)
        return &translator->cost;
    if (setjmp(translator->on_failure)) {
        analysis_recover(translator->analysis);
        translator->cost.status = SPV2MIMG_NO_MEMORY;
        return &translator->cost;
    }
    struct request request = start_request(translator, target);
    cost_find(&request, &translator->cost);
    return &translator->cost;
}

const struct spv2mimg_source *spv2mimg_source_at(struct spv2mimg *translator, size_t index)
{
    if (!translator->module.operation_count)
        return NULL;
    if (setjmp(translator->on_failure)) {
        analysis_recover(translator->analysis);
        return NULL;
    }
    arena_reset(&translator->scratch);
    const char *file = NULL;
    uint32_t count = 0;
    const char **lines =
        analysis_source(translator->analysis, index, &translator->scratch, &file, &count);
    translator->source = (struct spv2mimg_source){file, lines, count};
    return lines ? &translator->source : NULL;
}

uint64_t spv2mimg_count_add(uint64_t a, uint64_t b)
{
    return count_add(a, b);
}

uint64_t spv2mimg_count_multiply(uint64_t a, uint64_t b)
{
    return count_multiply(a, b);
}
