#include "analysis/paths/path_cost.h"

struct path_cost cost_of_no_path(void)
{
    struct path_cost cost = {0};
    for (unsigned m = 0; m < PATH_MEASURES; m++)
        cost.shortest[m] = COUNT_UNKNOWN;
    return cost;
}

static struct path_total combine_totals(uint64_t (*combine)(uint64_t, uint64_t),
                                        struct path_total a, struct path_total b)
{
    return (struct path_total){combine(a.if_once, b.if_once), combine(a.open, b.open),
                               (uint32_t)count_max(a.nesting, b.nesting)};
}

void cost_append(struct path_cost *cost, const struct path_cost *next)
{
    for (unsigned m = 0; m < PATH_MEASURES; m++) {
        cost->shortest[m] = count_add(cost->shortest[m], next->shortest[m]);
        cost->longest[m] = combine_totals(count_add, cost->longest[m], next->longest[m]);
    }
}

void cost_keep_shorter(struct path_cost *cost, const struct path_cost *other)
{
    for (unsigned m = 0; m < PATH_MEASURES; m++)
        cost->shortest[m] = count_min(cost->shortest[m], other->shortest[m]);
}

void cost_keep_longer(struct path_cost *cost, const struct path_cost *other)
{
    for (unsigned m = 0; m < PATH_MEASURES; m++)
        cost->longest[m] = combine_totals(count_max, cost->longest[m], other->longest[m]);
}

void cost_keep_extremes(struct path_cost *cost, const struct path_cost *other)
{
    cost_keep_shorter(cost, other);
    cost_keep_longer(cost, other);
}

static struct path_total total_repeated(struct path_total total, uint64_t times)
{
    if (!total.if_once || !times)
        return (struct path_total){0};
    if (times == COUNT_UNKNOWN)
        return (struct path_total){total.if_once, total.if_once, total.nesting + 1};
    return (struct path_total){count_multiply(total.if_once, times),
                               count_multiply(total.open, times), total.nesting};
}

struct path_cost cost_repeated(const struct path_cost *cost, uint64_t least, uint64_t most)
{
    struct path_cost repeated;
    for (unsigned m = 0; m < PATH_MEASURES; m++) {
        repeated.shortest[m] = count_multiply(cost->shortest[m], least);
        repeated.longest[m] = total_repeated(cost->longest[m], most);
    }
    return repeated;
}
