/*
 * The one rule that finds machine code in a line of any tool's output.
 *
 * A *run* is a series of hex numbers of one width, with only blanks, commas and quotes between
 * them. It is code if it starts the line or a comment, follows an address, or opens a list that
 * goes on in the next line:
 *
 *   0000020 f0800f08 00400000                       od; xxd and hexdump print other widths
 *   image_sample ... ; f0800f08 00400000            RADV
 *   image_sample ... // 000104: F0800F08 00400000   llvm-objdump, AMD's tools
 *   pgm[3@0x800120400 + 0x10] = 0xf0800f08 ...      umr
 *
 * Any other run is an *excerpt*: an operand, a hash, or the words that a log quotes.
 */
#ifndef CLI_MIMG_SCAN_RUNS_H
#define CLI_MIMG_SCAN_RUNS_H

#include "cli/mimg/slice.h"

enum { WIDEST_NUMBER = 8 }; /* of a dump, in bytes */

enum byte_order { ORDER_UNKNOWN, ORDER_AS_WRITTEN, ORDER_LITTLE_ENDIAN };

/* What one line cannot tell about a dump. */
struct dump_style {
    unsigned address_radix;    /* of a first column that has no colon; 0 if there is none */
    bool decimal_before_colon; /* as `xxd -d` prints addresses */
    enum byte_order order;     /* of the bytes within a number */
};

struct run {
    struct slice text;
    size_t digits; /* of its widest number */
    size_t size;   /* in bytes */
    bool prefixed; /* with 0x, so that leading zeros may be missing */
    bool octal;
    enum byte_order order;
    bool has_characters;    /* the same bytes follow as text, as in xxd's last column */
    bool characters_settle; /* and they agree with this byte order alone */
    bool is_code, follows_address;
};

/* Where a run stands, which decides whether it is code. */
enum position { AT_START, AFTER_DIRECTIVE, IN_COMMENT, IN_PROSE };

struct line_reader {
    struct slice line, rest;
    struct dump_style style;
    enum position position;
    bool is_comment;      /* the whole line */
    bool after_address;   /* nothing has come since */
    struct slice address; /* the digits of the last one; NULL before any */
    unsigned address_radix;
    struct slice symbol; /* in `0010 <main>:` */
};

/* style.c */
struct dump_style find_style(struct slice text);

/* Lines end in LF, CRLF or CR. False at the end of the text. */
bool take_line(struct slice *rest, struct slice *line);
struct line_reader read_line(struct slice line, struct dump_style style);
/* False at the end of the line. */
bool next_run(struct line_reader *reader, struct run *run);
/* The next run that is code. */
bool find_code(struct line_reader *reader, struct run *run);
/* Writes run->size bytes. */
void copy_run(const struct run *run, uint8_t *bytes);
/* Whether the line starts with an image instruction and its first register. */
bool is_image_assembly(struct slice line);
/* The mnemonic that a listing prints before or after the run; empty if there is none. */
struct slice mnemonic_beside(struct slice line, const struct run *run);

#endif
