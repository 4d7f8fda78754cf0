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
    const struct graph_site *site = &adviser->graph->sites.at[index];
    const struct access *access = &site->signature->access;
    const struct view *view = &adviser->program->chosen;
    if (access->action != ACCESS_LOAD || access->storage || access->multisampled ||
        access->sparse || (access->shape != SHAPE_2D && access->shape != SHAPE_RECT) ||
        !adviser_is_issued(adviser, index))
        return false;
    uint32_t lod = site_operand(adviser->graph, site, ROLE_LOD, 0);
    unsigned channels = components_with(adviser->program, view, index, DEMAND_ANY);
    return (!lod || solution_equals(&view->solution, lod, 0)) && !(channels & (channels - 1));
}

/* A coordinate with its offset, as a base and a constant. Returns the base's number. */
static uint32_t split_coordinate(const struct adviser *adviser, const struct graph_site *site,
                                 unsigned component, int32_t *constant)
{
    const struct operand *operands = site->signature->access.operand;
    struct value_numbers *numbers = adviser_numbers(adviser);
    uint32_t number =
        number_of_node(numbers, site_operand(adviser->graph, site, ROLE_COORDINATE, component));
    if (number != NO_NUMBER && component < operands[ROLE_OFFSET].count)
        number = number_of_integer_sum(
            numbers, operands[ROLE_COORDINATE].bits, number,
            number_of_node(numbers, site_operand(adviser->graph, site, ROLE_OFFSET, component)));
    uint64_t bits;
    uint32_t base = number_split_sum(numbers, number, &bits);
    /* No footprint is so far out that its constant needs more. */
    *constant = (int32_t)(bits & INT16_MAX) - (int32_t)(bits & (INT16_MAX + 1));
    return base;
}

static struct fetch describe_fetch(const struct adviser *adviser, uint32_t index)
{
    const struct program *program = adviser->program;
    const struct graph_site *site = &adviser->graph->sites.at[index];
    struct value_numbers *numbers = adviser_numbers(adviser);
    struct fetch fetch = {.site = index};
    uint32_t image = number_of_node(numbers, site_image(adviser->graph, site));
    uint32_t x = split_coordinate(adviser, site, 0, &fetch.x);
    uint32_t y = split_coordinate(adviser, site, 1, &fetch.y);
    uint32_t layer =
        site->signature->access.arrayed
            ? number_of_node(numbers, site_operand(adviser->graph, site, ROLE_COORDINATE, 2))
            : 0;
    fetch.taken = image == NO_NUMBER || x == NO_NUMBER || y == NO_NUMBER || layer == NO_NUMBER;
    uint32_t channel = components_with(program, &program->chosen, index, DEMAND_ANY);
    fetch.plane = number_of_tuple(numbers, number_of_tuple(numbers, image, channel, site->block),
                                  number_of_tuple(numbers, x, y, layer), 0);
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
