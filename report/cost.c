#include "report/cost.h"

#include "report/array.h"

static struct amount amount_from(uint64_t executions, uint64_t never, uint64_t once,
                                 uint32_t unknown_loops)
{
    if (executions != SPV2MIMG_UNKNOWN)
        return (struct amount){.known = (double)executions};
    struct amount amount = {.open = 1, .nesting = unknown_loops ? unknown_loops : 1};
    if (never < once && once != SPV2MIMG_UNKNOWN) {
        amount.known = (double)never;
        amount.open = (double)(once - never);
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

struct amount amount_on_resource(const struct spv2mimg_operation *op,
                                 const struct spv2mimg_resource *resource)
{
    return amount_from(resource->executions, resource->executions_if_never,
                       resource->executions_if_once, op->unknown_loops);
}

static double saturate(double count)
{
    return count < (double)SPV2MIMG_SATURATED ? count : (double)SPV2MIMG_SATURATED;
}

void amount_add(struct amount *sum, struct amount amount, double times)
{
    sum->known = saturate(sum->known + amount.known * times);
    sum->open = saturate(sum->open + amount.open * times);
    if (times > 0 && amount.nesting > sum->nesting)
        sum->nesting = amount.nesting;
}

int order_amounts(struct amount a, struct amount b)
{
    if (a.nesting != b.nesting)
        return THREE_WAY(a.nesting, b.nesting);
    return a.open != b.open ? THREE_WAY(a.open, b.open) : THREE_WAY(a.known, b.known);
}

void amount_write(struct text *out, struct amount amount)
{
    if (amount.known > 0 || amount.open == 0)
        text_real(out, amount.known);
    if (amount.known > 0 && amount.open > 0)
        text_char(out, '+');
    if (amount.open > 0) {
        text_real(out, amount.open);
        text_char(out, '?');
    }
    if (amount.nesting > 1) {
        text_char(out, '^');
        text_number(out, amount.nesting);
    }
}

uint64_t hash_amount(uint64_t hash, struct amount amount)
{
    uint64_t known, open;
    memcpy(&known, &amount.known, sizeof known);
    memcpy(&open, &amount.open, sizeof open);
    /* A small number has only high bits, which this hash would not spread. */
    hash = hash_number(hash_number(hash, known >> 32), (uint32_t)known);
    hash = hash_number(hash_number(hash, open >> 32), (uint32_t)open);
    return hash_number(hash, amount.nesting);
}

static const struct {
    const char *name, *key;
} measures[] = {
    [INSTRUCTIONS] = {"image instructions", "instructions"},
    [ADDRESS_DWORDS] = {"address dwords", "address_dwords"},
    [DATA_DWORDS] = {"data dwords", "data_dwords"},
    [WATERFALL_LOOPS] = {"waterfall loops", "waterfall_loops"},
    [DEPTH] = {"dependent-read depth", "depth"},
    [TEXEL_BYTES] = {"texel bytes", "texel_bytes"},
    [BUFFER_ACCESSES] = {"buffer accesses", "buffer_accesses"},
};

const char *path_name(enum path path)
{
    static const char *const names[] = {"shortest", "longest", "looped", "kept"};
    return names[path];
}

const char *measure_name(enum measure measure)
{
    return measures[measure].name;
}

const char *measure_key(enum measure measure)
{
    return measures[measure].key;
}

struct cost cost_of_path(const struct spv2mimg_path *path)
{
    const struct spv2mimg_total *totals[MEASURE_COUNT] = {
        path->instructions, path->address_dwords, path->data_dwords,    path->waterfall_loops,
        path->depth,        path->texel_bytes,    path->buffer_accesses};
    struct cost cost = {.is_whole = true};
    for (enum measure i = 0; i < MEASURE_COUNT; i++)
        cost.of[i] =
            (struct amount){(double)totals[i]->known, (double)totals[i]->open, totals[i]->nesting};
    return cost;
}

void cost_add(struct cost *sum, const struct cost *more)
{
    for (enum measure i = 0; i < measure_count(more); i++)
        amount_add(&sum->of[i], more->of[i], 1);
    sum->is_whole |= more->is_whole;
}

struct cost cost_weighted(const struct cost *cost, double weight)
{
    struct cost weighted = {.is_whole = cost->is_whole};
    for (enum measure i = 0; i < measure_count(cost); i++)
        amount_add(&weighted.of[i], cost->of[i], i == DEPTH ? 1 : weight);
    return weighted;
}

uint64_t hash_cost(uint64_t hash, const struct cost *cost)
{
    for (enum measure i = 0; i < measure_count(cost); i++)
        hash = hash_amount(hash, cost->of[i]);
    return hash;
}

struct cost cost_excess(const struct cost *cost, const struct cost *other)
{
    struct cost more = {0};
    for (size_t i = 0; i < MEASURE_COUNT; i++) {
        double excess = amount_size(cost->of[i]) - amount_size(other->of[i]);
        more.of[i].known = excess > 0 ? excess : 0;
    }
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
    amount_add(&cost->of[ADDRESS_DWORDS], weight, (double)address_dwords);
    amount_add(&cost->of[DATA_DWORDS], weight, (double)data_dwords);
    amount_add(&cost->of[WATERFALL_LOOPS], weight, opens_waterfall);
}
