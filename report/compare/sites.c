#include "report/compare/sites.h"

#include "report/array.h"

#include <stdio.h>

/* The innermost of a longer call path. */
enum { MOST_FRAMES = 8 };
/* The first lines of a shader's. */
enum { MOST_EARLY_OUTS = 256 };
enum { QUOTED_NAME_CAP = 48, QUOTED_LINE_CAP = 64 };

/* Fingerprints */

void fingerprints_add(struct fingerprints *set, uint32_t fingerprint)
{
    set->failed |= fingerprint != NO_FINGERPRINT && !LIST_PUSH(set, fingerprint);
}

static int order_fingerprints(const void *a, const void *b)
{
    return THREE_WAY(*(const uint32_t *)a, *(const uint32_t *)b);
}

void fingerprints_sort(struct fingerprints *set)
{
    array_sort(set->items, set->count, sizeof *set->items, order_fingerprints);
    size_t kept = 0;
    for (size_t i = 0; i < set->count; i++)
        if (kept == 0 || set->items[i] != set->items[kept - 1])
            set->items[kept++] = set->items[i];
    set->count = kept;
}

static bool has(const struct fingerprints *set, uint32_t fingerprint)
{
    return set->count > 0 &&
           bsearch(&fingerprint, set->items, set->count, sizeof fingerprint, order_fingerprints);
}

static uint32_t fingerprint_of(uint64_t hash)
{
    const uint32_t most = (UINT32_C(1) << 4 * FINGERPRINT_DIGITS) - 1;
    return (uint32_t)(hash % most) + 1;
}

/* Making sites */

struct draft {
    struct site_frame frames[MOST_FRAMES];
    size_t frame_count, string_size;
    uint64_t hash;
    bool has_text; /* every frame has its source line */
};

static void add_frame(struct draft *draft, const struct spv2mimg_call *call)
{
    if (!call->line)
        return;
    struct site_frame frame = {{call->file, call->line}, NO_FINGERPRINT};
    if (call->source) {
        uint64_t function = hash_string(HASH_START, call->function ? call->function : "");
        frame.fingerprint = fingerprint_of(hash_string(function, call->source));
        draft->hash = hash_string(draft->hash, call->source);
    }
    draft->has_text &= call->source != NULL;
    draft->string_size += strlen(call->file) + 1;
    draft->frames[draft->frame_count++] = frame;
}

struct instance_site *site_create(struct report *report, const struct spv2mimg_operation *op,
                                  const struct spv2mimg_operation *instance, const char *label,
                                  const char *cost, struct fingerprints *set)
{
    struct draft draft = {.string_size = strlen(label) + 1,
                          .hash = hash_string(HASH_START, cost),
                          .has_text = op->line != 0};
    struct call_path path = calls_in_source(instance);
    size_t first = path.count < MOST_FRAMES ? 0 : path.count - (MOST_FRAMES - 1);
    for (size_t i = first; i < path.count; i++)
        add_frame(&draft, report_call(report, path.calls[i]));
    add_frame(&draft, &(struct spv2mimg_call){.function = op->function,
                                              .file = op->file,
                                              .line = op->line,
                                              .source = op->source});

    size_t frames_size = draft.frame_count * sizeof(struct site_frame);
    struct instance_site *site = malloc(sizeof *site + frames_size + draft.string_size);
    if (!site)
        return NULL;
    char *strings = (char *)site->frames + frames_size;
    site->next = NULL;
    site->label = pack_string(&strings, label);
    site->fingerprint = draft.has_text ? fingerprint_of(draft.hash) : NO_FINGERPRINT;
    site->in_getter = draft.frame_count > 1 && instance->function_loop_depth == 0;
    site->frame_count = draft.frame_count;
    fingerprints_add(set, site->fingerprint);
    for (size_t i = 0; i < draft.frame_count; i++) {
        site->frames[i] = draft.frames[i];
        site->frames[i].place.file = pack_string(&strings, draft.frames[i].place.file);
        fingerprints_add(set, draft.frames[i].fingerprint);
    }
    return site;
}

/* Choosing places */

static bool same_place(struct source_line a, struct source_line b)
{
    return a.line == b.line && strcmp(a.file, b.file) == 0;
}

static bool passes_through(const struct instance_site *site, struct source_line place)
{
    for (size_t i = 0; i < site->frame_count; i++)
        if (same_place(site->frames[i].place, place))
            return true;
    return false;
}

static const struct site_frame *outermost_new_line(const struct instance_site *site,
                                                   const struct fingerprints *other)
{
    for (size_t i = 0; i < site->frame_count && other->count > 0; i++) {
        const struct site_frame *frame = &site->frames[i];
        if (frame->fingerprint != NO_FINGERPRINT && !has(other, frame->fingerprint))
            return frame;
    }
    return NULL;
}

/* The innermost of a site's frames that all changed sites pass through, and no others. */
static const struct site_frame *common_cause(const struct instance_site *site,
                                             const struct instance_site *sites,
                                             const struct fingerprints *other)
{
    for (size_t i = site->frame_count - site->in_getter; i-- > 0;) {
        const struct instance_site *each = sites;
        while (each && passes_through(each, site->frames[i].place) != has(other, each->fingerprint))
            each = each->next;
        if (!each)
            return &site->frames[i];
    }
    return NULL;
}

void places_add_one(struct source_lines *places, struct source_line place)
{
    for (size_t i = 0; i < places->count; i++)
        if (same_place(places->items[i], place))
            return;
    if (places->count < MOST_PLACES)
        places->items[places->count++] = place;
    else
        places->has_more = true;
}

void places_add(struct source_lines *places, const struct instance_site *sites,
                const struct fingerprints *other, bool only_new)
{
    const struct site_frame *common = NULL;
    bool first = true;
    for (const struct instance_site *site = sites; site && !places->has_more; site = site->next) {
        if (site->frame_count == 0 || (only_new && has(other, site->fingerprint)))
            continue;
        if (first)
            common = common_cause(site, sites, other);
        first = false;
        const struct site_frame *frame = outermost_new_line(site, other);
        frame = frame ? frame : common;
        if (!frame) /* the innermost call, if there is one */
            frame = &site->frames[site->frame_count > 1 ? site->frame_count - 2 : 0];
        if (places->count == 0)
            places->label = site->label;
        places_add_one(places, frame->place);
    }
}

/* Early-outs */

static bool has_place(const struct early_outs *list, struct source_line place)
{
    for (size_t i = 0; i < list->count; i++)
        if (same_place(list->items[i].place, place))
            return true;
    return false;
}

/* One block holds both strings. */
bool early_outs_push(struct early_outs *list, struct early_out out)
{
    char *block = malloc(strlen(out.place.file) + strlen(out.quotation) + 2), *strings = block;
    if (!block)
        return false;
    out.place.file = pack_string(&strings, out.place.file);
    out.quotation = pack_string(&strings, out.quotation);
    if (LIST_PUSH(list, out))
        return true;
    free(block);
    return false;
}

static bool push_line(struct early_outs *list, const struct spv2mimg_call *at)
{
    char name[QUOTED_NAME_CAP], line[QUOTED_LINE_CAP],
        quotation[sizeof name + sizeof line + 1] = "";
    if (at->source)
        snprintf(quotation, sizeof quotation, "%s%s%s",
                 text_abridge(at->function ? at->function : "", name, sizeof name),
                 at->function ? ": " : "", text_abridge(at->source, line, sizeof line));
    return early_outs_push(list, (struct early_out){{at->file, at->line}, .quotation = quotation});
}

bool early_outs_find(struct early_outs *list, struct report *report,
                     const struct spv2mimg_cost *cost, struct fingerprints *set)
{
    uint64_t texts[MOST_EARLY_OUTS] = {0};
    for (size_t i = 0; i < cost->early_out_count && list->count < MOST_EARLY_OUTS; i++) {
        const struct spv2mimg_early_out *out = cost->early_outs[i];
        const struct spv2mimg_call *at =
            report_call(report, &(struct spv2mimg_call){out->function, out->file, out->line,
                                                        out->source, .word = out->word});
        if (!at->line || has_place(list, (struct source_line){at->file, at->line}))
            continue;
        texts[list->count] = hash_string(hash_string(HASH_START, at->function ? at->function : ""),
                                         at->source ? at->source : "");
        if (!push_line(list, at))
            return false;
    }
    /* Lines with the same text cannot be told apart, so all are new when their number changes. */
    for (size_t i = 0; i < list->count; i++) {
        size_t alike = 0;
        for (size_t j = 0; j < list->count; j++)
            alike += texts[j] == texts[i];
        list->items[i].fingerprint = fingerprint_of(hash_number(texts[i], alike));
        fingerprints_add(set, list->items[i].fingerprint);
    }
    return true;
}

void early_outs_add_new(struct source_lines *places, const struct early_outs *list,
                        const struct fingerprints *other)
{
    for (size_t i = 0; i < list->count; i++)
        if (!has(other, list->items[i].fingerprint))
            places_add_one(places, list->items[i].place);
}

void early_outs_free(struct early_outs *list)
{
    for (size_t i = 0; i < list->count; i++)
        free((void *)list->items[i].place.file);
    free(list->items);
}
