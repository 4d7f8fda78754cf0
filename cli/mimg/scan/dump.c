/* Gathers the runs in the lines of a dump or a listing into blocks of code. */
#include "code.h"
#include "runs.h"

/* od and hexdump print this for lines that equal the one before. */
static bool is_repeat_mark(struct slice line)
{
    return text_equals(line, "*");
}

struct dump {
    struct job *job;
    struct code *code;
    struct dump_style style;
    size_t line;
    struct slice function;
    uint64_t address;              /* of the next byte */
    bool is_open;                  /* the last block can take more bytes */
    bool after_image;              /* the last mnemonic was an image or buffer instruction's */
    size_t last_size;              /* of the code in the line before; 0 if it had none */
    size_t repeat_line;            /* of a `*` that waits for the next address; else 0 */
    size_t listed_at, listed_size; /* the last line of code, in the code's bytes */
    size_t wordless_lines, first_wordless_line; /* image instructions that have only their text */
    bool found_words;
};

static void repeat_last_line(struct dump *dump, uint64_t size)
{
    uint8_t *bytes = extend_block(dump->code, size < SIZE_MAX ? (size_t)size : SIZE_MAX);
    if (!bytes)
        return;
    const uint8_t *source = bytes - dump->last_size;
    for (size_t i = 0; i < size; i++)
        bytes[i] = source[i];
    dump->address += size;
}

/* Ends a `*`. `address` is that of the next line, if it has one. */
static void finish_repeat(struct dump *dump, const uint64_t *address)
{
    if (address && *address >= dump->address) {
        repeat_last_line(dump, *address - dump->address);
    } else {
        report(dump->job, dump->repeat_line, SEVERITY_ERROR,
               "'*' leaves out an unknown number of repeated lines; dump the file with -v");
    }
    dump->repeat_line = 0;
}

/* RADV's way to shorten a listing. */
static bool read_repeat_count(struct slice line, uint32_t *count)
{
    static const char opening[] = "(then repeated ";
    while (line.at < line.end && isspace((unsigned char)*line.at))
        line.at++;
    if (!text_begins(line, opening))
        return false;
    struct slice digits = {line.at + strlen(opening), line.at + strlen(opening)};
    while (digits.end < line.end && isdigit((unsigned char)*digits.end))
        digits.end++;
    *count = (uint32_t)value_of(digits, 10);
    return true;
}

/*
 * An image instruction starts and ends where the listing says, whatever its neighbours seem to be:
 * a paste may begin in the middle of an instruction, or have lost the end of a line.
 */
static bool is_at_image_boundary(struct dump *dump, struct slice mnemonic)
{
    if (length_of(mnemonic) == 0)
        return false;
    bool was_image = dump->after_image;
    dump->after_image = text_begins(mnemonic, "image_") || text_begins(mnemonic, "buffer_");
    return was_image || dump->after_image;
}

static void add_run(struct dump *dump, const struct run *run)
{
    start_line(dump->code, dump->line);
    uint8_t *bytes = extend_block(dump->code, run->size);
    if (bytes)
        copy_run(run, bytes);
    dump->found_words = true;
}

static void add_code(struct dump *dump, const struct line_reader *reader, const struct run *run)
{
    uint64_t address = dump->address;
    if (run->follows_address)
        address = value_of(reader->address, reader->address_radix);
    if (dump->repeat_line)
        finish_repeat(dump, run->follows_address ? &address : NULL);

    bool at_boundary = is_at_image_boundary(dump, mnemonic_beside(reader->line, run));
    bool is_misaligned = run->digits == 2 * (size_t)WORD_BYTES && address % WORD_BYTES;
    if (!dump->is_open || address != dump->address || at_boundary || is_misaligned)
        start_block(dump->code, (struct block){.address = address, .function = dump->function});
    dump->listed_at = dump->code->bytes.size;
    add_run(dump, run);
    dump->address = address + run->size;
    dump->last_size = dump->listed_size = run->size;
    dump->is_open = true;
}

/* od ends with the file's size, and fills its last number with zeros. */
static void end_at_address(struct dump *dump, uint64_t address)
{
    if (dump->repeat_line)
        finish_repeat(dump, &address);
    uint64_t filling = dump->address - address;
    if (filling < WIDEST_NUMBER && filling < dump->last_size && !code_failed(dump->code)) {
        dump->code->blocks[dump->code->block_count - 1].size -= (size_t)filling;
        dump->is_open = false;
    }
}

/* A report of a hang quotes the instruction at which each wave stands, below its line. */
static bool quotes_listing(const struct dump *dump, const uint8_t *bytes, size_t size)
{
    return size <= dump->listed_size &&
           memcmp(dump->code->bytes.bytes + dump->listed_at, bytes, size) == 0;
}

/* Whether the first instruction that a scan would stop at has an image or buffer encoding. */
static bool reaches_image_encoding(const struct mimg_target *target, const uint32_t *words,
                                   size_t count)
{
    struct mimg_walk walk = {0};
    struct mimg_inst inst;
    return mimg_walk_next(target, words, count, &walk, &inst) != MIMG_END &&
           mimg_opcode_number(target, words[walk.at]) >= 0;
}

/* Most numbers in a log are not code, so an excerpt counts only if it has an image instruction. */
static bool is_worth_scanning(const struct dump *dump, const struct run *run)
{
    enum { MAX_EXCERPT_WORDS = 1024 };
    uint8_t bytes[MAX_EXCERPT_WORDS * WORD_BYTES];
    uint32_t words[MAX_EXCERPT_WORDS];
    size_t count = run->size / WORD_BYTES;
    if (count == 0 || count > MAX_EXCERPT_WORDS)
        return count > 0;
    copy_run(run, bytes);
    if (quotes_listing(dump, bytes, run->size))
        return false;
    for (size_t i = 0; i < count; i++)
        words[i] = (uint32_t)little_endian(bytes + i * WORD_BYTES, WORD_BYTES);
    /* One that does not decode deserves a message, unless it is more likely a hash. */
    bool is_one_string = count > 1 && run->digits == 2 * run->size;
    return (!is_one_string && reaches_image_encoding(dump->job->target, words, count)) ||
           holds_image_instruction(words, count);
}

/* One word alone is more likely a pointer or a register's value, unless it is a list's. */
static bool may_be_excerpt(struct slice line, const struct run *run)
{
    bool is_list = run->text.at - line.at >= 2 && memcmp(run->text.at - 2, "=[", 2) == 0;
    return run->size % WORD_BYTES == 0 && (run->size > WORD_BYTES || is_list);
}

/* Returns whether there was any. */
static bool add_excerpts(struct dump *dump, struct slice line)
{
    struct line_reader reader = read_line(line, dump->style);
    bool added = false;
    for (struct run run; next_run(&reader, &run) && !reader.is_comment;) {
        if (!may_be_excerpt(line, &run))
            continue;
        bool is_named = run.text.at > line.at && strchr("=[", run.text.at[-1]);
        dump->found_words |= is_named && run.digits == 2 * (size_t)WORD_BYTES;
        if (!is_worth_scanning(dump, &run))
            continue;
        uint64_t address = reader.address.at ? value_of(reader.address, 16) : 0;
        start_block(dump->code, (struct block){.address = address, .is_excerpt = true});
        add_run(dump, &run);
        dump->is_open = false;
        added = true;
    }
    return added;
}

/* Such as the label BB12. Only the end of a dump is a short number alone. */
static bool is_stray_number(const struct dump *dump, const struct run *run)
{
    return length_of(run->text) < 2 * (size_t)WORD_BYTES && !run->prefixed &&
           !run->follows_address && !dump->last_size;
}

static void add_line(struct dump *dump, struct slice line)
{
    struct line_reader reader = read_line(line, dump->style);
    struct run run;
    uint32_t count;
    if (find_code(&reader, &run) && !is_stray_number(dump, &run)) {
        add_code(dump, &reader, &run);
        return;
    }
    if (dump->last_size && is_repeat_mark(line)) {
        dump->repeat_line = dump->line;
        return;
    }
    if (reader.symbol.at) {
        dump->function = reader.symbol;
        dump->is_open = false;
    } else if (reader.address.end == line.end && dump->last_size) {
        end_at_address(dump, value_of(reader.address, reader.address_radix));
    } else if (dump->last_size && read_repeat_count(line, &count)) {
        repeat_last_line(dump, (uint64_t)count * dump->last_size);
    } else if (!add_excerpts(dump, line) && is_image_assembly(line)) {
        if (dump->wordless_lines++ == 0)
            dump->first_wordless_line = dump->line;
    }
    if (dump->repeat_line)
        finish_repeat(dump, NULL);
    dump->last_size = 0;
}

bool read_dump(struct job *job, struct slice text, struct code *code)
{
    struct dump dump = {.job = job, .code = code, .style = find_style(text)};
    for (struct slice line; !code_failed(code) && take_line(&text, &line);) {
        dump.line++;
        add_line(&dump, line);
    }
    if (dump.repeat_line)
        finish_repeat(&dump, NULL);
    if (!dump.found_words)
        return refuse(job, "the text holds no machine code in hex; for assembly alone, use "
                           "'mimg encode --fields'");
    if (dump.wordless_lines)
        report(job, dump.first_wordless_line, SEVERITY_WARNING,
               "an image instruction without its words in hex is left out (%zu in all)",
               dump.wordless_lines);
    return true;
}
