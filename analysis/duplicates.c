/*
 * Two nodes with the same fingerprint have the same value. A false match of 64 bits is too rare to
 * matter, and would only cost a wrong remark.
 */
#include "analysis/duplicates.h"

enum {
    NOT_TAKEN_YET,
    NO_FINGERPRINT, /* it may have a new value each time that it is read */
};

struct fingerprints {
    const struct node *nodes;
    struct arena *scratch;
    uint64_t *taken; /* by node */
    index_vector wanted;
};

static uint64_t blend(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * UINT64_C(0x9e3779b97f4a7c15);
    return (hash ^ hash >> 29) | UINT64_C(1) << 63;
}

/* NOT_TAKEN_YET puts the node in line. */
static uint64_t ask_for(struct fingerprints *prints, uint32_t index)
{
    if (prints->taken[index] == NOT_TAKEN_YET)
        VECTOR_PUSH(prints->scratch, prints->wanted, index);
    return prints->taken[index];
}

/* NOT_TAKEN_YET if an input must go first. No merge is followed, so there is no cycle. */
static uint64_t try_fingerprint(struct fingerprints *prints, uint32_t index)
{
    const struct node *node = &prints->nodes[index];
    if (node->kind <= NODE_UNKNOWN || node->kind == NODE_CELL)
        return NO_FINGERPRINT;
    if (node->kind == NODE_NONUNIFORM)
        return ask_for(prints, node->in[0]);
    bool by_content = node->kind == NODE_CONSTANT || node->kind == NODE_PART ||
                      (node->kind >= NODE_COMPUTE && node->kind <= NODE_SELECT) ||
                      (node->kind == NODE_LANE && node->op <= LANE_OF_HANDLE);
    if (!by_content)
        return blend(1, index);
    uint64_t hash = blend(2, (uint64_t)node->kind << 32 | (uint64_t)node->bits << 16 | node->op);
    for (unsigned i = 0, inputs = node_input_count(node); i < 3; i++) {
        bool is_input = i < inputs && node->in[i];
        uint64_t part = is_input ? ask_for(prints, node->in[i]) : node->in[i];
        if (is_input && part <= NO_FINGERPRINT)
            return part;
        hash = blend(hash, part);
    }
    return hash;
}

static uint64_t fingerprint(struct fingerprints *prints, uint32_t index)
{
    ask_for(prints, index);
    while (prints->wanted.count) {
        uint32_t last = prints->wanted.at[prints->wanted.count - 1];
        prints->taken[last] = try_fingerprint(prints, last);
        prints->wanted.count -= prints->taken[last] != NOT_TAKEN_YET;
    }
    return prints->taken[index];
}

/* By site, whether its function samples the same image elsewhere. NULL if none does. */
static const bool *find_candidates(const struct module *module, const struct resources *resources,
                                   struct arena *scratch)
{
    const struct site *sites = module->sites.at;
    const struct site **latest = ARENA_ZEROED(scratch, const struct site *, resources->sets.count);
    bool *candidates = ARENA_ZEROED(scratch, bool, module->sites.count), any = false;
    for (uint32_t s = 0; s < module->sites.count; s++) {
        if (!resources->sites[s].sampler.set)
            continue;
        const struct site **other = &latest[resources->sites[s].image.set];
        if (*other && (*other)->function == sites[s].function)
            any = candidates[s] = candidates[*other - sites] = true;
        *other = &sites[s];
    }
    return any ? candidates : NULL;
}

static uint64_t site_fingerprint(const struct graph *graph, uint32_t site,
                                 struct fingerprints *prints)
{
    const uint32_t *inst = graph->module->words + graph->module->sites.at[site].word;
    uint32_t mask_at = inst_first_operand(inst) + grammar_of(inst_op(inst))->leading_ids;
    uint64_t inputs = fingerprint(prints, graph->sites[site].inputs);
    if (inputs == NO_FINGERPRINT)
        return NO_FINGERPRINT;
    return blend(blend(inputs, inst[1]), mask_at < inst_length(inst) ? inst[mask_at] : 0);
}

const uint32_t *duplicates_find(const struct graph *graph, const struct resources *resources,
                                struct arena *scratch)
{
    const struct module *module = graph->module;
    const bool *candidates = find_candidates(module, resources, scratch);
    if (!candidates)
        return NULL;
    struct fingerprints prints = {.nodes = graph->nodes.at,
                                  .scratch = scratch,
                                  .taken = ARENA_ZEROED(scratch, uint64_t, graph->nodes.count)};
    uint32_t size = 2 * module->sites.count;
    struct entry {
        uint64_t print;
        uint32_t site;
    } *table = ARENA_ZEROED(scratch, struct entry, size);
    uint32_t *originals = ARENA_ARRAY(module->arena, uint32_t, module->sites.count);
    for (uint32_t i = 0; i < module->sites.count; i++) {
        uint32_t site = graph->site_order.at[i];
        uint64_t print = candidates[site] ? site_fingerprint(graph, site, &prints) : NO_FINGERPRINT;
        originals[site] = NONE;
        if (print == NO_FINGERPRINT)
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
