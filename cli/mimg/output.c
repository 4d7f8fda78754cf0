/* Instruction lines on stdout, and messages on stderr. */
#include "job.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void flush_output(struct job *job)
{
    fflush(stderr);
    fwrite(job->output, 1, job->output_length, stdout); /* main asks ferror */
    job->output_length = 0;
    fflush(stdout);
}

static char *make_room(struct job *job, size_t bytes)
{
    if (sizeof job->output - job->output_length < bytes)
        flush_output(job);
    return job->output + job->output_length;
}

void write_format(struct job *job, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *out = make_room(job, MIMG_MAX_TEXT);
    vsnprintf(out, MIMG_MAX_TEXT, format, arguments);
    job->output_length += strlen(out);
    va_end(arguments);
}

void report(struct job *job, size_t line, enum severity severity, const char *format, ...)
{
    static const char *const names[] = {"note", "warning", "error"};
    va_list arguments;
    if (job->shares_output)
        flush_output(job);
    va_start(arguments, format);
    if (line)
        fprintf(stderr, "%s:%zu: %s: ", job->path, line, names[severity]);
    else
        fprintf(stderr, "%s: %s: ", job->path, names[severity]);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    job->failed |= severity == SEVERITY_ERROR;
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

static void report_warnings(struct job *job, size_t line, const struct mimg_inst *inst)
{
    uint32_t warnings = mimg_warnings(job->target, inst);
    for (uint32_t warning = 1; warning <= warnings; warning <<= 1)
        if (warnings & warning)
            report(job, line, SEVERITY_WARNING, "%s", mimg_warning_text(warning));
    if (inst->broken_rule)
        report(job, line, SEVERITY_WARNING,
               "llvm-mc would not assemble this text to these words: %s",
               mimg_status_text(inst->broken_rule));
}

void write_instruction(struct job *job, size_t line, const struct mimg_inst *inst,
                       const uint32_t *words, size_t count)
{
    size_t length = 0;
    char *out = make_room(job, 2 * (size_t)MIMG_MAX_TEXT);
    mimg_print(job->target, inst, out, MIMG_MAX_TEXT, &length); /* what has words has a text */
    job->output_length += (size_t)(put_encoding(out + length, words, count) - out);
    report_warnings(job, line, inst);
    if (job->fields) {
        write_fields(job, words, count);
        write_roles(job, inst);
    }
}
