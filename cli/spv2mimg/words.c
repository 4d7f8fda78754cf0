#include "cli/spv2mimg/words.h"

#include "cli/spv2mimg/message.h"
#include "report/array.h"

#define BLANKS " \t"

bool words_add(struct words *words, const char *word)
{
    return LIST_PUSH(words, word);
}

bool words_have(const struct words *words, const char *word)
{
    for (size_t i = 0; i < words->count; i++)
        if (strcmp(words->items[i], word) == 0)
            return true;
    return false;
}

int order_words(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void words_sort(struct words *words)
{
    array_sort(words->items, words->count, sizeof *words->items, order_words);
}

const char *words_search(const struct words *words, const char *word)
{
    const char **found =
        words->count ? bsearch(&word, words->items, words->count, sizeof word, order_words) : NULL;
    return found ? *found : NULL;
}

void *blocks_add(struct words *blocks, void *block)
{
    if (block && words_add(blocks, block))
        return block;
    free(block);
    return NULL;
}

char *blocks_join(struct words *blocks, const char *start, size_t size, const char *end)
{
    char *whole = malloc(size + strlen(end) + 1);
    if (whole) {
        memcpy(whole, start, size);
        memcpy(whole + size, end, strlen(end) + 1);
    }
    return blocks_add(blocks, whole);
}

char *blocks_copy(struct words *blocks, struct text *text)
{
    const char *string = text_string(text);
    return text->failed ? NULL : blocks_join(blocks, "", 0, string);
}

void blocks_free(struct words *blocks)
{
    for (size_t i = 0; i < blocks->count; i++)
        free((void *)blocks->items[i]);
    free(blocks->items);
    *blocks = (struct words){0};
}

/* Ends the word and removes its quotes. Returns what follows, or NULL if a quote is left open. */
static char *cut_word(char *word, char *unquoted)
{
    char *in = word, quote = '\0';
    size_t size = 0;
    for (; *in && (quote || !strchr(BLANKS, *in)); in++) {
        if (*in == quote) {
            quote = '\0';
        } else if (!quote && (*in == '"' || *in == '\'')) {
            quote = *in;
        } else {
            if (unquoted)
                unquoted[size] = (char)(quote ? '_' : *in);
            word[size++] = *in;
        }
    }
    char *rest = *in ? in + 1 : in;
    word[size] = '\0';
    if (unquoted)
        unquoted[size] = '\0';
    return quote ? NULL : rest;
}

const char *words_split(struct words *words, char *line, char *unquoted)
{
    for (char *rest = line;;) {
        char *word = rest + strspn(rest, BLANKS);
        if (!*word || *word == '#')
            return NULL;
        rest = cut_word(word, unquoted ? unquoted + (word - line) : NULL);
        if (!rest)
            return "a quote is not closed";
        if (!words_add(words, word))
            return NO_MEMORY;
    }
}

char *cut_field(char **rest, const char *separators)
{
    char *field = *rest, *end = field + strcspn(field, separators);
    *rest = end + (*end || (!*separators && *field));
    *end = '\0';
    return field;
}

char *without_last_slash(char *path)
{
    size_t size = strlen(path);
    if (size > 1 && path[size - 1] == '/')
        path[size - 1] = '\0';
    return path;
}

const char *skip_lexeme(const char *at)
{
    if (starts_with(at, "//"))
        return at + strcspn(at, "\n");
    if (*at == '"') {
        at += 1 + strcspn(at + 1, "\"\n");
        return at + (*at == '"');
    }
    const char *end = starts_with(at, "/*") ? strstr(at + strlen("/*"), "*/") : at;
    return !end ? at + strlen(at) : end == at ? at + 1 : end + strlen("*/");
}

const char *read_fraction(const char *text, double *number)
{
    char *end;
    *number = strtod(text, &end);
    return end != text && end == text + strspn(text, "0123456789.") ? end : NULL;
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
