/*
 * --inputs files and --compiler templates: a text is refused with a cause, or else each shader's
 * options can be written as a line that reads back as the same options.
 */
#include "cli/spv2mimg/inputs/list.h"
#include "cli/spv2mimg/load/template.h"

#include <stdlib.h>

#define CHECK(condition) ((condition) ? (void)0 : abort())

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void write_options(struct text *out, const struct shader_options *options)
{
    shader_options_write(out, options, options->entries.count ? options->entries.items[0] : NULL);
}

/* The written options have no quotes, so only plain values read back. */
static bool are_plain(const struct words *words)
{
    for (size_t i = 0; i < words->count; i++)
        if (!words->items[i][0] || strpbrk(words->items[i], " \t'\"#"))
            return false;
    return true;
}

static void check_round_trip(const struct shader_options *options)
{
    if (!are_plain(&options->defines) || !are_plain(&options->include_folders) ||
        !are_plain(&options->entries))
        return;
    struct text first = {0}, line = {0}, second = {0};
    write_options(&first, options);
    text_format(&line, "shader %s", text_string(&first));

    struct list_reader reader = {.text = &line};
    struct shader_options again;
    const char *path;
    CHECK(list_next(&reader, &path, &again) && strcmp(path, "shader") == 0);
    write_options(&second, &again);
    CHECK(strcmp(text_string(&first), text_string(&second)) == 0);
    shader_options_free(&again);
    text_free(&first);
    text_free(&line);
    text_free(&second);
}

static void check_list(struct text *text)
{
    struct list_reader reader = {.text = text};
    struct shader_options options;
    for (const char *path; list_next(&reader, &path, &options); shader_options_free(&options)) {
        CHECK(path[0] && path[0] != '-' && reader.cause.size == 0);
        check_round_trip(&options);
    }
    CHECK(reader.cause.size > 0 ? reader.line > 0 : reader.offset >= text->size);
    text_free(&reader.cause);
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
