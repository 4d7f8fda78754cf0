/* The page's elements. Each holds one JSON value, so that the browser parses only what it shows. */
#include "report/page/page.h"

#include "report/formats/format.h"
#include "report/page/summary.h"

#include <stdlib.h>

const char page_head[] = {
#include "page_head.inc" /* from embed.py */
    0};

/* JSON has "<" only in strings, where it could end the element or start a comment. */
static void write_in_script(void *out, const char *json, size_t size)
{
    const char *end = json + size;
    for (const char *bracket; (bracket = memchr(json, '<', (size_t)(end - json)));) {
        text_bytes(out, json, (size_t)(bracket - json));
        text_put(out, "\\u003c");
        json = bracket + 1;
    }
    text_bytes(out, json, (size_t)(end - json));
}

static void begin_element(struct text *out, const char *attribute, const char *value)
{
    text_format(out, "<script type=\"application/json\" %s=\"%s\">", attribute, value);
}

static void end_element(struct text *out)
{
    text_put(out, "</script>\n");
}

static void write_shared(struct text *out, const char *id, const char *json)
{
    begin_element(out, "id", id);
    write_in_script(out, json, strlen(json));
    end_element(out);
}

static void write_modules(struct text *json, struct report *report)
{
    text_char(json, '[');
    for (size_t target = 0; target < report->targets.count; target++) {
        text_put(json, target ? ",\n" : "");
        write_json(json, report, target);
    }
    text_char(json, ']');
}

void page_write_shader(struct text *out, struct report *report, struct page_store *store)
{
    struct text json = {.drain = write_in_script, .owner = out};
    begin_element(out, "class", "modules");
    write_modules(&json, report);
    text_flush(&json);
    end_element(out);

    begin_element(out, "class", "summary");
    page_write_summary(&json, report, store);
    text_flush(&json);
    end_element(out);
    out->failed |= json.failed;
    text_free(&json);
}

void page_end_old_side(struct text *out)
{
    text_put(out, "<template id=\"new-side\"></template>\n");
}

void page_write_comparison(struct text *out, const char *json)
{
    write_shared(out, "comparison", json);
}

void page_end(struct text *out, const struct page_store *store)
{
    const struct page_item **items = page_store_sorted(store);
    out->failed |= !items || store->failed;
    for (size_t i = 0; items && i < store->count; i++)
        write_shared(out, items[i]->key, items[i]->value);
    free(items);
    text_put(out, "<template id=\"end\"></template>\n</body>\n</html>\n");
}
