/* Tells how a dump writes its addresses and bytes, from its first lines. */
#include "runs.h"

#include "cli/mimg/job.h"

enum { SURVEYED_LINES = 64 };

static bool is_in_radix(struct slice digits, unsigned radix)
{
    for (const char *at = digits.at; at < digits.end; at++)
        if (value_of((struct slice){at, at + 1}, 16) >= radix)
            return false;
    return true;
}

/* Whether the lines start with a number that grows by the bytes of each. The last has no bytes. */
static bool has_address_column(struct slice text, unsigned radix)
{
    struct slice line;
    uint64_t expected = 0;
    size_t agreements = 0;
    bool can_compare = false;
    for (size_t i = 0; i < SURVEYED_LINES && take_line(&text, &line); i++) {
        struct line_reader reader = read_line(line, (struct dump_style){.address_radix = radix});
        struct line_reader without = read_line(line, (struct dump_style){0});
        struct run run, ignored;
        size_t size = find_code(&reader, &run) ? run.size : 0;
        find_code(&without, &ignored);
        if (!reader.address.at || reader.address.at == without.address.at) {
            can_compare = false;
            continue;
        }
        if (!is_in_radix(reader.address, radix))
            return false;
        uint64_t address = value_of(reader.address, radix);
        if (can_compare && (size ? address != expected : expected - address >= WIDEST_NUMBER))
            return false;
        agreements += can_compare;
        can_compare = size > 0;
        expected = address + size;
    }
    return agreements > 0;
}

/* Whether each line's address follows from the line before, if it is read in that radix. */
static bool addresses_count_bytes(struct slice text, unsigned radix)
{
    struct slice line;
    uint64_t expected = 0;
    bool can_compare = false;
    for (size_t i = 0; i < SURVEYED_LINES && take_line(&text, &line); i++) {
        struct line_reader reader = read_line(line, (struct dump_style){0});
        struct run run;
        if (!find_code(&reader, &run) || !run.follows_address) {
            can_compare = false;
            continue;
        }
        uint64_t address = value_of(reader.address, radix);
        if (!is_in_radix(reader.address, radix) || (can_compare && address != expected))
            return false;
        expected = address + run.size;
        can_compare = true;
    }
    return true;
}

static enum byte_order find_byte_order(struct slice text, struct dump_style style)
{
    enum { LONGEST_STRING_OF_WORDS = 2 * MIMG_MAX_WORDS * WORD_BYTES };
    struct slice line;
    for (size_t i = 0; i < SURVEYED_LINES && take_line(&text, &line); i++) {
        struct line_reader reader = read_line(line, style);
        struct run run;
        /* `xxd -p` prints long strings, of which the last may look like a word. */
        if (find_code(&reader, &run) &&
            (run.characters_settle || run.digits > LONGEST_STRING_OF_WORDS))
            return run.order;
    }
    return ORDER_UNKNOWN;
}

struct dump_style find_style(struct slice text)
{
    static const unsigned radixes[] = {8, 16, 10};
    struct dump_style style = {0};
    for (size_t i = 0; i < sizeof radixes / sizeof *radixes && !style.address_radix; i++)
        if (has_address_column(text, radixes[i]))
            style.address_radix = radixes[i];
    style.decimal_before_colon =
        !addresses_count_bytes(text, 16) && addresses_count_bytes(text, 10);
    style.order = find_byte_order(text, style);
    return style;
}
