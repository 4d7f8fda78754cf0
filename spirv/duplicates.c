/*
 * Two nodes with the same fingerprint have the same value. A false match of 64 bits is too rare to
 * matter, and would only cost a wrong remark.
 */
#include "spirv/duplicates.h"

/* For what may have a new value each time that it is read. */
enum { NO_FINGERPRINT = 0 };

static uint64_t blend(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * UINT64_C(0x9e3779b97f4a7c15);
    return (hash ^ hash >> 29) | UINT64_C(1) << 63;
}

static uint64_t fingerprint(const struct node *node, uint32_t index, const uint64_t *prints)
{
    if (node->kind <= NODE_UNKNOWN || node->kind == NODE_CELL)
        return NO_FINGERPRINT;
    if (node->kind == NODE_NONUNIFORM)
        return prints[node->in[0]];
    bool by_content = node->kind == NODE_CONSTANT || node->kind == NODE_PART ||
                      (node->kind >= NODE_COMPUTE && node->kind <= NODE_SELECT) ||
                      (node->kind == NODE_LANE && node->op <= LANE_OF_HANDLE);
    if (!by_content)
        return blend(1, index);
    uint64_t hash = blend(2, (uint64_t)node->kind << 32 | (uint64_t)node->bits << 16 | node->op);
    for (unsigned i = 0; i < 3; i++) {
        bool is_input = i < node_input_count(node) && node->in[i];
        if (is_input && prints[node->in[i]] == NO_FINGERPRINT)
            return NO_FINGERPRINT;
        hash = blend(hash, is_input ? prints[node->in[i]] : node->in[i]);
    }
    return hash;
}

static bool samples_an_image_twice(const struct graph *graph, const struct resources *resources,
                                   struct arena *scratch)
{
    bool *seen = ARENA_ZEROED(scratch, bool, resources->sets.count);
    for (uint32_t s = 0; s < graph->module->sites.count; s++) {
        if (!resources->sites[s].sampler.set)
            continue;
        if (seen[resources->sites[s].image.set])
            return true;
        seen[resources->sites[s].image.set] = true;
    }
    return false;
}

static uint64_t site_fingerprint(const struct graph *graph, uint32_t site, const uint64_t *prints)
{
    const uint32_t *inst = graph->module->words + graph->module->sites.at[site].word;
    uint32_t mask_at = inst_first_operand(inst) + grammar_of(inst_op(inst))->leading_ids;
    uint64_t inputs = prints[graph->sites[site].inputs];
    if (inputs == NO_FINGERPRINT)
        return NO_FINGERPRINT;
    return blend(blend(inputs, inst[1]), mask_at < inst_length(inst) ? inst[mask_at] : 0);
}

const uint32_t *duplicates_find(const struct graph *graph, const struct resources *resources,
                                struct arena *scratch)
{
    const struct module *module = graph->module;
    if (!samples_an_image_twice(graph, resources, scratch))
        return NULL;
    uint64_t *prints = ARENA_ARRAY(scratch, uint64_t, graph->nodes.count);
    for (uint32_t n = 0; n < graph->nodes.count; n++)
        prints[n] = fingerprint(&graph->nodes.at[n], n, prints);

    uint32_t size = 2 * module->sites.count;
    struct entry {
        uint64_t print;
        uint32_t site;
    } *table = ARENA_ZEROED(scratch, struct entry, size);
    uint32_t *originals = ARENA_ARRAY(module->arena, uint32_t, module->sites.count);
    for (uint32_t i = 0; i < module->sites.count; i++) {
        uint32_t site = graph->site_order.at[i];
        uint64_t print = site_fingerprint(graph, site, prints);
        originals[site] = NONE;
        if (!resources->sites[site].sampler.set || print == NO_FINGERPRINT)
            continue;
        uint32_t at = (uint32_t)print % size;
        for (; table[at].print && table[at].print != print; at = (at + 1) % size)
            budget_spend(graph->budget, 1);
        if (table[at].print && cfg_dominates(graph->cfg, module->sites.at[table[at].site].block,
                                             module->sites.at[site].block))
            originals[site] = table[at].site;
        else
            table[at] = (struct entry){print, site};
    }
    return originals;
}
