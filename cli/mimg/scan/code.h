/* Machine code as the readers hand it to the scan, whatever kind of file it came from. */
#ifndef CLI_MIMG_SCAN_CODE_H
#define CLI_MIMG_SCAN_CODE_H

#include "cli/mimg/job.h"

/* Bytes at consecutive addresses, which start with an instruction. */
struct block {
    size_t start, size; /* in the code's bytes; it starts at a whole word */
    uint64_t address;
    struct slice function; /* its name, or empty; points into the input */
    bool is_excerpt;       /* quoted in a log or a sentence, so it may end anywhere */
    bool is_data;          /* see set_data_apart */
};

/* Where a line of text begins in the code's bytes. */
struct line_start {
    size_t byte, line;
};

/* Start from {0} and a limit. */
struct code {
    size_t limit;                     /* of the bytes, which a small file can describe many of */
    const struct mimg_target *target; /* if the file names one */
    struct text bytes;
    struct block *blocks;
    size_t block_count, block_capacity;
    struct line_start *lines;
    size_t line_count, line_capacity;
    bool too_large, out_of_memory;
};

/* Building: code.c. After a failure the calls do nothing. */

static inline bool code_failed(const struct code *code)
{
    return code->too_large || code->out_of_memory;
}

/* Ignores the block's start and size. */
void start_block(struct code *code, struct block block);
void start_line(struct code *code, size_t line);
/* Makes the last block longer, and returns the new bytes for the caller to fill; or NULL. */
uint8_t *extend_block(struct code *code, size_t size);
void add_bytes(struct code *code, struct slice bytes);
/* Puts the words in the host's byte order, or reports a failure. Nothing is added after it. */
bool finish_code(struct job *job, struct code *code);

const uint32_t *words_of(const struct code *code, const struct block *block);
/* 0 if the input is not text. */
size_t line_of(const struct code *code, size_t byte);
/* Leaves it empty, with its limit. */
void free_code(struct code *code);

/* The readers. False means that there is nothing to scan, and that they have said why. */

/* identify.c: tells the kind of file, and may rewrite it. ELFs are left in it, and give no code. */
bool read_input(struct job *job, struct text *input, struct code *code, bool *has_elf);
bool read_elf(struct job *job, struct slice file, struct code *code);
bool read_dump(struct job *job, struct slice text, struct code *code);

/* elf.c: AMDGPU ELFs at any place in a file */

/* The first in `rest`, with all that follows it up to the next. Empty if there is none. */
struct slice find_elf(struct slice rest);
/* NULL if its header names none that is known. */
const struct mimg_target *elf_target(struct slice elf);

/*
 * data.c: gives what follows an s_endpgm, and does not read as code, blocks of its own. An empty
 * one marks an instruction that may be data.
 */
void set_data_apart(struct code *code, const struct mimg_target *target);

/* Targets: fit.c */

/* Whether some target finds an image or texel-buffer instruction in the words. */
bool holds_image_instruction(const uint32_t *words, size_t count);

enum { MAX_FITTING_TARGETS = 9 };

struct fitting_targets {
    const struct mimg_target *targets[MAX_FITTING_TARGETS];
    size_t count;
};

/* The targets that fit the code clearly better than the given one; usually none. */
struct fitting_targets find_better_targets(const struct code *code,
                                           const struct mimg_target *target);
/* If the code fits the given target perfectly, those of other generations that it fits as well. */
struct fitting_targets find_equal_targets(const struct code *code,
                                          const struct mimg_target *target);

#endif
