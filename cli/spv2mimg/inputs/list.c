#include "cli/spv2mimg/inputs/list.h"

#include "cli/spv2mimg/message.h"

#include <stdlib.h>

static const struct spelling {
    const char *name;
    const char *joint; /* between the name and a value in the same word */
    enum shader_option option;
} spellings[] = {
    {"-D", "", OPTION_DEFINE},    {"-I", "", OPTION_INCLUDE_FOLDER}, {"-e", "", OPTION_ENTRY},
    {"-S", "", OPTION_STAGE},     {"--entry", "=", OPTION_ENTRY},    {"--stage", "=", OPTION_STAGE},
    {"--spec", "=", OPTION_SPEC}, {"--weight", "=", OPTION_WEIGHT},   {"--budget", "=", OPTION_BUDGET},
};

/* Reads the option at *at, and moves on to its value if that is the next word. */
static bool read_option(const struct words *words, size_t *at, struct shader_options *options,
                        struct text *cause)
{
    const char *word = words->items[*at];
    for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++) {
        const struct spelling *spelling = &spellings[i];
        if (!starts_with(word, spelling->name))
            continue;
        const char *rest = word + strlen(spelling->name);
        if (!*rest && ++*at == words->count)
            return fail(cause, "%s needs a value", word);
        if (!*rest || starts_with(rest, spelling->joint)) {
            const char *value = *rest ? rest + strlen(spelling->joint) : words->items[*at];
            return shader_options_set(options, spelling->option, value, cause);
        }
    }
    return fail(cause, "a line takes -D, -I, -e, -S and --spec, not '%s'", word);
}

/* The last value for a macro holds. Their order must not show in the shader's name. */
static void settle_defines(struct words *defines)
{
    struct words kept = {defines->items, 0, defines->capacity};
    for (size_t i = 0; i < defines->count; i++) {
        size_t at = find_macro(&kept, defines->items[i]);
        kept.items[at] = defines->items[i];
        if (at == kept.count)
            kept.count++;
    }
    *defines = kept;
    words_sort(defines);
}

static bool read_words(const struct words *words, const char **path, struct shader_options *options,
                       struct text *cause)
{
    for (size_t at = 0; at < words->count; at++) {
        const char *word = words->items[at];
        if (word[0] == '-') {
            if (!read_option(words, &at, options, cause))
                return false;
        } else if (*path) {
            return fail(cause,
                        "a line names one shader, but '%s' follows '%s'; quote a path that "
                        "has spaces",
                        word, *path);
        } else {
            *path = word;
        }
    }
    settle_defines(&options->defines);
    return words->count == 0 || (*path && **path) || fail(cause, "the line names no shader");
}

/* A line ends in LF, CRLF or CR. */
static bool next_line(struct list_reader *reader, char **line)
{
    struct text *cause = &reader->cause;
    char *start = reader->text->bytes + reader->offset;
    size_t size = strcspn(start, "\r\n");
    if (++reader->line > LIST_MAX_LINES)
        return fail(cause, "there are more lines than the limit of %d", LIST_MAX_LINES);
    if (size > LIST_MAX_LINE_BYTES)
        return fail(cause, "the line is longer than the limit of %d bytes", LIST_MAX_LINE_BYTES);
    if (!start[size] && reader->offset + size < reader->text->size)
        return fail(cause, "not text in UTF-8: it holds a NUL byte, as UTF-16 does");

    reader->offset += size + (starts_with(start + size, "\r\n") ? 2 : 1);
    start[size] = '\0';
    *line = start + (starts_with(start, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0);
    return true;
}

static bool read_line(struct list_reader *reader, const char **path, struct shader_options *options)
{
    char *line;
    if (!next_line(reader, &line))
        return false;
    struct words words = {0};
    const char *fault = words_split(&words, line);
    bool read = fault ? fail(&reader->cause, "%s", fault)
                      : read_words(&words, path, options, &reader->cause);
    free(words.items);
    return read;
}

bool list_next(struct list_reader *reader, const char **path, struct shader_options *options)
{
    text_string(reader->text); /* ends the last line */
    *path = NULL;
    *options = (struct shader_options){0};
    while (!*path && reader->offset < reader->text->size) {
        if (!read_line(reader, path, options)) {
            shader_options_free(options);
            return false;
        }
    }
    return *path;
}
