#include "cli/spv2mimg/load/command.h"

#include <stdlib.h>

void command_add(struct text *command, const char *end)
{
    text_bytes(command, end, strlen(end) + 1);
}

/* An empty value is left out: to glslang, a bare -D would mean HLSL. */
static void add_option(struct text *command, const char *option, const char *value)
{
    if (value[0]) {
        text_put(command, option);
        command_add(command, value);
    }
}

void command_add_options(struct text *command, const struct project *project,
                         const struct shader_options *chosen)
{
    const struct options *options = project->options;
    for (size_t i = 0; i < chosen->include_folders.count; i++) {
        const char *folder = chosen->include_folders.items[i];
        text_put(command, "-I");
        bool is_mirrored = project->mirror && mirror_path(project->mirror, folder, command);
        command_add(command, is_mirrored ? "" : folder[0] ? folder : ".");
    }
    for (size_t i = 0; i < chosen->defines.count; i++)
        add_option(command, "-D", chosen->defines.items[i]);
    for (size_t i = 0; i < options->compiler_options.count; i++)
        add_option(command, "", options->compiler_options.items[i]);
}

const char **command_arguments(const struct text *command)
{
    size_t count = 0;
    for (size_t i = 0; i < command->size; i++)
        count += command->bytes[i] == '\0';
    const char **arguments = command->failed ? NULL : calloc(count + 1, sizeof *arguments);
    const char *word = command->bytes;
    for (size_t i = 0; arguments && i < count; i++, word += strlen(word) + 1)
        arguments[i] = word;
    return arguments;
}
