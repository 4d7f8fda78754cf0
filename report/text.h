/*
 * The buffer that every report writes into. Writing cannot fail at the call: without memory the
 * bytes are dropped and `failed` is set, for the owner to check once. Start from {0}.
 */
#ifndef REPORT_TEXT_H
#define REPORT_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

static inline bool starts_with(const char *string, const char *prefix)
{
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

/* What follows a path's last slash; all of it if there is none. */
static inline const char *file_name_of(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* 64-bit FNV-1a, continued from an earlier hash or from HASH_START. */
#define HASH_START UINT64_C(0xcbf29ce484222325)
static inline uint64_t hash_number(uint64_t hash, uint64_t number)
{
    return (hash ^ number) * UINT64_C(0x100000001b3);
}

static inline uint64_t hash_string(uint64_t hash, const char *string)
{
    for (; *string; string++)
        hash = hash_number(hash, (uint8_t)*string);
    return hash;
}

/* Copies a string to *room, which it moves past the copy. */
static inline const char *pack_string(char **room, const char *string)
{
    size_t size = strlen(string) + 1;
    *room += size;
    return memcpy(*room - size, string, size);
}

struct text {
    char *bytes;
    size_t size, capacity;
    bool failed;
    bool colour; /* whether text_style writes anything */
    /* When set, a full buffer is handed over and emptied instead of growing. */
    void (*drain)(void *owner, const char *bytes, size_t size);
    void *owner;
};

/* The slow path of text_room. */
char *text_make_room(struct text *text, size_t size);

/* Space for up to `size` bytes, or NULL. The caller adds what it used to text->size. */
static inline char *text_room(struct text *text, size_t size)
{
    if (size < text->capacity - text->size)
        return text->bytes + text->size;
    return text_make_room(text, size);
}

static inline void text_bytes(struct text *text, const void *bytes, size_t size)
{
    char *room = size ? text_room(text, size) : NULL;
    if (room) {
        memcpy(room, bytes, size);
        text->size += size;
    }
}

/* For our own words. Users' text goes through one of the escaping writers below. */
static inline void text_put(struct text *text, const char *string)
{
    text_bytes(text, string, strlen(string));
}

static inline void text_char(struct text *text, char c)
{
    text_bytes(text, &c, 1);
}

void text_number(struct text *text, uint64_t number);
/* A whole number exactly, and another to 12 digits. */
void text_real(struct text *text, double number);
/* Exactly `digits` lower-case digits, without a prefix. */
void text_hex(struct text *text, uint32_t number, unsigned digits);
/* "1 loop", "3 loops" */
void text_plural(struct text *text, uint64_t count, const char *noun);
void text_spaces(struct text *text, size_t count);
/* Slow: keep it off the path of every operation. */
void text_format(struct text *text, const char *format, ...) __attribute__((format(printf, 2, 3)));

enum style { STYLE_NONE, STYLE_BOLD, STYLE_FAINT, STYLE_RED, STYLE_GREEN, STYLE_YELLOW };
void text_style(struct text *text, enum style style);
void text_styled(struct text *text, enum style style, const char *string);

/* The escaping writers take any bytes, and give valid UTF-8 that starts no CI workflow command. */

/* One line, safe in a comment or on a terminal: "\n" and "\x1b" stand for what is not. */
void text_plain(struct text *text, const char *string);
/* The same in double quotes, with \" and \\, so that the bytes can be recovered. */
void text_quoted(struct text *text, const char *string);
/* A JSON string, or null for NULL. */
void text_json(struct text *text, const char *string);
/* A quoted CSV field that no spreadsheet takes for a formula; nothing for NULL. */
void text_csv(struct text *text, const char *string);
/* text_plain, for inside Markdown's backticks or fenced code. */
void text_markdown(struct text *text, const char *string, bool in_table);
/* The text of a GitHub workflow command, or one of its properties. */
void text_github(struct text *text, const char *string, bool property);

/* Copies at most cap - 1 bytes and a NUL to `brief`, ending a longer string in "...". */
const char *text_abridge(const char *string, char *brief, size_t cap);
/* Of UTF-8. */
size_t count_characters(const char *bytes, size_t size);

/* The contents as a C string, valid until the next write; "" after a failure. */
const char *text_string(struct text *text);
/* Hands what is left to the drain. */
void text_flush(struct text *text);
/* Gives the memory back. The buffer can still be used, and remembers a failure. */
void text_free(struct text *text);
/* The same for several. It is false if any of them has failed. */
#define TEXTS_FREE(...) texts_free((struct text *const[]){__VA_ARGS__, NULL})
bool texts_free(struct text *const *texts);

#endif
