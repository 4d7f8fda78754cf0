/* What a driver merges: used sites with equal operands, and no write between them. */
#include "analysis/passes.h"

/* How many earlier sites with the same operands are tried for one that dominates. */
enum { MAX_TRIES = 8 };

/* For one view. */
struct merger {
    struct analysis *analysis;
    const struct graph *graph;
    uint32_t first_key;
    struct rewriter texels; /* gives a merged site's texels its original's; started by the first */
};

static struct merger start_view(struct analysis *analysis, const struct view *view,
                                struct arena *scratch)
{
    struct rewriter texels = {&analysis->nodes, scratch,
                              .affected = (union head){.from_texel = true}.header};
    return (struct merger){analysis, view->graph, node_unknown(&analysis->nodes), texels};
}

static void equate_texels(struct merger *merger, const struct site *site, const struct site *first)
{
    if (!merger->texels.result)
        rewriter_start(&merger->texels);
    for (uint32_t i = 0; i < site->result_count && i < first->result_count; i++)
        merger->texels.result[site->first_result + i] = first->first_result + i;
}

static uint32_t value_after_merges(struct merger *merger, uint32_t node)
{
    node = graph_plain(merger->graph, node);
    return merger->texels.result ? rewrite(&merger->texels, node) : node;
}

/* All that makes two results differ, but for the operands. */
static uint32_t traits_of(const struct merger *merger, uint32_t index)
{
    const struct access *access = &merger->graph->sites.at[index].signature->access;
    const struct descriptor *descriptors = merger->analysis->sites[index].descriptors;
    const bool flags[] = {access->projective,
                          access->sparse,
                          access->nontemporal,
                          access->result.is_float,
                          access->result.is_signed,
                          descriptors[IMAGE_OPERAND].lanes == DESCRIPTOR_DECORATED,
                          descriptors[SAMPLER_OPERAND].lanes == DESCRIPTOR_DECORATED};
    uint32_t traits =
        (uint32_t)access->action << 16 | (uint32_t)access->result.count << 8 | access->result.bits;
    for (size_t i = 0; i < sizeof flags / sizeof *flags; i++)
        traits = traits << 1 | flags[i];
    return traits;
}

/* NO_NODE if the instruction is the same without it. A load's offset goes into its coordinate. */
static uint32_t operand_value(struct merger *merger, const struct site *site, unsigned role,
                              unsigned component)
{
    const struct access *access = &site->signature->access;
    bool loads = access->action == ACCESS_LOAD;
    uint32_t value = value_after_merges(merger, site_operand(merger->graph, site, role, component));
    if (role == ROLE_BIAS || role == ROLE_OFFSET || (role == ROLE_LOD && loads))
        return value == ZERO_NODE || (role == ROLE_OFFSET && loads) ? NO_NODE : value;
    if (role != ROLE_COORDINATE || !loads || component >= access->operand[ROLE_OFFSET].count)
        return value;
    struct nodes *nodes = merger->graph->nodes;
    uint32_t offset =
        value_after_merges(merger, site_operand(merger->graph, site, ROLE_OFFSET, component));
    if (access->operand[ROLE_COORDINATE].bits != 32 || access->operand[ROLE_OFFSET].bits != 32)
        return node_key(nodes, KEY_TUPLE, value, offset, access->operand[ROLE_OFFSET].bits);
    return node_binary(nodes, SpvOpIAdd, 32, value, offset);
}

/* Equal for sites with equal operands. */
static uint32_t key_of(struct merger *merger, uint32_t index)
{
    const struct graph *graph = merger->graph;
    const struct site *site = &graph->sites.at[index];
    const struct access *access = &site->signature->access;
    uint32_t image = value_after_merges(merger, site_operands(graph, site)[IMAGE_OPERAND]);
    uint32_t key =
        node_key(graph->nodes, KEY_TUPLE, merger->first_key, image,
                 value_after_merges(merger, site_operands(graph, site)[SAMPLER_OPERAND]));
    for (unsigned role = 0; role < ROLE_COUNT; role++)
        for (unsigned i = 0; i < access->operand[role].count; i++) {
            uint32_t value = operand_value(merger, site, role, i);
            if (value)
                key = node_key(graph->nodes, KEY_TUPLE, key, value,
                               role << 16 | i << 8 | access->operand[role].bits);
        }
    return key;
}

/* Among the sites that the view uses, and `other` does not. */
static void merge_in_view(struct analysis *analysis, const struct view *view,
                          const struct view *other, struct arena *scratch)
{
    struct merger merger = start_view(analysis, view, scratch);
    const struct site *sites = view->graph->sites.at;
    struct findings *found = analysis->sites;
    /* By original, the one before it with the same key. Both are plus 1. */
    uint32_t *earlier = ARENA_ARRAY(scratch, uint32_t, view->graph->sites.count + 1);
    for (uint32_t s = 0; s < view->graph->sites.count; s++) {
        if (sites[s].is_effect || !site_is_sound(&sites[s]) || found[s].unchanged_since == NONE ||
            !view->demand[s].is_used || (other && other->demand[s].is_used))
            continue;
        uint32_t *latest =
            key_value(&analysis->nodes, KEY_MERGE, key_of(&merger, s), traits_of(&merger, s), 0);
        for (uint32_t tries = 0, at = *latest;
             tries < MAX_TRIES && at > found[s].unchanged_since && found[s].original == s;
             tries++, at = earlier[at])
            if (cfg_dominates(&view->graph->cfg, sites[at - 1].block, sites[s].block))
                found[s].original = at - 1;
        if (found[s].original == s) {
            earlier[s + 1] = *latest;
            *latest = s + 1;
        } else {
            found[s].next_repeat = found[found[s].original].next_repeat;
            found[found[s].original].next_repeat = s;
            equate_texels(&merger, &sites[s], &sites[found[s].original]);
        }
    }
}

static void mark_specialized_merges(struct analysis *analysis, struct arena *scratch)
{
    struct merger merger = start_view(analysis, &analysis->generic, scratch);
    const struct site *sites = analysis->graph.sites.at;
    for (uint32_t s = 0; s < analysis->graph.sites.count; s++) {
        uint32_t original = analysis->sites[s].original;
        if (original != s && key_of(&merger, s) == key_of(&merger, original) &&
            cfg_dominates(&analysis->graph.cfg, sites[original].block, sites[s].block))
            equate_texels(&merger, &sites[s], &sites[original]);
        else
            analysis->sites[s].merge_rests_on_spec = original != s;
    }
}

void find_merges(struct analysis *analysis, struct arena *scratch)
{
    if (analysis->graph.sites.count < 2)
        return;
    merge_in_view(analysis, &analysis->chosen, NULL, scratch);
    if (!analysis->module.has_specs)
        return;
    merge_in_view(analysis, &analysis->variant, &analysis->chosen, scratch);
    mark_specialized_merges(analysis, scratch);
}

struct site_demand merged_demand(const struct analysis *analysis, const struct view *view,
                                 uint32_t site)
{
    struct site_demand all = view->demand[site];
    for (uint32_t r = site;
         analysis->sites[site].original == site && (r = analysis->sites[r].next_repeat);) {
        all.read |= view->demand[r].read;
        all.as_half |= view->demand[r].as_half;
        all.as_is |= view->demand[r].as_is;
        all.half_loss = all.half_loss ? all.half_loss : view->demand[r].half_loss;
    }
    return all;
}
