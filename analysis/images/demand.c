#include "analysis/images/demand.h"

#include "analysis/images/halves.h"

struct slicer {
    const struct graph *graph;
    struct arena *scratch;
    struct site_demand *sites;
    bool *demanded;          /* by node */
    uint32_t wanted;         /* the header flags of which a node needs one to be followed */
    bool *controls;          /* by block: it matters whether control comes there */
    const bool *reconverges; /* by block */
    index_vector nodes, blocks, used; /* still to be followed */
};

static void use_site(struct slicer *slicer, uint32_t index)
{
    if (slicer->sites[index].is_used ||
        !site_is_reached(slicer->graph, &slicer->graph->sites.at[index]))
        return;
    slicer->sites[index].is_used = true;
    VECTOR_PUSH(slicer->scratch, slicer->used, index);
}

static void read_texel(struct slicer *slicer, const struct node *texel, bool as_half)
{
    struct site_demand *site = &slicer->sites[texel->texel.site];
    uint8_t bit = texel->texel.index < 8 ? (uint8_t)(1U << texel->texel.index) : 0;
    site->read |= bit;
    *(as_half ? &site->as_half : &site->as_is) |= bit;
    use_site(slicer, texel->texel.site);
}

static inline void demand(struct slicer *slicer, uint32_t index)
{
    const struct node *node = graph_node(slicer->graph, index);
    if (!(node->header & slicer->wanted) || slicer->demanded[index])
        return;
    if (node->kind == NODE_TEXEL) {
        read_texel(slicer, node, false);
        return;
    }
    slicer->demanded[index] = true;
    VECTOR_PUSH(slicer->scratch, slicer->nodes, index);
}

static void demand_control(struct slicer *slicer, uint32_t block)
{
    if (slicer->controls[block])
        return;
    slicer->controls[block] = true;
    VECTOR_PUSH(slicer->scratch, slicer->blocks, block);
}

static void demand_edge(struct slicer *slicer, uint32_t edge)
{
    demand(slicer, slicer->graph->cfg.edges.at[edge].condition);
    demand_control(slicer, slicer->graph->cfg.edges.at[edge].from);
}

/* A branch matters only until its ways have come together again. */
static void follow_block(struct slicer *slicer, uint32_t block)
{
    const struct cfg *cfg = &slicer->graph->cfg;
    if (slicer->reconverges[block]) {
        demand_control(slicer, cfg->blocks.at[block].idom);
        return;
    }
    FOR_EACH_IN_EDGE(e, cfg, block)
        demand_edge(slicer, e);
}

static void note_loss(struct slicer *slicer, uint32_t index, enum half_loss loss)
{
    const struct node *node = graph_node(slicer->graph, index);
    if (node->kind == NODE_TEXEL && !slicer->sites[node->texel.site].half_loss)
        slicer->sites[node->texel.site].half_loss = (uint8_t)loss;
}

/* The hardware can do a conversion to f16 that takes a texel just as it comes. */
static void follow_conversion(struct slicer *slicer, const struct node *node)
{
    struct conversion conversion = conversion_of(slicer->graph, node);
    const struct node *source = graph_node(slicer->graph, conversion.source);
    bool narrows = node->op == SpvOpFConvert && node->bits == 16;
    if (narrows && source->kind == NODE_TEXEL) {
        read_texel(slicer, source, true);
        return;
    }
    if (conversion.skips_half && !narrows)
        note_loss(slicer, conversion.source,
                  node->op == SpvOpFConvert ? HALF_CANCELLED : HALF_CONVERTED_DIRECTLY);
    for (unsigned i = 1; narrows && source->kind == NODE_SELECT && i < 3; i++)
        note_loss(slicer, source->operand[i], HALF_CHOSEN_WIDE);
    demand(slicer, conversion.source);
}

static void follow_node(struct slicer *slicer, uint32_t index)
{
    const struct node *node = graph_node(slicer->graph, index);
    if (node->kind == NODE_PHI) {
        FOR_EACH_PHI_INPUT(input, slicer->graph->nodes, node) {
            demand(slicer, input->value);
            demand_edge(slicer, input->edge);
        }
    } else if (node_converts_float(node)) {
        follow_conversion(slicer, node);
    } else {
        for (unsigned i = node_input_count(node); i-- > 0;) {
            demand(slicer, node->operand[i]);
            if (node->op == GLSL_OP(PackHalf2x16))
                note_loss(slicer, node->operand[i], HALF_PACKED);
        }
    }
}

static void slice(struct slicer *slicer)
{
    const struct graph *graph = slicer->graph;
    for (;;) {
        if (slicer->nodes.count) {
            follow_node(slicer, slicer->nodes.at[--slicer->nodes.count]);
        } else if (slicer->used.count) {
            const struct site *site = &graph->sites.at[slicer->used.at[--slicer->used.count]];
            for (unsigned i = 0; i < site->signature->operand_count; i++)
                demand(slicer, site_operands(graph, site)[i]);
        } else if (slicer->blocks.count) {
            follow_block(slicer, slicer->blocks.at[--slicer->blocks.count]);
        } else {
            return;
        }
    }
}

const struct site_demand *demand_find(const struct graph *graph, bool *demanded,
                                      struct arena *arena, struct arena *scratch)
{
    const struct cfg *cfg = &graph->cfg;
    struct slicer slicer = {.graph = graph,
                            .scratch = scratch,
                            .sites = ARENA_ZEROED(arena, struct site_demand, graph->sites.count),
                            .wanted =
                                demanded ? UINT32_MAX : (struct node){.from_texel = true}.header,
                            .controls = ARENA_ZEROED(scratch, bool, cfg->blocks.count),
                            .reconverges = cfg_find_reconvergence(cfg, scratch)};
    slicer.demanded = demanded ? demanded : ARENA_ZEROED(scratch, bool, graph->nodes->all.count);
    for (uint32_t i = 0; i < graph->effects.count; i++)
        if (cfg_reaches(cfg, graph->effects.at[i].block))
            demand(&slicer, graph->effects.at[i].value);
    for (uint32_t s = 0; s < graph->sites.count; s++)
        if (graph->sites.at[s].is_effect)
            use_site(&slicer, s);
    /* Whether a loop ends, and whether the invocation does, always matters. */
    for (uint32_t rank = 0; rank < cfg->reached; rank++) {
        const struct cfg_block *block = &cfg->blocks.at[cfg->order[rank]];
        if (block->has_effect || block->end <= ENDS_IN_RETURN || block->tangled ||
            cfg_heads_loop(cfg, cfg->order[rank]))
            demand_control(&slicer, cfg->order[rank]);
    }
    slice(&slicer);
    return slicer.sites;
}
