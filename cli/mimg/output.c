/* Instruction lines, and messages. */
#include "job.h"

#include "support/digits.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

void flush_output(struct job *job)
{
    text_flush(&job->messages);
    text_flush(&job->output);
}

void write_offset(struct text *text, uint64_t offset)
{
    char digits[sizeof "ffffffffffffffff"] = "";
    text_put(text, "0x");
    text_put(text,
             digits_before(digits + sizeof digits - 1, offset, 16, digits_needed(offset, 16)));
}

bool report_at(struct job *job, struct input_place place, enum severity severity,
               const char *format, ...)
{
    static const char *const names[] = {": note: ", ": warning: ", ": error: "};
    struct text *out = &job->messages;
    char cause[4 * MIMG_MAX_TEXT];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    if (job->shares_output)
        text_flush(&job->output);
    text_plain(out, job->path);
    if (place.line) {
        text_char(out, ':');
        text_number(out, place.line);
    }
    text_put(out, names[severity]);
    if (job->in_container) {
        text_put(out, "ELF at ");
        write_offset(out, job->elf_offset);
        text_put(out, ": ");
    }
    if (place.has_offset) {
        text_put(out, "offset ");
        write_offset(out, place.offset);
        text_put(out, ": ");
    }
    text_put(out, cause);
    text_char(out, '\n');
    if (job->shares_output)
        text_flush(out);
    job->failed |= severity == SEVERITY_ERROR;
    return false;
}

struct quotation quote(struct slice text)
{
    enum { SHOWN = 70 };
    struct quotation quotation = {{0}};
    _Static_assert(sizeof quotation.text >= SHOWN * 4UL + sizeof "...", "escapes take four bytes");
    char *out = quotation.text;
    for (int shown = 0; text.at < text.end && shown < SHOWN; shown++, text.at++)
        out += sprintf(out, *text.at >= ' ' && *text.at <= '~' ? "%c" : "\\x%02x",
                       (unsigned char)*text.at);
    if (text.at < text.end)
        memcpy(out, "...", sizeof "...");
    return quotation;
}

static char *put_encoding(char *out, const uint32_t *words, size_t count)
{
    static const char opening[] = " ; encoding: [", digits[] = "0123456789abcdef";
    out = (char *)memcpy(out, opening, sizeof opening) + strlen(opening);
    for (size_t i = 0; i < count; i++) {
        for (uint32_t word = words[i], byte = 0; byte < WORD_BYTES; byte++, word >>= 8) {
            memcpy(out, "0x..,", sizeof "0x..,");
            out[2] = digits[word >> 4 & 0xf];
            out[3] = digits[word & 0xf];
            out += strlen("0x..,");
        }
    }
    out[-1] = ']';
    *out++ = '\n';
    return out;
}

static void write_line(struct job *job, const struct mimg_inst *inst, const uint32_t *words,
                       size_t count)
{
    uint32_t unpadded[MIMG_MAX_WORDS];
    size_t length = 0;
    char *out = text_room(&job->output, 2 * (size_t)MIMG_MAX_TEXT);
    if (!out)
        return;
    /* As in llvm-mc, the line shows the words that its text assembles to. */
    if ((inst->flags & MIMG_NSA_PADDING) &&
        mimg_encode(job->target, inst, unpadded, MIMG_MAX_WORDS, &count) == MIMG_OK)
        words = unpadded;
    mimg_print(job->target, inst, out, MIMG_MAX_TEXT, &length); /* what has words has a text */
    job->output.size += (size_t)(put_encoding(out + length, words, count) - out);
}

void report_warnings(struct job *job, struct input_place place, const struct mimg_inst *inst)
{
    uint32_t warnings = mimg_warnings(job->target, inst);
    for (uint32_t warning = 1; warning <= warnings; warning <<= 1)
        if (warnings & warning)
            report_at(job, place, SEVERITY_WARNING, "%s", mimg_warning_text(warning));
    if (inst->broken_rule)
        report_at(job, place, SEVERITY_WARNING,
                  "llvm-mc would not assemble this text to these words: %s",
                  mimg_status_text(inst->broken_rule));
}

void write_instruction(struct job *job, struct input_place place, const struct mimg_inst *inst,
                       const uint32_t *words, size_t count)
{
    write_line(job, inst, words, count);
    report_warnings(job, place, inst);
    if (job->fields)
        write_fields(job, words, count);
    if (job->roles)
        write_roles(job, inst);
}

void note_unknown_shape(struct job *job, struct input_place place, const struct mimg_inst *inst)
{
    struct mimg_layout layout;
    if (job->shape_noted || job->target->generation >= MIMG_GFX10 ||
        mimg_find_layout(job->target, inst, &layout) != MIMG_UNKNOWN_SHAPE)
        return;
    report(job, place.line, SEVERITY_NOTE,
           "before GFX10 the shape and the address size are unknown: the words hold only the first "
           "address register, and each line shows the least size");
    job->shape_noted = true;
}

/* The lowest bit that differs from a clean encoding of the same instruction. */
static unsigned first_stray_bit(const struct job *job, const struct mimg_inst *inst,
                                const uint32_t *words, size_t count)
{
    uint32_t clean[MIMG_MAX_WORDS] = {0};
    size_t length;
    unsigned bit = 0;
    mimg_encode(job->target, inst, clean, MIMG_MAX_WORDS, &length);
    while (bit + 1 < 32 * count && !((clean[bit / 32] ^ words[bit / 32]) >> bit % 32 & 1))
        bit++;
    return bit;
}

void report_bad_words(struct job *job, struct input_place place, enum mimg_status status,
                      const struct mimg_inst *inst, const uint32_t *words, size_t count)
{
    const char *cause = mimg_status_text(status), *target = job->target->name;
    int opcode = mimg_opcode_number(job->target, words[0]);
    char text[MIMG_MAX_TEXT];
    size_t length;
    if (status == MIMG_RESERVED_BITS &&
        mimg_print(job->target, inst, text, sizeof text, &length) == MIMG_OK)
        report_at(job, place, SEVERITY_ERROR, "%08" PRIx32 ": %s (bit %u); the other bits say: %s",
                  words[0], cause, first_stray_bit(job, inst, words, count), text);
    else if (status == MIMG_NO_OPCODE)
        report_at(job, place, SEVERITY_ERROR, "%08" PRIx32 ": %s (%s): image opcode 0x%02x (%d)",
                  words[0], cause, target, (unsigned)opcode, opcode);
    else
        report_at(job, place, SEVERITY_ERROR, "%08" PRIx32 ": %s (%s)", words[0], cause, target);

    if (!job->fields || opcode < 0)
        return;
    if (place.line) {
        text_format(&job->output, "; line %zu", place.line);
    } else {
        text_put(&job->output, "; offset ");
        write_offset(&job->output, place.offset);
    }
    text_put(&job->output, " does not decode\n");
    write_fields(job, words, count);
}
