/* Demanded components: a backward slice from the effects to the texels that can change them. */
#include "analysis/passes.h"

struct slicer {
    const struct graph *graph;
    struct site_demand *sites;
    bool *demanded;             /* by node */
    uint32_t wanted;            /* the header flags of which a node needs one to be followed */
    bool *controls;             /* by block: it matters whether control comes there */
    const bool *reconverges;    /* by block */
    index_vector nodes, blocks; /* those that have been found; they have room for all */
};

static inline void demand(struct slicer *slicer, uint32_t index)
{
    bool is_news =
        !!(graph_node(slicer->graph, index)->header & slicer->wanted) & !slicer->demanded[index];
    slicer->demanded[index] = true;
    slicer->nodes.at[slicer->nodes.count] = index;
    slicer->nodes.count += is_news;
}

static void demand_control(struct slicer *slicer, uint32_t block)
{
    slicer->blocks.at[slicer->blocks.count] = block;
    slicer->blocks.count += !slicer->controls[block];
    slicer->controls[block] = true;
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
    if (slicer->reconverges[block] && !cfg_heads_loop(cfg, block))
        demand_control(slicer, cfg->blocks.at[block].idom);
    else
        FOR_EACH_IN_EDGE(e, cfg, block)
            demand_edge(slicer, e);
}

static void use_site(struct slicer *slicer, uint32_t index)
{
    const struct site *site = &slicer->graph->sites.at[index];
    if (slicer->sites[index].is_used || !site_is_reached(slicer->graph, site))
        return;
    slicer->sites[index].is_used = true;
    for (unsigned i = 0; i < site->signature->operand_count; i++)
        demand(slicer, site_operands(slicer->graph, site)[i]);
}

static void read_texel(struct slicer *slicer, const struct node *texel, bool as_half)
{
    struct site_demand *site = &slicer->sites[texel->texel.site];
    uint8_t bit = texel->texel.index < 8 ? (uint8_t)(1U << texel->texel.index) : 0;
    site->read |= bit;
    *(as_half ? &site->as_half : &site->as_is) |= bit;
    use_site(slicer, texel->texel.site);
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
    if (conversion.skips_half && !narrows)
        note_loss(slicer, conversion.source,
                  node->op == SpvOpFConvert ? HALF_CANCELLED : HALF_CONVERTED_DIRECTLY);
    for (unsigned i = 1; narrows && source->kind == NODE_SELECT && i < 3; i++)
        note_loss(slicer, source->operand[i], HALF_CHOSEN_WIDE);
    if (narrows && source->kind == NODE_TEXEL)
        read_texel(slicer, source, true);
    else
        demand(slicer, conversion.source);
}

static void follow_node(struct slicer *slicer, const struct node *node)
{
    bool converts =
        node->op == SpvOpFConvert || node->op == SpvOpConvertFToS || node->op == SpvOpConvertFToU;
    if (node->kind >= NODE_ACCESS_CHAIN && !(converts && node->kind == NODE_COMPUTE)) {
        for (unsigned i = 0; i < 3; i++)
            demand(slicer, node->operand[i]);
        for (unsigned i = 0; node->op == GLSL_OP(PackHalf2x16) && i < 2; i++)
            note_loss(slicer, node->operand[i], HALF_PACKED);
    } else if (node->kind == NODE_TEXEL) {
        read_texel(slicer, node, false);
    } else if (node->kind == NODE_COMPUTE) {
        follow_conversion(slicer, node);
    } else {
        FOR_EACH_INPUT(input, slicer->graph, node) {
            demand(slicer, *input.at);
            if (node->kind == NODE_PHI)
                demand_edge(slicer, phi_edge(node, input));
        }
    }
}

/* Without `demanded`, the slice leaves out the nodes that no texel goes into. */
const struct site_demand *find_demand(const struct graph *graph, bool *demanded,
                                      struct arena *arena, struct arena *scratch)
{
    const struct cfg *cfg = &graph->cfg;
    struct slicer slicer = {graph,
                            .sites = ARENA_ZEROED(arena, struct site_demand, graph->sites.count)};
    slicer.demanded = demanded ? demanded : ARENA_ZEROED(scratch, bool, graph->nodes->all.count);
    slicer.wanted = demanded ? UINT32_MAX : (union head){.from_texel = true}.header;
    slicer.controls = ARENA_ZEROED(scratch, bool, cfg->blocks.count);
    slicer.reconverges = cfg_find_reconvergence(cfg, ANY_CONTROL, scratch);
    slicer.nodes.at = ARENA_ARRAY(scratch, uint32_t, graph->nodes->all.count + 1);
    slicer.blocks.at = ARENA_ARRAY(scratch, uint32_t, cfg->blocks.count + 1);
    FOR_EACH_ITEM(const struct event *, event, graph->events)
        if (event->kind == EVENT_EFFECT && cfg_reaches(cfg, event->block))
            demand(&slicer, event->node);
    for (uint32_t s = 0; s < graph->sites.count; s++)
        if (graph->sites.at[s].is_effect)
            use_site(&slicer, s);
    /* Whether a loop ends, and whether the invocation does, always matters. */
    FOR_EACH_BLOCK(b, cfg) {
        const struct cfg_block *block = &cfg->blocks.at[b];
        if (block->has_effect || block->end <= ENDS_IN_RETURN || block->tangled || block->loop == b)
            demand_control(&slicer, b);
    }
    for (uint32_t n = 0, b = 0; n < slicer.nodes.count || b < slicer.blocks.count;)
        if (n < slicer.nodes.count)
            follow_node(&slicer, graph_node(graph, slicer.nodes.at[n++]));
        else
            follow_block(&slicer, slicer.blocks.at[b++]);
    return slicer.sites;
}
