/* Any source through the compiler that --compiler names. */
#include "cli/spv2mimg/load/command.h"
#include "cli/spv2mimg/load/compilers.h"
#include "cli/spv2mimg/message.h"

struct compilation {
    const struct options *options;
    const struct source *source;
    const char *path;
};

static void add_arguments(struct text *command, const char *product_path, const void *context)
{
    const struct compilation *c = context;
    const struct words *words = &c->options->compiler.words;
    const char *stage = c->source->name.stage;
    const char *const values[PLACEHOLDER_COUNT] = {
        [PLACEHOLDER_INPUT] = c->path,
        [PLACEHOLDER_OUTPUT] = product_path,
        [PLACEHOLDER_ENTRY] = entry_function(c->source),
        [PLACEHOLDER_STAGE] = stage,
        [PLACEHOLDER_PROFILE] = stage ? hlsl_profile(stage) : NULL,
    };
    for (size_t i = 1; i < words->count; i++) {
        template_fill(command, words->items[i], values);
        command_add(command, "");
    }
    command_add_options(command, c->options, c->source->input);
}

bool compile_with_template(struct loader *loader, const struct source *source,
                           struct origin *origin)
{
    const struct template *template = &loader->options->compiler;
    const struct input *input = source->input;
    if (!input->regular)
        return fail(&loader->cause, "--compiler needs the source in a file, not in a pipe");
    if (!source->name.stage &&
        (template->uses[PLACEHOLDER_STAGE] || template->uses[PLACEHOLDER_PROFILE]))
        return fail(&loader->cause, NO_STAGE);
    /* The compiler has then chosen the entry point, and may have renamed it. */
    if (template->uses[PLACEHOLDER_ENTRY])
        loader->entry = NULL;
    origin->name = input->path;

    struct text path = {0};
    text_format(&path, "%s%s", input->path[0] == '-' ? "./" : "", input->path);
    struct tool tool = loader_tool(loader, template->words.items[0], NULL);
    tool.add_arguments = add_arguments;
    tool.context = &(struct compilation){loader->options, source, text_string(&path)};
    bool compiled = path.failed ? fail(&loader->cause, NO_MEMORY) : tool_run(&tool, &loader->cause);
    text_free(&path);
    return compiled;
}
