#include "report/text.h"

#include "support/digits.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

/* A drained buffer is large enough for few system calls, and small enough for few page faults. */
enum { FIRST_CAPACITY = 256, DRAINED_CAPACITY = 32 << 10, DRAINED_LIMIT = 128 << 10 };

char *text_make_room(struct text *text, size_t size)
{
    if (text->drain && text->capacity >= DRAINED_LIMIT)
        text_flush(text);
    if (size < text->capacity - text->size)
        return text->bytes + text->size;

    size_t capacity = text->capacity * 2;
    if (capacity == 0)
        capacity = text->drain ? DRAINED_CAPACITY : FIRST_CAPACITY;
    if (capacity <= text->size + size)
        capacity = text->size + size + 1;
    char *bytes = text->failed ? NULL : realloc(text->bytes, capacity);
    if (!bytes) {
        text->failed = true;
        return NULL;
    }
    text->bytes = bytes;
    text->capacity = capacity;
    return bytes + text->size;
}

void text_number(struct text *text, uint64_t number)
{
    unsigned digits = digits_needed(number, 10);
    char *room = text_room(text, digits);
    if (!room)
        return;
    text->size += digits;
    digits_before(room + digits, number, 10, digits);
}

void text_real(struct text *text, double number)
{
    if (number >= 0 && number < (double)INT64_MAX && number == (double)(uint64_t)number)
        text_number(text, (uint64_t)number);
    else
        text_format(text, "%.12g", number);
}

void text_hex(struct text *text, uint32_t number, unsigned digits)
{
    char *room = text_room(text, digits);
    if (!room)
        return;
    text->size += digits;
    digits_before(room + digits, number, 16, digits);
}

void text_plural(struct text *text, uint64_t count, const char *noun)
{
    text_number(text, count);
    text_char(text, ' ');
    text_put(text, noun);
    if (count != 1)
        text_char(text, 's');
}

void text_spaces(struct text *text, size_t count)
{
    while (count-- > 0)
        text_char(text, ' ');
}

void text_format(struct text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);

    char *room = text_room(text, size + 1);
    if (!room)
        return;
    va_start(arguments, format);
    vsnprintf(room, size + 1, format, arguments);
    va_end(arguments);
    text->size += size;
}

void text_style(struct text *text, enum style style)
{
    static const char codes[][8] = {
        [STYLE_NONE] = "\033[0m", [STYLE_BOLD] = "\033[1m",   [STYLE_FAINT] = "\033[2m",
        [STYLE_RED] = "\033[31m", [STYLE_GREEN] = "\033[32m", [STYLE_YELLOW] = "\033[33m",
    };
    if (text->colour)
        text_put(text, codes[style]);
}

void text_styled(struct text *text, enum style style, const char *string)
{
    text_style(text, style);
    text_put(text, string);
    text_style(text, STYLE_NONE);
}

static bool continues_character(char byte)
{
    return (byte & 0xc0) == 0x80;
}

const char *text_abridge(const char *string, char *brief, size_t cap)
{
    size_t size = strnlen(string, cap);
    if (size < cap)
        return memcpy(brief, string, size + 1);
    size = cap - sizeof "...";
    while (size > 0 && continues_character(string[size]))
        size--;
    memcpy(brief, string, size);
    memcpy(brief + size, "...", sizeof "...");
    return brief;
}

size_t count_characters(const char *bytes, size_t size)
{
    size_t width = 0;
    for (size_t i = 0; i < size; i++)
        width += !continues_character(bytes[i]);
    return width;
}

const char *text_string(struct text *text)
{
    /* text_room always leaves one byte spare. */
    if (text->failed || !text->bytes)
        return "";
    text->bytes[text->size] = '\0';
    return text->bytes;
}

void text_flush(struct text *text)
{
    if (text->size > 0)
        text->drain(text->owner, text->bytes, text->size);
    text->size = 0;
}

void text_free(struct text *text)
{
    free(text->bytes);
    text->bytes = NULL;
    text->size = text->capacity = 0;
}

bool texts_free(struct text *const *texts)
{
    bool whole = true;
    for (; *texts; texts++) {
        whole &= !(*texts)->failed;
        text_free(*texts);
    }
    return whole;
}
