#include "report/permutations.h"

#include "report/array.h"

/* A label takes a pass over the file's permutations for each option. Past this, it has them all. */
enum { MOST_SEARCH_STEPS = 1 << 24, MOST_OPTIONS = 64 };

struct option {
    const char *text;
    size_t size;
};

struct member {
    struct permutation *permutation;
    uint64_t options; /* a bit for each of the family's */
};

/* The permutations of one file. */
struct family {
    struct member *members;
    size_t count;
    struct option options[MOST_OPTIONS];
    size_t option_count;
    bool is_too_large;
};

/* The one after `last`, or after {0} the first. It has no size at the end. */
static struct option next_option(const struct permutation *p, struct option last)
{
    const char *end = p->options + p->options_size;
    const char *start = last.text ? last.text + last.size : p->options;
    start += last.text && start < end;
    const char *at = start;
    while (at < end && !(at > start && starts_with(at, " -")))
        at++;
    return (struct option){start, (size_t)(at - start)};
}

static uint64_t bit_of(struct family *family, struct option option)
{
    size_t at = 0;
    while (at < family->option_count &&
           (family->options[at].size != option.size ||
            memcmp(family->options[at].text, option.text, option.size) != 0))
        at++;
    if (at == MOST_OPTIONS) {
        family->is_too_large = true;
        return 0;
    }
    if (at == family->option_count)
        family->options[family->option_count++] = option;
    return UINT64_C(1) << at;
}

static bool implies_result(const struct family *family, uint64_t options, uint64_t result)
{
    for (const struct member *m = family->members; m < family->members + family->count; m++)
        if ((m->options & options) == options && m->permutation->result != result)
            return false;
    return true;
}

/* Leaves out each option without which the others still imply the result. */
static void write_label(struct text *out, struct family *family, const struct member *first)
{
    const struct permutation *p = first->permutation;
    text_bytes(out, p->file, p->file_size);
    uint64_t kept = first->options;
    bool any = false;
    for (struct option option = {0}; (option = next_option(p, option)).size;) {
        uint64_t others = kept & ~bit_of(family, option);
        if (p->count > 1 && !family->is_too_large && implies_result(family, others, p->result)) {
            kept = others;
            continue;
        }
        text_char(out, any ? ' ' : '[');
        text_bytes(out, option.text, option.size);
        any = true;
    }
    text_put(out, any ? "]" : "");
    if (p->count > 1)
        text_format(out, " and %zu more", p->count - 1);
    text_char(out, '\0');
}

static int order_members(const void *left, const void *right)
{
    const struct permutation *a = ((const struct member *)left)->permutation;
    const struct permutation *b = ((const struct member *)right)->permutation;
    return a->result != b->result ? THREE_WAY(a->result, b->result) : THREE_WAY(a, b);
}

static bool fold_family(struct family *family, const struct permutation *all)
{
    array_sort(family->members, family->count, sizeof *family->members, order_members);
    struct member *end = family->members + family->count;
    struct permutation *first = NULL;
    uint64_t steps = 0;
    for (struct member *m = family->members; m < end; m++) {
        struct permutation *p = m->permutation;
        if (!first || first->result != p->result)
            first = p;
        p->first = (size_t)(first - all);
        steps += ++first->count == 2 ? family->count : 0;
        for (struct option option = {0}; (option = next_option(p, option)).size;)
            m->options |= bit_of(family, option);
    }
    family->is_too_large |= steps > MOST_SEARCH_STEPS;

    for (struct member *m = family->members; m < end; m++) {
        if (m->permutation->count == 0 || m->permutation->result == 0)
            continue;
        struct text label = {0};
        write_label(&label, family, m);
        m->permutation->label = label.bytes;
        if (label.failed)
            return false;
    }
    return true;
}

static bool same_file(const struct permutation *a, const struct permutation *b)
{
    return a->file_size == b->file_size && memcmp(a->file, b->file, a->file_size) == 0;
}

bool permutations_fold(struct permutation *items, size_t count)
{
    struct member *members = calloc(count + 1, sizeof *members);
    bool whole = members;
    for (size_t first = 0, end = 0; whole && first < count; first = end) {
        for (; end < count && same_file(&items[first], &items[end]); end++)
            members[end].permutation = &items[end];
        whole = fold_family(&(struct family){members + first, .count = end - first}, items);
    }
    free(members);
    return whole;
}

void permutations_free(struct permutation *items, size_t count)
{
    for (size_t i = 0; items && i < count; i++)
        free(items[i].label);
    free(items);
}
