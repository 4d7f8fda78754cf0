#include "cli/spv2mimg/load/embedded.h"

#include "cli/spv2mimg/containers/outline.h"
#include "cli/spv2mimg/message.h"
#include "cli/spv2mimg/words.h"

#include <stdlib.h>

enum { SWAPPED_MAGIC = 0x03022307 };

static const struct notation {
    int base;      /* as for strtoull */
    unsigned size; /* of a number, in bytes */
} notations[] = {
    {0, WORD_SIZE},  /* 0x07230203, as glslang and glslc write it */
    {0, 1},          /* 0x03, 0x02 or 3, 2, as xxd -i and DXC do */
    {16, WORD_SIZE}, /* 07230203, as od does */
};

/* Skips blanks, commas and C's comments. */
static const char *skip_separators(const char *at)
{
    while (at += strspn(at, " \t\r\n,"), *at == '/' && skip_lexeme(at) > at + 1)
        at = skip_lexeme(at);
    return at;
}

static const char *skip_token(const char *at)
{
    if (!is_word_character(*at))
        return skip_separators(at + 1);
    while (is_word_character(*at))
        at++;
    return skip_separators(at);
}

/* Reads the token at *at and moves on, if it is a number of the notation. */
static bool read_number(const char **at, struct notation notation, uint32_t *number)
{
    if (!isxdigit((unsigned char)**at))
        return false;
    char *end;
    unsigned long long value = strtoull(*at, &end, notation.base);
    const char *after_suffix = end + strspn(end, "uUlL");
    if (end == *at || is_word_character(*after_suffix) || value >> notation.size * 8)
        return false;
    *number = (uint32_t)value;
    *at = skip_separators(after_suffix);
    return true;
}

/* A lone magic number is only a constant, so a whole header must be there. */
static bool starts_module(const char *at, struct notation notation)
{
    uint32_t first_word = 0, number;
    for (unsigned size = 0; size < HEADER_SIZE; size += notation.size) {
        if (!read_number(&at, notation, &number))
            return false;
        if (size < WORD_SIZE)
            first_word |= number << size * 8;
        if (size + notation.size == WORD_SIZE && first_word != SpvMagicNumber &&
            first_word != SWAPPED_MAGIC)
            return false;
    }
    return true;
}

/* Moves *at to the next module. Returns its notation, or NULL if there is none. */
static const struct notation *find_module(const char **at)
{
    for (*at = skip_separators(*at); **at; *at = skip_token(*at))
        for (size_t i = 0; i < sizeof notations / sizeof *notations; i++)
            if (starts_module(*at, notations[i]))
                return &notations[i];
    return NULL;
}

static size_t line_of(const char *text, const char *at)
{
    size_t line = 1;
    for (; text < at; text++)
        line += *text == '\n';
    return line;
}

static bool check_rest(const char *text, const char *at, struct text *cause)
{
    if (*at && !strchr("}])", *at))
        return fail(cause, "line %zu: the embedded module holds what is not one of its numbers",
                    line_of(text, at));
    if (find_module(&at))
        return fail(cause, "line %zu: a second module starts here, but a file can hold only one",
                    line_of(text, at));
    return true;
}

enum embedded read_embedded(const char *text, struct text *module, struct text *cause)
{
    const char *at = text;
    const struct notation *notation = find_module(&at);
    if (!notation)
        return EMBEDDED_NONE;
    module->size = 0;
    module->failed = false;
    for (uint32_t number; read_number(&at, *notation, &number);)
        for (unsigned byte = 0; byte < notation->size; byte++)
            text_char(module, (char)(number >> byte * 8));
    bool read = module->failed ? fail(cause, NO_MEMORY) : check_rest(text, at, cause);
    return read ? EMBEDDED_READ : EMBEDDED_FAILED;
}
