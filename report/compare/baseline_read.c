/* Each step returns false once it has set the cause. */
#include "report/compare/baseline.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

#define BLANKS " \t"

struct reader {
    FILE *file;
    struct settings *settings;
    bool any_level;
    struct tally *tally;
    uint64_t version;
    struct shader *shader; /* the one being read */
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

/* They are only hints, so damage ends them without a word. */
static void read_fingerprints(struct reader *r, char *text)
{
    for (char *end; *text; text = end) {
        unsigned long fingerprint = strtoul(text, &end, 16);
        if (end - text != 1 + FINGERPRINT_DIGITS)
            return;
        fingerprints_add(&r->shader->fingerprints, (uint32_t)fingerprint);
        r->tally->failed |= r->shader->fingerprints.failed;
    }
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
        if (r->version > 1 && r->shader && starts_with(r->line, BASELINE_SITES))
            read_fingerprints(r, r->line + strlen(BASELINE_SITES));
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
    if (!next_line(r))
        return false;
    if (!r->line)
        return fail(r, "the baseline is empty");
    if (!skip_prefix(&r->line, BASELINE_MAGIC))
        return fail(r, "not a spv2mimg baseline: it does not start with '" BASELINE_MAGIC "N'");
    if (!read_count(&r->line, UINT64_MAX, &r->version) || r->line[0])
        return damaged(r, "its version is not a number from 1 up");
    if (r->version <= BASELINE_VERSION)
        return true;
    text_put(&r->cause, "the baseline has version ");
    text_number(&r->cause, r->version);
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

static bool begin_setting(struct reader *r, const char *name)
{
    if (!next_line_before_end(r))
        return false;
    if (skip_prefix(&r->line, name))
        return true;
    text_format(&r->cause, "the baseline is damaged: expected its '%s' line", name);
    return false;
}

static bool check_setting(struct reader *r, const char *name,
                          void (*write)(struct text *, const struct settings *))
{
    r->scratch.size = 0;
    write(&r->scratch, r->settings);
    const char *ours = text_string(&r->scratch);
    if (strcmp(r->line, ours) == 0)
        return true;
    text_format(&r->cause, "the baseline was made with other %s:%s; this run has%s", name,
                r->line[0] ? r->line : " none", ours[0] ? ours : " none");
    return false;
}

/* Version 1 names only -O0, and is otherwise of -O1. */
static bool read_level(struct reader *r)
{
    enum baseline_level level = LEVEL_SUMMARISED;
    if (skip_prefix(&r->line, " -O0"))
        level = LEVEL_LITERAL;
    else if (r->version > 1 && skip_prefix(&r->line, " -O2"))
        level = LEVEL_EXPANDED;
    else if (r->version > 1 && !skip_prefix(&r->line, " -O1"))
        return damaged(r, "its options do not start with -O0, -O1 or -O2");

    uint32_t *flags = &r->settings->library.flags;
    if (r->any_level)
        *flags = with_level(*flags, level);
    if (level == level_of(*flags))
        return true;
    text_format(&r->cause,
                "the baseline was made with other options: -O%d; this run has -O%d. Leave -O out, "
                "or save the baseline again",
                (int)level, (int)level_of(*flags));
    return false;
}

static bool read_header(struct reader *r)
{
    return read_version(r) && begin_setting(r, "targets") &&
           check_setting(r, "targets", settings_write_targets) && begin_setting(r, "options") &&
           read_level(r) && check_setting(r, "options", settings_write_options);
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

/* The key, then what amount_write wrote. */
static bool read_amount(char *word, const char *key, struct amount *amount)
{
    uint64_t number, nesting = 1;
    if (!skip_prefix(&word, key) || !read_number(&word, SPV2MIMG_SATURATED, &number))
        return false;
    if (word[0] == '\0') {
        amount->known = number;
        return true;
    }
    if (number > 0 && skip_prefix(&word, "+")) {
        amount->known = number;
        if (!read_number(&word, SPV2MIMG_SATURATED, &number))
            return false;
    }
    if (number == 0 || !skip_prefix(&word, "?") ||
        (skip_prefix(&word, "^") && !read_count(&word, UINT32_MAX, &nesting)))
        return false;
    amount->open = number;
    amount->nesting = (uint32_t)nesting;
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

static bool is_expanded(const struct reader *r)
{
    return level_of(r->settings->library.flags) == LEVEL_EXPANDED;
}

/* The rest of what entry_write wrote, after the weight. */
static bool read_variant(struct reader *r, struct entry *entry)
{
    char *word = next_word(&r->line);
    for (enum entry_class class = REFUSED; class < CLASS_COUNT; class ++)
        if (strcmp(word, class_name(class)) == 0)
            entry->class = class;
    if (entry->class != COUNTED)
        word = next_word(&r->line);
    entry->nonuniform_missing = is_expanded(r) && strcmp(word, NONUNIFORM_MISSING) == 0;
    if (entry->nonuniform_missing)
        word = next_word(&r->line);

    r->scratch.size = 0;
    for (; word[0] && !strchr(word, '='); word = next_word(&r->line))
        text_format(&r->scratch, "%s%s", r->scratch.size ? " " : "", word);
    entry->variant = text_string(&r->scratch);
    for (const char *c = entry->variant; *c; c++)
        if (!isprint((unsigned char)*c) || *c == '#') /* text_plain would change it */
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

static bool read_entry(struct reader *r, struct entry *entry, char *slot)
{
    entry->slot = slot;
    if (!is_slot(slot))
        return damaged(r, "expected a set and binding, such as 0.1");
    if (!read_amount(next_word(&r->line), "x", &entry->weight) || amount_size(entry->weight) == 0)
        return damaged(r, "expected a count of executions, such as x9");
    if (!read_variant(r, entry))
        return damaged(r, "expected an instruction with its address= and data=");
    tally_add_entry(r->tally, r->shader, entry);
    return true;
}

static bool read_path(struct reader *r, size_t target, enum path path)
{
    if (!tally_add_paths(r->tally, r->shader, r->settings->targets.count))
        return false;
    struct paths *paths = &r->shader->paths[target];
    if (paths->known[path])
        return damaged(r, "a path is listed twice");
    paths->known[path] = true;
    bool read = true;
    for (enum measure i = 0; i < MEASURE_COUNT; i++)
        read &= read_amount(next_word(&r->line), baseline_key(i), &paths->of[path].of[i]);
    return (read && next_word(&r->line)[0] == '\0') ||
           damaged(r, "expected a path's instructions=, address=, data= and waterfalls=");
}

/* A line that starts with a target. */
static bool read_fact(struct reader *r)
{
    struct entry entry = {.order = r->number, .label = ""};
    char *comment = strchr(r->line, ';');
    if (comment) {
        *comment++ = '\0';
        entry.label = comment + strspn(comment, BLANKS);
    }
    size_t target = settings_find_target(r->settings, next_word(&r->line));
    if (target == r->settings->targets.count)
        return damaged(r, "expected 'shader', 'end' or one of its targets");
    entry.target = r->settings->targets.items[target];

    char *word = next_word(&r->line);
    for (enum path path = 0; path < PATH_COUNT && is_expanded(r); path++)
        if (strcmp(word, path_name(path)) == 0)
            return read_path(r, target, path);
    return read_entry(r, &entry, word);
}

static bool read_line(struct reader *r)
{
    if (skip_prefix(&r->line, "shader ")) {
        if (!unquote(r->line))
            return damaged(r, "the shader's name is not in proper quotes");
        r->shader = tally_add_shader(r->tally, r->line, NULL);
    } else if (!r->shader) {
        return damaged(r, "expected 'shader' or 'end'");
    } else if (r->version > 1 && strcmp(r->line, BASELINE_LIMITED) == 0) {
        r->shader->limited = true;
    } else {
        return read_fact(r);
    }
    return true;
}

static bool read_shaders(struct reader *r)
{
    while (!r->tally->failed && next_line_before_end(r)) {
        if (strcmp(r->line, "end") == 0)
            return next_line(r) && (!r->line || damaged(r, "there is more after 'end'"));
        if (!read_line(r))
            return false;
    }
    return false;
}

static bool has_lone_path(const struct reader *r, const struct shader *shader)
{
    for (size_t i = 0; shader->paths && i < r->settings->targets.count; i++)
        if (shader->paths[i].known[SHORTEST] != shader->paths[i].known[LONGEST])
            return true;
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
        fingerprints_sort(&shader->fingerprints);
        if (shader->count != count || has_lone_path(r, shader)) {
            damaged(r, shader->count != count ? "an instruction is listed twice under "
                                              : "a path is missing under ");
            return fail(r, shader->name);
        }
    }
    return true;
}

bool baseline_read(FILE *file, const char *name, struct settings *settings, bool any_level,
                   struct tally *tally, struct text *messages)
{
    struct reader r = {file, settings, any_level, .tally = tally};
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
