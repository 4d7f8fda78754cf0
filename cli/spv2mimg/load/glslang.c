/* GLSL and HLSL through glslang: the server if it can, or else a process for the one file. */
#include "cli/spv2mimg/load/compilers.h"
#include "cli/spv2mimg/load/copies.h"
#include "cli/spv2mimg/message.h"

#include <stdlib.h>

/*
 * glslang 12 has no option for a preamble, but writes each -D into one, where a CR ends a line.
 * Unlike an edit of the source, this moves no line and leaves the recorded text alone.
 */
#define ENABLE_INCLUDE "-DSPV2MIMG_INCLUDE\r#extension GL_GOOGLE_include_directive : enable"

static bool has_option(const struct options *options, const char *prefix)
{
    for (size_t i = 0; i < options->compiler_options.count; i++)
        if (starts_with(options->compiler_options.items[i], prefix))
            return true;
    return false;
}

/* Vulkan 1.2 admits every stage, and all that is older. */
static void add_environment(struct text *command, const struct options *options)
{
    if (has_option(options, "-G") || has_option(options, "--client"))
        return;
    add_packed(command, "-V");
    if (!has_option(options, "--target-env"))
        add_words(command, NULL, WORDS("--target-env", "vulkan1.2"));
}

static void add_arguments(struct text *command, const char *product_path, const void *context)
{
    const struct compilation *c = context;
    add_words(command, NULL, WORDS("--quiet", "-g", "--amb", "--aml"));
    if (product_path)
        add_words(command, NULL, WORDS("-o", product_path));
    add_environment(command, c->loader->project->options);
    add_words(command, NULL, WORDS("-S", c->name.stage));
    /* Without -Od, glslang optimises HLSL, and the places of the source are lost. */
    if (c->name.language == LANGUAGE_HLSL)
        add_words(command, NULL, WORDS("-D", "-Od", "-e", entry_function(c->loader)));
    if (c->enables_include)
        add_packed(command, ENABLE_INCLUDE);
    add_compiler_options(command, c->loader);
    add_packed(command, c->path);
}

static bool is_in_path(const char *name)
{
    char *path = NULL;
    bool found = os_find_program(name, &path) == 0;
    free(path);
    return found;
}

static bool run(struct loader *loader, const struct compilation *compilation)
{
    /* Newer releases may have only the shorter name. */
    bool renamed = !is_in_path("glslangValidator") && is_in_path("glslang");
    struct tool tool = loader_tool(loader, renamed ? "glslang" : "glslangValidator", "glslang",
                                   add_arguments, compilation);

    struct os_ending ending;
    loader->cause.size = 0;
    if (server_compile(&loader->server, &tool, &ending))
        return tool_succeeded(&tool, ending, &loader->cause);
    return tool_run(&tool, &loader->cause);
}

bool compile_with_glslang(struct compilation *c)
{
    struct loader *loader = c->loader;
    struct sources *sources = &loader->sources;
    struct os_temporary copies = {0};
    if (!c->name.stage)
        return fail(&loader->cause, NO_STAGE);

    struct text *alias = &sources->files[0].alias;
    text_put(alias, sources->is_awkward ? "" : c->input->real_path);
    bool compiled = !sources->is_awkward || copies_create(&copies, sources, &loader->cause);
    c->path = text_string(alias);
    compiled = compiled && (alias->failed ? fail(&loader->cause, NO_MEMORY) : run(loader, c));
    /* Only on demand, since the extension shows in the module. */
    if (!compiled && log_has(loader, "'#include' : required extension not requested")) {
        c->enables_include = true;
        compiled = run(loader, c);
    }
    copies_rename(&copies, sources, &loader->cause);
    if (!compiled)
        replace_all(&loader->cause, c->input->real_path, c->input->path);
    os_temporary_remove(&copies);
    return compiled;
}
