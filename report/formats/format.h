/* The writers behind struct format. */
#ifndef REPORT_FORMATS_FORMAT_H
#define REPORT_FORMATS_FORMAT_H

#include "report/describe.h"
#include "report/formats/routine.h"

void write_listing(struct text *out, struct report *report, size_t target);
void write_asm(struct text *out, struct report *report, size_t target);
void write_bin(struct text *out, struct report *report, size_t target);
void write_json(struct text *out, struct report *report, size_t target);
void write_csv_header(struct text *out, const struct report *report);
void write_csv(struct text *out, struct report *report, size_t target);
void gather_stats(struct text *out, struct report *report, size_t target);
void write_table(struct text *out, struct report *report);

/* The hardware's words are little-endian. */
static inline uint8_t instruction_byte(const struct spv2mimg_instruction *instruction, size_t at)
{
    return (uint8_t)(instruction->words[at / 4] >> at % 4 * 8);
}

#endif
