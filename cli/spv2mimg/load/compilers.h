/* The programs that turn loader->sources into loader->compiled, or else set loader->cause. */
#ifndef CLI_LOAD_COMPILERS_H
#define CLI_LOAD_COMPILERS_H

#include "cli/spv2mimg/inputs/shader_name.h"
#include "cli/spv2mimg/load/load.h"

struct compilation {
    struct loader *loader;
    const struct input *input;
    struct shader_name name; /* with what the options add */
    const char *path;        /* to give to the compiler */
    bool enables_include;
};

bool assemble(struct loader *loader, struct origin *origin);
bool compile_with_glslang(struct compilation *c);
bool compile_with_template(struct compilation *c);

/* The input's -I, -D and -X, which every compiler spells alike. */
void add_compiler_options(struct text *command, const struct loader *loader);

/* A tool whose product and log go to the loader. */
static inline struct tool loader_tool(struct loader *loader, const char *name, const char *package,
                                      argument_adder *add, const void *context)
{
    return (struct tool){name,
                         package,
                         loader->project->options->compiler_timeout,
                         add,
                         context,
                         .product = &loader->compiled,
                         .log = &loader->log,
                         .cannot_run = &loader->lacks_tool};
}

static inline bool log_has(struct loader *loader, const char *text)
{
    return strstr(text_string(&loader->log), text);
}

static inline const char *entry_function(const struct loader *loader)
{
    return only_entry(loader->chosen) ? only_entry(loader->chosen) : "main";
}

#define NO_STAGE "the name does not tell the shader's stage; give it with --stage"

#endif
