/* Registers in a line of assembly. */
#ifndef MIMG_REGISTERS_H
#define MIMG_REGISTERS_H

#include "scan.h"

enum file { FILE_VGPR, FILE_AGPR, FILE_SGPR, FILE_TTMP };

struct registers {
    enum file file;
    unsigned first, count;
};

static inline bool take_file(struct scanner *in, enum file *file)
{
    if (take_text(in, "v"))
        *file = FILE_VGPR;
    else if (take_text(in, "s"))
        *file = FILE_SGPR;
    else if (take_text(in, "ttmp"))
        *file = FILE_TTMP;
    else if (take_text(in, "acc") || take_text(in, "a"))
        *file = FILE_AGPR;
    else
        return false;
    return true;
}

/* v4 | v[4] | v[4:7] */
static inline enum mimg_status parse_range(struct scanner *in, struct registers *range)
{
    uint64_t first, last;
    skip_blanks(in);
    if (!take_file(in, &range->file))
        return MIMG_BAD_OPERAND;
    if (take_digits(in, 10, &first)) {
        if (is_word_character(peek(in)))
            return MIMG_BAD_OPERAND;
        last = first;
    } else {
        if (!take(in, '[') || !take_number(in, &first))
            return MIMG_BAD_OPERAND;
        last = first;
        if ((take(in, ':') && !take_number(in, &last)) || !take(in, ']') || last < first)
            return MIMG_BAD_OPERAND;
    }
    range->first = (unsigned)first;
    range->count = (unsigned)(last - first + 1);
    return last < VGPR_COUNT ? MIMG_OK : MIMG_REGISTER_OUT_OF_RANGE;
}

/* range | [v4, v5, v6, v7] */
static inline enum mimg_status parse_registers(struct scanner *in, struct registers *range)
{
    if (!take(in, '['))
        return parse_range(in, range);
    TRY(parse_range(in, range));
    bool consecutive = range->count == 1;
    while (consecutive && take(in, ',')) {
        struct registers next;
        TRY(parse_range(in, &next));
        consecutive = next.file == range->file && next.first == range->first + range->count++ &&
                      next.count == 1;
    }
    if (!consecutive)
        return MIMG_BAD_ADDRESS_LIST;
    return take(in, ']') ? MIMG_OK : MIMG_BAD_OPERAND;
}

static inline bool is_scalar_range(struct registers range)
{
    return range.file == FILE_SGPR || range.file == FILE_TTMP;
}

#endif
