/* mimg encode: lines of assembly to lines with their encodings. */
#include "job.h"

#include <stdio.h>
#include <string.h>

/*
 * `mimg decode` also prints words that no text assembles to. Such a line passes if it is unedited:
 * if its text is what the words in its comment decode to.
 */
static bool pass_decoded_line(struct job *job, size_t number, struct slice line)
{
    uint8_t bytes[(MIMG_MAX_WORDS + 1) * WORD_BYTES];
    uint32_t words[MIMG_MAX_WORDS];
    char text[MIMG_MAX_TEXT];
    struct mimg_inst inst;
    struct hex hex;
    struct slice bad_token;
    size_t filled = 0, count, length;

    if (!memchr(line.at, ';', length_of(line)) || !open_hex(line, &hex, &bad_token))
        return false;
    while (filled + WORD_BYTES <= sizeof bytes && next_hex_bytes(&hex, bytes + filled, &count))
        filled += count;
    if (mimg_decode(job->target, words, words_of_bytes(bytes, filled, words), &inst, &count) ||
        !inst.broken_rule || mimg_print(job->target, &inst, text, sizeof text, &length))
        return false;
    if (!text_begins(line, text) || !text_begins((struct slice){line.at + length, line.end}, " ;"))
        return false;
    write_instruction(job, on_line(number), &inst, words, count);
    return true;
}

/* The registers that a wrong size should have been; 0 if there is no one answer. */
static unsigned registers_needed(const struct job *job, const struct mimg_inst *inst,
                                 enum mimg_status fault)
{
    struct mimg_layout layout;
    if (fault != MIMG_BAD_DATA_SIZE && fault != MIMG_BAD_ADDRESS_SIZE)
        return 0;
    enum mimg_status status = mimg_find_layout(job->target, inst, &layout);
    if (fault == MIMG_BAD_DATA_SIZE)
        return layout.data_dwords;
    return status == MIMG_OK && job->target->generation >= MIMG_GFX10 ? layout.address_dwords : 0;
}

/* GFX12 takes no single range as the address. False if a list would not mend the line. */
static bool spell_as_list(const struct job *job, const struct mimg_inst *inst, char *spelling,
                          size_t size)
{
    struct mimg_inst mended = *inst;
    char text[MIMG_MAX_TEXT];
    size_t length;
    if (inst->address_count != 1)
        return false;
    mimg_set_address(job->target, &mended, inst->address[0].first, inst->address[0].count);
    if (mimg_print(job->target, &mended, text, sizeof text, &length) != MIMG_OK)
        return false;
    const char *list = strstr(text, " [");
    const char *end = list ? strstr(list, "], ") : NULL;
    if (end)
        snprintf(spelling, size, "%.*s", (int)(end - list), list + 1);
    return end != NULL;
}

static void report_fault(struct job *job, size_t number, const struct mimg_inst *inst,
                         enum mimg_status status, struct slice culprit)
{
    char detail[64] = "", list[MIMG_MAX_TEXT];
    if (status == MIMG_BAD_ADDRESS_LIST && spell_as_list(job, inst, list, sizeof list)) {
        report(job, number, SEVERITY_ERROR, "'%s': %s takes the address as a list: write %s",
               quote(culprit).text, job->target->name, list);
        return;
    }
    unsigned needed = registers_needed(job, inst, status);
    if (needed)
        snprintf(detail, sizeof detail, " (it needs %u register%s)", needed, needed > 1 ? "s" : "");
    else if (status == MIMG_NO_OPCODE || status == MIMG_NO_FLAG || status == MIMG_BAD_ADDRESS_LIST)
        snprintf(detail, sizeof detail, " (%s)", job->target->name);
    if (culprit.at == culprit.end)
        report(job, number, SEVERITY_ERROR, "%s%s", mimg_status_text(status), detail);
    else
        report(job, number, SEVERITY_ERROR, "'%s': %s%s", quote(culprit).text,
               mimg_status_text(status), detail);
}

static void encode_line(struct job *job, size_t number, struct slice line)
{
    struct mimg_inst inst;
    struct mimg_span fault = {0, 0};
    uint32_t words[MIMG_MAX_WORDS];
    size_t count = 0;

    enum mimg_status status = mimg_parse(job->target, line.at, length_of(line), &inst, &fault);
    if (status == MIMG_OK)
        status = mimg_encode(job->target, &inst, words, MIMG_MAX_WORDS, &count);
    if (status == MIMG_EMPTY || pass_decoded_line(job, number, line))
        return;
    struct slice culprit = {line.at + fault.start, line.at + fault.start + fault.length};
    if (status == MIMG_OK)
        write_instruction(job, on_line(number), &inst, words, count);
    else if (status != MIMG_UNKNOWN_MNEMONIC ||
             !text_equals(culprit, ".text")) /* llvm-mc writes it */
        report_fault(job, number, &inst, status, culprit);
}

void encode_lines(struct job *job, struct lines *lines)
{
    for (struct slice line; next_line(job, lines, &line);)
        encode_line(job, lines->number, line);
}
