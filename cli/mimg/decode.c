/*
 * mimg decode: hex text to lines of assembly.
 *
 * A dump breaks its lines anywhere, while a bug report has one instruction a line, perhaps cut
 * short. So bytes queue up with their line numbers, and an instruction runs on into the next line
 * only where nothing speaks against it.
 */
#include "job.h"

#include <inttypes.h>

/* Placing one instruction takes its own words and those of one more. */
enum { QUEUE_BYTES = 1024, LOOK_AHEAD = 2 * MIMG_MAX_WORDS * WORD_BYTES };

struct queue {
    struct job *job;
    size_t drained_line; /* of the last byte that has left the queue */
    size_t other_line;   /* of the last instruction, if it was of another kind; else 0 */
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
    bool is_ours; /* it has an image or buffer encoding */
};

static void decode_at(const struct queue *queue, size_t at, struct decoded *decoded)
{
    size_t present = words_of_bytes(queue->bytes + at, queue->length - at, decoded->words);
    const struct mimg_target *target = queue->job->target;
    decoded->status = mimg_decode(target, decoded->words, present, &decoded->inst, &decoded->count);
    if (decoded->status == MIMG_OTHER_INSTRUCTION &&
        mimg_length(target, decoded->words, present, &decoded->count) == MIMG_TRUNCATED)
        decoded->status = MIMG_TRUNCATED;
    decoded->is_ours = present > 0 && mimg_opcode_number(target, decoded->words[0]) >= 0;
}

static bool starts_line(const struct queue *queue, size_t at)
{
    return at == queue->length || queue->lines[at] != queue->lines[at - 1];
}

/*
 * An instruction that follows others on its line is part of a dump. One that starts its line may
 * have been cut short, if the words together make no sense or if the next line does alone.
 */
static bool may_run_on(const struct queue *queue, size_t at, const struct decoded *decoded)
{
    size_t end = at + decoded->count * WORD_BYTES;
    if (decoded->status == MIMG_TRUNCATED)
        return false;
    if (at > 0 ? !starts_line(queue, at) : queue->lines[0] == queue->drained_line)
        return true;
    if (decoded->status != MIMG_OK && decoded->status != MIMG_OTHER_INSTRUCTION)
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
               mimg_status_text(MIMG_TRUNCATED), line_end - at, decoded.is_ours ? "" : "at least ",
               size);
        return line_end;
    }
    /* One message is enough for a row of other instructions. */
    bool is_other = decoded.status == MIMG_OTHER_INSTRUCTION && !decoded.is_ours;
    if (decoded.status == MIMG_OK) {
        write_instruction(queue->job, on_line(line), &decoded.inst, decoded.words, decoded.count);
        note_unknown_shape(queue->job, on_line(line), &decoded.inst);
    } else if (!is_other || queue->other_line != line) {
        report_bad_words(queue->job, on_line(line), decoded.status, &decoded.inst, decoded.words,
                         decoded.count);
        note_joined_dwords(queue, at);
    }
    queue->other_line = is_other ? line : 0;
    return at + size;
}

/* Leaves at most `keep` bytes in the queue. */
static void drain(struct queue *queue, size_t keep)
{
    size_t at = 0;
    while (queue->length - at > keep)
        at = take_instruction(queue, at);
    if (at > 0)
        queue->drained_line = queue->lines[at - 1];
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
