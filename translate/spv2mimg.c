/* The library's entry points. They own the memory, and catch the jump that its failure makes. */
#include <stdlib.h>
#include <string.h>

#include "translate/cost.h"
#include "translate/operation.h"

_Static_assert(SPV2MIMG_MAX_MODULE_SIZE == MODULE_MAX_SIZE, "the header states the reader's limit");

enum {
    KNOWN_OPTIONS =
        SPV2MIMG_LITERAL | SPV2MIMG_RELAXED_PRECISION | SPV2MIMG_ROUTINES | SPV2MIMG_EXPAND
};

struct spv2mimg {
    struct spv2mimg_options options;
    jmp_buf on_failure;
    struct arena arena;   /* for the module */
    struct arena scratch; /* for one pass, or one operation */

    struct module module;
    struct analysis analysis;
    struct sources sources;
    struct spv2mimg_module summary;
    struct spv2mimg_operation operation;
    struct spv2mimg_cost cost;
    struct spv2mimg_source source;

    bool *specs_used, *assumptions_used;
    struct spec_choice specs[];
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

struct spv2mimg *spv2mimg_create(const struct spv2mimg_options *options)
{
    struct spv2mimg_options copy = {0};
    if (options && !(copy_options(&copy, options) && are_valid(&copy)))
        return NULL;
    size_t specs = copy.spec_count;
    struct spv2mimg *translator =
        calloc(1, sizeof *translator + specs * (sizeof(struct spec_choice) + sizeof(bool)) +
                      copy.assumption_count * sizeof(bool));
    if (!translator)
        return NULL;
    translator->options = copy;
    translator->arena.on_failure = translator->scratch.on_failure = &translator->on_failure;
    translator->specs_used = (bool *)(translator->specs + specs);
    translator->assumptions_used = translator->specs_used + specs;
    return translator;
}

void spv2mimg_destroy(struct spv2mimg *translator)
{
    if (!translator)
        return;
    arena_free(&translator->arena);
    arena_free(&translator->scratch);
    free(translator);
}

static void read_module(struct spv2mimg *translator, const void *bytes, size_t size)
{
    const struct spv2mimg_options *given = &translator->options;
    struct analysis_options options = {given->entry, translator->specs, given->spec_count,
                                       given->flags & SPV2MIMG_LITERAL};
    struct module *module = &translator->module;
    for (size_t i = 0; i < given->spec_count; i++)
        options.specs[i] = (struct spec_choice){given->specs[i].id, given->specs[i].value, false};
    bool analysed = analyse(&translator->analysis, module, &translator->arena, &translator->scratch,
                            bytes, size, &options);
    for (size_t i = 0; i < given->spec_count; i++)
        translator->specs_used[i] = options.specs[i].used;
    translator->summary = (struct spv2mimg_module){status_of_problem(module->problem.kind),
                                                   module->problem.text,
                                                   analysed ? module->sites.count : 0,
                                                   translator->specs_used,
                                                   translator->assumptions_used,
                                                   translator->analysis.coarse};
}

const struct spv2mimg_module *spv2mimg_read(struct spv2mimg *translator, const void *bytes,
                                            size_t size)
{
    translator->sources = (struct sources){0};
    translator->summary = (struct spv2mimg_module){SPV2MIMG_NO_MEMORY,
                                                   "out of memory",
                                                   0,
                                                   translator->specs_used,
                                                   translator->assumptions_used,
                                                   false};
    if (!setjmp(translator->on_failure))
        read_module(translator, bytes, size);
    return &translator->summary;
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
    if (!target || index >= translator->summary.operation_count)
        return fail(translator, SPV2MIMG_BAD_ARGUMENT,
                    target ? "the module has no such operation" : "no target");
    if (setjmp(translator->on_failure)) {
        translator->sources = (struct sources){0}; /* a file may be half split */
        return fail(translator, SPV2MIMG_NO_MEMORY, "out of memory");
    }
    arena_reset(&translator->scratch);
    operation_translate(
        &(struct operation_request){&translator->analysis, &translator->sources, (uint32_t)index,
                                    target, translator->options.flags, &translator->scratch},
        &translator->operation);
    return &translator->operation;
}

const struct spv2mimg_cost *spv2mimg_cost(struct spv2mimg *translator,
                                          const struct mimg_target *target)
{
    static const struct spv2mimg_total nothing = {0};
    static const struct spv2mimg_path empty = {&nothing, &nothing, &nothing, &nothing};
    translator->cost = (struct spv2mimg_cost){target ? SPV2MIMG_OK : SPV2MIMG_BAD_ARGUMENT, &empty,
                                              &empty, &empty, &empty};
    if (!target || !translator->summary.operation_count)
        return &translator->cost;
    if (setjmp(translator->on_failure)) {
        translator->cost.status = SPV2MIMG_NO_MEMORY;
        return &translator->cost;
    }
    arena_reset(&translator->scratch);
    cost_find(&(struct operation_request){&translator->analysis, &translator->sources, 0, target,
                                          translator->options.flags, &translator->scratch},
              &translator->cost);
    return &translator->cost;
}

static const struct spv2mimg_source *describe_source(struct spv2mimg *translator, size_t index)
{
    const struct module *module = &translator->module;
    uint32_t file = sources_file(&translator->sources, module, index);
    if (!file)
        return NULL;
    uint32_t count = sources_line_count(&translator->sources, module, file);
    const char **lines = ARENA_ARRAY(&translator->scratch, const char *, count);
    for (uint32_t i = 0; i < count; i++)
        lines[i] = sources_line(&translator->sources, module, file, i + 1);
    translator->source = (struct spv2mimg_source){source_file_name(module, file), lines, count};
    return &translator->source;
}

const struct spv2mimg_source *spv2mimg_source(struct spv2mimg *translator, size_t index)
{
    if (!translator->summary.operation_count)
        return NULL;
    if (setjmp(translator->on_failure)) {
        translator->sources = (struct sources){0};
        return NULL;
    }
    arena_reset(&translator->scratch);
    return describe_source(translator, index);
}

uint64_t spv2mimg_count_add(uint64_t a, uint64_t b)
{
    return count_add(a, b);
}

uint64_t spv2mimg_count_multiply(uint64_t a, uint64_t b)
{
    return count_multiply(a, b);
}
