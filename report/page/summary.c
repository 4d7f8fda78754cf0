#include "report/page/summary.h"

#include "report/formats/format.h"
#include "report/formats/json.h"

struct summary {
    struct text *json;
    struct report *report;
    struct page_store *store;
    struct page_store files; /* as keys, the files that have an operation or a call */
    struct text key, value;  /* of an item on its way to the store */
};

static void separate(struct text *items)
{
    if (items->size > 0)
        text_put(items, ", ");
}

/* Frees the items. */
static void write_items(struct text *json, const char *before, struct text *items,
                        const char *after)
{
    text_put(json, before);
    text_bytes(json, items->bytes, items->size);
    text_put(json, after);
    json->failed |= items->failed;
    text_free(items);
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
static void list_source(struct summary *s, struct text *list, const char *file, const char *content)
{
    uint64_t hash = hash_string(HASH_START, content);
    s->key.size = 0;
    text_put(&s->key, "source-");
    text_hex(&s->key, (uint32_t)(hash >> 32), 8);
    text_hex(&s->key, (uint32_t)hash, 8);
    if (key_is_new(s)) {
        text_json(&s->value, content);
        store_item(s);
    }
    separate(list);
    json_string(list, "{\"file\": ", file);
    json_string(list, KEY("id"), text_string(&s->key));
    text_char(list, '}');
}

static void write_sources(struct summary *s)
{
    struct report *report = s->report;
    struct text list = {0}, content = {0};
    /* The input's own text is better than the module's copy: see origin.h. */
    bool has_input = report->origin.text && report->operation_count > 0;
    if (has_input)
        list_source(s, &list, report->path, report->origin.text);

    const struct spv2mimg_source *source;
    for (size_t i = 0; s->files.count && (source = spv2mimg_source_at(report->translator, i));
         i++) {
        const char *file = origin_file(&report->origin, source->file, report->path);
        if (source->line_count == 0 || !page_store_has(&s->files, file) ||
            (has_input && strcmp(file, report->path) == 0))
            continue;
        content.size = 0;
        for (size_t line = 0; line < source->line_count; line++) {
            text_put(&content, source->lines[line]);
            text_char(&content, '\n');
        }
        list_source(s, &list, file, text_string(&content));
    }
    write_items(s->json, KEY("sources") "[", &list, "]");
    s->json->failed |= content.failed;
    text_free(&content);
}

/* Targets */

/* What is found on the way through one target's operations. */
struct findings {
    struct text remarks;                      /* the items of a JSON array */
    struct text unknown_counts, function_ids; /* the members of objects, by instance */
    size_t untranslated;
};

static void note_file(struct summary *s, const char *file)
{
    if (file)
        page_store_add(&s->files, file, "");
}

static void begin_member(struct text *members, size_t operation_index, size_t instance_index)
{
    separate(members);
    text_format(members, "\"%zu.%zu\": ", operation_index, instance_index);
}

/* The modules' JSON has null for an unknown count, and lacks its terms. */
static void note_count(struct findings *found, const struct spv2mimg_operation *instance,
                       size_t operation_index, size_t instance_index)
{
    if (instance->executions != SPV2MIMG_UNKNOWN)
        return;
    begin_member(&found->unknown_counts, operation_index, instance_index);
    json_amount(&found->unknown_counts, "", amount_as_specialized(instance));
}

/* It has null for a function without a name, too. */
static void note_functions(struct findings *found, const struct spv2mimg_operation *instance,
                           size_t operation_index, size_t instance_index)
{
    bool all_named = instance->function != NULL;
    for (size_t i = 0; i < instance->call_count; i++)
        all_named &= instance->calls[i]->function != NULL;
    if (all_named)
        return;
    begin_member(&found->function_ids, operation_index, instance_index);
    text_char(&found->function_ids, '[');
    for (size_t i = 0; i < instance->call_count; i++)
        text_format(&found->function_ids, "%u, ", instance->calls[i]->function_id);
    text_format(&found->function_ids, "%u]", instance->function_id);
}

/* One of each name counts for an operation and its instances. */
static void note_remarks(struct findings *found, struct page_store *names,
                         const struct spv2mimg_operation *op)
{
    for (size_t i = 0; i < op->remark_count; i++) {
        const struct spv2mimg_remark *remark = op->remarks[i];
        if (page_store_has(names, remark->name))
            continue;
        page_store_add(names, remark->name, "");
        separate(&found->remarks);
        json_string(&found->remarks, "{\"name\": ", remark->name);
        json_bool(&found->remarks, KEY("warning"), remark->warning);
        text_char(&found->remarks, '}');
    }
}

static void note_shared(struct summary *s, const struct mimg_target *target,
                        const struct spv2mimg_operation *instance)
{
    for (size_t i = 0; i < instance->call_count; i++)
        note_file(s, report_call(s->report, instance->calls[i])->file);
    for (size_t i = 0; i < instance->instruction_count; i++)
        store_fields(s, target, instance->instructions[i]);
}

static void note_operation(struct summary *s, struct findings *found, size_t target, size_t index)
{
    const struct spv2mimg_operation *op = report_translate(s->report, target, index);
    found->untranslated += op->status != SPV2MIMG_OK;
    note_file(s, op->file);
    struct page_store remark_names = {0};
    note_remarks(found, &remark_names, op);
    for (size_t i = 0; i < instance_count(op); i++) {
        note_shared(s, s->report->targets.items[target], instance_at(op, i));
        note_count(found, instance_at(op, i), index, i);
        note_functions(found, instance_at(op, i), index, i);
        note_remarks(found, &remark_names, instance_at(op, i));
    }
    s->json->failed |= remark_names.failed;
    page_store_free(&remark_names);
}

/* The modules' JSON has them only at -O2. A module that is not whole has none. */
static void write_paths(struct summary *s, const struct mimg_target *target)
{
    if (s->report->error)
        return;
    const struct spv2mimg_cost *paths = spv2mimg_find_cost(s->report->translator, target);
    s->json->failed |= paths->status == SPV2MIMG_NO_MEMORY;
    if (paths->status != SPV2MIMG_OK)
        return;
    struct cost shortest = cost_of_path(paths->shortest), longest = cost_of_path(paths->longest);
    json_cost(s->json, KEY("paths") "{\"shortest\": ", &shortest, true);
    json_cost(s->json, KEY("longest"), &longest, true);
    text_char(s->json, '}');
}

static void write_target(struct summary *s, size_t target)
{
    struct findings found = {0};
    for (size_t index = 0; index < s->report->operation_count; index++)
        note_operation(s, &found, target, index);

    json_string(s->json, "{\"name\": ", s->report->targets.items[target]->name);
    json_number(s->json, KEY("untranslated"), found.untranslated);
    write_paths(s, s->report->targets.items[target]);
    write_items(s->json, KEY("remarks") "[", &found.remarks, "]");
    write_items(s->json, KEY("unknown_counts") "{", &found.unknown_counts, "}");
    write_items(s->json, KEY("function_ids") "{", &found.function_ids, "}");
    text_char(s->json, '}');
}

void page_write_summary(struct text *json, struct report *report, struct page_store *store)
{
    struct summary s = {json, report, .store = store};
    json_string(json, "{\"path\": ", report->path);
    json_string(json, KEY("permutation"), report->permutation);
    json_string(json, KEY("error"), report->error);
    json_bool(json, KEY("limited"), report->limited);
    json_number(json, KEY("operations"), report->operation_count);
    text_put(json, KEY("targets") "[");
    for (size_t target = 0; target < report->targets.count; target++) {
        text_put(json, target ? ", " : "");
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
