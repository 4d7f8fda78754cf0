/* The command line that --compiler gives, with placeholders such as {input}. */
#ifndef CLI_LOAD_TEMPLATE_H
#define CLI_LOAD_TEMPLATE_H

#include "cli/spv2mimg/words.h"
#include "report/text.h"

enum placeholder {
    PLACEHOLDER_INPUT,
    PLACEHOLDER_OUTPUT,
    PLACEHOLDER_ENTRY,
    PLACEHOLDER_STAGE,
    PLACEHOLDER_PROFILE,
    PLACEHOLDER_COUNT,
};

/* Start from {0}. */
struct template
{
    const char *text; /* as given; NULL: there is none */
    struct text copy; /* that the words point into */
    struct words words;
    bool uses[PLACEHOLDER_COUNT];
};

/* Replaces the template. On failure, writes why to `cause`. Free it either way. */
bool template_parse(struct template *template, const char *text, struct text *cause);
/* Writes one of its words. The values are not searched for more placeholders. */
void template_fill(struct text *out, const char *word, const char *const values[PLACEHOLDER_COUNT]);
void template_free(struct template *template);

#endif
