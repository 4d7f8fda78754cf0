#include "runs.h"

enum { BYTE_DIGITS = 2, OCTAL_DIGITS = 6, WORD_DIGITS = 8, LONG_DIGITS = 16 };
enum { LEAST_ADDRESS_DIGITS = 4, MAX_DUMP_WIDTH = 256 };

/* Tokens */

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static struct slice skip_blanks(struct slice text)
{
    while (text.at < text.end && is_blank(*text.at))
        text.at++;
    return text;
}

static struct slice trim(struct slice text)
{
    while (text.at < text.end && is_blank(text.end[-1]))
        text.end--;
    return skip_blanks(text);
}

/* Skips blanks, and then the given text if it is there. */
static bool skip(struct slice *rest, const char *text)
{
    *rest = skip_blanks(*rest);
    return drop_start(rest, text);
}

/* A name or a number at the very start; empty if there is none. A full stop ends it. */
static struct slice token_at(struct slice text)
{
    const char *end = text.at;
    while (end < text.end &&
           (isalnum((unsigned char)*end) || *end == '_' ||
            (*end == '.' && end + 1 < text.end && isalnum((unsigned char)end[1]))))
        end++;
    return (struct slice){text.at, end};
}

static bool starts_comment(struct slice text)
{
    return text_begins(text, ";") || text_begins(text, "#") || text_begins(text, "//") ||
           text_begins(text, "/*");
}

/* The next token, unless a comment comes first. */
static struct slice token_ahead(struct slice text)
{
    while (text.at < text.end && !starts_comment(text) && length_of(token_at(text)) == 0)
        text.at++;
    return token_at(text);
}

static bool is_mnemonic(struct slice token)
{
    static const char *const prefixes[] = {"s_",     "v_",      "ds_",      "lds_",    "flat_",
                                           "image_", "buffer_", "tbuffer_", "global_", "scratch_"};
    for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++)
        if (text_begins(token, prefixes[i]))
            return true;
    return text_equals(token, "exp") || text_equals(token, "export");
}

struct number {
    struct slice digits;
    bool prefixed;
    struct slice after;
};

static bool number_at(struct slice text, struct number *number)
{
    struct slice token = token_at(text);
    number->after = (struct slice){token.end, text.end};
    number->prefixed = drop_0x(&token);
    if (number->prefixed && (token.end[-1] | 0x20) == 'u')
        token.end--;
    number->digits = token;
    return length_of(token) > 0 && is_hex(token);
}

static struct slice skip_separators(struct slice text)
{
    while (text.at < text.end &&
           (is_blank(*text.at) || *text.at == ',' || *text.at == '"' || *text.at == '\''))
        text.at++;
    return text;
}

static bool next_number(struct slice text, struct number *number)
{
    return number_at(skip_separators(text), number);
}

/* Addresses */

static bool starts_with_colon(struct slice text)
{
    return text_begins(text, ":") && (length_of(text) == 1 || is_blank(text.at[1]));
}

/* ` <main+16>:`. A C++ name may hold blanks, brackets and `>::`. */
static bool skip_symbol(struct slice *rest, struct slice *symbol)
{
    if (!text_begins(*rest, " <"))
        return false;
    const char *start = rest->at + strlen(" <");
    for (const char *at = start; at < rest->end; at++) {
        if (*at == '>' && starts_with_colon((struct slice){at + 1, rest->end})) {
            *symbol = (struct slice){start, at};
            rest->at = at + strlen(">:");
            return true;
        }
    }
    return false;
}

/* `0x10] =` */
static bool skip_index_end(struct slice *rest)
{
    struct slice after = *rest;
    if (!skip(&after, "]") || !skip(&after, "="))
        return false;
    *rest = after;
    return true;
}

/* `0x000010, image_sample`. An instruction's own first word would be longer. */
static bool starts_table_row(struct number number)
{
    return number.prefixed && length_of(number.digits) < WORD_DIGITS - 1 &&
           is_mnemonic(token_ahead(number.after));
}

static bool take_address(struct line_reader *reader, struct number number)
{
    bool is_first = reader->position == AT_START && !reader->address.at;
    bool is_long = length_of(number.digits) >= LEAST_ADDRESS_DIGITS;
    unsigned radix = 16;
    if (starts_with_colon(number.after)) {
        if (reader->position == IN_PROSE && !is_long && !number.prefixed)
            return false;
        number.after.at++;
        if (reader->style.decimal_before_colon && !number.prefixed)
            radix = 10;
    } else if (!(is_first && skip_symbol(&number.after, &reader->symbol)) &&
               !(is_first && starts_table_row(number)) &&
               !(number.prefixed && skip_index_end(&number.after))) {
        radix = reader->style.address_radix;
        if (!radix || !is_long || reader->rest.at != skip_blanks(reader->line).at)
            return false;
    }
    reader->address = number.digits;
    reader->address_radix = radix;
    reader->after_address = true;
    reader->rest = number.after;
    return true;
}

/* Runs */

static size_t size_of_number(const struct run *run, struct number number)
{
    if (run->octal)
        return 2;
    if (run->prefixed || run->digits <= BYTE_DIGITS)
        return run->digits <= BYTE_DIGITS ? 1 : 4;
    return length_of(number.digits) / 2;
}

void copy_run(const struct run *run, uint8_t *bytes)
{
    struct number number = {.after = run->text};
    while (next_number(number.after, &number)) {
        size_t size = size_of_number(run, number);
        bool is_value = run->prefixed || run->octal || size == 1;
        uint64_t value = is_value ? value_of(number.digits, run->octal ? 8 : 16) : 0;
        for (size_t i = 0; i < size; i++) {
            if (is_value) {
                *bytes++ = (uint8_t)(value >> 8 * i);
                continue;
            }
            const char *pair =
                number.digits.at + 2 * (run->order == ORDER_AS_WRITTEN ? i : size - 1 - i);
            *bytes++ = (uint8_t)value_of((struct slice){pair, pair + 2}, 16);
        }
    }
}

/* Whether `column` is the run's bytes as text, bare or between two marks. */
static bool shows_bytes(struct run run, enum byte_order order, struct slice column)
{
    char bytes[MAX_DUMP_WIDTH] = {0};
    run.order = order;
    copy_run(&run, (uint8_t *)bytes);
    for (size_t i = 0; i < run.size; i++)
        if (bytes[i] < ' ' || bytes[i] > '~')
            bytes[i] = '.';
    struct slice expected = {bytes, bytes + run.size};
    if (length_of(column) == run.size + 2)
        column = (struct slice){column.at + 1, column.end - 1};
    else
        expected = trim(expected);
    return length_of(column) == length_of(expected) &&
           memcmp(column.at, expected.at, length_of(column)) == 0;
}

/* The characters may look like more numbers, and they tell `xxd -g4` from `xxd -e`. */
static bool ends_in_characters(struct run *run, struct slice after)
{
    /* readelf leaves one blank after a full line, which is too long to match by chance. */
    enum { FULL_LINE = 16 };
    const char *gap = run->digits == WORD_DIGITS && run->size == FULL_LINE ? " " : "  ";
    if (!text_begins(after, gap) || run->size > MAX_DUMP_WIDTH || run->prefixed)
        return false;
    struct slice column = trim(after);
    if (length_of(column) == 0 || length_of(column) > run->size + 2)
        return false;
    bool as_written = shows_bytes(*run, ORDER_AS_WRITTEN, column);
    bool reversed = shows_bytes(*run, ORDER_LITTLE_ENDIAN, column);
    run->characters_settle = as_written != reversed;
    if (run->characters_settle)
        run->order = as_written ? ORDER_AS_WRITTEN : ORDER_LITTLE_ENDIAN;
    return as_written || reversed;
}

/* Eight digits are a word. Other widths are values from od and hexdump, and else plain bytes. */
static enum byte_order likely_order(const struct line_reader *reader, const struct run *run)
{
    if (reader->position == AT_START && reader->style.order != ORDER_UNKNOWN)
        return reader->style.order;
    bool is_indented = run->text.at == reader->line.at + 1 && *reader->line.at == ' ';
    bool from_od = reader->position == AT_START && (reader->style.address_radix || is_indented);
    return run->digits == WORD_DIGITS || (from_od && run->digits <= LONG_DIGITS)
               ? ORDER_LITTLE_ENDIAN
               : ORDER_AS_WRITTEN;
}

static bool continues_run(const struct line_reader *reader, const struct run *run,
                          struct number number)
{
    size_t digits = length_of(number.digits);
    if (starts_with_colon(number.after))
        return false;
    /* `0x8 0xf 0 0`, and llvm-mc's `A` for a byte that a fixup will fill. */
    if (number.prefixed)
        return digits <= WORD_DIGITS && (run->prefixed || run->digits == 1);
    if (run->prefixed || run->digits == 1)
        return digits == 1;
    /* A dump's last number may be short. */
    bool is_last = length_of(number.after) == 0 || text_begins(number.after, "  ");
    return digits == run->digits ||
           (digits < run->digits && digits % 2 == 0 && is_last && reader->position == AT_START);
}

static struct run take_run(struct line_reader *reader, struct number number)
{
    struct run run = {
        .text = {reader->rest.at, reader->rest.at},
        .digits = length_of(number.digits),
        .follows_address = reader->after_address,
    };
    run.octal = run.digits == OCTAL_DIGITS && !number.prefixed && reader->style.address_radix;
    run.order = likely_order(reader, &run);
    size_t count = 0;
    do {
        run.prefixed |= number.prefixed;
        if (length_of(number.digits) > run.digits)
            run.digits = length_of(number.digits);
        count++;
        size_t size = size_of_number(&run, number);
        run.size = run.prefixed ? count * size : run.size + size;
        run.text.end = number.after.at;
        run.has_characters = reader->position == AT_START && ends_in_characters(&run, number.after);
    } while (!run.has_characters && next_number(number.after, &number) &&
             continues_run(reader, &run, number));
    reader->rest.at = run.text.end;
    return run;
}

/* Dumps come in any even width. Elsewhere only bytes, words and strings of words are likely. */
static bool has_plausible_width(const struct run *run, enum position position)
{
    bool starts_line = position == AT_START || position == AFTER_DIRECTIVE;
    if (run->prefixed)
        return run->digits <= WORD_DIGITS &&
               (starts_line || run->digits == BYTE_DIGITS || run->digits >= WORD_DIGITS - 1);
    if (position == AT_START)
        return run->digits % 2 == 0;
    return run->digits == BYTE_DIGITS || run->digits % WORD_DIGITS == 0;
}

/* `code = [0xbf8c3f70, 0xf0800f08,` with the rest on the next lines. */
static bool opens_list(const struct line_reader *reader, const struct run *run)
{
    return run->text.at > reader->line.at && run->text.at[-1] == '[' &&
           run->digits == WORD_DIGITS && length_of(skip_separators(reader->rest)) == 0;
}

/* A sentence may start with a number too, so what follows must not be more of that sentence. */
static bool is_code(const struct line_reader *reader, const struct run *run)
{
    struct slice next = token_ahead(reader->rest);
    bool ends_text = length_of(next) == 0 || run->has_characters;
    bool whole_words = run->size % 4 == 0;
    if (run->follows_address)
        return whole_words || (ends_text && reader->position == AT_START);
    switch (reader->position) {
    case AT_START:
        return ends_text || (whole_words && is_mnemonic(next));
    case AFTER_DIRECTIVE:
        return run->prefixed && ends_text;
    case IN_COMMENT:
        return whole_words &&
               (next.at != skip_blanks(reader->rest).at || ends_text || is_mnemonic(next));
    case IN_PROSE:
        break;
    }
    return !reader->is_comment && opens_list(reader, run);
}

static bool starts_initializer(struct slice text)
{
    return skip(&text, "=") && skip(&text, "{");
}

/* Passes a name or a mark, and notes what it means for the next run. */
static void pass_other_text(struct line_reader *reader)
{
    struct slice token = token_at(reader->rest);
    if (starts_comment(reader->rest)) {
        reader->is_comment |= reader->position == AT_START && !reader->address.at;
        reader->position = IN_COMMENT;
        reader->after_address = false;
    } else if (text_equals(token, ".long") || text_equals(token, ".byte") ||
               starts_initializer(reader->rest)) {
        reader->position = AFTER_DIRECTIVE;
    } else if (length_of(token) > 0 &&
               !(reader->position == IN_COMMENT && text_equals(token, "encoding"))) {
        reader->position = IN_PROSE;
        reader->after_address = false;
    }
    reader->rest.at += length_of(token) > 0 ? length_of(token) : 1;
}

bool take_line(struct slice *rest, struct slice *line)
{
    if (length_of(*rest) == 0)
        return false;
    *line = (struct slice){rest->at, rest->at};
    while (line->end < rest->end && *line->end != '\n' && *line->end != '\r')
        line->end++;
    rest->at = line->end;
    if (text_begins(*rest, "\r\n"))
        rest->at++;
    if (rest->at < rest->end)
        rest->at++;
    return true;
}

struct line_reader read_line(struct slice line, struct dump_style style)
{
    return (struct line_reader){.line = line, .rest = line, .style = style};
}

bool next_run(struct line_reader *reader, struct run *run)
{
    while (reader->rest = skip_blanks(reader->rest), length_of(reader->rest) > 0) {
        struct number number;
        if (!number_at(reader->rest, &number)) {
            pass_other_text(reader);
        } else if (!take_address(reader, number)) {
            *run = take_run(reader, number);
            bool plausible = has_plausible_width(run, reader->position);
            run->is_code = plausible && is_code(reader, run);
            reader->position = IN_PROSE;
            reader->after_address = false;
            if (plausible)
                return true;
        }
    }
    return false;
}

bool find_code(struct line_reader *reader, struct run *run)
{
    while (next_run(reader, run))
        if (run->is_code)
            return true;
    return false;
}

bool is_image_assembly(struct slice line)
{
    struct slice first = token_at(skip_blanks(line)), operands = {first.end, line.end};
    return text_begins(first, "image_") && (skip(&operands, "v") || skip(&operands, "off"));
}

struct slice mnemonic_beside(struct slice line, const struct run *run)
{
    struct slice before = token_ahead((struct slice){line.at, run->text.at});
    struct slice after = token_ahead((struct slice){run->text.end, line.end});
    /* A label or a C array may be named like a mnemonic, but has no blank after it. */
    if (is_mnemonic(before) && is_blank(*before.end))
        return before;
    return is_mnemonic(after) && !run->has_characters ? after : (struct slice){line.end, line.end};
}
