/* Any source through the compiler that --compiler names. */
#include "cli/spv2mimg/load/compilers.h"
#include "cli/spv2mimg/load/copies.h"
#include "cli/spv2mimg/message.h"

static void add_arguments(struct text *command, const char *product_path, const void *context)
{
    const struct compilation *c = context;
    const struct words *words = &c->loader->project->options->compiler.words;
    const char *stage = c->name.stage;
    const char *const values[PLACEHOLDER_COUNT] = {
        [PLACEHOLDER_INPUT] = c->path,
        [PLACEHOLDER_OUTPUT] = product_path,
        [PLACEHOLDER_ENTRY] = entry_function(c->loader),
        [PLACEHOLDER_STAGE] = stage,
        [PLACEHOLDER_PROFILE] = stage ? hlsl_profile(stage) : NULL,
    };
    for (size_t i = 1; i < words->count; i++) {
        template_fill(command, words->items[i], values);
        add_packed(command, "");
    }
    add_compiler_options(command, c->loader);
    if (c->loader->project->mirror) { /* it lacks what git does not hold, such as ../build/x.h */
        const char *path = c->input->path;
        text_format(command, "-I%.*s", (int)(file_name_of(path) - path), path);
        add_packed(command, ".");
    }
}

/* The old side of --since is compiled in its mirror. */
static void use_mirror(struct sources *sources, const struct mirror *mirror)
{
    for (struct source_file *f = sources->files; f < sources->files + sources->count; f++) {
        struct os_status status;
        if (mirror_path(mirror, text_string(&f->path), &f->alias) &&
            os_status(text_string(&f->alias), &status) == 0)
            f->id = status.id;
    }
}

/* For a library, DXC ignores -E and compiles every entry point. */
static bool picks_entry_point(const struct template *template, const char *stage)
{
    bool is_library =
        template->uses[PLACEHOLDER_PROFILE] && strcmp(hlsl_profile(stage), "lib") == 0;
    for (size_t i = 1; i < template->words.count; i++)
        is_library |= starts_with(template->words.items[i], "lib_") ||
                      starts_with(template->words.items[i], "-Tlib_");
    return template->uses[PLACEHOLDER_ENTRY] && !is_library;
}

bool compile_with_template(struct compilation *c)
{
    struct loader *loader = c->loader;
    const struct project *project = loader->project;
    const struct template *template = &project->options->compiler;
    const struct input *input = c->input;
    if (!input->regular)
        return fail(&loader->cause, "--compiler needs the source in a file, not in a pipe");
    if (!c->name.stage &&
        (template->uses[PLACEHOLDER_STAGE] || template->uses[PLACEHOLDER_PROFILE]))
        return fail(&loader->cause, NO_STAGE);
    /* The compiler may then have renamed it. */
    if (picks_entry_point(template, c->name.stage))
        loader->entry = NULL;

    struct text *path = &loader->sources.files[0].alias;
    if (project->mirror)
        use_mirror(&loader->sources, project->mirror);
    if (path->size == 0)
        text_format(path, "%s%s", input->real_path[0] == '-' ? "./" : "", input->real_path);
    c->path = text_string(path);
    struct tool tool = loader_tool(loader, template->words.items[0], NULL, add_arguments, c);
    bool compiled =
        path->failed ? fail(&loader->cause, NO_MEMORY) : tool_run(&tool, &loader->cause);
    if (project->mirror)
        replace_all(&loader->cause, project->mirror->root.bytes, "");
    return compiled;
}
