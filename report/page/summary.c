/* A shader's row in the ranking. */
#include "report/formats/format.h"
#include "report/page/parts.h"

static void share_fields(struct page_store *shared, const struct mimg_target *target,
                         const struct spv2mimg_instruction *instruction)
{
    struct text key = {0}, value = {0};
    text_put(&key, target->name);
    text_char(&key, '-');
    for (size_t i = 0; i < instruction->word_count * 4; i++)
        text_hex(&key, instruction_byte(instruction, i), 2);

    struct mimg_field fields[MIMG_MAX_FIELDS];
    size_t count;
    if (!page_store_find(shared, text_string(&key)) &&
        mimg_fields(target, instruction->words, instruction->word_count, fields, MIMG_MAX_FIELDS,
                    &count) == MIMG_OK) {
        for (size_t i = 0; i < count; i++)
            text_format(&value, "%c{\"name\":\"%s\",\"lsb\":%u,\"width\":%u,\"value\":%u}",
                        i ? ',' : '[', fields[i].name, fields[i].lsb, fields[i].width,
                        fields[i].value);
        text_char(&value, ']');
        page_store_add(shared, text_string(&key), text_string(&value))->is_needed = true;
    }
    shared->failed |= !TEXTS_FREE(&key, &value);
}

/* One of each name counts for an operation and its instances. */
static void write_remarks(struct text *json, struct page_store *seen, size_t visitor,
                          const struct spv2mimg_operation *op)
{
    for (size_t i = 0; i < op->remark_count; i++) {
        const char *separator = seen->count ? ", {\"name\": " : "{\"name\": ";
        struct page_item *name = page_store_add(seen, op->remarks[i]->name, "");
        if (name->last_visitor == visitor)
            continue;
        name->last_visitor = visitor;
        json_string(json, separator, op->remarks[i]->name);
        json_bool(json, KEY("warning"), op->remarks[i]->warning);
        text_char(json, '}');
    }
}

/* At every level, unlike report_cost. A module that is not whole has none. */
static void write_paths(struct text *json, struct report *report, const struct mimg_target *target)
{
    if (report->error)
        return;
    const struct spv2mimg_cost *paths = spv2mimg_find_cost(report->translator, target);
    json->failed |= paths->status == SPV2MIMG_NO_MEMORY;
    if (paths->status != SPV2MIMG_OK)
        return;
    struct cost shortest = cost_of_path(paths->shortest), longest = cost_of_path(paths->longest);
    json_cost(json, KEY("paths") "{\"shortest\": ", &shortest, true);
    json_cost(json, KEY("longest"), &longest, true);
    struct amount weighted = {0};
    amount_add(&weighted, longest.of[INSTRUCTIONS], report_weight(report));
    json_amount(json, "}" KEY("weighted"), weighted);
}

static void write_target(struct text *json, struct report *report, size_t target)
{
    const struct mimg_target *processor = report->targets.items[target];
    struct page_store seen = {0};
    size_t untranslated = 0;
    json_string(json, "{\"name\": ", processor->name);
    text_put(json, KEY("remarks") "[");
    for (size_t index = 0; index < report->operation_count; index++) {
        const struct spv2mimg_operation *op = report_translate(report, target, index);
        untranslated += op->status != SPV2MIMG_OK;
        write_remarks(json, &seen, index + 1, op);
        for (size_t i = 0; i < instance_count(op); i++) {
            const struct spv2mimg_operation *instance = instance_at(op, i);
            write_remarks(json, &seen, index + 1, instance);
            for (size_t j = 0; j < instance->instruction_count; j++)
                share_fields(&report->gathered->page, processor, instance->instructions[j]);
        }
    }
    json_number(json, "]" KEY("untranslated"), untranslated);
    write_paths(json, report, processor);
    text_char(json, '}');
    json->failed |= seen.failed;
    page_store_free(&seen);
}

void page_write_summary(struct text *json, struct report *report)
{
    json_string(json, "{\"path\": ", report->path);
    json_string(json, KEY("permutation"), report->permutation);
    json_string(json, KEY("name"), report->name);
    json_string(json, KEY("error"), report->error);
    json_bool(json, KEY("limited"), report->limited);
    json_number(json, KEY("operations"), report->operation_count);
    json_number(json, KEY("ordinal"), report->ordinal);
    json_real(json, KEY("weight"), report_weight(report));
    text_format(json, KEY("workgroup") "[%u, %u, %u]", report->workgroup_size[0],
                report->workgroup_size[1], report->workgroup_size[2]);
    json_bool(json, KEY("over_budget"), report->over_budget);
    json_number(json, KEY("budget"), known_if(report->has_budget, report->budget));
    text_put(json, KEY("targets") "[");
    for (size_t target = 0; target < report->targets.count; target++) {
        text_put(json, target ? ", " : "");
        write_target(json, report, target);
    }
    text_put(json, "]}");
}
