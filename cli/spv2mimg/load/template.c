#include "cli/spv2mimg/load/template.h"

#include "cli/spv2mimg/message.h"

#include <stdlib.h>

static const char *const placeholders[PLACEHOLDER_COUNT] = {
    [PLACEHOLDER_INPUT] = "{input}",     [PLACEHOLDER_OUTPUT] = "{output}",
    [PLACEHOLDER_ENTRY] = "{entry}",     [PLACEHOLDER_STAGE] = "{stage}",
    [PLACEHOLDER_PROFILE] = "{profile}",
};

/* PLACEHOLDER_COUNT if none starts here. */
static enum placeholder placeholder_at(const char *text)
{
    enum placeholder which = 0;
    while (which < PLACEHOLDER_COUNT && !starts_with(text, placeholders[which]))
        which++;
    return which;
}

/* Braces around anything but a lower-case name are plain text. */
static bool find_placeholders(struct template *template, const char *word, struct text *cause)
{
    for (const char *brace = word; (brace = strchr(brace, '{')); brace++) {
        enum placeholder which = placeholder_at(brace);
        size_t size = strspn(brace + 1, "abcdefghijklmnopqrstuvwxyz");
        if (which < PLACEHOLDER_COUNT)
            template->uses[which] = true;
        else if (size > 0 && brace[size + 1] == '}')
            return fail(cause,
                        "--compiler takes {input}, {output}, {entry}, {stage} and {profile}, not "
                        "'%.*s'",
                        (int)size + 2, brace);
    }
    return true;
}

bool template_parse(struct template *template, const char *text, struct text *cause)
{
    template_free(template);
    *template = (struct template){.text = text};
    text_bytes(&template->copy, text, strlen(text) + 1);
    const char *fault = template->copy.failed
                            ? NO_MEMORY
                            : words_split(&template->words, template->copy.bytes, NULL);
    if (fault)
        return fail(cause, "--compiler: %s", fault);
    for (size_t i = 1; i < template->words.count; i++)
        if (!find_placeholders(template, template->words.items[i], cause))
            return false;
    return (template->uses[PLACEHOLDER_INPUT] && template->uses[PLACEHOLDER_OUTPUT]) ||
           fail(cause, "--compiler needs a program, {input} and {output}, as in "
                       "'glslc -g {input} -o {output}'");
}

void template_fill(struct text *out, const char *word, const char *const values[PLACEHOLDER_COUNT])
{
    while (*word) {
        enum placeholder which = placeholder_at(word);
        if (which == PLACEHOLDER_COUNT) {
            text_char(out, *word++);
        } else {
            text_put(out, values[which]);
            word += strlen(placeholders[which]);
        }
    }
}

void template_free(struct template *template)
{
    text_free(&template->copy);
    free(template->words.items);
}
