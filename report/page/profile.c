/*
 * A module's executed image instructions, summed by function, place, call and operation. The key of
 * a sum is the JSON of its identity, in which other sums stand as their indices.
 */
#include "report/page/parts.h"

enum table { FUNCTIONS, PLACES, CALLS, SHARES, TABLE_COUNT };

struct profile {
    struct report *report;
    struct page_store *files;
    struct page_store tables[TABLE_COUNT];
    struct text key, value;
    size_t instance; /* counts from 1 through all operations */
};

static struct page_item *find_sum(struct profile *p, enum table table)
{
    struct page_item *sum =
        page_store_add(&p->tables[table], text_string(&p->key), text_string(&p->value));
    p->key.size = p->value.size = 0;
    return sum;
}

static void write_index(struct text *json, const char *key, const struct page_item *sum)
{
    json_number(json, key, sum ? sum->index : SPV2MIMG_UNKNOWN);
}

/* There are many, so a known one is just its number. */
static void write_amount(struct text *json, const char *key, struct amount amount)
{
    (amount.nesting ? json_amount : json_count)(json, key, amount);
}

/* Overloads share a name, and inlined functions have no id. */
static struct page_item *function_of(struct profile *p, const struct spv2mimg_call *frame)
{
    json_string(&p->key, "\"name\": ", frame->function);
    json_number(&p->key, KEY("id"), frame->function_id);
    return find_sum(p, FUNCTIONS);
}

/* A place is a line, or for want of one an instruction. */
static struct page_item *place_of(struct profile *p, const struct spv2mimg_call *frame)
{
    const struct page_item *function = function_of(p, frame);
    if (frame->line) {
        page_store_add(p->files, frame->file, "");
        json_string(&p->key, "\"file\": ", frame->file);
        json_number(&p->key, KEY("line"), frame->line);
    } else {
        json_number(&p->key, "\"word\": ", frame->word);
    }
    write_index(&p->value, KEY("function"), function);
    return find_sum(p, PLACES);
}

static struct page_item *call_of(struct profile *p, const struct page_item *parent,
                                 const struct page_item *place, const struct page_item *callee)
{
    write_index(&p->key, "\"parent\": ", parent);
    write_index(&p->key, KEY("place"), place);
    write_index(&p->key, KEY("callee"), callee);
    return find_sum(p, CALLS);
}

/* The instances of an operation that have the same calls and images. */
static struct page_item *share_of(struct profile *p, const struct page_item *parent, size_t index,
                                  const struct spv2mimg_operation *instance)
{
    write_index(&p->key, "\"parent\": ", parent);
    json_number(&p->key, KEY("operation"), index);
    text_put(&p->key, KEY("images") "[");
    for (size_t i = 0; i < instance->resource_count; i++)
        json_number(&p->key, i ? ", " : "", instance->resources[i]->id);
    text_char(&p->key, ']');
    return find_sum(p, SHARES);
}

static struct page_item *charge(const struct profile *p, struct page_item *sum, struct amount cost,
                                bool is_own)
{
    if (sum->last_visitor != p->instance)
        amount_add(is_own ? &sum->own : &sum->called, cost, 1);
    sum->last_visitor = p->instance;
    return sum;
}

/* Charges all that is on the way to an operation. Returns the innermost call. */
static struct page_item *charge_path(struct profile *p, const struct spv2mimg_call *site,
                                     const struct spv2mimg_operation *instance, struct amount cost)
{
    p->instance++;
    charge(p, function_of(p, site), cost, true);
    charge(p, place_of(p, site), cost, true);
    struct page_item *call = NULL, *place = NULL;
    for (size_t i = 0; i <= instance->call_count; i++) {
        bool is_site = i == instance->call_count;
        const struct spv2mimg_call *frame =
            is_site ? site : report_call(p->report, instance->calls[i]);
        const struct page_item *callee = charge(p, function_of(p, frame), cost, false);
        call = charge(p, call_of(p, call, place, callee), cost, is_site);
        place = charge(p, place_of(p, frame), cost, false);
    }
    return call;
}

static void write_site(struct text *json, struct profile *p, size_t index,
                       const struct spv2mimg_operation *op)
{
    struct spv2mimg_call site = {op->function, op->file, op->line, .word = op->word,
                                 .function_id = op->function_id};
    struct amount whole = {0}, runs = {0}, merged = {0};
    write_index(json, "{\"place\": ", place_of(p, &site));
    write_index(json, KEY("function"), function_of(p, &site));
    text_put(json, KEY("instances") "[");
    for (size_t i = 0; op->use == SPV2MIMG_USED && i < instance_count(op); i++) {
        const struct spv2mimg_operation *instance = instance_at(op, i);
        struct amount count = amount_as_specialized(instance), cost = {0};
        if (instance->use == SPV2MIMG_USED && op->kind != SPV2MIMG_SIZE_QUERY)
            amount_add(&cost, count, (double)instance->instruction_count);
        amount_add(&whole, cost, 1);
        amount_add(&runs, count, 1);
        amount_add(&merged, count, instance->merged);
        const struct page_item *call = charge_path(p, &site, instance, cost);
        write_amount(json, i ? ", {\"count\": " : "{\"count\": ", count);
        write_amount(json, KEY("cost"), cost);
        write_index(json, KEY("share"), charge(p, share_of(p, call, index, instance), cost, true));
        text_char(json, '}');
    }
    write_amount(json, "]" KEY("cost"), whole);
    write_amount(json, KEY("runs"), runs);
    write_amount(json, KEY("merged"), merged);
    text_char(json, '}');
}

static void write_table(struct text *json, struct profile *p, const char *key, enum table table)
{
    text_put(json, key);
    for (size_t i = 0; i < p->tables[table].count; i++) {
        const struct page_item *sum = p->tables[table].items[i];
        text_put(json, i ? ", {" : "{");
        text_put(json, sum->key);
        text_put(json, sum->value);
        struct amount cost = sum->own;
        amount_add(&cost, sum->called, 1);
        write_amount(json, KEY("cost"), cost);
        if (table == FUNCTIONS || table == PLACES)
            write_amount(json, KEY("own"), sum->own);
        if (table == PLACES)
            write_amount(json, KEY("called"), sum->called);
        text_char(json, '}');
    }
    json->failed |= p->tables[table].failed;
    page_store_free(&p->tables[table]);
}

void page_write_profile(struct text *json, struct report *report, size_t target,
                        struct page_store *files)
{
    struct profile p = {report, .files = files};
    text_put(json, "{\"sites\": [");
    for (size_t index = 0; index < report->operation_count; index++) {
        text_put(json, index ? ", " : "");
        write_site(json, &p, index, report_translate(report, target, index));
    }
    write_table(json, &p, "]" KEY("functions") "[", FUNCTIONS);
    write_table(json, &p, "]" KEY("places") "[", PLACES);
    write_table(json, &p, "]" KEY("calls") "[", CALLS);
    write_table(json, &p, "]" KEY("shares") "[", SHARES);
    text_put(json, "]}");
    json->failed |= !TEXTS_FREE(&p.key, &p.value);
}
