/*
 * Machine code as people paste it:
 *
 *   [0x08,0x0f,0x80,0xf0,0x00,0x00,0x40,0x00]    bytes, with or without brackets, commas and 0x
 *   0010: f0800f08 00400000                      dwords, with or without an address
 *   0x7fff0010 <main+16>: 0xf0800f08 0x00400000  the same from gdb
 *   {0xf0800f08, 0x400000}                       the same from C, or after .long
 *   080f80f000004000                             a string of bytes, as in spv2mimg's JSON
 *   image_sample ... ; f0800f08 00400000         any of these in a disassembler's comment
 */
#include "job.h"

#include <ctype.h>
#include <string.h>

enum { DWORD_DIGITS = 8 };

static bool is_separator(char c)
{
    return c == ' ' || c == ',' || c == '[' || c == ']' || c == '{' || c == '}' || c == '"' ||
           (c >= '\t' && c <= '\r');
}

/* Empty at the end. */
static struct slice next_token(struct slice *rest)
{
    const char *at = rest->at;
    while (at < rest->end && is_separator(*at))
        at++;
    struct slice token = {at, at};
    while (token.end < rest->end && !is_separator(*token.end))
        token.end++;
    rest->at = token.end;
    return token;
}

static const char *find_comment(struct slice line)
{
    const char *at = line.at;
    while (at < line.end && *at != ';' && *at != '#' &&
           !(*at == '/' && at + 1 < line.end && at[1] == '/'))
        at++;
    return at;
}

static bool is_assembly(struct slice line)
{
    struct slice first = next_token(&line);
    return memchr(first.at, '_', length_of(first)) && first.end[-1] != ':';
}

static bool is_label_or_directive(struct slice token)
{
    static const char *const directives[] = {".byte", ".long"};
    for (size_t i = 0; i < sizeof directives / sizeof *directives; i++)
        if (text_equals(token, directives[i]))
            return true;
    return token.at < token.end && token.end[-1] == ':';
}

/* `0x7fff0010 <main+16>:`. A C++ symbol may hold blanks, `#`, brackets and `>::`. */
static struct slice without_address_and_symbol(struct slice line)
{
    struct slice rest = line, address = next_token(&rest);
    drop_0x(&address);
    if (!text_begins(rest, " <") || !is_hex(address))
        return line;
    for (const char *at = rest.at + strlen(" <"); at < rest.end; at++)
        if (at[-1] == '>' && *at == ':' && (at + 1 == rest.end || is_separator(at[1])))
            return (struct slice){at + 1, rest.end};
    return line;
}

/* The line without its comment, or the comment alone; and then without a label. */
static struct hex hex_part(struct slice line)
{
    struct slice part = {line.at, find_comment(line)};
    bool in_comment = part.end < line.end && is_assembly(part);
    if (in_comment) {
        part = (struct slice){part.end + (*part.end == '/' ? 2 : 1), line.end};
        part.end = find_comment(part);
    }
    struct slice rest = part;
    if (is_label_or_directive(next_token(&rest)))
        part = rest;
    return (struct hex){.rest = part, .whole = in_comment || memchr(part.at, '[', length_of(part))};
}

enum token_kind { TOKEN_BAD, TOKEN_BYTE, TOKEN_SHORT_NUMBER, TOKEN_DWORD, TOKEN_BYTE_STRING };

/* Without 0x, only the length tells the byte order, so any other length is refused. */
static enum token_kind classify(struct slice token)
{
    bool prefixed = drop_0x(&token);
    size_t digits = length_of(token);
    if (!is_hex(token))
        return TOKEN_BAD;
    if (prefixed && digits <= DWORD_DIGITS)
        return digits <= 2 ? TOKEN_SHORT_NUMBER : TOKEN_DWORD;
    if (digits == 1 && isdigit((unsigned char)*token.at))
        return TOKEN_SHORT_NUMBER;
    if (digits == 2)
        return TOKEN_BYTE;
    if (prefixed || digits % DWORD_DIGITS)
        return TOKEN_BAD;
    return digits == DWORD_DIGITS ? TOKEN_DWORD : TOKEN_BYTE_STRING;
}

bool open_hex(struct slice line, struct hex *hex, struct slice *bad_token)
{
    *hex = hex_part(without_address_and_symbol(line));
    struct slice rest = hex->rest;
    bool bytes = false;
    while (*bad_token = next_token(&rest), length_of(*bad_token) > 0) {
        enum token_kind kind = classify(*bad_token);
        hex->dwords |= kind == TOKEN_DWORD;
        hex->strings |= kind == TOKEN_BYTE_STRING;
        bytes |= kind == TOKEN_BYTE || kind == TOKEN_BYTE_STRING;
        if (kind == TOKEN_BAD || (bytes && hex->dwords))
            return false;
    }
    return true;
}

bool next_hex_bytes(struct hex *hex, uint8_t bytes[WORD_BYTES], size_t *count)
{
    struct slice rest = hex->rest;
    while (rest.at < rest.end && is_separator(*rest.at))
        rest.at++;
    drop_0x(&rest);
    size_t digits = 0, most = hex->dwords ? DWORD_DIGITS : 2;
    while (digits < most && digits < length_of(rest) && !is_separator(rest.at[digits]))
        digits++;
    hex->rest.at = rest.at + digits;

    uint64_t value = value_of((struct slice){rest.at, hex->rest.at}, 16);
    *count = most / 2;
    for (size_t i = 0; i < *count; i++)
        bytes[i] = (uint8_t)(value >> 8 * i);
    return digits > 0;
}

size_t words_of_bytes(const uint8_t *bytes, size_t count, uint32_t words[MIMG_MAX_WORDS])
{
    size_t length = count / WORD_BYTES < MIMG_MAX_WORDS ? count / WORD_BYTES : MIMG_MAX_WORDS;
    for (size_t i = 0; i < length; i++, bytes += WORD_BYTES)
        words[i] = (uint32_t)little_endian(bytes, WORD_BYTES);
    return length;
}
