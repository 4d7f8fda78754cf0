/* The library's entry points. They own the memory, and catch the jump that its failure makes. */
#include <stdlib.h>
#include <string.h>

#include "translate/operation.h"

_Static_assert(SPV2MIMG_MAX_MODULE_SIZE == MODULE_MAX_SIZE, "the header states the reader's limit");

enum { KNOWN_OPTIONS = SPV2MIMG_LITERAL | SPV2MIMG_RELAXED_PRECISION | SPV2MIMG_ROUTINES };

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

    bool *specs_used;
    struct spec_choice specs[];
};

/* A later version's options are fine as long as they ask for nothing new. */
static bool are_understood(const struct spv2mimg_options *options)
{
    if (options->size < sizeof *options || options->flags & ~(uint32_t)KNOWN_OPTIONS ||
        (options->spec_count && !options->specs))
        return false;
    for (size_t i = sizeof *options; i < options->size; i++)
        if (((const char *)options)[i])
            return false;
    for (size_t i = 0; i < options->spec_count; i++)
        if (!options->specs[i].value)
            return false;
    return true;
}

struct spv2mimg *spv2mimg_create(const struct spv2mimg_options *options)
{
    struct spv2mimg_options defaults = {.size = sizeof defaults};
    options = options ? options : &defaults;
    if (!are_understood(options))
        return NULL;
    size_t count = options->spec_count;
    struct spv2mimg *translator =
        calloc(1, sizeof *translator + count * (sizeof(struct spec_choice) + sizeof(bool)));
    if (!translator)
        return NULL;
    translator->options = *options;
    translator->arena.on_failure = translator->scratch.on_failure = &translator->on_failure;
    translator->specs_used = (bool *)(translator->specs + count);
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
    translator->summary =
        (struct spv2mimg_module){status_of_problem(module->problem.kind), module->problem.text,
                                 analysed ? module->sites.count : 0, translator->specs_used};
}

const struct spv2mimg_module *spv2mimg_read(struct spv2mimg *translator, const void *bytes,
                                            size_t size)
{
    translator->sources = (struct sources){0};
    translator->summary =
        (struct spv2mimg_module){SPV2MIMG_NO_MEMORY, "out of memory", 0, translator->specs_used};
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

uint64_t spv2mimg_count_add(uint64_t a, uint64_t b)
{
    return count_add(a, b);
}

uint64_t spv2mimg_count_multiply(uint64_t a, uint64_t b)
{
    return count_multiply(a, b);
}
