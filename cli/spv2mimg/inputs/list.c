#include "cli/spv2mimg/inputs/list.h"

#include "cli/spv2mimg/message.h"

#include <stdlib.h>

/* What the values of all axes may add up to. */
enum { MAX_EXPANDED_BYTES = 64 << 20 };

struct parser {
    struct list_reader *reader;
    struct text *cause;
    char *line, *unquoted; /* see words_split */
    struct words words;
    enum line_kind kind;
    struct list_line *result;
};

static const char *unquoted(const struct parser *p, const char *in_line)
{
    return p->unquoted + (in_line - p->line);
}

/* Axes */

/* As in a shell, braces without a comma are plain. */
static const char *find_axis(const char *text)
{
    for (; (text = strchr(text, '{')); text++) {
        size_t size = strcspn(text + 1, "{}");
        if (text[size + 1] == '}' && memchr(text, ',', size + 1))
            return text;
    }
    return NULL;
}

static bool is_too_large(struct parser *p)
{
    return fail(p->cause, "the axes expand past the limit of %d shaders or %d MiB",
                MAX_PERMUTATIONS, MAX_EXPANDED_BYTES >> 20);
}

static bool add_value(struct parser *p, struct list_option *option, struct text *value)
{
    struct words *values = &option->values;
    p->reader->expanded_bytes += value->size + sizeof(char *);
    if (values->count >= MAX_PERMUTATIONS || p->reader->expanded_bytes > MAX_EXPANDED_BYTES)
        return is_too_large(p);
    char *copy = blocks_copy(p->reader->blocks, value);
    if (copy && !shader_option_parse(option->option, copy, p->cause))
        return false;
    return (copy && words_add(values, copy)) || fail(p->cause, NO_MEMORY);
}

static size_t count_choices(const char *brace)
{
    size_t count = 1;
    for (; *brace != '}'; brace++)
        count += *brace == ',';
    return count;
}

/* index / count is a fraction with a digit for each pair of braces. */
static void write_value(struct text *out, const char *text, const char *plain, uint64_t index,
                        uint64_t count)
{
    const char *rest = plain;
    for (const char *at; (at = find_axis(rest)); rest = strchr(at, '}') + 1) {
        size_t choices = count_choices(at);
        text_bytes(out, text + (rest - plain), (size_t)(at++ - rest));
        for (uint64_t skipped = index * choices / count; skipped > 0; skipped--)
            at += strcspn(at, ",") + 1;
        index = index * choices % count;
        text_bytes(out, text + (at - plain), strcspn(at, ",}"));
    }
    text_put(out, text + (rest - plain));
}

static bool expand(struct parser *p, struct list_option *option, struct text *value,
                   const char *text)
{
    const char *plain = unquoted(p, text);
    uint64_t count = 1;
    for (const char *at = plain; count <= MAX_PERMUTATIONS && (at = find_axis(at)); at++)
        count *= count_choices(at);
    bool added = count <= MAX_PERMUTATIONS || is_too_large(p);
    for (size_t index = 0; added && index < count; index++, value->size = 0) {
        write_value(value, text, plain, index, count);
        added = add_value(p, option, value);
    }
    return added;
}

/* Options */

/* The -e of one line, or of neighbouring shared lines, are one axis. */
static const struct words *earlier_entries(const struct list_option *option)
{
    for (const struct list_option *o = option->earlier;
         o && o->kind == option->kind && o->shaders_above == option->shaders_above; o = o->earlier)
        if (o->option == OPTION_ENTRY)
            return &o->values;
    return NULL;
}

static bool read_values(struct parser *p, struct list_option *option, char *value)
{
    enum option_id id = option->option;
    bool is_axis = (id == OPTION_DEFINE || id == OPTION_SPEC) && find_axis(unquoted(p, value));
    if (!is_axis && id != OPTION_ENTRY) {
        option->values = (struct words){&option->text, 1, 0};
        return shader_option_parse(id, value, p->cause);
    }
    const struct words *earlier = is_axis ? NULL : earlier_entries(option);
    struct text start = {0};
    bool read = true;
    for (size_t i = 0; read && earlier && i < earlier->count; i++, start.size = 0) {
        text_put(&start, earlier->items[i]);
        read = add_value(p, option, &start);
    }
    if (read && !(earlier && words_have(earlier, value)))
        read = expand(p, option, &start, value);
    text_free(&start);
    bool kept = blocks_add(p->reader->blocks, option->values.items);
    return read && (kept || fail(p->cause, NO_MEMORY));
}

static bool add_option(struct parser *p, enum option_id id, char *value)
{
    struct list_reader *reader = p->reader;
    if (p->kind == SHADER_LINE && option_table[id].list_use == ON_SHARED_LINES)
        return fail(p->cause, "%s goes on a line with no shader", option_name(id));
    if (id == OPTION_TARGET || id == OPTION_EXCLUDE)
        return words_add(id == OPTION_TARGET ? &reader->targets : &reader->excludes, value) ||
               fail(p->cause, NO_MEMORY);
    if (p->kind != SHADER_LINE && ++reader->shared_count > LIST_MAX_SHARED_OPTIONS)
        return fail(p->cause, "lines with no shader have more options than the limit of %d",
                    LIST_MAX_SHARED_OPTIONS);

    struct list_option *option = blocks_add(reader->blocks, malloc(sizeof *option));
    if (!option)
        return fail(p->cause, NO_MEMORY);
    *option = (struct list_option){p->result->options, id, p->kind, value,
                                   .shaders_above = reader->shader_lines};
    p->result->options = option;
    return read_values(p, option, value);
}

/* What follows the option's letter or name in the word, or NULL if it is another option. */
static const char *after_name(const struct option_row *row, const char *word)
{
    if (row->letter && starts_with(word, row->letter))
        return word + strlen(row->letter);
    const char *rest = row->name && starts_with(word, row->name) ? word + strlen(row->name) : NULL;
    return rest && (!*rest || (*rest == '=' && row->value)) ? rest : NULL;
}

static bool refuse_option(struct parser *p, const char *word)
{
    text_put(p->cause, "a line takes");
    for (enum option_id id = 0; id < OPTION_COUNT; id++)
        if (option_table[id].list_use != NOT_IN_LISTS)
            text_format(p->cause, " %s,",
                        option_table[id].letter ? option_table[id].letter : option_name(id));
    return fail(p->cause, " not '%s'", word);
}

/* Reads the option at *at, and moves on to its value if that is the next word. */
static bool read_option(struct parser *p, size_t *at, enum option_id *id, const char **value)
{
    const char *word = p->words.items[*at];
    for (*id = 0; *id < OPTION_COUNT; ++*id) {
        const struct option_row *row = &option_table[*id];
        const char *rest = row->list_use == NOT_IN_LISTS ? NULL : after_name(row, word);
        if (!rest)
            continue;
        if (row->value && !*rest && ++*at == p->words.count)
            return fail(p->cause, "%s needs a value", word);
        *value = *rest ? rest + starts_with(word, "--") : p->words.items[*at];
        return true;
    }
    return refuse_option(p, word);
}

/* Lines */

/* A glob starts at the first part of the path that has a wildcard. */
static bool split_glob(struct parser *p)
{
    char *path = p->result->path;
    const char *plain = unquoted(p, path);
    size_t start = strcspn(plain, "*?");
    if (!plain[start])
        return true;
    while (start > 0 && path[start - 1] != '/' && path[start - 1] != '\\')
        start--;
    struct text glob = {0};
    for (size_t i = start; path[i]; i++) {
        if (strchr("*?[", path[i]) && plain[i] != path[i])
            text_format(&glob, "[%c]", path[i]);
        else
            text_char(&glob, path[i]);
    }
    path[start] = '\0';
    p->result->glob = blocks_copy(p->reader->blocks, &glob);
    text_free(&glob);
    return p->result->glob || fail(p->cause, NO_MEMORY);
}

/* The first pass finds the shader, and the second takes the options. */
static bool read_words(struct parser *p, bool takes_options)
{
    for (size_t at = 0; at < p->words.count; at++) {
        const char *word = p->words.items[at], *value;
        enum option_id id;
        if (word[0] == '-') {
            if (!read_option(p, &at, &id, &value) ||
                (takes_options && !add_option(p, id, p->line + (value - p->line))))
                return false;
        } else if (!word[0]) {
            return fail(p->cause, "the shader's path is empty");
        } else if (p->result->path && p->result->path != word) {
            return fail(p->cause,
                        "a line names one shader, but '%s' follows '%s'; quote a path that "
                        "has spaces",
                        word, p->result->path);
        } else {
            p->result->path = p->line + (word - p->line);
        }
    }
    return true;
}

static bool parse_line(struct parser *p)
{
    struct list_reader *reader = p->reader;
    const char *fault = p->unquoted ? words_split(&p->words, p->line, p->unquoted) : NO_MEMORY;
    if (fault)
        return fail(p->cause, "%s", fault);
    if (!read_words(p, false))
        return false;
    p->kind = p->result->path ? SHADER_LINE : reader->shader_lines ? SHARED_LINE : TOP_LINE;
    if (!read_words(p, true))
        return false;
    if (p->kind != SHADER_LINE) {
        reader->shared = p->result->options;
        return true;
    }
    reader->shader_lines++;
    return split_glob(p);
}

bool list_next(struct list_reader *reader, struct list_line *line)
{
    struct text *cause = &reader->cause;
    text_string(reader->text); /* ends the last line */
    if (reader->offset >= reader->text->size)
        return false;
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

    *line = (struct list_line){.options = reader->shared, .shared = reader->shared};
    reader->targets.count = reader->excludes.count = 0;
    struct parser p = {reader, cause, start, calloc(size + 1, 1), .result = line};
    bool read = parse_line(&p);
    free(p.unquoted);
    free(p.words.items);
    return read;
}
