#include "report/compare/baseline_names.h"

#include "report/array.h"

#include <assert.h>
#include <ctype.h>

/* These keep the work and the lines short. What they leave out is written name by name. */
enum { MOST_AXES = 32, MOST_VALUE_BYTES = 160 };

/* It is cut around the value of one option. Without that option, the value is empty and last. */
struct pattern {
    struct text text;
    size_t start, end;
};

static void quote(struct text *out, const char *name, struct text *scratch)
{
    scratch->size = 0;
    text_quoted(scratch, name);
    for (const char *c = text_string(scratch); *c; c++) {
        if (*c == '{' || *c == '}')
            text_format(out, "\\x%02x", *c);
        else
            text_char(out, *c);
    }
    text_char(out, '\0');
}

static void cut_at_value(struct pattern *p, size_t axis)
{
    const char *text = p->text.bytes, *at = strchr(text, '=');
    for (size_t i = 0; at && i < axis; i++)
        at = strchr(at + 1, '=');
    size_t size = at ? strcspn(at + 1, " ],\"") : 0;
    bool has_value = at && at[1 + size] != ',';
    p->start = has_value ? (size_t)(at + 1 - text) : strlen(text);
    p->end = p->start + (has_value ? size : 0);
}

static int order_surroundings(const struct pattern *a, const struct pattern *b)
{
    int order = THREE_WAY(a->start, b->start);
    order = order ? order : memcmp(a->text.bytes, b->text.bytes, a->start);
    return order ? order : strcmp(a->text.bytes + a->end, b->text.bytes + b->end);
}

static int order_texts(const void *a, const void *b)
{
    return strcmp(((const struct pattern *)a)->text.bytes, ((const struct pattern *)b)->text.bytes);
}

static int order_for_joining(const void *a, const void *b)
{
    int order = order_surroundings(a, b);
    return order ? order : order_texts(a, b);
}

/* Frees the patterns. */
static struct text join(struct pattern *patterns, size_t count)
{
    if (count == 1)
        return patterns->text;
    struct text joined = {0};
    text_bytes(&joined, patterns->text.bytes, patterns->start);
    for (const struct pattern *p = patterns; p < patterns + count; p++) {
        text_char(&joined, p == patterns ? '{' : ',');
        text_bytes(&joined, p->text.bytes + p->start, p->end - p->start);
    }
    text_format(&joined, "}%s%c", patterns->text.bytes + patterns->end, '\0');
    for (size_t i = 0; i < count; i++)
        text_free(&patterns[i].text);
    return joined;
}

/* Joins the patterns that differ only in this option's value. Returns how many are left. */
static size_t join_on_axis(struct pattern *patterns, size_t count, size_t axis, bool *failed)
{
    for (size_t i = 0; i < count; i++)
        cut_at_value(&patterns[i], axis);
    array_sort(patterns, count, sizeof *patterns, order_for_joining);
    size_t kept = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        for (size_t size = 0; end < count && size < MOST_VALUE_BYTES &&
                              order_surroundings(&patterns[first], &patterns[end]) == 0;
             end++)
            size += patterns[end].end - patterns[end].start + 1;
        patterns[kept].text = join(patterns + first, end - first);
        *failed |= patterns[kept++].text.failed;
    }
    return kept;
}

void patterns_write(struct text *out, const char *const *names, size_t count)
{
    struct pattern *patterns = calloc(count, sizeof *patterns);
    struct text scratch = {0};
    bool failed = !patterns;
    for (size_t i = 0; !failed && i < count; i++) {
        quote(&patterns[i].text, names[i], &scratch);
        failed = scratch.failed || patterns[i].text.failed;
    }
    for (size_t axis = MOST_AXES; !failed && count > 1 && axis-- > 0;)
        count = join_on_axis(patterns, count, axis, &failed);
    if (!failed)
        array_sort(patterns, count, sizeof *patterns, order_texts);
    for (size_t i = 0; patterns && i < count; i++) {
        if (!failed)
            text_format(out, "shader %s\n", patterns[i].text.bytes);
        text_free(&patterns[i].text);
    }
    out->failed |= failed;
    text_free(&scratch);
    free(patterns);
}

/* Of the braces that start here; 0 if they do not end. */
static size_t count_values(const char *at)
{
    size_t count = 1;
    while (*(at += 1 + strcspn(at + 1, "{,}")) == ',')
        count++;
    return *at == '}' ? count : 0;
}

uint64_t pattern_count(const char *pattern)
{
    uint64_t count = 1;
    for (const char *at = pattern; (at = strchr(at, '{')); at++) {
        count *= count_values(at);
        count = count < UINT32_MAX ? count : UINT32_MAX;
    }
    return count;
}

void pattern_expand(struct text *out, const char *pattern, uint64_t index)
{
    for (const char *at; (at = strchr(pattern, '{')); pattern = strchr(at, '}') + 1) {
        text_bytes(out, pattern, (size_t)(at - pattern));
        size_t count = count_values(at);
        assert(count > 0);
        for (uint64_t skipped = index % count; skipped > 0; skipped--)
            at = strchr(at + 1, ',');
        text_bytes(out, at + 1, strcspn(at + 1, ",}"));
        index /= count;
    }
    text_put(out, pattern);
}

bool unquote(char *text)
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
