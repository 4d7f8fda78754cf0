/* Lists of strings that belong to someone else, and the reading of single words. */
#ifndef CLI_WORDS_H
#define CLI_WORDS_H

#include "report/text.h"

#include <ctype.h>

/* Start from {0}, and free `items`. */
struct words {
    const char **items;
    size_t count, capacity;
};

/* Returns false without memory. */
bool words_add(struct words *words, const char *word);
bool words_have(const struct words *words, const char *word);
void words_sort(struct words *words);
/* Once they are sorted: their own copy of the word, or NULL. */
const char *words_search(const struct words *words, const char *word);
/* For qsort and bsearch. */
int order_words(const void *a, const void *b);

/*
 * These use a list as the owner of blocks from malloc. Each returns the block, or NULL without
 * memory.
 */
void *blocks_add(struct words *blocks, void *block);
/* The first `size` bytes of one string, and then the other. */
char *blocks_join(struct words *blocks, const char *start, size_t size, const char *end);
/* The buffer's contents, as a string. */
char *blocks_copy(struct words *blocks, struct text *text);
void blocks_free(struct words *blocks);

/* Strings that follow each other in a buffer, each with its NUL. */
static inline void add_packed(struct text *strings, const char *string)
{
    text_bytes(strings, string, strlen(string) + 1);
}

static inline const char *next_packed(const char **strings)
{
    const char *string = *strings;
    *strings += strlen(string) + 1;
    return string;
}

/*
 * Adds the words of a line, which is overwritten. Blanks part them, except within '' or "", and a
 * word that starts with # starts a comment. Backslashes are plain, for Windows' paths. Unless
 * NULL, `unquoted` gets the same words at the same offsets, with '_' for each quoted character.
 * Returns NULL, or what is wrong.
 */
const char *words_split(struct words *words, char *line, char *unquoted);
/* Ends the field that *rest starts with, and moves past its separator. "" stands for NUL. */
char *cut_field(char **rest, const char *separators);
/* A shell's completion puts one after a folder. */
char *without_last_slash(char *path);

/* In C's syntax: past the comment or string that starts here, or else past one character. */
const char *skip_lexeme(const char *at);

static inline bool is_word_character(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

/* A decimal number that `after` follows. Returns what comes next, or NULL. */
const char *read_decimal(const char *text, char after, uint32_t *number);
/* Digits, with a point or without. Returns what comes next, or NULL. */
const char *read_fraction(const char *text, double *number);
/* A number, "true" or "false". */
bool is_constant_value(const char *text);

#endif
