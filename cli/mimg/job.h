/* What the files of the mimg program share. */
#ifndef CLI_MIMG_JOB_H
#define CLI_MIMG_JOB_H

#include "mimg.h"

#include <string.h>

enum { MAX_LINE_BYTES = 1 << 20, OUTPUT_BYTES = 1 << 16, WORD_BYTES = 4 };

struct slice {
    const char *at, *end;
};

static inline size_t length_of(struct slice text)
{
    return (size_t)(text.end - text.at);
}

static inline bool text_begins(struct slice text, const char *start)
{
    return length_of(text) >= strlen(start) && memcmp(text.at, start, strlen(start)) == 0;
}

static inline bool text_equals(struct slice text, const char *whole)
{
    return length_of(text) == strlen(whole) && text_begins(text, whole);
}

struct job {
    const struct mimg_target *target;
    const char *path; /* of the input, for messages */
    bool fields;
    bool failed;
    bool shares_output; /* stdout and stderr go to one place, so their order shows */
    size_t output_length;
    char output[OUTPUT_BYTES];
};

/* The commands: encode.c and decode.c */

struct lines;

void encode_lines(struct job *job, struct lines *lines);
void decode_lines(struct job *job, struct lines *lines);

/* Input: lines.c */

struct lines {
    int file;
    size_t number; /* of the line last returned */
    bool at_eof;
    struct slice unread;
    char buffer[MAX_LINE_BYTES + 2];
};

void start_lines(struct lines *lines, int file);
/* Gives the next line without its ending. Reports a line that is too long, or a failed read. */
bool next_line(struct job *job, struct lines *lines, struct slice *line);

/* Hex text: hex.c */

struct hex {
    struct slice rest;
    bool dwords;  /* some token is a dword, so a short one is too */
    bool strings; /* some token is a string of bytes */
    bool whole;   /* its bytes do not run on from or into another line */
};

/* The bytes that a line spells, or the comment of a line of assembly. Else false, and the token. */
bool open_hex(struct slice line, struct hex *hex, struct slice *bad_token);
/* False at the end. */
bool next_hex_bytes(struct hex *hex, uint8_t bytes[WORD_BYTES], size_t *count);
/* Whole little-endian words, at most MIMG_MAX_WORDS. Returns their number. */
size_t words_of_bytes(const uint8_t *bytes, size_t count, uint32_t words[MIMG_MAX_WORDS]);

/* Output: output.c and fields.c */

#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

enum severity { SEVERITY_NOTE, SEVERITY_WARNING, SEVERITY_ERROR };

/* Line 0 is the whole file. An error makes the job fail. */
PRINTF_LIKE(4)
void report(struct job *job, size_t line, enum severity severity, const char *format, ...);

struct quotation {
    char text[288];
};

/* The start of a text, with anything unprintable escaped. */
struct quotation quote(struct slice text);

/* The instruction's line and its warnings; with --fields, also its fields and roles. */
void write_instruction(struct job *job, size_t line, const struct mimg_inst *inst,
                       const uint32_t *words, size_t count);
/* One call writes at most MIMG_MAX_TEXT bytes. */
PRINTF_LIKE(2) void write_format(struct job *job, const char *format, ...);
void flush_output(struct job *job);

void write_fields(struct job *job, const uint32_t *words, size_t count);
void write_roles(struct job *job, const struct mimg_inst *inst);

#endif
