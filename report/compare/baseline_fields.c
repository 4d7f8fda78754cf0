#include "report/compare/baseline_fields.h"

#include <ctype.h>
#include <stdlib.h>

bool skip_prefix(char **text, const char *prefix)
{
    bool found = starts_with(*text, prefix);
    if (found)
        *text += strlen(prefix);
    return found;
}

static bool read_number(char **text, uint64_t most, uint64_t *number)
{
    if (!isdigit((unsigned char)**text))
        return false;
    *number = strtoull(*text, text, 10);
    return *number <= most;
}

bool read_count(char **text, uint64_t most, uint64_t *count)
{
    return read_number(text, most, count) && *count > 0;
}

char *next_word(char **text)
{
    char *word = *text + strspn(*text, BLANKS), *end = word + strcspn(word, BLANKS);
    *text = end + (*end != '\0');
    *end = '\0';
    return word;
}

bool is_slot(char *word)
{
    uint64_t number;
    do {
        if (!(skip_prefix(&word, "-") || read_number(&word, UINT32_MAX, &number)) ||
            !skip_prefix(&word, ".") ||
            !(skip_prefix(&word, "-") || read_number(&word, UINT32_MAX, &number)))
            return false;
    } while (skip_prefix(&word, "|"));
    return word[0] == '\0';
}

bool read_amount(char *word, const char *key, struct amount *amount)
{
    uint64_t number, nesting = 1;
    if (!skip_prefix(&word, key) || !read_number(&word, SPV2MIMG_SATURATED, &number))
        return false;
    if (word[0] == '\0') {
        amount->known = (double)number;
        return true;
    }
    if (number > 0 && skip_prefix(&word, "+")) {
        amount->known = (double)number;
        if (!read_number(&word, SPV2MIMG_SATURATED, &number))
            return false;
    }
    if (number == 0 || !skip_prefix(&word, "?") ||
        (skip_prefix(&word, "^") && !read_count(&word, UINT32_MAX, &nesting)))
        return false;
    amount->open = (double)number;
    amount->nesting = (uint32_t)nesting;
    return word[0] == '\0';
}

static bool read_dwords(char *word, const char *key, uint32_t *dwords)
{
    uint64_t number;
    if (!skip_prefix(&word, key) || !read_count(&word, UINT8_MAX, &number))
        return false;
    *dwords = (uint32_t)number;
    return word[0] == '\0';
}

bool read_variant(char *line, struct entry *entry, struct text *scratch)
{
    char *word = next_word(&line);
    for (enum entry_class class = REFUSED; class < CLASS_COUNT; class ++)
        if (strcmp(word, class_name(class)) == 0)
            entry->class = class;
    if (entry->class != COUNTED)
        word = next_word(&line);
    entry->nonuniform_missing = strcmp(word, NONUNIFORM_MISSING) == 0;
    if (entry->nonuniform_missing)
        word = next_word(&line);

    scratch->size = 0;
    for (; word[0] && !strchr(word, '='); word = next_word(&line))
        text_format(scratch, "%s%s", scratch->size ? " " : "", word);
    entry->variant = text_string(scratch);
    for (const char *c = entry->variant; *c; c++)
        if (!isprint((unsigned char)*c) || *c == '#') /* text_plain would change it */
            return false;
    if (entry->class == WARNING || starts_with(entry->variant, "Op"))
        return entry->variant[0] && word[0] == '\0';

    bool instruction =
        starts_with(entry->variant, "image_") || starts_with(entry->variant, "buffer_");
    if (!instruction || !read_dwords(word, "address=", &entry->address_dwords) ||
        !read_dwords(next_word(&line), "data=", &entry->data_dwords))
        return false;
    word = next_word(&line);
    entry->waterfall = strcmp(word, "waterfall") == 0;
    return (entry->waterfall ? next_word(&line) : word)[0] == '\0';
}

/* Those after the depth are left out when they are 0. */
static const char *const measure_keys[MEASURE_COUNT] = {
    "instructions=", "address=",     "data=",           "waterfalls=",
    "depth=",        "texel_bytes=", "buffer_accesses="};

void write_measures(struct text *out, const struct cost *cost)
{
    for (enum measure i = 0; i < measure_count(cost); i++) {
        if (i > DEPTH && amount_size(cost->of[i]) == 0)
            continue;
        text_format(out, " %s", measure_keys[i]);
        amount_write(out, cost->of[i]);
    }
}

bool read_measures(char *line, struct cost *cost)
{
    char *word = next_word(&line);
    for (enum measure i = 0; i < measure_count(cost); i++) {
        if (i > DEPTH && !starts_with(word, measure_keys[i]))
            continue;
        if (!read_amount(word, measure_keys[i], &cost->of[i]))
            return false;
        word = next_word(&line);
        cost->is_whole |= i + 1 == DEPTH && word[0];
    }
    return word[0] == '\0';
}
