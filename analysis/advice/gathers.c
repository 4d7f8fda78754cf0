/* Footprints: taps that read one channel of adjacent texels, which fewer gathers would cover. */
#include "analysis/lanes/uniformity.h"
#include "support/number.h"

enum { LEAST_TAPS = 4, LEAST_SAVED = 2, MAX_TERM_DEPTH = 4, FARTHEST = 1 << 14 };
enum { WINDOW = 32, CENTRE = WINDOW / 2 }; /* a bitmap around a footprint's first tap */

struct tap {
    const struct site *site;
    uint32_t index, channel; /* the site's, and the bit of what it reads */
    uint32_t plane;          /* equal for taps that run together, and lie whole texels apart */
    double at[2];            /* in texels */
    unsigned clamp;
};

struct finder {
    const struct graph *graph;
    struct uniformity wave;
    VECTOR(struct tap) taps;
};

/* Or 0. A gather reads level 0: shadow maps seldom have another, so their lod may be implicit. */
static unsigned channel_of_tap(const struct analysis *analysis, uint32_t index)
{
    const struct site *site = &analysis->chosen.graph->sites.at[index];
    const struct access *access = &site->signature->access;
    const struct operand *has = access->operand;
    bool samples = access->action == ACCESS_SAMPLE && has[ROLE_COORDINATE].is_float &&
                   (has[ROLE_LOD].count || has[ROLE_DREF].count) && !has[ROLE_DDX].count &&
                   !has[ROLE_BIAS].count && !has[ROLE_MIN_LOD].count;
    if (!(samples || (access->action == ACCESS_LOAD && !access->storage)) || access->sparse ||
        (access->shape != SHAPE_2D && access->shape != SHAPE_RECT) || access->multisampled ||
        access->result.bits > 32 || !site_is_issued(analysis, index))
        return 0;
    uint32_t lod = site_operand(analysis->chosen.graph, site, ROLE_LOD, 0);
    unsigned channels = merged_demand(analysis, &analysis->chosen, index).read;
    return (!lod || lod == ZERO_NODE) && !(channels & (channels - 1)) ? channels : 0;
}

/* Whether the node is the width, or the height, of the tap's image. */
static bool is_size(const struct graph *graph, const struct tap *tap, unsigned axis, uint32_t index)
{
    const struct node *node = graph_node(graph, index);
    if (node->kind != NODE_TEXEL || node->texel.index != axis)
        return false;
    const struct site *query = &graph->sites.at[node->texel.site];
    uint32_t lod = site_operand(graph, query, ROLE_LOD, 0);
    return query->signature->access.action == ACCESS_QUERY_SIZE && (!lod || lod == ZERO_NODE) &&
           site_operands(graph, query)[IMAGE_OPERAND] ==
               site_operands(graph, tap->site)[IMAGE_OPERAND];
}

/* Unlike node_split_sum, this also splits the 16-bit sums that a driver keeps in pairs. */
static uint32_t split_integer(const struct graph *graph, uint32_t index, int sign, double *at)
{
    const struct node *node = graph_node(graph, index);
    bool is_sum = node_computes(node, SpvOpIAdd) && graph_is_constant(graph, node->operand[1]);
    uint64_t constant = graph_value(graph, is_sum ? node->operand[1] : index);
    *at += sign * (double)number_signed(constant, is_sum ? node->bits : 32);
    return is_sum ? node->operand[0] : node->kind == NODE_CONSTANT ? NO_NODE : index;
}

/* What a conversion, a clamp to an image or one side of that applies to; else NO_NODE. */
static uint32_t unclamped(struct finder *finder, struct tap *tap, unsigned axis, uint32_t index)
{
    const struct node *node = graph_node(finder->graph, index);
    uint32_t value = node->operand[0], limit = node->operand[1], block = tap->site->block;
    if (node_computes(node, SpvOpSConvert) || node_computes(node, SpvOpUConvert))
        return node->bits >= 16 ? value : NO_NODE;
    if (node_computes(node, GLSL_OP(SMax)) && value == ZERO_NODE) {
        tap->clamp |= CLAMP_TO_EDGE;
        return limit;
    }
    if (node_computes(node, GLSL_OP(SClamp)) && limit == ZERO_NODE) {
        limit = node->operand[2];
    } else if (!node_computes(node, GLSL_OP(SMin))) {
        return NO_NODE;
    } else if (!value_is_divergent(&finder->wave, value, block)) {
        value = limit; /* its operands have lost their order */
        limit = node->operand[0];
    }
    double added = 0;
    uint32_t size = split_integer(finder->graph, limit, 1, &added);
    if (!size || (added != 0 && added != -1) || value_is_divergent(&finder->wave, limit, block))
        return NO_NODE;
    bool is_edge = added == -1 && is_size(finder->graph, tap, axis, size);
    tap->clamp |= is_edge ? CLAMP_TO_EDGE : CLAMP_TO_LIMIT;
    return value;
}

/* A clamp that some tap adds a constant to is marked as a base, and stays. */
static uint32_t split_fetch(struct finder *finder, struct tap *tap, unsigned axis, uint32_t node)
{
    struct nodes *nodes = finder->graph->nodes;
    for (unsigned depth = 0;; depth++) {
        uint32_t base = split_integer(finder->graph, node, 1, &tap->at[axis]);
        uint32_t *is_base = key_value(nodes, KEY_TAP, NO_NODE, base, 0);
        *is_base |= tap->at[axis] != 0;
        node = *is_base || depth == MAX_TERM_DEPTH ? NO_NODE : unclamped(finder, tap, axis, base);
        if (!node)
            return base;
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): see MAX_TERM_DEPTH */
static uint32_t split_sample(const struct graph *graph, struct tap *tap, unsigned axis,
                             uint32_t index, int sign, bool in_texels, unsigned depth)
{
    struct node node = *graph_node(graph, index);
    uint32_t op = node.kind == NODE_COMPUTE && depth++ < MAX_TERM_DEPTH ? node.op : SpvOpNop;
    if (op == SpvOpFAdd || op == SpvOpFSub) {
        uint32_t a = split_sample(graph, tap, axis, node.operand[0], sign, in_texels, depth);
        sign = op == SpvOpFSub ? -sign : sign;
        uint32_t b = split_sample(graph, tap, axis, node.operand[1], sign, in_texels, depth);
        return a && b ? node_key(graph->nodes, KEY_TUPLE, a < b ? a : b, a < b ? b : a, 0) : a | b;
    }
    const struct node *by = graph_node(graph, op == SpvOpFDiv ? node.operand[1] : NO_NODE);
    if (!in_texels &&
        (node_computes(by, SpvOpConvertSToF) || node_computes(by, SpvOpConvertUToF)) &&
        is_size(graph, tap, axis, by->operand[0]))
        return split_sample(graph, tap, axis, node.operand[0], sign, true, depth); /* in texels */
    if (in_texels && node.kind == NODE_CONSTANT) {
        unsigned bits = tap->site->signature->access.operand[ROLE_COORDINATE].bits;
        tap->at[axis] += sign * number_to_double(node_value(&node), bits);
        return NO_NODE;
    }
    if (in_texels && op == SpvOpConvertSToF)
        index = split_integer(graph, node.operand[0], sign, &tap->at[axis]);
    return index ? node_key(graph->nodes, KEY_TUPLE, index, 1U + in_texels, sign < 0) : NO_NODE;
}

/* Places the tap on one axis. Returns what its neighbours there have in common. */
static uint32_t place_tap(struct finder *finder, struct tap *tap, unsigned axis)
{
    const struct graph *graph = finder->graph;
    const struct access *access = &tap->site->signature->access;
    double *at = &tap->at[axis];
    uint32_t base = site_operand(graph, tap->site, ROLE_COORDINATE, axis);
    uint32_t rest = split_integer(graph, site_operand(graph, tap->site, ROLE_OFFSET, axis), 1, at);
    if (access->action == ACCESS_LOAD)
        base = split_fetch(finder, tap, axis, base);
    else if (!access->projective)
        base = split_sample(graph, tap, axis, base, 1, access->shape == SHAPE_RECT, 0);
    bool is_near = *at > -FARTHEST && *at < FARTHEST;
    base = is_near ? base : node_unknown(graph->nodes);
    *at = is_near ? *at + FARTHEST : 0;
    uint32_t fraction = (uint32_t)number_from_double(*at - (uint32_t)*at, 32);
    return node_key(graph->nodes, KEY_TUPLE, base, rest, fraction);
}

static void describe_tap(struct finder *finder, struct tap *tap, uint32_t leader)
{
    const struct graph *graph = finder->graph;
    const struct site *site = tap->site;
    bool has_third = site->signature->access.operand[ROLE_COORDINATE].count > 2;
    *tap = (struct tap){site, tap->index, tap->channel, .plane = leader << 4 | tap->channel};
    const uint32_t shared[][2] = {
        {place_tap(finder, tap, 0), place_tap(finder, tap, 1)},
        {has_third ? site_operand(graph, site, ROLE_COORDINATE, 2) : NO_NODE,
         site_operand(graph, site, ROLE_DREF, 0)},
        {site_operands(graph, site)[IMAGE_OPERAND], site_operands(graph, site)[SAMPLER_OPERAND]}};
    for (size_t i = 0; i < sizeof shared / sizeof *shared; i++)
        tap->plane = node_key(graph->nodes, KEY_TUPLE, tap->plane, shared[i][0], shared[i][1]);
}

/* By block, the first of those that run when it does. */
static const uint32_t *find_leaders(const struct cfg *cfg, struct arena *scratch)
{
    const bool *reconverges = cfg_find_reconvergence(cfg, LASTING_LANES, scratch);
    uint32_t *leaders = ARENA_ARRAY(scratch, uint32_t, cfg->blocks.count);
    FOR_EACH_BLOCK(block, cfg) {
        uint32_t idom = cfg->blocks.at[block].idom;
        const struct edge *way = cfg_only_way_in(cfg, block);
        bool leads = !reconverges[block] || (way && way->condition) ||
                     cfg->blocks.at[idom].loop != cfg->blocks.at[block].loop;
        leaders[block] = leads ? block : leaders[idom];
    }
    return leaders;
}

/* In the window around a tap: the number of the tap at a place, from 1, until it is taken. */
static uint32_t *place_near(struct nodes *nodes, const struct tap *tap, uint32_t x, uint32_t y)
{
    return key_value(nodes, KEY_TAP, tap->plane, (uint32_t)tap->at[0] + x,
                     (uint32_t)tap->at[1] + y);
}

/* NOLINTNEXTLINE(misc-no-recursion): it takes a tap and those that touch it, within the window */
static void take_taps(struct finder *finder, const struct tap *first, uint32_t x, uint32_t y,
                      uint32_t *rows, struct footprint *footprint)
{
    uint32_t *place = place_near(finder->graph->nodes, first, x, y);
    if (x >= WINDOW || y >= WINDOW || !*place)
        return;
    const struct tap *tap = &finder->taps.at[*place - 1];
    *place = 0;
    rows[y] |= 1U << x;
    footprint->clamp |= tap->clamp;
    VECTOR_PUSH(finder->graph->module->arena, footprint->taps, tap->index);
    for (uint32_t i = 0; i < 9; i++)
        take_taps(finder, first, x + i % 3 - 1, y + i / 3 - 1, rows, footprint);
}

/* Greedy: the first tap that is left goes in the top row of a gather. 0 if they form a line. */
static uint32_t count_gathers(uint32_t *rows)
{
    uint32_t gathers = 0, columns = 0;
    bool is_tall = rows[CENTRE - 1] | rows[CENTRE + 1];
    for (unsigned y = 0; y < WINDOW; y++)
        for (; rows[y]; gathers++) {
            uint32_t first = rows[y] & -rows[y], both = rows[y] | rows[y + 1];
            uint32_t pair = first | (both & first << 1 ? first << 1 : first >> 1);
            columns |= both;
            rows[y] &= ~pair;
            rows[y + 1] &= ~pair;
        }
    return is_tall && columns & (columns - 1) ? gathers : 0;
}

void find_footprints(struct analysis *analysis, struct arena *scratch)
{
    const struct graph *graph = analysis->chosen.graph;
    struct finder finder = {graph, .wave = {graph, DIFFERS_IN_WAVE, .scratch = scratch}};
    for (uint32_t s = 0, channel; s < graph->sites.count; s++)
        if ((channel = channel_of_tap(analysis, s)))
            VECTOR_PUSH(scratch, finder.taps,
                        (struct tap){graph->sites.at + s, s, .channel = channel});
    if (finder.taps.count < LEAST_TAPS)
        return;
    struct tap *taps = finder.taps.at;
    const uint32_t *leaders = find_leaders(&graph->cfg, scratch);
    for (unsigned pass = 0; pass < 2; pass++) /* the first marks the bases */
        for (uint32_t i = 0; i < finder.taps.count; i++)
            describe_tap(&finder, &taps[i], leaders[taps[i].site->block]);
    for (uint32_t i = finder.taps.count; i-- > 0;)
        *place_near(graph->nodes, &taps[i], CENTRE, CENTRE) = i + 1;

    for (uint32_t i = 0; i < finder.taps.count; i++) {
        struct footprint footprint = {0};
        uint32_t rows[WINDOW + 1] = {0};
        take_taps(&finder, &taps[i], CENTRE, CENTRE, rows, &footprint);
        footprint.gathers = footprint.taps.count >= LEAST_TAPS ? count_gathers(rows) : 0;
        if (footprint.gathers && footprint.taps.count >= footprint.gathers + LEAST_SAVED)
            analysis->sites[taps[i].index].footprint =
                arena_copy(graph->module->arena, &footprint, sizeof footprint);
    }
}
