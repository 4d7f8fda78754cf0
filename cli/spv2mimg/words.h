/* Lists of strings that belong to someone else, and the reading of single words. */
#ifndef CLI_WORDS_H
#define CLI_WORDS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Start from {0}, and free `items`. */
struct words {
    const char **items;
    size_t count, capacity;
};

/* Returns false without memory. */
bool words_add(struct words *words, const char *word);
void words_sort(struct words *words);

/*
 * Adds the words of a line, which is overwritten. Blanks part them, except within '' or "", and a
 * word that starts with # starts a comment. Backslashes are plain, for Windows' paths. Returns
 * NULL, or what is wrong.
 */
const char *words_split(struct words *words, char *line);

/* A decimal number that `after` follows. Returns what comes next, or NULL. */
const char *read_decimal(const char *text, char after, uint32_t *number);
/* A number, "true" or "false". */
bool is_constant_value(const char *text);

#endif
