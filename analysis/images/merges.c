#include "analysis/images/merges.h"

#include "analysis/graph/rewrite.h"
#include "analysis/images/image_writes.h"

/* How many earlier sites with the same operands are tried for one that dominates. */
enum { MAX_TRIES = 8 };

struct search {
    const struct analysis *analysis;
    struct arena *scratch;
    struct repeat *repeats; /* made by the first merge */
    uint32_t *earlier;      /* by site, the original before it with its key, plus 1 */

    /* For one view. */
    const struct graph *graph;
    uint32_t first_key;
    struct rewriter texels; /* gives a merged site's texels its original's; started by the first */
};

static void start_view(struct search *search, const struct view *view)
{
    search->graph = view->graph;
    search->first_key = node_unknown(view->graph->nodes);
    search->texels = (struct rewriter){view->graph->nodes, search->scratch,
                                       .affected = (struct node){.from_texel = true}.header};
}

static void equate_texels(struct search *search, const struct site *site,
                          const struct site *original)
{
    if (!search->texels.result)
        rewriter_start(&search->texels);
    for (uint32_t i = 0; i < site->result_count && i < original->result_count; i++)
        search->texels.result[site->first_result + i] = original->first_result + i;
}

static uint32_t value_after_merges(struct search *search, uint32_t node)
{
    node = graph_plain(search->graph, node);
    return search->texels.result ? rewrite(&search->texels, node) : node;
}

/* All that makes two results differ, but for the operands. */
static uint32_t traits_of(const struct search *search, uint32_t index)
{
    const struct access *access = &search->graph->sites.at[index].signature->access;
    const struct site_lanes *lanes = search->analysis->lanes;
    const bool flags[] = {access->projective,
                          access->sparse,
                          access->nontemporal,
                          access->result.is_float,
                          access->result.is_signed,
                          lanes && lanes[index].image == DESCRIPTOR_DECORATED,
                          lanes && lanes[index].sampler == DESCRIPTOR_DECORATED};
    uint32_t traits =
        (uint32_t)access->action << 16 | (uint32_t)access->result.count << 8 | access->result.bits;
    for (size_t i = 0; i < sizeof flags / sizeof *flags; i++)
        traits = traits << 1 | flags[i];
    return traits;
}

/* NO_NODE if the instruction is the same without it. A load's offset goes into its coordinate. */
static uint32_t operand_value(struct search *search, const struct site *site, unsigned role,
                              unsigned component)
{
    const struct access *access = &site->signature->access;
    bool loads = access->action == ACCESS_LOAD;
    uint32_t value = value_after_merges(search, site_operand(search->graph, site, role, component));
    if (role == ROLE_BIAS || role == ROLE_OFFSET || (role == ROLE_LOD && loads))
        return value == ZERO_NODE || (role == ROLE_OFFSET && loads) ? NO_NODE : value;
    if (role != ROLE_COORDINATE || !loads || component >= access->operand[ROLE_OFFSET].count)
        return value;
    struct nodes *nodes = search->graph->nodes;
    uint32_t offset =
        value_after_merges(search, site_operand(search->graph, site, ROLE_OFFSET, component));
    if (access->operand[ROLE_COORDINATE].bits != 32 || access->operand[ROLE_OFFSET].bits != 32)
        return node_key(nodes, KEY_TUPLE, value, offset, access->operand[ROLE_OFFSET].bits);
    return node_compute(nodes, computation(SpvOpIAdd, 32, 32), value, offset, NO_NODE);
}

/* Its value is the latest original with it, plus 1. */
static uint32_t key_of(struct search *search, uint32_t index)
{
    const struct graph *graph = search->graph;
    const struct site *site = &graph->sites.at[index];
    const struct access *access = &site->signature->access;
    uint32_t key = node_key(graph->nodes, KEY_TUPLE, search->first_key,
                            value_after_merges(search, site_image(graph, site)),
                            value_after_merges(search, site_sampler(graph, site)));
    for (unsigned role = 0; role < ROLE_COUNT; role++)
        for (unsigned i = 0;
             site->signature->first_operand[role] && i < access->operand[role].count; i++) {
            uint32_t value = operand_value(search, site, role, i);
            if (value)
                key = node_key(graph->nodes, KEY_TUPLE, key, value,
                               role << 16 | i << 8 | access->operand[role].bits);
        }
    return node_key(graph->nodes, KEY_MERGE, key, traits_of(search, index), 0);
}

/* An earlier site with the key, from `first_allowed` on. Without one, this site is noted as one. */
static uint32_t find_original(struct search *search, uint32_t site, uint32_t first_allowed)
{
    const struct graph *graph = search->graph;
    uint32_t *latest = key_value(graph->nodes, key_of(search, site)), other = *latest;
    for (unsigned i = 0; i < MAX_TRIES && other > first_allowed;
         i++, other = search->earlier[other - 1])
        if (cfg_dominates(&graph->cfg, graph->sites.at[other - 1].block,
                          graph->sites.at[site].block))
            return other - 1;
    search->earlier[site] = *latest;
    *latest = site + 1;
    return NONE;
}

static void add_repeat(struct search *search, uint32_t site, uint32_t original)
{
    const struct graph *graph = search->graph;
    if (!search->repeats) {
        search->repeats = ARENA_ARRAY(graph->module->arena, struct repeat, graph->sites.count);
        for (uint32_t s = 0; s < graph->sites.count; s++)
            search->repeats[s] = (struct repeat){NONE, NONE, NONE, false};
    }
    search->repeats[site] =
        (struct repeat){original, NONE, search->repeats[original].first_repeat, false};
    search->repeats[original].first_repeat = site;
    equate_texels(search, &graph->sites.at[site], &graph->sites.at[original]);
}

/* Among the sites that the view uses, and `other` does not. */
static void merge_in_view(struct search *search, const struct view *view, const struct view *other)
{
    const struct analysis *analysis = search->analysis;
    struct image_writes writes = image_writes_start(analysis->variant.graph, &analysis->resources);
    start_view(search, view);
    for (uint32_t s = 0; s < view->graph->sites.count; s++) {
        const struct site *site = &view->graph->sites.at[s];
        uint32_t since = image_writes_pass(&writes, s);
        if (site->is_effect || !site_is_sound(site) || since == NONE || !view->demand[s].is_used ||
            (other && other->demand[s].is_used))
            continue;
        uint32_t original = find_original(search, s, since);
        if (original != NONE)
            add_repeat(search, s, original);
    }
}

static void mark_specialized_merges(struct search *search)
{
    start_view(search, &search->analysis->generic);
    const struct graph *graph = search->graph;
    for (uint32_t s = 0; s < graph->sites.count; s++) {
        struct repeat *repeat = &search->repeats[s];
        if (repeat->original == NONE)
            continue;
        const struct site *site = &graph->sites.at[s],
                          *original = &graph->sites.at[repeat->original];
        repeat->rests_on_spec = key_of(search, s) != key_of(search, repeat->original) ||
                                !cfg_dominates(&graph->cfg, original->block, site->block);
        if (!repeat->rests_on_spec)
            equate_texels(search, site, original);
    }
}

const struct repeat *find_merges(const struct analysis *analysis, struct arena *scratch)
{
    uint32_t count = analysis->graph.sites.count;
    struct search search = {analysis, scratch, .earlier = ARENA_ARRAY(scratch, uint32_t, count)};
    if (count < 2)
        return NULL;
    if (analysis->module.has_specs)
        merge_in_view(&search, &analysis->variant, &analysis->chosen);
    merge_in_view(&search, &analysis->chosen, NULL);
    if (analysis->module.has_specs && search.repeats)
        mark_specialized_merges(&search);
    return search.repeats;
}
