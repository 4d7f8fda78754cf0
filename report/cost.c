#include "report/cost.h"

#include "report/array.h"

static struct amount amount_from(uint64_t executions, uint64_t never, uint64_t once,
                                 uint32_t unknown_loops)
{
    if (executions != SPV2MIMG_UNKNOWN)
        return (struct amount){.known = executions};
    struct amount amount = {.open = 1, .nesting = unknown_loops ? unknown_loops : 1};
    if (never < once && once != SPV2MIMG_UNKNOWN) {
        amount.known = never;
        amount.open = once - never;
    }
    return amount;
}

struct amount amount_of(const struct spv2mimg_operation *op,
                        const struct spv2mimg_resource *resource)
{
    if (resource)
        return amount_from(resource->variant_executions, resource->variant_if_never,
                           resource->variant_if_once, op->unknown_loops);
    return amount_from(op->variant_executions, op->variant_if_never, op->variant_if_once,
                       op->unknown_loops);
}

struct amount amount_as_specialized(const struct spv2mimg_operation *op)
{
    return amount_from(op->executions, op->executions_if_never, op->executions_if_once,
                       op->unknown_loops);
}

void amount_add(struct amount *sum, struct amount amount, uint64_t times)
{
    sum->known = spv2mimg_count_add(sum->known, spv2mimg_count_multiply(amount.known, times));
    sum->open = spv2mimg_count_add(sum->open, spv2mimg_count_multiply(amount.open, times));
    if (times > 0 && amount.nesting > sum->nesting)
        sum->nesting = amount.nesting;
}

static uint64_t excess(uint64_t count, uint64_t other)
{
    return count > other ? count - other : 0;
}

struct amount amount_excess(struct amount amount, struct amount other)
{
    uint64_t open = excess(amount.open, other.open);
    return (struct amount){excess(amount.known, other.known), open, open ? amount.nesting : 0};
}

int order_amounts(struct amount a, struct amount b)
{
    if (a.nesting != b.nesting)
        return THREE_WAY(a.nesting, b.nesting);
    return a.open != b.open ? THREE_WAY(a.open, b.open) : THREE_WAY(a.known, b.known);
}

void amount_write(struct text *out, struct amount amount)
{
    if (amount.known || !amount.open)
        text_number(out, amount.known);
    if (amount.known && amount.open)
        text_char(out, '+');
    if (amount.open) {
        text_number(out, amount.open);
        text_char(out, '?');
    }
    if (amount.nesting > 1) {
        text_char(out, '^');
        text_number(out, amount.nesting);
    }
}

static const struct {
    const char *name, *key;
} measures[] = {
    [INSTRUCTIONS] = {"image instructions", "instructions"},
    [ADDRESS_DWORDS] = {"address dwords", "address_dwords"},
    [DATA_DWORDS] = {"data dwords", "data_dwords"},
    [WATERFALL_LOOPS] = {"waterfall loops", "waterfall_loops"},
};

const char *path_name(enum path path)
{
    return path == SHORTEST ? "shortest" : "longest";
}

const char *measure_name(enum measure measure)
{
    return measures[measure].name;
}

const char *measure_key(enum measure measure)
{
    return measures[measure].key;
}

static struct amount amount_of_total(const struct spv2mimg_total *total)
{
    return (struct amount){total->known, total->open, total->nesting};
}

struct cost cost_of_path(const struct spv2mimg_path *path)
{
    return (struct cost){{
        [INSTRUCTIONS] = amount_of_total(path->instructions),
        [ADDRESS_DWORDS] = amount_of_total(path->address_dwords),
        [DATA_DWORDS] = amount_of_total(path->data_dwords),
        [WATERFALL_LOOPS] = amount_of_total(path->waterfall_loops),
    }};
}

void cost_add(struct cost *sum, const struct cost *more)
{
    for (size_t i = 0; i < MEASURE_COUNT; i++)
        amount_add(&sum->of[i], more->of[i], 1);
}

struct cost cost_excess(const struct cost *cost, const struct cost *other)
{
    struct cost more = {0};
    for (size_t i = 0; i < MEASURE_COUNT; i++)
        more.of[i].known = excess(amount_size(cost->of[i]), amount_size(other->of[i]));
    return more;
}

int order_costs(const struct cost *a, const struct cost *b)
{
    int order = 0;
    for (size_t i = 0; i < MEASURE_COUNT && order == 0; i++)
        order = order_amounts(a->of[i], b->of[i]);
    return order;
}

int order_by_size(const struct cost *a, const struct cost *b)
{
    int order = 0;
    for (size_t i = 0; i < MEASURE_COUNT && order == 0; i++)
        order = THREE_WAY(amount_size(a->of[i]), amount_size(b->of[i]));
    return order;
}

void cost_add_instruction(struct cost *cost, struct amount weight, uint64_t address_dwords,
                          uint64_t data_dwords, bool opens_waterfall)
{
    amount_add(&cost->of[INSTRUCTIONS], weight, 1);
    amount_add(&cost->of[ADDRESS_DWORDS], weight, address_dwords);
    amount_add(&cost->of[DATA_DWORDS], weight, data_dwords);
    amount_add(&cost->of[WATERFALL_LOOPS], weight, opens_waterfall);
}
