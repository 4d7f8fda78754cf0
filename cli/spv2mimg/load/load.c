#include "cli/spv2mimg/load/load.h"

#include "cli/input/read_file.h"
#include "cli/spv2mimg/containers/outline.h"
#include "cli/spv2mimg/load/compilers.h"
#include "cli/spv2mimg/load/embedded.h"
#include "cli/spv2mimg/load/record.h"
#include "cli/spv2mimg/message.h"

#include <errno.h>

enum { KEPT_CAPACITY = 512 << 10 };

static bool read_input(struct loader *loader, const struct input *input)
{
    struct text *cause = &loader->cause;
    if (input->error == TOO_DEEP)
        return fail(cause, "folders are nested deeper than the limit of %d", MAX_FOLDER_DEPTH);
    if (input->error == LISTED_TWICE)
        return fail(cause,
                    "two lines give it the same name; --weight, --budget and --assume are no "
                    "part of a name, so merge the lines, or tell them apart with a -D");
    if (input->error == HOLDS_NO_MODULE)
        return fail(cause, NO_MODULE);
    if (input->member)
        return member_load(input->member, input->real_path, &loader->file, cause);
    if (input->error)
        return fail(cause, "%s", input->error == ENOMEM ? NO_MEMORY : strerror(input->error));
    return read_path(input->real_path, input->regular, &loader->file, cause);
}

bool load_files(struct loader *loader, const struct input *input,
                const struct shader_options *chosen)
{
    loader->cause.size = loader->file.size = 0;
    loader->cause.failed = loader->lacks_tool = false;
    loader->chosen = chosen;
    loader->entry = only_entry(chosen);
    if (input->member && input->member->entry.size)
        loader->entry = text_string(&input->member->entry);
    sources_free(&loader->sources);
    if (!read_input(loader, input))
        return false;
    if (input->member || !is_text(&loader->file))
        return true;
    struct os_status status = {0};
    os_status(input->real_path, &status);
    sources_read(&loader->sources, loader->project, chosen, input->path, status.id, &loader->file);
    loader->sources.is_awkward |= !input->regular;
    return !loader->sources.failed || fail(&loader->cause, NO_MEMORY);
}

struct text *loaded_file(struct loader *loader)
{
    return loader->sources.count ? &loader->sources.files[0].text : &loader->file;
}

bool is_unchanged(const struct loader *loader, const struct input *input)
{
    const struct project *project = loader->project;
    if (!project->history || project->has_other_lists)
        return false;
    return is_module(input) || loader->sources.count == 0
               ? input->standing != CHANGED
               : !loader->sources.is_changed && !project->options->compiler.text;
}

void add_compiler_options(struct text *command, const struct loader *loader)
{
    const struct project *project = loader->project;
    const struct shader_options *chosen = loader->chosen;
    const struct options *options = project->options;
    for (size_t i = 0; i < chosen->include_folders.count; i++) {
        const char *folder = chosen->include_folders.items[i];
        text_put(command, "-I");
        bool is_mirrored = project->mirror && mirror_path(project->mirror, folder, command);
        add_packed(command, is_mirrored ? "" : folder[0] ? folder : ".");
    }
    for (size_t i = 0; i < chosen->defines.count; i++)
        if (chosen->defines.items[i][0]) /* to glslang, a bare -D would mean HLSL */
            text_format(command, "-D%s%c", chosen->defines.items[i], '\0');
    for (size_t i = 0; i < options->compiler_options.count; i++)
        if (options->compiler_options.items[i][0])
            add_packed(command, options->compiler_options.items[i]);
}

/* glslang, also within glslc, only warns of a missing one, and may write an empty function. */
static bool found_entry_point(struct loader *loader)
{
    if (!log_has(loader, "Entry point not found") || log_has(loader, "ERROR") ||
        log_has(loader, "error:"))
        return true;
    loader->cause.size = 0;
    return fail(&loader->cause, "glslang did not find the entry point '%s'; name it with --entry",
                entry_function(loader));
}

static bool compile(struct loader *loader, struct compilation *c, struct origin *origin)
{
    const struct shader_options *chosen = loader->chosen;
    struct shader_name *name = &c->name;
    const char *text = text_string(loaded_file(loader));
    bool has_template = loader->project->options->compiler.text;
    if (name->language == LANGUAGE_SLANG && strstr(text, "\n#pragma stage "))
        return fail(&loader->cause, "not Slang, but libretro's GLSL, which holds several stages "
                                    "behind `#pragma stage`; save each as x.vert or x.frag");
    if (name->language == LANGUAGE_UNKNOWN || name->language == LANGUAGE_SLANG)
        name->language = !chosen->language                       ? LANGUAGE_UNKNOWN
                         : strcmp(chosen->language, "hlsl") == 0 ? LANGUAGE_HLSL
                                                                 : LANGUAGE_GLSL;
    if (!name->stage)
        name->stage = chosen->stage;
    if (name->language == LANGUAGE_SPIRV ||
        (name->language == LANGUAGE_UNKNOWN && !name->stage && !has_template))
        return fail(&loader->cause,
                    "not SPIR-V, but a text file; a source needs a name such as x.frag, "
                    "x.frag.hlsl or x.spvasm, or --lang and --stage, or --compiler");

    origin->name = c->input->path;
    origin->text = strstr(text, "#line") ? NULL : text;
    loader->log.size = 0;
    bool compiled = has_template ? compile_with_template(c) : compile_with_glslang(c);
    if (!found_entry_point(loader) || !compiled)
        return false;
    record_rewrite(&loader->compiled, &loader->sources);
    return !loader->compiled.failed || fail(&loader->cause, NO_MEMORY);
}

static bool load_text(struct loader *loader, const struct input *input, struct origin *origin)
{
    struct compilation c = {loader, input, .name = parse_shader_name(input->path)};
    const char *text = text_string(loaded_file(loader));
    loader->module = &loader->compiled;
    if (starts_with(text, LFS_POINTER))
        return fail(&loader->cause, "a Git LFS pointer, not the file itself; run `git lfs pull`");
    if (c.name.language == LANGUAGE_ASSEMBLY)
        return assemble(loader, origin);
    if (c.name.language <= LANGUAGE_SPIRV && !c.name.stage) {
        enum embedded embedded = read_embedded(text, &loader->compiled, &loader->cause);
        if (embedded != EMBEDDED_NONE)
            return embedded == EMBEDDED_READ;
    }
    return compile(loader, &c, origin);
}

static bool load_binary(struct loader *loader, const struct input *input)
{
    const char *start = text_string(&loader->file);
    loader->module = &loader->file;
    if (is_utf16(&loader->file))
        return fail(&loader->cause, "not SPIR-V, but text in UTF-16; save it as UTF-8");
    if (start[0] >= ' ' && parse_shader_name(input->path).stage)
        return fail(&loader->cause, "neither SPIR-V nor text: it holds control bytes");
    return input->member || unwrap_module(&loader->file, &loader->cause);
}

bool load_module(struct loader *loader, const struct input *input, struct origin *origin)
{
    if (!(loader->sources.count ? load_text(loader, input, origin) : load_binary(loader, input)))
        return false;
    loader->module->size = size_without_padding(loader->module->bytes, loader->module->size);
    return true;
}

void loader_trim(struct loader *loader)
{
    sources_free(&loader->sources);
    if (loader->file.capacity + loader->compiled.capacity + loader->log.capacity > KEPT_CAPACITY)
        TEXTS_FREE(&loader->file, &loader->compiled, &loader->log);
}

void loader_free(struct loader *loader)
{
    TEXTS_FREE(&loader->file, &loader->compiled, &loader->log, &loader->cause);
    sources_free(&loader->sources);
    server_stop(&loader->server);
}
