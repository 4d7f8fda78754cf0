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

/* A line's own folders are searched first, and its macros replace those of the same name. */
void command_add_options(struct text *command, const struct options *options,
                         const struct input *input)
{
    const struct shader_options *own = &input->argument->own, *common = &options->shader;
    for (size_t i = 0; i < own->include_folders.count; i++) {
        const char *folder = own->include_folders.items[i];
        text_put(command, "-I");
        text_put(command, os_is_absolute(folder) ? "" : input->argument->base);
        command_add(command, folder[0] ? folder : ".");
    }
    for (size_t i = 0; i < common->include_folders.count; i++)
        add_option(command, "-I", common->include_folders.items[i]);
    for (size_t i = 0; i < common->defines.count; i++)
        if (find_macro(&own->defines, common->defines.items[i]) == own->defines.count)
            add_option(command, "-D", common->defines.items[i]);
    for (size_t i = 0; i < own->defines.count; i++)
        add_option(command, "-D", own->defines.items[i]);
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
