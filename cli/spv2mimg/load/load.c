#include "cli/spv2mimg/load/load.h"

#include "cli/spv2mimg/load/compilers.h"
#include "cli/spv2mimg/load/embedded.h"
#include "cli/spv2mimg/message.h"
#include "cli/spv2mimg/read_file.h"

#include <errno.h>

enum { KEPT_CAPACITY = 512 << 10, SNIFFED_BYTES = 512 };

static bool read_input(struct loader *loader, const struct input *input)
{
    struct text *cause = &loader->cause;
    if (input->error == TOO_DEEP)
        return fail(cause, "folders are nested deeper than the limit of %d", MAX_FOLDER_DEPTH);
    if (input->error)
        return fail(cause, "%s", input->error == ENOMEM ? NO_MEMORY : strerror(input->error));
    return read_path(input->path, input->regular, &loader->file, cause);
}

/* The magic number and version of SPIR-V hold controls, in either byte order. */
static bool is_text(const struct text *file)
{
    for (size_t i = 0; i < file->size && i < SNIFFED_BYTES; i++) {
        unsigned char byte = (unsigned char)file->bytes[i];
        if (byte < '\t')
            return false;
    }
    return file->size > 0;
}

/*
 * Blanks a byte order mark and turns each lone CR into LF, since glslang and spirv-as take neither.
 * Returns whether there was any.
 */
static bool tidy(struct text *file)
{
    bool changed = starts_with(text_string(file), BYTE_ORDER_MARK);
    if (changed)
        memset(file->bytes, ' ', strlen(BYTE_ORDER_MARK));
    for (char *cr = file->bytes; (cr = strchr(cr, '\r')); cr++) {
        if (cr[1] != '\n') {
            *cr = '\n';
            changed = true;
        }
    }
    return changed;
}

/* glslang, also within glslc, only warns of a missing one, and may write an empty function. */
static bool found_entry_point(struct loader *loader, const struct source *source)
{
    if (!log_has(loader, "Entry point not found") || log_has(loader, "ERROR") ||
        log_has(loader, "error:"))
        return true;
    loader->cause.size = 0;
    return fail(&loader->cause, "glslang did not find the entry point '%s'; name it with --entry",
                entry_function(source));
}

static bool compile(struct loader *loader, struct source *source, struct origin *origin)
{
    const struct options *options = loader->options;
    struct shader_name *name = &source->name;
    if (name->language == LANGUAGE_UNKNOWN || name->language == LANGUAGE_SLANG)
        name->language = options->language;
    if (!name->stage)
        name->stage = given_stage(options, source->input->argument);
    if (name->language == LANGUAGE_SPIRV ||
        (name->language == LANGUAGE_UNKNOWN && !name->stage && !options->compiler.text))
        return fail(&loader->cause,
                    "not SPIR-V, but a text file; a source needs a name such as x.frag, "
                    "x.frag.hlsl or x.spvasm, or --lang and --stage, or --compiler");

    const char *text = text_string(&loader->file);
    origin->text = strstr(text, "#line") ? NULL : text;
    loader->log.size = 0;
    bool compiled = options->compiler.text ? compile_with_template(loader, source, origin)
                                           : compile_with_glslang(loader, source, origin);
    return found_entry_point(loader, source) && compiled;
}

static bool load_text(struct loader *loader, const struct input *input, struct origin *origin)
{
    struct source source = {input, parse_shader_name(input->path), tidy(&loader->file)};
    const char *text = text_string(&loader->file);
    loader->module = &loader->compiled;
    if (starts_with(text, "version https://git-lfs.github.com/spec/"))
        return fail(&loader->cause, "a Git LFS pointer, not the file itself; run `git lfs pull`");
    if (source.name.language == LANGUAGE_ASSEMBLY)
        return assemble(loader, origin);
    if (source.name.language <= LANGUAGE_SPIRV && !source.name.stage) {
        enum embedded embedded = read_embedded(text, &loader->compiled, &loader->cause);
        if (embedded != EMBEDDED_NONE)
            return embedded == EMBEDDED_READ;
    }
    return compile(loader, &source, origin);
}

static bool load_binary(struct loader *loader, const struct input *input)
{
    const char *start = text_string(&loader->file);
    loader->module = &loader->file;
    if (starts_with(start, "\xff\xfe") || starts_with(start, "\xfe\xff"))
        return fail(&loader->cause, "not SPIR-V, but text in UTF-16; save it as UTF-8");
    if (start[0] >= ' ' && parse_shader_name(input->path).stage)
        return fail(&loader->cause, "neither SPIR-V nor text: it holds control bytes");
    return true;
}

bool load(struct loader *loader, const struct input *input, struct origin *origin)
{
    loader->cause.size = 0;
    loader->cause.failed = false;
    loader->entry = input->entry;
    if (!read_input(loader, input))
        return false;
    if (!(is_text(&loader->file) ? load_text(loader, input, origin) : load_binary(loader, input)))
        return false;
    loader->module->size = size_without_padding(loader->module->bytes, loader->module->size);
    return true;
}

static void free_buffers(struct loader *loader)
{
    text_free(&loader->file);
    text_free(&loader->compiled);
    text_free(&loader->log);
    text_free(&loader->cause);
}

void loader_trim(struct loader *loader)
{
    if (loader->file.capacity + loader->compiled.capacity + loader->log.capacity > KEPT_CAPACITY)
        free_buffers(loader);
}

void loader_free(struct loader *loader)
{
    free_buffers(loader);
    server_stop(&loader->server);
}
