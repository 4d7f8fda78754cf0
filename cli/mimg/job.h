/* What the files of the mimg program share. */
#ifndef CLI_MIMG_JOB_H
#define CLI_MIMG_JOB_H

#include "cli/mimg/slice.h"
#include "mimg.h"
#include "report/text.h"

enum { MAX_LINE_BYTES = 1 << 20, MAX_SCAN_BYTES = 256 << 20, MAX_NAME_BYTES = 1024 };
enum { WORD_BYTES = 4 };

struct job {
    const struct mimg_target *target;
    const char *path;  /* of the input, for messages */
    bool in_container; /* the ELF at hand is not the whole input, and starts at: */
    size_t elf_offset;
    bool target_was_given;
    bool fields, roles, json; /* what to print */
    bool failed, shape_noted;
    bool shares_output;           /* stdout and stderr go to one place, so their order shows */
    struct text output, messages; /* each has a drain */
};

/* The commands: encode.c, decode.c and scan/scan.c */

struct lines;

void encode_lines(struct job *job, struct lines *lines);
void decode_lines(struct job *job, struct lines *lines);
/* `input` is a whole file, and may be rewritten. `limit` is the most bytes of code. */
void scan_input(struct job *job, struct text *input, size_t limit);

/* Input: input.c */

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

enum severity { SEVERITY_NOTE, SEVERITY_WARNING, SEVERITY_ERROR };

struct input_place {
    size_t line; /* 0: the whole file, or one that is not text */
    bool has_offset;
    uint64_t offset;
};

static inline struct input_place on_line(size_t line)
{
    return (struct input_place){.line = line};
}

/* An error makes the job fail. Returns false. */
bool report_at(struct job *job, struct input_place place, enum severity severity,
               const char *format, ...) __attribute__((format(printf, 4, 5)));
#define report(job, line, ...) report_at(job, on_line(line), __VA_ARGS__)
/* An error of the whole file. */
#define refuse(job, ...) report(job, 0, SEVERITY_ERROR, __VA_ARGS__)

struct quotation {
    char text[288];
};

/* The start of a text, with anything unprintable escaped. */
struct quotation quote(struct slice text);

/* The instruction's line and its warnings, and its fields and roles if the job wants them. */
void write_instruction(struct job *job, struct input_place place, const struct mimg_inst *inst,
                       const uint32_t *words, size_t count);
void report_warnings(struct job *job, struct input_place place, const struct mimg_inst *inst);
/* Once for the job. */
void note_unknown_shape(struct job *job, struct input_place place, const struct mimg_inst *inst);
/* Explains a failure of mimg_decode on a whole instruction. */
void report_bad_words(struct job *job, struct input_place place, enum mimg_status status,
                      const struct mimg_inst *inst, const uint32_t *words, size_t count);
void write_offset(struct text *text, uint64_t offset);
void flush_output(struct job *job);

void write_fields(struct job *job, const uint32_t *words, size_t count);
void write_roles(struct job *job, const struct mimg_inst *inst);
/* mimg_find_layout, which also fails with the instruction's broken rule. */
enum mimg_status find_roles(const struct mimg_target *target, const struct mimg_inst *inst,
                            struct mimg_layout *layout);
/* The VGPR that holds a dword of the address. */
unsigned address_register(const struct mimg_inst *inst, unsigned dword);

#endif
