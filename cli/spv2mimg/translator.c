#include "cli/spv2mimg/translator.h"

#include "cli/spv2mimg/words.h"

#include <stdlib.h>

/* A smaller module is analysed in about the time that keeping it takes. */
enum { SMALLEST_KEPT = 4 << 10, MOST_KEPT_BYTES = 16 << 20 };

/* Permutations that come out equal are mostly neighbours, in a folder that has more such. */
enum { COPIES_AFTER_REPEAT = 32 };

static void write_options(struct text *out, const struct spv2mimg_options *options)
{
    out->size = 0;
    add_packed(out, options->entry ? options->entry : "");
    for (size_t i = 0; i < options->spec_count; i++)
        add_packed(out, options->specs[i].value);
    for (size_t i = 0; i < options->assumption_count; i++) {
        add_packed(out, options->assumptions[i].name);
        add_packed(out, options->assumptions[i].value);
    }
    for (size_t i = 0; i < options->spec_count; i++)
        text_bytes(out, &options->specs[i].id, sizeof options->specs[i].id);
    text_bytes(out, &options->spec_count, sizeof options->spec_count);
    text_bytes(out, &options->flags, sizeof options->flags);
}

static bool are_equal(const struct text *a, const struct text *b)
{
    return a->size == b->size && memcmp(a->bytes, b->bytes, a->size) == 0;
}

static void clear(struct translator *t)
{
    spv2mimg_destroy(t->library);
    TEXTS_FREE(&t->options, &t->bytes);
    *t = (struct translator){0};
}

/* The library copies the lists, but not their strings. */
static void create(struct translator *t, struct spv2mimg_options options,
                   const struct text *written)
{
    clear(t);
    text_bytes(&t->options, written->bytes, written->size);
    struct spv2mimg_spec *specs = calloc(options.spec_count + 1, sizeof *specs);
    struct spv2mimg_assumption *assumptions =
        calloc(options.assumption_count + 1, sizeof *assumptions);
    if (specs && assumptions && t->options.bytes) {
        const char *strings = t->options.bytes, *entry = next_packed(&strings);
        for (size_t i = 0; i < options.spec_count; i++)
            specs[i] = (struct spv2mimg_spec){options.specs[i].id, next_packed(&strings)};
        for (size_t i = 0; i < options.assumption_count; i++) {
            assumptions[i].name = next_packed(&strings);
            assumptions[i].value = next_packed(&strings);
        }
        options.entry = options.entry ? entry : NULL;
        options.specs = specs;
        options.assumptions = assumptions;
        t->library = spv2mimg_create(&options);
    }
    free(specs);
    free(assumptions);
}

/* Whether it seems to come for the third time: many come just twice. A few bytes stand for all. */
static bool note_module(struct translators *all, const struct text *bytes)
{
    enum { SAMPLES = 64 };
    uint64_t hash = hash_number(HASH_START, bytes->size);
    for (size_t i = 0; i < SAMPLES; i++)
        hash = hash_number(hash, (uint8_t)bytes->bytes[bytes->size / SAMPLES * i]);
    all->copies_due =
        hash == all->last ? COPIES_AFTER_REPEAT : all->copies_due - (all->copies_due > 0);
    all->last = hash;
    uint16_t *slot = &all->seen[(hash >> 32) % SEEN_MODULES], earlier = *slot,
             mark = (uint16_t)(hash >> 49 << 1);
    *slot = mark | (earlier >> 1 == mark >> 1);
    return earlier == (mark | 1);
}

static bool holds(const struct translators *all, const struct translator *t,
                  const struct text *bytes)
{
    return t->module && t->module->status == SPV2MIMG_OK && are_equal(&t->bytes, bytes) &&
           are_equal(&t->options, &all->options);
}

static struct translator *find_kept(struct translators *all, const struct text *bytes)
{
    for (size_t i = 0; i < all->count; i++)
        if (holds(all, &all->kept[(all->oldest + i) % KEPT_TRANSLATORS], bytes))
            return &all->kept[(all->oldest + i) % KEPT_TRANSLATORS];
    return NULL;
}

static struct translator *make_room(struct translators *all, size_t size)
{
    while (all->count == KEPT_TRANSLATORS ||
           (all->count > 0 && all->kept_bytes + size > MOST_KEPT_BYTES)) {
        all->kept_bytes -= all->kept[all->oldest].bytes.size;
        clear(&all->kept[all->oldest]);
        all->oldest = (all->oldest + 1) % KEPT_TRANSLATORS;
        all->count--;
    }
    return &all->kept[(all->oldest + all->count++) % KEPT_TRANSLATORS];
}

const struct spv2mimg_module *translators_read(struct translators *all, struct report *report,
                                               const struct spv2mimg_options *options,
                                               const struct text *bytes, bool may_recur)
{
    write_options(&all->options, options);
    if (all->options.failed)
        return NULL;
    bool is_worth_copy = bytes->size >= SMALLEST_KEPT && bytes->size <= MOST_KEPT_BYTES / 16;
    struct translator *t = is_worth_copy ? find_kept(all, bytes) : NULL;
    if (!t && is_worth_copy && holds(all, &all->passing, bytes))
        t = &all->passing;
    report->known = t ? t->module : NULL;
    bool recurs = is_worth_copy && note_module(all, bytes);
    if (!t) {
        bool keeps = recurs || (is_worth_copy && may_recur);
        t = keeps ? make_room(all, bytes->size) : &all->passing;
        if (!t->library || !are_equal(&t->options, &all->options))
            create(t, *options, &all->options);
        t->bytes.size = 0;
        text_bytes(&t->bytes, bytes->bytes,
                   keeps || (is_worth_copy && all->copies_due) ? bytes->size : 0);
        all->kept_bytes += keeps ? t->bytes.size : 0;
    }
    if (!t->library || t->bytes.failed)
        return NULL;
    report->translator = t->library;
    return t->module =
               report_read(report, t->bytes.size ? t->bytes.bytes : bytes->bytes, bytes->size);
}

void translators_free(struct translators *all)
{
    clear(&all->passing);
    for (size_t i = 0; i < KEPT_TRANSLATORS; i++)
        clear(&all->kept[i]);
    text_free(&all->options);
}
