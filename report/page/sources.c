/* The files that a shader was compiled from. */
#include "report/page/parts.h"

/* Named by content, so that an include is in the page once, whichever path leads to it. */
static void write_source(struct text *json, struct page_store *shared, const char *file,
                         const char *content, bool is_needed)
{
    struct text id = {0}, value = {0};
    uint64_t hash = hash_string(HASH_START, content);
    text_format(&id, "source-%08x%08x", (unsigned)(hash >> 32), (unsigned)hash);
    if (!page_store_find(shared, text_string(&id)))
        text_json(&value, content);
    struct page_item *item = page_store_add(shared, text_string(&id), text_string(&value));
    item->is_needed |= is_needed;
    item->readers++;

    json_string(json, "{\"file\": ", file);
    json_string(json, KEY("id"), text_string(&id));
    json_bool(json, KEY("needed"), is_needed);
    text_char(json, '}');
    json->failed |= !TEXTS_FREE(&id, &value);
}

void page_write_sources(struct text *json, struct report *report, const struct page_store *files)
{
    struct page_store *shared = &report->gathered->page;
    struct text content = {0};
    text_char(json, '[');
    /* The input's own text is better than the module's copy: see origin.h. */
    bool has_input = report->origin.text && (report->operation_count > 0 || report->name);
    if (has_input)
        write_source(json, shared, report->path, report->origin.text, true);

    size_t count = has_input;
    const struct spv2mimg_source *source;
    for (size_t i = 0; !report->error && (source = spv2mimg_source_at(report->translator, i));
         i++) {
        const char *file = origin_file(&report->origin, source->file, report->path);
        bool is_needed = page_store_find(files, file);
        if (source->line_count == 0 || !(is_needed || report->has_two_sides) ||
            (has_input && strcmp(file, report->path) == 0))
            continue;
        content.size = 0;
        for (size_t line = 0; line < source->line_count; line++) {
            text_put(&content, source->lines[line]);
            text_char(&content, '\n');
        }
        text_put(json, count++ ? ", " : "");
        write_source(json, shared, file, text_string(&content), is_needed);
    }
    text_char(json, ']');
    json->failed |= !TEXTS_FREE(&content);
}
