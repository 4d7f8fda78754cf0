/* The page's elements. Each holds one JSON value, so that the browser parses only what it shows. */
#include "report/page/page.h"

#include "report/array.h"
#include "report/formats/comparison.h"
#include "report/formats/format.h"
#include "report/page/parts.h"

const char page_head[] = {
#include "page_head.inc" /* from embed.py */
    0};

/* An element on its way into the page. */
struct script {
    struct text json, *out;
    bool in_string, is_escaped;
};

/* Drops needless spaces. JSON has "<" only in strings, where it could end the element. */
static void write_in_script(void *owner, const char *json, size_t size)
{
    struct script *s = owner;
    for (const char *c = json; c < json + size; c++) {
        if (*c == '<')
            text_put(s->out, "\\u003c");
        else if (*c != ' ' || s->in_string)
            text_char(s->out, *c);
        s->in_string ^= *c == '"' && !s->is_escaped;
        s->is_escaped = *c == '\\' && !s->is_escaped;
    }
}

/* Returns the text to write the element's JSON to. */
static struct text *begin_script(struct script *s, struct text *out, const char *attribute,
                                 const char *value)
{
    text_format(out, "<script type=\"application/json\" %s=\"%s\">", attribute, value);
    *s = (struct script){{.drain = write_in_script, .owner = s}, .out = out};
    return &s->json;
}

static void end_script(struct script *s)
{
    text_flush(&s->json);
    text_put(s->out, "</script>\n");
    s->out->failed |= !TEXTS_FREE(&s->json);
}

/* Most targets have the same profile as the one before, which null stands for. */
static void write_details(struct text *json, struct report *report)
{
    struct page_store files = {0};
    struct text previous = {0};
    text_put(json, "{\"targets\": [");
    for (size_t target = 0; target < report->targets.count; target++) {
        struct text profile = {0};
        page_write_profile(&profile, report, target, &files);
        bool is_same = strcmp(text_string(&profile), text_string(&previous)) == 0;
        text_put(json, target ? ",\n{\"profile\": " : "{\"profile\": ");
        text_put(json, is_same ? "null" : text_string(&profile));
        text_put(json, KEY("operations"));
        json_operations(json, report, target, false); /* the profile has the calls */
        text_char(json, '}');
        json->failed |= profile.failed || files.failed;
        text_free(&previous);
        previous = profile;
    }
    text_put(json, "]" KEY("sources"));
    page_write_sources(json, report, &files);
    text_char(json, '}');
    text_free(&previous);
    page_store_free(&files);
}

void page_write_shader(struct text *out, struct report *report)
{
    struct script script;
    write_details(begin_script(&script, out, "class", "details"), report);
    end_script(&script);
    page_write_summary(begin_script(&script, out, "class", "summary"), report);
    end_script(&script);
    for (size_t target = 0; target < report->targets.count; target++)
        gather_stats(out, report, target);
}

void page_end_old_side(struct text *out, struct gathered *gathered)
{
    for (size_t i = 0; i < gathered->page.count; i++)
        gathered->page.items[i]->readers *= -1;
    stats_free(&gathered->stats);
    text_put(out, "<template id=\"new-side\"></template>\n");
}

void page_write_comparison(struct text *out, const struct comparison *comparison)
{
    struct script script;
    write_comparison_json(begin_script(&script, out, "id", "comparison"), comparison);
    end_script(&script);
}

static int order_items(const void *left, const void *right)
{
    const struct page_item *const *a = left, *const *b = right;
    return strcmp((*a)->key, (*b)->key);
}

void page_end(struct text *out, struct gathered *gathered)
{
    struct script script;
    page_write_rankings(begin_script(&script, out, "id", "rankings"), &gathered->stats);
    end_script(&script);

    struct page_store *shared = &gathered->page;
    array_sort(shared->items, shared->count, sizeof(struct page_item *), order_items);
    for (size_t i = 0; i < shared->count; i++) {
        const struct page_item *item = shared->items[i];
        if (item->is_needed || item->readers != 0) {
            text_put(begin_script(&script, out, "id", item->key), item->value);
            end_script(&script);
        }
    }
    out->failed |= shared->failed;
    text_put(out, "<template id=\"end\"></template>\n</body>\n</html>\n");
}
