/* A comparison for a terminal or a log. */
#include "report/formats/comparison.h"

#include "report/array.h"

/* With more shaders than this, those that the same lines changed get a line each, after the first.
 */
enum { MOST_IN_FULL = 4, DEFAULT_ROWS = 8 };

struct block {
    const struct difference *difference;
    uint64_t cause; /* equal for shaders that the same lines changed, with the same grade */
    const struct difference *first; /* with that cause */
    const struct difference *file;  /* the first of its file */
    double rise, file_rise;         /* the latter: the largest in its file, with that cause */
};

/* 0 if the changes have no lines. */
static uint64_t cause_of(const struct difference *difference)
{
    if (!difference->worst || difference->renamed || !difference->pair.before ||
        !difference->pair.after)
        return 0;
    const struct changes *changes = &difference->worst->changes;
    struct source_lines places = changes->before.early_outs;
    for (size_t i = 0; i < changes->count; i++)
        for (size_t j = 0; j < changes->items[i].places.count; j++)
            places_add_one(&places, changes->items[i].places.items[j]);
    uint64_t cause = 0;
    for (size_t i = 0; i < places.count && !places.has_more; i++)
        cause += hash_number(hash_string(hash_number(HASH_START, difference->verdict.grade),
                                         file_name_of(places.items[i].file)),
                             places.items[i].line);
    return cause;
}

static int order_causes(const void *left, const void *right)
{
    const struct block *a = left, *b = right;
    return a->cause != b->cause ? THREE_WAY(a->cause, b->cause)
                                : THREE_WAY(a->difference, b->difference);
}

static int order_blocks(const void *left, const void *right)
{
    const struct block *a = left, *b = right;
    int order = THREE_WAY(a->first, b->first);
    order = order ? order : THREE_WAY(b->file_rise, a->file_rise);
    order = order ? order : THREE_WAY(a->file, b->file);
    order = order ? order : THREE_WAY(b->rise, a->rise);
    return order ? order : THREE_WAY(a->difference, b->difference);
}

static size_t find_blocks(struct block *blocks, const struct comparison *comparison)
{
    size_t count = 0;
    for (const struct difference *d = comparison->differences;
         d < comparison->differences + comparison->count; d++) {
        if (!d->group->label)
            continue;
        struct cost rise = d->worst ? difference_size(d) : (struct cost){0};
        bool follows = count > 0 && same_stem(pair_shader(&blocks[count - 1].file->pair)->name,
                                              pair_shader(&d->pair)->name);
        blocks[count] = (struct block){d, cause_of(d), d, follows ? blocks[count - 1].file : d,
                                       .rise = rise.of[INSTRUCTIONS].known};
        count++;
    }
    array_sort(blocks, count, sizeof *blocks, order_causes);
    for (size_t i = 1; i < count && count > MOST_IN_FULL; i++)
        if (blocks[i].cause && blocks[i].cause == blocks[i - 1].cause)
            blocks[i].first = blocks[i - 1].first;
    array_sort(blocks, count, sizeof *blocks, order_blocks);
    for (struct block *b = blocks; b < blocks + count; b++) {
        bool follows = b > blocks && b[-1].first == b->first && b[-1].file == b->file;
        b->file_rise = follows ? b[-1].file_rise : b->rise;
    }
    array_sort(blocks, count, sizeof *blocks, order_blocks);
    return count;
}

/* One block, or those of a file by their largest. */
static void write_row(struct text *out, const struct block *blocks, size_t count, size_t shaders)
{
    const struct difference *largest = blocks->difference;
    text_put(out, "  also ");
    if (count == 1) {
        text_plain(out, largest->group->label);
        text_put(out, ": ");
    } else {
        describe_stem(out, pair_shader(&largest->pair)->name, shaders);
        text_put(out, ", at most: ");
    }
    describe_step(out, side_instructions(&largest->worst->changes.before),
                  side_instructions(&largest->worst->changes.after));
    text_format(out, ", %s\n", grade_name(largest->verdict.grade));
}

static void write_followers(struct text *out, const struct block *blocks, size_t count, size_t rows)
{
    text_put(out, "the same lines change these too; in image instructions:\n");
    size_t left_out = 0;
    for (size_t first = 0, end = 0, row = 0; first < count; first = end) {
        size_t shaders = 0;
        do
            shaders += blocks[end++].difference->group->count;
        while (count > rows && end < count && blocks[end].file == blocks[first].file);
        if (row++ < rows)
            write_row(out, blocks + first, end - first, shaders);
        else
            left_out += shaders;
    }
    if (left_out)
        text_format(out, "  and %zu more; --top N shows more rows\n", left_out);
    text_char(out, '\n');
}

void write_comparison_text(struct text *out, const struct comparison *comparison, size_t top,
                           bool annotate)
{
    if (comparison->count == 0)
        return;
    struct block *blocks = calloc(comparison->count, sizeof *blocks);
    out->failed |= !blocks;
    size_t count = blocks ? find_blocks(blocks, comparison) : 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && blocks[end].first == blocks[first].first)
            end++;
        describe_difference(out, blocks[first].difference);
        if (end - first > 1)
            write_followers(out, blocks + first + 1, end - first - 1, top ? top : DEFAULT_ROWS);
    }
    free(blocks);
    if (annotate)
        write_annotations(out, comparison);
    describe_limited(out, comparison);
    describe_upgrade(out, comparison);
    describe_summary(out, comparison);
    text_char(out, '\n');
}
