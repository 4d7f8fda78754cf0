/*
 * mimg decode: hex text to lines of assembly.
 *
 * A dump breaks its lines anywhere, while a bug report has one instruction a line, perhaps cut
 * short. So bytes queue up with their line numbers, and an instruction runs on into the next line
 * only where nothing speaks against it.
 */
#include "job.h"

#include <inttypes.h>
#include <string.h>

/* Judging one instruction takes its own words and those of one more. */
enum { QUEUE_BYTES = 1024, LOOK_AHEAD = 2 * MIMG_MAX_WORDS * WORD_BYTES };

struct queue {
    struct job *job;
    bool shape_noted;
    size_t length;
    uint8_t bytes[QUEUE_BYTES];
    size_t lines[QUEUE_BYTES];
    bool in_string[QUEUE_BYTES]; /* the byte's line has a string of bytes */
};

struct decoded {
    enum mimg_status status;
    struct mimg_inst inst;
    uint32_t words[MIMG_MAX_WORDS];
    size_t count; /* of words, whether or not they are all there */
};

static void decode_at(const struct queue *queue, size_t at, struct decoded *decoded)
{
    size_t present = words_of_bytes(queue->bytes + at, queue->length - at, decoded->words);
    decoded->status =
        mimg_decode(queue->job->target, decoded->words, present, &decoded->inst, &decoded->count);
}

static bool starts_line(const struct queue *queue, size_t at)
{
    return at == queue->length || queue->lines[at] != queue->lines[at - 1];
}

/* An instruction of ours is longer than one word, and its first word says so. */
static bool starts_instruction(const struct queue *queue, size_t at)
{
    struct decoded decoded;
    decode_at(queue, at, &decoded);
    return decoded.count > 1;
}

static bool may_run_on(const struct queue *queue, size_t at, const struct decoded *decoded)
{
    size_t end = at + decoded->count * WORD_BYTES;
    if (decoded->status != MIMG_OK || !(starts_line(queue, end) || starts_instruction(queue, end)))
        return false;
    while (++at < end) {
        struct decoded other;
        if (!starts_line(queue, at))
            continue;
        decode_at(queue, at, &other);
        if (other.status == MIMG_OK)
            return false;
    }
    return true;
}

/* The lowest bit that differs from a clean encoding of the same instruction. */
static unsigned first_stray_bit(const struct job *job, const struct decoded *decoded)
{
    uint32_t clean[MIMG_MAX_WORDS] = {0};
    size_t count;
    unsigned bit = 0;
    mimg_encode(job->target, &decoded->inst, clean, MIMG_MAX_WORDS, &count);
    while (bit + 1 < 32 * decoded->count &&
           !((clean[bit / 32] ^ decoded->words[bit / 32]) >> bit % 32 & 1))
        bit++;
    return bit;
}

static void report_fault(struct job *job, size_t line, const struct decoded *decoded)
{
    char text[MIMG_MAX_TEXT];
    size_t length;
    bool only_reserved =
        decoded->status == MIMG_RESERVED_BITS &&
        mimg_print(job->target, &decoded->inst, text, sizeof text, &length) == MIMG_OK;
    if (only_reserved)
        report(job, line, SEVERITY_ERROR, "%08" PRIx32 ": %s (bit %u); the other bits say: %s",
               decoded->words[0], mimg_status_text(decoded->status), first_stray_bit(job, decoded),
               text);
    else
        report(job, line, SEVERITY_ERROR, "%08" PRIx32 ": %s (%s)", decoded->words[0],
               mimg_status_text(decoded->status), job->target->name);
    if (job->fields && decoded->count > 1) {
        write_format(job, "; line %zu does not decode\n", line);
        write_fields(job, decoded->words, decoded->count);
    }
}

/* Dwords that have lost the blank between them look like a string of bytes, each one reversed. */
static void note_joined_dwords(const struct queue *queue, size_t at)
{
    const uint8_t *bytes = queue->bytes + at;
    struct mimg_inst inst;
    size_t count;
    uint32_t word =
        (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
    mimg_decode(queue->job->target, &word, 1, &inst, &count);
    if (queue->in_string[at] && count > 1)
        report(queue->job, queue->lines[at], SEVERITY_NOTE,
               "16 digits or more are read as bytes in memory order; if %08" PRIx32
               " is a dword, put a blank after each eight digits",
               word);
}

static void note_unknown_shape(struct queue *queue, size_t line, const struct mimg_inst *inst)
{
    struct mimg_layout layout;
    if (queue->shape_noted || queue->job->target->generation >= MIMG_GFX10 ||
        mimg_find_layout(queue->job->target, inst, &layout) != MIMG_UNKNOWN_SHAPE)
        return;
    report(queue->job, line, SEVERITY_NOTE,
           "before GFX10 the shape and the address size are unknown: the words hold only the first "
           "address register, and each line shows the least size");
    queue->shape_noted = true;
}

/* Decodes or reports what starts at a byte, and returns where the next thing starts. */
static size_t take_instruction(struct queue *queue, size_t at)
{
    struct decoded decoded;
    size_t line = queue->lines[at], line_end = at + 1;
    decode_at(queue, at, &decoded);
    size_t size = decoded.count * WORD_BYTES;
    while (line_end < at + size && !starts_line(queue, line_end))
        line_end++;

    if (line_end < at + size && !may_run_on(queue, at, &decoded)) {
        report(queue->job, line, SEVERITY_ERROR, "%s (%zu of %s%zu bytes)",
               mimg_status_text(MIMG_TRUNCATED), line_end - at,
               decoded.count > 1 ? "" : "at least ", size);
        return line_end;
    }
    at += size;
    if (decoded.status == MIMG_OK) {
        write_instruction(queue->job, line, &decoded.inst, decoded.words, decoded.count);
        note_unknown_shape(queue, line, &decoded.inst);
        return at;
    }
    report_fault(queue->job, line, &decoded);
    note_joined_dwords(queue, at - size);
    /* Another kind of instruction has a length that we cannot tell. */
    while (decoded.count == 1 && at + WORD_BYTES <= queue->length &&
           queue->lines[at + WORD_BYTES - 1] == line && !starts_instruction(queue, at))
        at += WORD_BYTES;
    return at;
}

/* Leaves at most `keep` bytes in the queue. */
static void drain(struct queue *queue, size_t keep)
{
    size_t at = 0;
    while (queue->length - at > keep)
        at = take_instruction(queue, at);
    queue->length -= at;
    memmove(queue->bytes, queue->bytes + at, queue->length);
    memmove(queue->lines, queue->lines + at, queue->length * sizeof *queue->lines);
    memmove(queue->in_string, queue->in_string + at, queue->length * sizeof *queue->in_string);
}

static void decode_line(struct queue *queue, size_t number, struct slice line)
{
    struct hex hex;
    struct slice bad_token;
    if (!open_hex(line, &hex, &bad_token)) {
        drain(queue, 0);
        report(queue->job, number, SEVERITY_ERROR,
               "'%s': expected hex bytes (0x08,0x0f,...) or else dwords (f0800f08 ...)",
               quote(bad_token).text);
        return;
    }
    if (hex.whole)
        drain(queue, 0);
    for (size_t count; next_hex_bytes(&hex, queue->bytes + queue->length, &count);) {
        for (; count > 0; count--, queue->length++) {
            queue->lines[queue->length] = number;
            queue->in_string[queue->length] = hex.strings;
        }
        if (queue->length + WORD_BYTES > QUEUE_BYTES)
            drain(queue, LOOK_AHEAD);
    }
    if (hex.whole)
        drain(queue, 0);
}

void decode_lines(struct job *job, struct lines *lines)
{
    struct queue queue = {.job = job};
    for (struct slice line; next_line(job, lines, &line);)
        decode_line(&queue, lines->number, line);
    drain(&queue, 0);
}
