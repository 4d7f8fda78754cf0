/* Parts of an input, which has no NUL at its end. */
#ifndef CLI_MIMG_SLICE_H
#define CLI_MIMG_SLICE_H

#include <ctype.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

struct slice {
    const char *at, *end;
};

static inline struct slice slice_of(const char *string)
{
    return (struct slice){string, string + strlen(string)};
}

static inline size_t length_of(struct slice text)
{
    return (size_t)(text.end - text.at);
}

static inline bool text_begins(struct slice text, const char *start)
{
    return length_of(text) >= strlen(start) && memcmp(text.at, start, strlen(start)) == 0;
}

/* Moves past the string, if the text begins with it. */
static inline bool drop_start(struct slice *text, const char *start)
{
    bool found = text_begins(*text, start);
    text->at += found ? strlen(start) : 0;
    return found;
}

static inline bool text_equals(struct slice text, const char *whole)
{
    return length_of(text) == strlen(whole) && text_begins(text, whole);
}

/* Where the string first starts in the text, or else the text's end. */
static inline const char *find_text(struct slice text, const char *string)
{
    for (const char *at; (at = memchr(text.at, string[0], length_of(text))); text.at = at + 1)
        if (text_begins((struct slice){at, text.end}, string))
            return at;
    return text.end;
}

static inline bool drop_0x(struct slice *token)
{
    bool prefixed = length_of(*token) > 2 && token->at[0] == '0' && (token->at[1] | 0x20) == 'x';
    token->at += prefixed ? 2 : 0;
    return prefixed;
}

static inline bool is_hex(struct slice digits)
{
    for (const char *at = digits.at; at < digits.end; at++)
        if (!isxdigit((unsigned char)*at))
            return false;
    return true;
}

/* Needs hex digits. A value of over 64 bits wraps around. */
static inline uint64_t value_of(struct slice digits, unsigned radix)
{
    uint64_t value = 0;
    for (const char *at = digits.at; at < digits.end; at++)
        value = value * radix + (uint64_t)((*at & 0xf) + (*at > '9' ? 9 : 0));
    return value;
}

static inline uint64_t little_endian(const void *bytes, unsigned size)
{
    uint64_t value = 0;
    while (size-- > 0)
        value = value << 8 | ((const uint8_t *)bytes)[size];
    return value;
}

#endif
