/*
 * Lists and --compiler templates: a text is refused with a cause, or else the name of each
 * permutation is a line that reads back under the same name.
 */
#include "cli/spv2mimg/inputs/list.h"
#include "cli/spv2mimg/load/template.h"

#include <stdlib.h>

#define CHECK(condition) ((condition) ? (void)0 : abort())

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void reader_free(struct list_reader *reader)
{
    text_free(&reader->cause);
    free(reader->targets.items);
    free(reader->excludes.items);
    blocks_free(reader->blocks);
}

static const struct shader_options no_options;

/* A name has no quotes, so only plain values read back. */
static bool are_plain(const struct words *words)
{
    for (size_t i = 0; i < words->count; i++)
        if (!words->items[i][0] || strpbrk(words->items[i], " \t'\"#{"))
            return false;
    return true;
}

static void check_round_trip(const struct list_option *line, size_t index)
{
    struct shader_options named = {0};
    struct text first = {0}, text = {0}, second = {0};
    name_permutation(&first, line, &no_options, index, &named);
    if (are_plain(&named.defines) && are_plain(&named.include_folders) &&
        are_plain(&named.entries)) {
        text_format(&text, "shader %s", text_string(&first));
        struct list_reader reader = {&text, .blocks = &(struct words){0}};
        struct list_line again;
        CHECK(list_next(&reader, &again) && strcmp(again.path, "shader") == 0);
        CHECK(count_permutations(again.options, &no_options) == 1);
        name_permutation(&second, again.options, &no_options, 0, &named);
        CHECK(strcmp(text_string(&first), text_string(&second)) == 0);
        reader_free(&reader);
    }
    CHECK(choose_permutation(line, &no_options, index, &named));
    shader_options_free(&named);
    text_free(&first);
    text_free(&text);
    text_free(&second);
}

static void check_list(struct text *text)
{
    struct list_reader reader = {text, .blocks = &(struct words){0}};
    for (struct list_line line; list_next(&reader, &line);) {
        size_t count = count_permutations(line.options, &no_options);
        CHECK(count > 0 && reader.cause.size == 0);
        if (line.path && count <= MAX_PERMUTATIONS)
            check_round_trip(line.options, count - 1);
    }
    CHECK(reader.cause.size > 0 ? reader.line > 0 : reader.offset >= text->size);
    reader_free(&reader);
}

static void check_template(const char *text)
{
    struct template template = {0};
    struct text cause = {0}, filled = {0};
    bool parsed = template_parse(&template, text, &cause);
    CHECK(parsed == (cause.size == 0));
    /* As in the program, a placeholder that the template lacks may have no value. */
    const char *values[PLACEHOLDER_COUNT];
    for (size_t i = 0; i < PLACEHOLDER_COUNT; i++)
        values[i] = template.uses[i] ? "{input}" : NULL;
    for (size_t i = 1; parsed && i < template.words.count; i++)
        template_fill(&filled, template.words.items[i], values);
    CHECK(!parsed || strstr(text_string(&filled), "{input}"));
    template_free(&template);
    text_free(&cause);
    text_free(&filled);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct text text = {0};
    text_bytes(&text, data, size);
    check_template(text_string(&text));
    check_list(&text);
    text_free(&text);
    return 0;
}
