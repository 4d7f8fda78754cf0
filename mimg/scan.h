/* The tokens of a line of assembly. */
#ifndef MIMG_SCAN_H
#define MIMG_SCAN_H

#include "internal.h"

#include <string.h>

struct scanner {
    const char *at, *end;
};

struct word {
    const char *text;
    size_t length;
};

/* NUL at the end. */
static inline char peek(const struct scanner *scanner)
{
    if (scanner->at == scanner->end)
        return '\0';
    return *scanner->at;
}

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool is_word_character(char c)
{
    /* A bit for each of . 0-9 A-Z _ a-z */
    static const uint64_t set[4] = {UINT64_C(0x03ff400000000000), UINT64_C(0x07fffffe87fffffe)};
    return set[(unsigned char)c / 64] >> (unsigned char)c % 64 & 1;
}

static inline bool starts_with(struct word word, const char *prefix)
{
    return word.length >= strlen(prefix) && memcmp(word.text, prefix, strlen(prefix)) == 0;
}

static inline bool equals(struct word word, const char *text)
{
    return word.length == strlen(text) && starts_with(word, text);
}

static inline bool is_name(struct word word, const struct name *name)
{
    return word.length == name->length && word.text[0] == name->text[0] &&
           memcmp(word.text, name->text, word.length) == 0;
}

static inline char to_lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

static inline bool is_name_in_any_case(struct word word, const struct name *name)
{
    if (word.length != name->length)
        return false;
    for (size_t i = 0; i < word.length; i++)
        if (word.text[i] != name->text[i] && to_lower(word.text[i]) != to_lower(name->text[i]))
            return false;
    return true;
}

static inline bool drop_prefix(struct word *word, const char *prefix)
{
    if (!starts_with(*word, prefix))
        return false;
    *word = (struct word){word->text + strlen(prefix), word->length - strlen(prefix)};
    return true;
}

static inline bool take_text(struct scanner *scanner, const char *text)
{
    if (!starts_with((struct word){scanner->at, (size_t)(scanner->end - scanner->at)}, text))
        return false;
    scanner->at += strlen(text);
    return true;
}

/* Passes a comment, or a no-break space from a web page. False if neither is next. */
static inline bool skip_unusual_blank(struct scanner *scanner)
{
    struct scanner rest = *scanner;
    if (take_text(&rest, ";") || take_text(&rest, "//")) {
        rest.at = rest.end;
    } else if (take_text(&rest, "/*")) {
        while (!take_text(&rest, "*/"))
            if (rest.at++ == rest.end)
                return false;
    } else if (!take_text(&rest, "\xc2\xa0")) {
        return false;
    }
    *scanner = rest;
    return true;
}

static inline void skip_blanks(struct scanner *scanner)
{
    for (;;) {
        char c = peek(scanner);
        if (c == ' ' || (c >= '\t' && c <= '\r'))
            scanner->at++;
        else if ((c != ';' && c != '/' && c != '\xc2') || !skip_unusual_blank(scanner))
            return;
    }
}

/* Takes a mark that may follow blanks. Takes nothing if it is not next. */
static inline bool take(struct scanner *scanner, char mark)
{
    struct scanner rest = *scanner;
    if (peek(&rest) != mark)
        skip_blanks(&rest);
    if (peek(&rest) != mark)
        return false;
    scanner->at = rest.at + 1;
    return true;
}

static inline struct word take_word(struct scanner *scanner)
{
    const char *start = scanner->at, *at = start;
    while (at < scanner->end && is_word_character(*at))
        at++;
    scanner->at = at;
    return (struct word){start, (size_t)(at - start)};
}

/* 16 or more for any other character. */
static inline unsigned digit_value(char c)
{
    return is_digit(c) ? (unsigned)(c - '0') : (unsigned char)((c | 0x20) - 'a') + 10u;
}

/* False without a digit, and for a number of over 60 bits, which no field could use. */
static inline bool take_digits(struct scanner *scanner, unsigned base, uint64_t *number)
{
    const char *start = scanner->at, *at = start;
    uint64_t value = 0;
    for (; at < scanner->end && digit_value(*at) < base; at++) {
        value = value * base + digit_value(*at);
        if (value >> 60)
            return false;
    }
    scanner->at = at;
    *number = value;
    return at > start;
}

/* As in C, with 0b besides. A word may follow without a blank, as in `offset:16glc`. */
static inline bool take_literal(struct scanner *scanner, uint64_t *number)
{
    unsigned base = 8;
    if (peek(scanner) != '0')
        base = 10;
    else if (take_text(scanner, "0x") || take_text(scanner, "0X"))
        base = 16;
    else if (take_text(scanner, "0b") || take_text(scanner, "0B"))
        base = 2;
    if (!take_digits(scanner, base, number))
        return false;
    while ((peek(scanner) | 0x20) == 'u' || (peek(scanner) | 0x20) == 'l')
        scanner->at++;
    return !is_digit(peek(scanner)) && peek(scanner) != '.';
}

/* On failure, `in` is left somewhere inside the expression. */
bool mimg_take_expression(struct scanner *in, uint64_t *value);

/* A negative value comes as a very large one. Takes nothing if no whole expression is next. */
static inline bool take_number(struct scanner *scanner, uint64_t *number)
{
    /* Nearly every number is a bare literal, with a mark or a word after it. */
    struct scanner rest = *scanner;
    if (take_literal(&rest, number)) {
        char next = peek(&rest);
        if (next == ':' || next == ']' ||
            (next == ' ' && rest.end - rest.at > 1 && is_word_character(rest.at[1]))) {
            *scanner = rest;
            return true;
        }
    }
    rest = *scanner;
    if (!mimg_take_expression(&rest, number))
        return false;
    *scanner = rest;
    return true;
}

#endif
