#include "cli/spv2mimg/words.h"

#include "cli/spv2mimg/message.h"
#include "report/array.h"

#include <ctype.h>

#define BLANKS " \t"

bool words_add(struct words *words, const char *word)
{
    const char **items = array_grow(words->items, words->count, &words->capacity, sizeof *items);
    if (!items)
        return false;
    words->items = items;
    items[words->count++] = word;
    return true;
}

static int order_words(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void words_sort(struct words *words)
{
    array_sort(words->items, words->count, sizeof *words->items, order_words);
}

/* Ends the word and removes its quotes. Returns what follows it, or NULL if a quote is left open.
 */
static char *cut_word(char *in)
{
    char *out = in, quote = '\0';
    for (; *in && (quote || !strchr(BLANKS, *in)); in++) {
        if (*in == quote)
            quote = '\0';
        else if (!quote && (*in == '"' || *in == '\''))
            quote = *in;
        else
            *out++ = *in;
    }
    char *rest = *in ? in + 1 : in;
    *out = '\0';
    return quote ? NULL : rest;
}

const char *words_split(struct words *words, char *line)
{
    for (;;) {
        char *word = line + strspn(line, BLANKS);
        if (!*word || *word == '#')
            return NULL;
        line = cut_word(word);
        if (!line)
            return "a quote is not closed";
        if (!words_add(words, word))
            return NO_MEMORY;
    }
}

const char *read_decimal(const char *text, char after, uint32_t *number)
{
    char *end;
    unsigned long long value = strtoull(text, &end, 10);
    *number = (uint32_t)value;
    return isdigit((unsigned char)text[0]) && value <= UINT32_MAX && *end == after ? end + 1 : NULL;
}

bool is_constant_value(const char *text)
{
    char *end;
    (void)strtod(text, &end);
    bool number = end != text && *end == '\0' && !isspace((unsigned char)text[0]);
    return number || strcmp(text, "true") == 0 || strcmp(text, "false") == 0;
}
