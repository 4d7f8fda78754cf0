#include "report/page/summary.h"

#include "report/cost.h"
#include "report/formats/format.h"

struct summary {
    struct text *json;
    struct report *report;
    struct page_store *store;
    struct page_store files; /* as keys, the files that have an operation or a call */
    struct text key, value;  /* of an item on its way to the store */
};

/* Starts an item of an array or object whose earlier items *count counts. */
static void separate(struct text *json, size_t *count)
{
    if ((*count)++ > 0)
        text_char(json, ',');
}

static const char *mended_file(const struct report *report, const char *file)
{
    struct origin origin = {.name = report->origin.name};
    return origin_place(&origin, &(struct spv2mimg_operation){.file = file, .line = 1},
                        report->path)
        ->file;
}

/* Shared items */

static bool key_is_new(struct summary *s)
{
    return !page_store_has(s->store, text_string(&s->key));
}

static void store_item(struct summary *s)
{
    page_store_add(s->store, text_string(&s->key), text_string(&s->value));
    s->value.size = 0;
}

static void store_fields(struct summary *s, const struct mimg_target *target,
                         const struct spv2mimg_instruction *instruction)
{
    s->key.size = 0;
    text_put(&s->key, target->name);
    text_char(&s->key, '-');
    for (size_t i = 0; i < instruction->word_count * 4; i++)
        text_hex(&s->key, instruction_byte(instruction, i), 2);

    struct mimg_field fields[MIMG_MAX_FIELDS];
    size_t count;
    if (!key_is_new(s) || mimg_fields(target, instruction->words, instruction->word_count, fields,
                                      MIMG_MAX_FIELDS, &count) != MIMG_OK)
        return;
    text_char(&s->value, '[');
    for (size_t i = 0; i < count; i++)
        text_format(&s->value, "%s{\"name\":\"%s\",\"lsb\":%u,\"width\":%u,\"value\":%u}",
                    i ? "," : "", fields[i].name, fields[i].lsb, fields[i].width, fields[i].value);
    text_char(&s->value, ']');
    store_item(s);
}

/* Named by content, so that an include is in the page once, whichever path leads to it. */
static void write_source(struct summary *s, size_t *count, const char *file, const char *content)
{
    uint64_t hash = page_hash(content);
    s->key.size = 0;
    text_put(&s->key, "source-");
    text_hex(&s->key, (uint32_t)(hash >> 32), 8);
    text_hex(&s->key, (uint32_t)hash, 8);
    if (key_is_new(s)) {
        text_json(&s->value, content);
        store_item(s);
    }
    separate(s->json, count);
    text_put(s->json, "{\"file\":");
    text_json(s->json, file);
    text_format(s->json, ",\"id\":\"%s\"}", text_string(&s->key));
}

static void write_sources(struct summary *s)
{
    struct report *report = s->report;
    size_t count = 0;
    text_put(s->json, ",\"sources\":[");
    /* The input's own text is better than the module's copy: see origin.h. */
    bool has_input = report->origin.text && page_store_has(&s->files, report->path);
    if (has_input)
        write_source(s, &count, report->path, report->origin.text);

    struct text content = {0};
    const struct spv2mimg_source *source;
    for (size_t i = 0; s->files.count && (source = spv2mimg_source(report->translator, i)); i++) {
        const char *file = mended_file(report, source->file);
        if (source->line_count == 0 || !page_store_has(&s->files, file) ||
            (has_input && strcmp(file, report->path) == 0))
            continue;
        content.size = 0;
        for (size_t line = 0; line < source->line_count; line++) {
            text_put(&content, source->lines[line]);
            text_char(&content, '\n');
        }
        write_source(s, &count, file, text_string(&content));
    }
    text_char(s->json, ']');
    s->json->failed |= content.failed;
    text_free(&content);
}

/* Targets */

static void write_total(struct text *json, const char *key, struct spv2mimg_total total)
{
    text_put(json, key);
    text_put(json, "{\"known\":");
    text_number(json, total.known);
    text_put(json, ",\"open\":");
    text_number(json, total.open);
    text_put(json, ",\"nesting\":");
    text_number(json, total.nesting);
    text_char(json, '}');
}

static void write_path(struct text *json, const char *key, const struct spv2mimg_path *path)
{
    text_put(json, key);
    write_total(json, "{\"instructions\":", *path->instructions);
    write_total(json, ",\"address_dwords\":", *path->address_dwords);
    write_total(json, ",\"data_dwords\":", *path->data_dwords);
    write_total(json, ",\"waterfall_loops\":", *path->waterfall_loops);
    text_char(json, '}');
}

static void write_cost(struct summary *s, const struct mimg_target *target)
{
    /* After an input that gave no module, the translator still holds the one before. */
    if (s->report->operation_count == 0)
        return;
    const struct spv2mimg_cost *cost = spv2mimg_cost(s->report->translator, target);
    s->json->failed |= cost->status == SPV2MIMG_NO_MEMORY;
    if (cost->status != SPV2MIMG_OK)
        return;
    write_path(s->json, ",\"shortest\":", cost->shortest);
    write_path(s->json, ",\"longest\":", cost->longest);
}

static void note_file(struct summary *s, const char *file, uint32_t line)
{
    if (line)
        page_store_add(&s->files, mended_file(s->report, file), "");
}

/* Of an operation or an instance. */
static void note_shared(struct summary *s, const struct mimg_target *target,
                        const struct spv2mimg_operation *op)
{
    for (size_t i = 0; i < op->instruction_count; i++)
        store_fields(s, target, op->instructions[i]);
    for (size_t i = 0; i < op->call_count; i++)
        note_file(s, op->calls[i]->file, op->calls[i]->line);
}

/* The modules' JSON has null for an unknown count, and lacks its parts. */
static void write_unknown_counts(struct text *json, size_t *count, size_t index,
                                 const struct spv2mimg_operation *op)
{
    for (size_t i = 0; i < op->instance_count || i == 0; i++) {
        const struct spv2mimg_operation *instance = op->instance_count ? op->instances[i] : op;
        if (instance->executions != SPV2MIMG_UNKNOWN)
            continue;
        struct amount amount = amount_as_specialized(instance);
        separate(json, count);
        text_format(json, "\"%zu.%zu\":", index, i);
        write_total(json, "", (struct spv2mimg_total){amount.known, amount.open, amount.nesting});
    }
}

static void write_target(struct summary *s, size_t target_index)
{
    const struct mimg_target *target = s->report->targets.items[target_index];
    struct text remarks = {0};
    size_t unknown_counts = 0, remark_count = 0, untranslated = 0;
    text_format(s->json, "{\"name\":\"%s\",\"unknown_counts\":{", target->name);
    for (size_t index = 0; index < s->report->operation_count; index++) {
        const struct spv2mimg_operation *op = report_translate(s->report, target_index, index);
        untranslated += op->status != SPV2MIMG_OK;
        note_file(s, op->file, op->line);
        note_shared(s, target, op);
        for (size_t i = 0; i < op->instance_count; i++)
            note_shared(s, target, op->instances[i]);
        write_unknown_counts(s->json, &unknown_counts, index, op);
        for (size_t i = 0; i < op->remark_count; i++) {
            separate(&remarks, &remark_count);
            text_format(&remarks, "{\"name\":\"%s\",\"warning\":%s}", op->remarks[i]->name,
                        op->remarks[i]->warning ? "true" : "false");
        }
    }
    text_format(s->json, "},\"untranslated\":%zu,\"remarks\":[%s]", untranslated,
                text_string(&remarks));
    write_cost(s, target);
    text_char(s->json, '}');
    s->json->failed |= remarks.failed;
    text_free(&remarks);
}

void page_write_summary(struct text *json, struct report *report, struct page_store *store)
{
    struct summary s = {json, report, .store = store};
    text_put(json, "{\"path\":");
    text_json(json, report->path);
    text_put(json, ",\"error\":");
    text_json(json, report->error);
    text_format(json, ",\"operations\":%zu,\"targets\":[", report->operation_count);
    for (size_t target = 0; target < report->targets.count; target++) {
        text_put(json, target ? "," : "");
        write_target(&s, target);
    }
    text_char(json, ']');
    write_sources(&s);
    text_char(json, '}');

    json->failed |= s.files.failed || s.key.failed || s.value.failed;
    page_store_free(&s.files);
    text_free(&s.key);
    text_free(&s.value);
}
