#include "report/compare/baseline.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

#define MAGIC "spv2mimg baseline "
#define BLANKS " \t"

/* Writing */

static void write_shader(struct text *out, const struct shader *shader)
{
    text_put(out, "\nshader ");
    text_quoted(out, shader->name);
    text_char(out, '\n');
    for (size_t i = 0; i < shader->count; i++) {
        const struct entry *entry = shader->entries[i];
        text_format(out, "  %-7s %s ", entry->target->name, entry->slot);
        entry_write(out, entry);
        if (entry->label[0]) {
            text_put(out, " ; ");
            text_plain(out, entry->label);
        }
        text_char(out, '\n');
    }
}

void baseline_write(struct text *out, const struct settings *settings, const struct tally *tally)
{
    text_format(out, MAGIC "%d\ntargets", BASELINE_VERSION);
    settings_write_targets(out, settings);
    text_put(out, settings->library.flags & SPV2MIMG_LITERAL ? "\noptions -O0" : "\noptions");
    settings_write_options(out, settings);
    text_char(out, '\n');
    for (size_t i = 0; i < tally->count; i++)
        write_shader(out, &tally->shaders[i]);
    text_put(out, "\nend\n");
}

/* Reading. Each step returns false once it has set the cause. */

struct reader {
    FILE *file;
    const struct settings *settings;
    struct tally *tally;
    struct text buffer, scratch, cause;
    char *line;    /* trimmed; NULL at the end of the file */
    size_t number; /* of that line; 0 when no one line is at fault */
};

static bool fail(struct reader *r, const char *cause)
{
    text_put(&r->cause, cause);
    return false;
}

static bool damaged(struct reader *r, const char *cause)
{
    text_put(&r->cause, "the baseline is damaged: ");
    return fail(r, cause);
}

static bool skip_prefix(char **text, const char *prefix)
{
    bool found = starts_with(*text, prefix);
    if (found)
        *text += strlen(prefix);
    return found;
}

/* getc, with CRLF and a lone CR as LF. */
static int next_byte(FILE *file)
{
    int c = getc(file);
    if (c != '\r')
        return c;
    c = getc(file);
    if (c != '\n')
        ungetc(c, file);
    return '\n';
}

static bool read_raw_line(struct reader *r)
{
    r->number++;
    r->buffer.size = 0;
    for (int c; (c = next_byte(r->file)) != EOF && c != '\n' && !r->buffer.failed;) {
        if (r->number == 1 && r->buffer.size == 0 && (c == 0xff || c == 0xfe))
            return fail(r, "the baseline is in UTF-16; save it as UTF-8");
        if (c == '\0')
            return fail(r, "not a spv2mimg baseline, or a damaged one: it holds a NUL byte");
        if (r->buffer.size == BASELINE_MAX_LINE) {
            text_format(&r->cause, "the line is longer than the limit of %d bytes",
                        BASELINE_MAX_LINE);
            return false;
        }
        text_char(&r->buffer, (char)c);
    }
    if (ferror(r->file))
        return fail(r, strerror(errno));
    while (r->buffer.size > 0 && strchr(BLANKS, r->buffer.bytes[r->buffer.size - 1]))
        r->buffer.size--;
    text_char(&r->buffer, '\0');
    r->line = r->buffer.bytes;
    return !r->buffer.failed;
}

/* Passes over blank lines and comments. */
static bool next_line(struct reader *r)
{
    static const char *const markers[] = {"<<<<<<<", "|||||||", "=======", ">>>>>>>"};
    do {
        if (feof(r->file)) {
            r->line = NULL;
            return true;
        }
        if (!read_raw_line(r))
            return false;
        skip_prefix(&r->line, BYTE_ORDER_MARK);
        r->line += strspn(r->line, BLANKS);
    } while (r->line[0] == '\0' || r->line[0] == ';');

    for (size_t i = 0; i < sizeof markers / sizeof *markers; i++)
        if (skip_prefix(&r->line, markers[i]))
            return fail(r, "the baseline holds merge conflict markers; save it again with "
                           "--save-baseline");
    return true;
}

static bool read_number(char **text, uint64_t most, uint64_t *number)
{
    if (!isdigit((unsigned char)**text))
        return false;
    *number = strtoull(*text, text, 10);
    return *number <= most;
}

static bool read_count(char **text, uint64_t most, uint64_t *count)
{
    return read_number(text, most, count) && *count > 0;
}

static bool read_version(struct reader *r)
{
    uint64_t version;
    if (!next_line(r))
        return false;
    if (!r->line)
        return fail(r, "the baseline is empty");
    if (!skip_prefix(&r->line, MAGIC))
        return fail(r, "not a spv2mimg baseline: it does not start with '" MAGIC "1'");
    if (!read_count(&r->line, UINT64_MAX, &version) || r->line[0])
        return damaged(r, "its version is not a number from 1 up");
    if (version <= BASELINE_VERSION)
        return true;
    text_put(&r->cause, "the baseline has version ");
    text_number(&r->cause, version);
    text_format(&r->cause, ", newer than the version %d that this spv2mimg reads",
                BASELINE_VERSION);
    return false;
}

static bool next_line_before_end(struct reader *r)
{
    if (!next_line(r))
        return false;
    return r->line || damaged(r, "it is cut short, and lacks its last line, 'end'");
}

static bool read_setting(struct reader *r, const char *name, const char *ours)
{
    if (!next_line_before_end(r))
        return false;
    if (!skip_prefix(&r->line, name)) {
        text_format(&r->cause, "the baseline is damaged: expected its '%s' line", name);
        return false;
    }
    if (strcmp(r->line, ours) == 0)
        return true;
    text_format(&r->cause, "the baseline was made with other %s:%s; this run has%s", name,
                r->line[0] ? r->line : " none", ours[0] ? ours : " none");
    return false;
}

static bool read_header(struct reader *r)
{
    settings_write_targets(&r->scratch, r->settings);
    if (!read_version(r) || !read_setting(r, "targets", text_string(&r->scratch)))
        return false;
    r->scratch.size = 0;
    text_put(&r->scratch, r->settings->library.flags & SPV2MIMG_LITERAL ? " -O0" : "");
    settings_write_options(&r->scratch, r->settings);
    return read_setting(r, "options", text_string(&r->scratch));
}

/* Undoes text_quoted in place. The closing quote must end the text. */
static bool unquote(char *text)
{
    char *out = text, *in = text;
    if (*in++ != '"')
        return false;
    for (; *in && *in != '"'; out++) {
        if (*in != '\\') {
            *out = *in++;
        } else if (in[1] == 'x' && isxdigit((unsigned char)in[2]) &&
                   isxdigit((unsigned char)in[3])) {
            *out = (char)strtol((char[]){in[2], in[3], '\0'}, NULL, 16);
            in += 4;
        } else if (in[1] && strchr("n\"\\", in[1])) {
            *out = (char)(in[1] == 'n' ? '\n' : in[1]);
            in += 2;
        } else {
            return false;
        }
        if (*out == '\0')
            return false;
    }
    *out = '\0';
    return strcmp(in, "\"") == 0;
}

static char *next_word(char **rest)
{
    char *word = *rest + strspn(*rest, BLANKS), *end = word + strcspn(word, BLANKS);
    *rest = end + (*end != '\0');
    *end = '\0';
    return word;
}

static bool is_slot(char *word)
{
    uint64_t number;
    do {
        if (!(skip_prefix(&word, "-") || read_number(&word, UINT32_MAX, &number)) ||
            !skip_prefix(&word, ".") ||
            !(skip_prefix(&word, "-") || read_number(&word, UINT32_MAX, &number)))
            return false;
    } while (skip_prefix(&word, "|"));
    return word[0] == '\0';
}

/* What amount_write wrote, after an x. */
static bool read_weight(char *word, struct amount *weight)
{
    uint64_t number, nesting = 1;
    if (!skip_prefix(&word, "x") || !read_count(&word, SPV2MIMG_SATURATED, &number))
        return false;
    if (word[0] != '?') {
        weight->known = number;
        if (word[0] == '\0')
            return true;
        if (!skip_prefix(&word, "+") || !read_count(&word, SPV2MIMG_SATURATED, &number))
            return false;
    }
    if (!skip_prefix(&word, "?") ||
        (skip_prefix(&word, "^") && !read_count(&word, UINT32_MAX, &nesting)))
        return false;
    weight->open = number;
    weight->nesting = (uint32_t)nesting;
    return word[0] == '\0';
}

static bool read_dwords(char *word, const char *key, uint32_t *dwords)
{
    uint64_t number;
    if (!skip_prefix(&word, key) || !read_count(&word, UINT8_MAX, &number))
        return false;
    *dwords = (uint32_t)number;
    return word[0] == '\0';
}

/* The rest of what entry_write wrote, after the weight. */
static bool read_variant(struct reader *r, struct entry *entry)
{
    char *word = next_word(&r->line);
    for (enum ledger ledger = REFUSED; ledger < LEDGER_COUNT; ledger++)
        if (strcmp(word, ledger_name(ledger)) == 0)
            entry->ledger = ledger;
    if (entry->ledger != COUNTED)
        word = next_word(&r->line);

    r->scratch.size = 0;
    for (; word[0] && !strchr(word, '='); word = next_word(&r->line))
        text_format(&r->scratch, "%s%s", r->scratch.size ? " " : "", word);
    entry->variant = text_string(&r->scratch);
    for (const char *c = entry->variant; *c; c++)
        if (!isprint((unsigned char)*c))
            return false;
    if (starts_with(entry->variant, "Op"))
        return word[0] == '\0';

    bool instruction =
        starts_with(entry->variant, "image_") || starts_with(entry->variant, "buffer_");
    if (!instruction || !read_dwords(word, "address=", &entry->address_dwords) ||
        !read_dwords(next_word(&r->line), "data=", &entry->data_dwords))
        return false;
    word = next_word(&r->line);
    entry->waterfall = strcmp(word, "waterfall") == 0;
    return (entry->waterfall ? next_word(&r->line) : word)[0] == '\0';
}

static bool read_entry(struct reader *r, struct shader *shader)
{
    struct entry entry = {.order = r->number, .label = "", .file = ""};
    char *comment = strchr(r->line, ';');
    if (comment) {
        *comment++ = '\0';
        entry.label = comment + strspn(comment, BLANKS);
    }
    const char *name = next_word(&r->line);
    for (size_t i = 0; i < r->settings->targets.count; i++)
        if (strcmp(name, r->settings->targets.items[i]->name) == 0)
            entry.target = r->settings->targets.items[i];
    if (!entry.target || !shader)
        return damaged(r, shader ? "expected 'shader', 'end' or one of its targets"
                                 : "expected 'shader' or 'end'");
    char *slot = next_word(&r->line);
    entry.slot = slot;
    if (!is_slot(slot))
        return damaged(r, "expected a set and binding, such as 0.1");
    if (!read_weight(next_word(&r->line), &entry.weight))
        return damaged(r, "expected a count of executions, such as x9");
    if (!read_variant(r, &entry))
        return damaged(r, "expected an instruction with its address= and data=");
    tally_add_entry(r->tally, shader, &entry);
    return true;
}

static bool read_shaders(struct reader *r)
{
    struct shader *shader = NULL;
    while (!r->tally->failed && next_line_before_end(r)) {
        if (strcmp(r->line, "end") == 0)
            return next_line(r) && (!r->line || damaged(r, "there is more after 'end'"));
        if (!skip_prefix(&r->line, "shader ")) {
            if (!read_entry(r, shader))
                return false;
        } else if (unquote(r->line)) {
            shader = tally_add_shader(r->tally, r->line, r->line);
        } else {
            return damaged(r, "the shader's name is not in proper quotes");
        }
    }
    return false;
}

/* Sorting folds what is there twice, as a bad merge leaves it. */
static bool sort_and_check(struct reader *r)
{
    size_t count = r->tally->count;
    r->number = 0;
    tally_sort(r->tally);
    if (r->tally->count != count)
        return damaged(r, "a shader is listed twice");
    for (size_t i = 0; i < r->tally->count; i++) {
        struct shader *shader = &r->tally->shaders[i];
        count = shader->count;
        shader_sort(shader);
        if (shader->count != count) {
            damaged(r, "an instruction is listed twice under ");
            return fail(r, shader->name);
        }
    }
    return true;
}

bool baseline_read(FILE *file, const char *name, struct settings *settings, bool any_level,
                   struct tally *tally, struct text *messages)
{
    (void)any_level;
    struct reader r = {file, settings, .tally = tally};
    bool read = read_header(&r) && read_shaders(&r) && sort_and_check(&r);
    bool no_memory = tally->failed || r.buffer.failed || r.scratch.failed || r.cause.failed;
    if (!read || no_memory) {
        text_plain(messages, name);
        if (r.number && r.line)
            text_format(messages, ":%zu", r.number);
        report_severity(messages, true);
        text_plain(messages, no_memory ? "out of memory" : text_string(&r.cause));
        text_char(messages, '\n');
    }
    text_free(&r.buffer);
    text_free(&r.scratch);
    text_free(&r.cause);
    return read && !no_memory;
}
