#include "cli/spv2mimg/load.h"

#include "cli/spv2mimg/message.h"
#include "cli/spv2mimg/read_file.h"
#include "cli/spv2mimg/tool.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

enum { KEPT_CAPACITY = 512 << 10, SNIFFED_BYTES = 512 };

static bool fail(struct loader *loader, const char *cause)
{
    text_put(&loader->cause, cause);
    return false;
}

static bool read_input(struct loader *loader, const struct input *input)
{
    int error = input->error;
    if (!error && strcmp(input->path, "-") == 0) {
        error = read_file(STDIN_FILENO, false, &loader->file);
    } else if (!error) {
        int fd = open(input->path, O_RDONLY | O_CLOEXEC);
        error = fd < 0 ? errno : read_file(fd, input->regular, &loader->file);
        if (fd >= 0)
            close(fd);
    }
    if (error == EFBIG)
        text_format(&loader->cause, "the file is larger than the limit of %zu MiB",
                    SPV2MIMG_MAX_MODULE_SIZE >> 20);
    else if (error == TOO_DEEP)
        text_format(&loader->cause, "folders are nested deeper than the limit of %d",
                    MAX_FOLDER_DEPTH);
    else if (error)
        fail(loader, error == ENOMEM ? NO_MEMORY : strerror(error));
    return !error;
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

static bool assemble(struct loader *loader, struct origin *origin)
{
    const char *arguments[] = {NULL, "--preserve-numeric-ids", "-o", TOOL_PRODUCT, "-", NULL};
    tidy(&loader->file);
    origin->text = text_string(&loader->file);
    struct tool tool = {
        .name = "spirv-as",
        .package = "SPIRV-Tools",
        .arguments = arguments,
        .input = origin->text,
        .input_size = loader->file.size,
        .product = &loader->compiled,
        .log = &loader->log,
    };
    if (!tool_run(&tool, &loader->cause))
        return false;
    origin->words = (const void *)loader->compiled.bytes;
    origin->word_count = loader->compiled.size / sizeof *origin->words;
    return true;
}

/* glslang's command line. Its words follow each other in one buffer, each with its NUL. */
struct command {
    struct text words;
    size_t count;
};

static void add_joined(struct command *command, const char *prefix, const char *word)
{
    text_put(&command->words, prefix);
    text_bytes(&command->words, word, strlen(word) + 1);
    command->count++;
}

static void add(struct command *command, const char *word)
{
    add_joined(command, "", word);
}

static void add_all(struct command *command, const char *prefix, const struct words *words)
{
    /* A bare -D would mean HLSL. */
    for (size_t i = 0; i < words->count; i++)
        if (words->items[i][0])
            add_joined(command, prefix, words->items[i]);
}

/* The array for struct tool, or NULL without memory. */
static const char **split(const struct command *command)
{
    const char **arguments =
        command->words.failed ? NULL : calloc(command->count + 2, sizeof *arguments);
    const char *word = command->words.bytes;
    for (size_t i = 0; arguments && i < command->count; i++, word += strlen(word) + 1)
        arguments[i + 1] = word;
    return arguments;
}

static bool has_option(const struct options *options, const char *prefix)
{
    for (size_t i = 0; i < options->compiler_options.count; i++)
        if (starts_with(options->compiler_options.items[i], prefix))
            return true;
    return false;
}

static void add_options(struct command *command, const struct options *options,
                        struct shader_name name)
{
    static const char *const always[] = {"--quiet", "-g", "--amb", "--aml", "-o", TOOL_PRODUCT};
    for (size_t i = 0; i < sizeof always / sizeof *always; i++)
        add(command, always[i]);
    /* Vulkan 1.2 admits every stage, and all that is older. */
    if (!has_option(options, "-G") && !has_option(options, "--client")) {
        add(command, "-V");
        if (!has_option(options, "--target-env")) {
            add(command, "--target-env");
            add(command, "vulkan1.2");
        }
    }
    add(command, "-S");
    add(command, name.stage);
    /* Without -Od, glslang optimises HLSL, and the places of the source are lost. */
    if (name.language == LANGUAGE_HLSL) {
        add(command, "-D");
        add(command, "-Od");
        add(command, "-e");
        add(command, options->library.entry ? options->library.entry : "main");
    }
    add_all(command, "-I", &options->include_folders);
    add_all(command, "-D", &options->defines);
    add_all(command, "", &options->compiler_options);
}

static void add_own_folder(struct command *command, const char *path)
{
    text_put(&command->words, "-I");
    text_bytes(&command->words, path, (size_t)(file_name_of(path) - path));
    add(command, ".");
}

/* Whether glslang can take the path as an argument, and record it without harm. */
static bool is_plain_path(const char *path)
{
    for (const char *c = path; *c; c++)
        if (*c & 0x80)
            return false;
    return path[0] != '-';
}

static bool compile(struct loader *loader, const struct options *options, const struct input *input,
                    struct shader_name name, struct origin *origin)
{
    struct tool tool = {
        .name = "glslangValidator",
        .other_name = "glslang",
        .package = "glslang",
        .product = &loader->compiled,
        .log = &loader->log,
    };
    struct command command = {0};
    const char *text = text_string(&loader->file);
    bool piped = tidy(&loader->file) || !input->regular || !is_plain_path(input->path);
    origin->name = piped ? "stdin" : input->path;
    origin->text = strstr(text, "#line") ? NULL : text;
    if (piped) {
        add(&command, "--stdin");
        add_own_folder(&command, input->path);
        tool.input = text;
        tool.input_size = loader->file.size;
    }
    add_options(&command, options, name);
    if (!piped)
        add(&command, input->path);

    tool.arguments = split(&command);
    bool compiled = tool.arguments ? tool_run(&tool, &loader->cause) : fail(loader, NO_MEMORY);
    free(tool.arguments);
    text_free(&command.words);

    /* glslang only warns of this, and may write an empty function. */
    const char *log = text_string(&loader->log);
    if (strstr(log, "Entry point not found") && !strstr(log, "ERROR")) {
        loader->cause.size = 0;
        text_format(&loader->cause,
                    "glslang did not find the entry point '%s'; name it with --entry",
                    options->library.entry ? options->library.entry : "main");
        return false;
    }
    return compiled;
}

static bool load_text(struct loader *loader, const struct options *options,
                      const struct input *input, struct origin *origin)
{
    struct shader_name name = parse_shader_name(input->path);
    if (name.language == LANGUAGE_UNKNOWN)
        name.language = options->language;
    if (!name.stage)
        name.stage = options->stage;

    loader->module = &loader->compiled;
    if (name.language == LANGUAGE_ASSEMBLY)
        return assemble(loader, origin);
    if (name.language == LANGUAGE_SPIRV || (name.language == LANGUAGE_UNKNOWN && !name.stage))
        return fail(loader, "not SPIR-V, but a text file; a source needs a name such as x.frag, "
                            "x.frag.hlsl or x.spvasm, or --lang and --stage");
    if (!name.stage)
        return fail(loader, "the name does not tell the shader's stage; give it with --stage");
    return compile(loader, options, input, name, origin);
}

bool load(struct loader *loader, const struct options *options, const struct input *input,
          struct origin *origin)
{
    loader->cause.size = 0;
    loader->cause.failed = false;
    loader->module = &loader->file;
    loader->log.size = 0;
    if (!read_input(loader, input))
        return false;
    if (is_text(&loader->file))
        return load_text(loader, options, input, origin);
    const char *start = text_string(&loader->file);
    if (starts_with(start, "\xff\xfe") || starts_with(start, "\xfe\xff"))
        return fail(loader, "not SPIR-V, but text in UTF-16; save it as UTF-8");
    if (start[0] >= ' ' && parse_shader_name(input->path).stage)
        return fail(loader, "neither SPIR-V nor text: it holds control bytes");
    return true;
}

bool validate(struct loader *loader)
{
    const char *arguments[] = {NULL, "-", NULL};
    struct tool tool = {
        .name = "spirv-val",
        .package = "SPIRV-Tools",
        .arguments = arguments,
        .input = loader->module->bytes,
        .input_size = loader->module->size,
        .log = &loader->log,
    };
    return tool_run(&tool, &loader->cause);
}

const char *loader_cause(struct loader *loader)
{
    return loader->cause.failed ? NO_MEMORY : text_string(&loader->cause);
}

void loader_trim(struct loader *loader)
{
    if (loader->file.capacity + loader->compiled.capacity + loader->log.capacity > KEPT_CAPACITY)
        loader_free(loader);
}

void loader_free(struct loader *loader)
{
    text_free(&loader->file);
    text_free(&loader->compiled);
    text_free(&loader->log);
    text_free(&loader->cause);
}
