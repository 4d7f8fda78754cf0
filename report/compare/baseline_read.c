/* Each step returns false once it has set the cause. */
#include "report/compare/baseline.h"

#include "report/compare/baseline_fields.h"
#include "report/compare/baseline_names.h"

#include <stdlib.h>

/* What the names of a baseline may take, once their braces are expanded. */
enum { MOST_NAME_BYTES = 256 << 20 };

struct reader {
    const char *next, *end; /* of the text */
    struct settings *settings;
    bool any_level;
    struct tally *tally;
    uint64_t version;
    struct result *result; /* the one being read */
    bool has_facts;        /* a further shader does not share it */
    bool is_conflict;      /* a merge marker was read */
    uint64_t name_bytes;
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

static bool read_raw_line(struct reader *r)
{
    const char *start = r->next, *end = memchr(start, '\n', (size_t)(r->end - start));
    size_t size = (size_t)((end ? end : r->end) - start);
    r->next = end ? end + 1 : NULL;
    r->number++;
    size -= size > 0 && start[size - 1] == '\r';
    if (memchr(start, '\0', size))
        return fail(r, "not a spv2mimg baseline, or a damaged one: it holds a NUL byte");
    if (size > BASELINE_MAX_LINE) {
        text_format(&r->cause, "the line is longer than the limit of %d bytes", BASELINE_MAX_LINE);
        return false;
    }
    r->buffer.size = 0;
    text_bytes(&r->buffer, start, size);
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
        fingerprints_add(&r->result->fingerprints, (uint32_t)fingerprint);
        r->tally->failed |= r->result->fingerprints.failed;
    }
}

static void read_early_out(struct reader *r, const char *text)
{
    char *end;
    uint32_t fingerprint = (uint32_t)strtoul(text, &end, 16);
    if (end - text == 1 + FINGERPRINT_DIGITS && *end == ' ')
        r->tally->failed |= !early_outs_push(&r->result->early_outs,
                                             (struct early_out){{end + 1, 0}, fingerprint, ""});
}

/* Passes over blank lines and comments. */
static bool next_line(struct reader *r)
{
    static const char *const markers[] = {"<<<<<<<", "|||||||", "=======", ">>>>>>>"};
    do {
        if (!r->next) {
            r->line = NULL;
            return true;
        }
        if (!read_raw_line(r))
            return false;
        r->line += strspn(r->line, BLANKS);
        if (r->version > 1 && r->result && starts_with(r->line, BASELINE_SITES))
            read_fingerprints(r, r->line + strlen(BASELINE_SITES));
        if (r->version > 2 && r->result && starts_with(r->line, BASELINE_EARLY_OUT))
            read_early_out(r, r->line + strlen(BASELINE_EARLY_OUT));
    } while (r->line[0] == '\0' || r->line[0] == ';');

    for (size_t i = 0; i < sizeof markers / sizeof *markers; i++)
        r->is_conflict |= starts_with(r->line, markers[i]);
    return !r->is_conflict ||
           fail(r, "the baseline holds merge conflict markers; save it again with --save-baseline");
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

static bool read_release(struct reader *r)
{
    const char *release = r->version == 1 ? "1.0.0 or 1.1.0" : "1.1.0";
    if (r->version >= 3) {
        if (!begin_setting(r, "release "))
            return false;
        release = strcmp(r->line, SPV2MIMG_VERSION) == 0 ? "" : r->line;
    }
    text_abridge(release, r->tally->release, sizeof r->tally->release);
    return true;
}

static bool read_header(struct reader *r)
{
    if (!read_version(r) || !read_release(r))
        return false;
    if (!r->settings)
        return begin_setting(r, "targets") && begin_setting(r, "options");
    return begin_setting(r, "targets") && check_setting(r, "targets", settings_write_targets) &&
           begin_setting(r, "options") && read_level(r) &&
           check_setting(r, "options", settings_write_options);
}

/* Results */

static bool is_expanded(const struct reader *r)
{
    return level_of(r->settings->library.flags) == LEVEL_EXPANDED;
}

/* A comma parts several. NULL after a fault. */
static const struct mimg_target *next_target(struct reader *r, char **names, size_t *index)
{
    char *name = *names, *comma = strchr(name, ',');
    *names = comma ? comma + 1 : NULL;
    if (comma)
        *comma = '\0';
    *index = settings_find_target(r->settings, name);
    if (*index < r->settings->targets.count)
        return r->settings->targets.items[*index];
    damaged(r, "expected 'shader', 'end' or one of its targets");
    return NULL;
}

static bool read_entry(struct reader *r, char *targets, char *slot, char *comment)
{
    struct entry entry = {.slot = slot, .order = r->number, .label = comment, .assumptions = ""};
    char *assumptions = strstr(comment, BASELINE_ASSUMPTIONS);
    if (assumptions) {
        *assumptions = '\0';
        entry.assumptions = assumptions + strlen("; ");
    }
    entry.label += strspn(comment, BLANKS);
    if (!is_slot(slot))
        return damaged(r, "expected a set and binding, such as 0.1");
    if (!read_amount(next_word(&r->line), "x", &entry.weight) || amount_size(entry.weight) == 0)
        return damaged(r, "expected a count of executions, such as x9");
    if (!read_variant(r->line, &entry, &r->scratch) || (entry.class == WARNING && r->version < 3))
        return damaged(r, "expected an instruction with its address= and data=");
    for (size_t index; targets;) {
        if (!(entry.target = next_target(r, &targets, &index)))
            return false;
        tally_add_entry(r->tally, r->result, &entry);
    }
    return true;
}

static bool read_path(struct reader *r, char *targets, enum path path)
{
    struct cost cost = {0};
    if (!read_measures(r->line, &cost))
        return damaged(r, "expected a path's instructions=, address=, data= and waterfalls=");
    for (size_t index; targets;) {
        if (!next_target(r, &targets, &index) ||
            !tally_add_paths(r->tally, r->result, r->settings->targets.count))
            return false;
        struct paths *paths = &r->result->paths[index];
        if (paths->known[path])
            return damaged(r, "a path is listed twice");
        paths->known[path] = true;
        paths->of[path] = cost;
    }
    return true;
}

static bool read_fact(struct reader *r)
{
    char *comment = r->line + strcspn(r->line, ";");
    if (*comment)
        *comment++ = '\0';
    char *first = next_word(&r->line), *second = next_word(&r->line);
    if (r->version >= 3 && strcmp(first, "weight") == 0) {
        r->result->weight = strtod(second, &second);
        return (r->result->weight > 0 && r->result->weight < 1e15 && !second[0]) ||
               damaged(r, "expected a weight above 0");
    }
    if (r->version >= 3 && strcmp(first, "discards") == 0)
        return (read_count(&second, UINT32_MAX, &r->result->discards) && !second[0]) ||
               damaged(r, "expected a number of discards");
    for (enum path path = 0; path < PATH_COUNT && is_expanded(r); path++)
        if (strcmp(second, path_name(path)) == 0)
            return read_path(r, first, path);
    return read_entry(r, first, second, comment);
}

/* Before version 3, each shader has a result of its own, and braces are part of its name. */
static bool read_names(struct reader *r)
{
    bool has_patterns = r->version >= 3;
    if (r->has_facts || !has_patterns)
        r->result = NULL;
    r->has_facts = false;
    uint64_t count = has_patterns ? pattern_count(r->line) : 1;
    if (count == 0)
        return damaged(r, "the braces in the shader's name do not match");
    r->name_bytes += count * (strlen(r->line) + sizeof(struct shader));
    if (r->name_bytes > MOST_NAME_BYTES)
        return fail(r, "the baseline's names pass the limit of 256 MiB");
    for (uint64_t i = 0; i < count; i++) {
        r->scratch.size = 0;
        if (has_patterns)
            pattern_expand(&r->scratch, r->line, i);
        else
            text_put(&r->scratch, r->line);
        text_char(&r->scratch, '\0');
        if (r->scratch.failed || !unquote(r->scratch.bytes))
            return damaged(r, "the shader's name is not in proper quotes");
        struct shader *shader = tally_add_shader(r->tally, r->scratch.bytes, r->result);
        if (!shader)
            return false;
        r->result = shader->result;
        r->result->is_old = !has_patterns;
    }
    return true;
}

static bool read_line(struct reader *r)
{
    if (skip_prefix(&r->line, "shader "))
        return read_names(r);
    if (!r->result)
        return damaged(r, "expected 'shader' or 'end'");
    r->has_facts = true;
    if (r->version > 1 && strcmp(r->line, BASELINE_LIMITED) == 0)
        return r->result->limited = true;
    return !r->settings || strcmp(r->line, BASELINE_EMPTY) == 0 || read_fact(r);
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

/* Returns the fault, or NULL. Sorting folds what is there twice, as a bad merge leaves it. */
static const char *finish_result(const struct reader *r, struct result *result)
{
    size_t count = result->count;
    result_sort(result);
    fingerprints_sort(&result->fingerprints);
    for (size_t i = 0; result->paths && i < r->settings->targets.count; i++) {
        struct paths *paths = &result->paths[i];
        if (paths->known[SHORTEST] != paths->known[LONGEST])
            return "a path is missing under ";
        for (enum path path = LONGEST + 1; path < PATH_COUNT; path++)
            if (!paths->known[path])
                paths->of[path] = paths->of[usual_path(path)];
    }
    return result->count != count ? "an instruction is listed twice under " : NULL;
}

static bool finish(struct reader *r)
{
    size_t count = r->tally->count;
    r->number = 0;
    tally_sort(r->tally);
    if (r->tally->count != count)
        return damaged(r, "a shader is listed twice");
    for (size_t i = 0; i < count; i++) {
        struct shader *shader = &r->tally->shaders[i];
        const char *fault = shader->owns_result ? finish_result(r, shader->result) : NULL;
        if (fault) {
            damaged(r, fault);
            return fail(r, shader->name);
        }
    }
    return true;
}

bool baseline_read(struct text *file, const char *name, struct settings *settings, bool any_level,
                   struct tally *tally, struct text *messages)
{
    const char *text = text_string(file);
    struct reader r = {text, text + (file->failed ? 0 : file->size), settings, any_level,
                       .tally = tally};
    bool read = read_header(&r) && read_shaders(&r) && finish(&r);
    bool no_memory = tally->failed || r.buffer.failed || r.scratch.failed || r.cause.failed;
    if (!read || no_memory) {
        text_plain(messages, name);
        if (r.number && r.line)
            text_format(messages, ":%zu", r.number);
        report_severity(messages, true);
        text_plain(messages, no_memory ? "out of memory" : text_string(&r.cause));
        text_char(messages, '\n');
    }
    TEXTS_FREE(&r.buffer, &r.scratch, &r.cause);
    return read && !no_memory;
}

bool baseline_is_one(struct text *file)
{
    const char *text = text_string(file);
    struct reader r = {text, .end = text + strlen(text)};
    bool read = next_line(&r);
    if (r.is_conflict) {
        r.is_conflict = false;
        read = next_line(&r);
    }
    bool is_one = read && r.line && starts_with(r.line, BASELINE_MAGIC);
    file->failed |= !TEXTS_FREE(&r.buffer, &r.scratch, &r.cause);
    return is_one;
}
