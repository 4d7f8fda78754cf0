#include "analysis/ir/site.h"

#include <string.h>

/* Neighbours are often alike, and a module may hold little but image operations. */
static const struct signature *share_signature(struct graph *graph, const struct graph_site *site,
                                               const struct signature *signature)
{
    const struct signature *previous = site > graph->sites.at ? site[-1].signature : NULL;
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): unequal padding only costs a copy */
    if (previous && !memcmp(previous, signature, sizeof *signature))
        return previous;
    return memcpy(arena_alloc(graph->module->arena, sizeof *signature), signature,
                  sizeof *signature);
}

void site_describe(struct graph *graph, struct graph_site *site, const struct image_op *op,
                   operand_finder *find, const void *context)
{
    struct signature signature;
    memset(&signature, 0, sizeof signature);
    signature.access = op->access;
    signature.problem = op->problem;
    signature.mask = op->mask;
    signature.has_shape = op->has_shape;

    uint32_t nodes[MAX_SITE_OPERANDS], count = DESCRIPTOR_OPERANDS;
    bool has_sampler = inst_op(module_type(op->module, op->image)) == SpvOpTypeSampledImage;
    nodes[IMAGE_OPERAND] = find(context, op->image, 0);
    nodes[SAMPLER_OPERAND] = has_sampler ? find(context, op->image, 1) : NO_NODE;
    for (unsigned role = 0; role < ROLE_COUNT && !op->problem.kind; role++) {
        if (!op->operand[role])
            continue;
        signature.first_operand[role] = (uint8_t)count;
        for (uint32_t i = 0; i < op->access.operand[role].count; i++)
            nodes[count++] = find(context, op->operand[role], image_first_component(op, role) + i);
    }
    signature.operand_count = (uint8_t)count;
    site->first_operand = graph_list(graph, nodes, count);
    site->signature = share_signature(graph, site, &signature);
}
