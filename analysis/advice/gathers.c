/* Four fetches that take one channel of a 2x2 footprint. */
#include <stdlib.h>

#include "analysis/advice/advice.h"

struct fetch {
    uint32_t plane; /* equal for fetches that differ only by constants in x and y */
    int32_t y, x;
    uint32_t site;
    bool taken;
};

typedef VECTOR(struct fetch) fetch_vector;

static bool is_gatherable(const struct adviser *adviser, uint32_t index)
{
    const struct site *site = &adviser->graph->sites.at[index];
    const struct access *access = &site->signature->access;
    if (access->action != ACCESS_LOAD || access->storage || access->multisampled ||
        access->sparse || (access->shape != SHAPE_2D && access->shape != SHAPE_RECT) ||
        !adviser_is_issued(adviser, index))
        return false;
    uint32_t lod = site_operand(adviser->graph, site, ROLE_LOD, 0);
    unsigned channels = merged_demand(adviser->analysis, &adviser->analysis->chosen, index).read;
    return (!lod || lod == ZERO_NODE) && !(channels & (channels - 1));
}

/* A coordinate with its offset, as a base and a constant. Returns the base. */
static uint32_t split_coordinate(const struct adviser *adviser, const struct site *site,
                                 unsigned component, int32_t *constant)
{
    const struct operand *operands = site->signature->access.operand;
    struct nodes *nodes = adviser->graph->nodes;
    unsigned width = operands[ROLE_COORDINATE].bits;
    uint32_t node = site_operand(adviser->graph, site, ROLE_COORDINATE, component);
    if (component < operands[ROLE_OFFSET].count)
        node = node_compute(nodes, computation(SpvOpIAdd, width, width), node,
                            site_operand(adviser->graph, site, ROLE_OFFSET, component), NO_NODE);
    uint64_t bits;
    uint32_t base = node_split_sum(nodes, node, &bits);
    /* No footprint is so far out that its constant needs more. */
    *constant = (int32_t)(bits & INT16_MAX) - (int32_t)(bits & (INT16_MAX + 1));
    return base;
}

static struct fetch describe_fetch(const struct adviser *adviser, uint32_t index)
{
    const struct graph *graph = adviser->graph;
    const struct site *site = &graph->sites.at[index];
    struct fetch fetch = {.site = index};
    uint32_t x = split_coordinate(adviser, site, 0, &fetch.x);
    uint32_t y = split_coordinate(adviser, site, 1, &fetch.y);
    uint32_t layer =
        site->signature->access.arrayed ? site_operand(graph, site, ROLE_COORDINATE, 2) : NO_NODE;
    uint32_t channel = merged_demand(adviser->analysis, &adviser->analysis->chosen, index).read;
    uint32_t block = site->block;
    for (const struct edge *way; (way = cfg_only_way_in(&graph->cfg, block)) && !way->condition &&
                                 !cfg_heads_loop(&graph->cfg, block);)
        block = way->from;
    uint32_t where = node_key(graph->nodes, KEY_TUPLE, x, y, layer);
    uint32_t what = node_key(graph->nodes, KEY_TUPLE, site_image(graph, site), channel, block);
    fetch.plane = node_key(graph->nodes, KEY_TUPLE, what, where, 0);
    return fetch;
}

static int compare_fetches(const void *left, const void *right)
{
    const struct fetch *a = left, *b = right;
    if (a->plane != b->plane)
        return a->plane < b->plane ? -1 : 1;
    if (a->y != b->y)
        return a->y < b->y ? -1 : 1;
    return a->x < b->x ? -1 : a->x > b->x;
}

/* Takes the footprint whose top left texel this is, if all of it is there to take. */
static bool take_footprint(fetch_vector fetches, const struct fetch *corner)
{
    struct fetch *texels[4];
    for (int i = 0; i < 4; i++) {
        struct fetch key = {.plane = corner->plane, .y = corner->y + i / 2, .x = corner->x + i % 2};
        texels[i] = bsearch(&key, fetches.at, fetches.count, sizeof key, compare_fetches);
        if (!texels[i] || texels[i]->taken)
            return false;
    }
    for (int i = 0; i < 4; i++)
        texels[i]->taken = true;
    return true;
}

void find_possible_gathers(const struct adviser *adviser)
{
    fetch_vector fetches = {0};
    for (uint32_t s = 0; s < adviser->graph->sites.count; s++)
        if (is_gatherable(adviser, s))
            VECTOR_PUSH(adviser->scratch, fetches, (struct fetch){.site = s});
    if (fetches.count < 4)
        return;
    for (uint32_t i = 0; i < fetches.count; i++)
        fetches.at[i] = describe_fetch(adviser, fetches.at[i].site);
    qsort(fetches.at, fetches.count, sizeof *fetches.at, compare_fetches);
    for (uint32_t i = 0; i < fetches.count; i++)
        if (take_footprint(fetches, &fetches.at[i]))
            adviser->advice[fetches.at[i].site] |= ADVICE_GATHER_POSSIBLE;
}
