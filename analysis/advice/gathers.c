/* Footprints: taps that read one channel of adjacent texels, which fewer gathers would cover. */
#include <stdlib.h>

#include "analysis/advice/advice.h"
#include "support/number.h"

enum { LEAST_TAPS = 4, LEAST_SAVED = 2, MAX_TERM_DEPTH = 4, FARTHEST_TAP = 1 << 14 };

struct tap {
    uint32_t plane;    /* equal for taps that always run together, and are whole texels apart */
    int32_t at[2];     /* in texels */
    uint32_t bound[2]; /* what it is clamped to, if that may not be the image's edge */
    uint32_t site;
    bool is_clamped, is_taken, is_covered;
};

typedef VECTOR(struct tap) tap_vector;

/* A gather reads level 0. Shadow maps seldom have another, so their lod may be implicit. */
static bool is_tap(const struct adviser *adviser, uint32_t index)
{
    const struct site *site = &adviser->graph->sites.at[index];
    const struct access *access = &site->signature->access;
    const struct operand *operand = access->operand;
    bool samples = access->action == ACCESS_SAMPLE && operand[ROLE_COORDINATE].is_float &&
                   (operand[ROLE_LOD].count || operand[ROLE_DREF].count) &&
                   !operand[ROLE_DDX].count && !operand[ROLE_BIAS].count;
    if (!(samples || (access->action == ACCESS_LOAD && !access->storage)) || access->sparse ||
        (access->shape != SHAPE_2D && access->shape != SHAPE_RECT) || access->multisampled ||
        operand[ROLE_MIN_LOD].count || access->result.bits > 32 ||
        !adviser_is_issued(adviser, index))
        return false;
    uint32_t lod = site_operand(adviser->graph, site, ROLE_LOD, 0);
    unsigned channels = merged_demand(adviser->analysis, &adviser->analysis->chosen, index).read;
    return (!lod || lod == ZERO_NODE) && !(channels & (channels - 1));
}

/* Whether the node is the width, or the height, of the site's image. */
static bool is_size(const struct graph *graph, uint32_t index, const struct site *of, unsigned axis)
{
    const struct node *node = graph_node(graph, index);
    if (node->kind != NODE_TEXEL || node->texel.index != axis)
        return false;
    const struct site *query = &graph->sites.at[node->texel.site];
    uint32_t lod = site_operand(graph, query, ROLE_LOD, 0);
    return query->signature->access.action == ACCESS_QUERY_SIZE && (!lod || lod == ZERO_NODE) &&
           graph_plain(graph, site_image(graph, query)) ==
               graph_plain(graph, site_image(graph, of));
}

/* One axis of a tap, on its way to becoming a base and a constant number of texels. */
struct axis {
    const struct adviser *adviser;
    const struct site *site;
    struct tap *tap;
    unsigned index;
    double texels;
};

static uint32_t split_integer(struct axis *axis, uint32_t node, int sign)
{
    uint64_t constant;
    unsigned bits = graph_node(axis->adviser->graph, node)->bits;
    uint32_t base = node_split_sum(axis->adviser->graph->nodes, node, &constant);
    axis->texels += sign * (double)number_signed(constant, bits ? bits : 32);
    return base;
}

/* Takes a limit that can be the image's last texel: a constant is more likely a tile's. */
static bool take_bound(struct axis *axis, uint32_t limit)
{
    const struct graph *graph = axis->adviser->graph;
    uint64_t added;
    uint32_t base = node_split_sum(graph->nodes, limit, &added);
    struct node node = *graph_node(graph, base);
    if (!base || (added && (uint16_t)added != UINT16_MAX) || axis->tap->bound[axis->index])
        return false;
    if (is_size(graph, base, axis->site, axis->index))
        return added;
    if (node.kind == NODE_TEXEL)
        base = graph->sites.at[original_of(axis->adviser->analysis, node.texel.site)].first_result +
               node.texel.index;
    axis->tap->bound[axis->index] = node_key(graph->nodes, KEY_TUPLE, base, !added, 0);
    return true;
}

/* What a clamp to the image, or a side of one, applies to; else NO_NODE. */
static uint32_t unclamped(struct axis *axis, uint32_t index)
{
    const struct graph *graph = axis->adviser->graph;
    struct node node = *graph_node(graph, index);
    uint32_t a = node.operand[0], b = node.operand[1];
    if (node_computes(&node, GLSL_OP(SMax)))
        return a == ZERO_NODE ? b : NO_NODE;
    if (node_computes(&node, GLSL_OP(SClamp)))
        return b == ZERO_NODE && take_bound(axis, node.operand[2]) ? a : NO_NODE;
    if (!node_computes(&node, GLSL_OP(SMin)) && !node_computes(&node, GLSL_OP(UMin)))
        return NO_NODE;
    /* The operands have lost their order. A limit is the same for a whole wave. */
    bool is_first = value_is_divergent(axis->adviser->wave, a, axis->site->block);
    if (is_first == value_is_divergent(axis->adviser->wave, b, axis->site->block))
        return NO_NODE;
    /* Unsigned, the texel before the first is the last. */
    struct axis inner = *axis;
    split_integer(&inner, is_first ? a : b, 1);
    bool wraps = node.op == GLSL_OP(UMin) && inner.texels < 0;
    return !wraps && take_bound(axis, is_first ? b : a) ? (is_first ? a : b) : NO_NODE;
}

/* Nonzero if some fetch adds a constant to the node, which is then no clamp of a single tap. */
static uint32_t *base_mark(struct nodes *nodes, uint32_t node)
{
    return key_value(nodes, node_key(nodes, KEY_TAP_BASE, node, 0, 0));
}

static uint32_t split_fetch(struct axis *axis, uint32_t node)
{
    const struct graph *graph = axis->adviser->graph;
    for (unsigned depth = 0; depth < MAX_TERM_DEPTH; depth++) {
        node = split_integer(axis, node, 1);
        if (axis->texels != 0 || *base_mark(graph->nodes, node))
            return node;
        const struct node *at = graph_node(graph, node);
        bool converts = node_computes(at, SpvOpSConvert) || node_computes(at, SpvOpUConvert);
        uint32_t inner = converts && at->bits >= 16 ? at->operand[0] : unclamped(axis, node);
        if (!inner)
            break;
        axis->tap->is_clamped |= !converts;
        node = inner;
    }
    return node;
}

/* A sum in which only what is divided by the image's size is known to be in texels. */
static uint32_t split_sample(struct axis *axis, uint32_t index, int sign, bool in_texels,
                             unsigned depth)
{
    const struct graph *graph = axis->adviser->graph;
    struct node node = *graph_node(graph, index);
    uint32_t op = node.kind == NODE_COMPUTE && depth < MAX_TERM_DEPTH ? node.op : SpvOpNop;
    if (op == SpvOpFAdd || op == SpvOpFSub) {
        uint32_t a = split_sample(axis, node.operand[0], sign, in_texels, depth + 1);
        uint32_t b = split_sample(axis, node.operand[1], op == SpvOpFSub ? -sign : sign, in_texels,
                                  depth + 1);
        return a && b ? node_key(graph->nodes, KEY_TUPLE, a < b ? a : b, a < b ? b : a, 0) : a | b;
    }
    if (op == SpvOpFDiv && !in_texels) {
        const struct node *by = graph_node(graph, node.operand[1]);
        if ((node_computes(by, SpvOpConvertSToF) || node_computes(by, SpvOpConvertUToF)) &&
            is_size(graph, by->operand[0], axis->site, axis->index))
            return split_sample(axis, node.operand[0], sign, true, depth + 1);
    }
    if (in_texels && node.kind == NODE_CONSTANT) {
        unsigned bits = axis->site->signature->access.operand[ROLE_COORDINATE].bits;
        axis->texels += sign * number_to_double(node_value(&node), bits);
        return NO_NODE;
    }
    if (in_texels && op == SpvOpConvertSToF)
        index = split_integer(axis, node.operand[0], sign);
    return index ? node_key(graph->nodes, KEY_TUPLE, index, 1U + in_texels, sign < 0) : NO_NODE;
}

/* Places the tap on one axis. Returns what its neighbours there have in common. */
static uint32_t place_tap(const struct adviser *adviser, struct tap *tap, unsigned index)
{
    const struct graph *graph = adviser->graph;
    const struct site *site = &graph->sites.at[tap->site];
    const struct access *access = &site->signature->access;
    struct axis axis = {adviser, site, tap, index, 0};
    uint32_t base = site_operand(graph, site, ROLE_COORDINATE, index);
    uint32_t offset = split_integer(&axis, site_operand(graph, site, ROLE_OFFSET, index), 1);
    if (access->action == ACCESS_LOAD)
        base = split_fetch(&axis, base);
    else if (!access->projective)
        base = split_sample(&axis, base, 1, access->shape == SHAPE_RECT, 0);
    if (!(axis.texels > -FARTHEST_TAP && axis.texels < FARTHEST_TAP))
        return node_unknown(graph->nodes);
    tap->at[index] = (int32_t)(axis.texels + FARTHEST_TAP) - FARTHEST_TAP;
    uint32_t fraction = (uint32_t)number_from_double(axis.texels - tap->at[index], 32);
    return node_key(graph->nodes, KEY_TUPLE, base, offset, fraction);
}

static void describe_tap(const struct adviser *adviser, const uint32_t *leaders, struct tap *tap)
{
    const struct graph *graph = adviser->graph;
    const struct site *site = &graph->sites.at[tap->site];
    const struct access *access = &site->signature->access;
    const uint32_t shared[] = {
        place_tap(adviser, tap, 0),
        place_tap(adviser, tap, 1),
        access->arrayed || access->projective ? site_operand(graph, site, ROLE_COORDINATE, 2) : 0,
        site_operand(graph, site, ROLE_DREF, 0),
        graph_plain(graph, site_image(graph, site)),
        graph_plain(graph, site_sampler(graph, site)),
        merged_demand(adviser->analysis, &adviser->analysis->chosen, tap->site).read,
        leaders[site->block]};
    for (size_t i = 0; i < sizeof shared / sizeof *shared; i += 2)
        tap->plane = node_key(graph->nodes, KEY_TUPLE, tap->plane, shared[i], shared[i + 1]);
}

/* Whether all that leaves the block's dominator comes to it. The order puts what is between there.
 */
static bool follows_dominator(const struct graph *graph, const struct cfg_block *block)
{
    const struct cfg *cfg = &graph->cfg;
    uint32_t first = cfg->blocks.at[block->idom].rank;
    for (uint32_t rank = block->rank; rank-- > first;) {
        budget_spend(graph->nodes->budget, 1);
        FOR_EACH_OUT_EDGE(e, cfg, cfg->order[rank]) {
            uint32_t to = cfg->blocks.at[cfg->edges.at[e].to].rank;
            if (to <= first || to > block->rank)
                return false;
        }
        if (!cfg->blocks.at[cfg->order[rank]].out_count)
            return false;
    }
    return cfg->blocks.at[block->idom].loop == block->loop;
}

/* By block, the first of those that run exactly when it does. */
static const uint32_t *find_leaders(const struct graph *graph, struct arena *scratch)
{
    uint32_t *leaders = ARENA_ARRAY(scratch, uint32_t, graph->cfg.blocks.count);
    for (uint32_t rank = 0; rank < graph->cfg.reached; rank++) {
        uint32_t index = graph->cfg.order[rank];
        const struct cfg_block *block = &graph->cfg.blocks.at[index];
        bool follows = block->idom != NONE && follows_dominator(graph, block);
        leaders[index] = follows ? leaders[block->idom] : index;
    }
    return leaders;
}

static int compare_taps(const void *left, const void *right)
{
    const struct tap *a = left, *b = right;
    if (a->plane != b->plane)
        return a->plane < b->plane ? -1 : 1;
    return a->at[1] != b->at[1] ? a->at[1] - b->at[1] : a->at[0] - b->at[0];
}

static struct tap *tap_beside(tap_vector taps, const struct tap *tap, int x, int y)
{
    struct tap key = {.plane = tap->plane, .at = {tap->at[0] + x, tap->at[1] + y}};
    return bsearch(&key, taps.at, taps.count, sizeof key, compare_taps);
}

/* Moves the taps that touch the first, directly or not, to `group`, in row order. */
static void take_neighbours(tap_vector taps, struct tap *first, tap_vector *group)
{
    group->count = 0;
    for (uint32_t i = 0; i == 0 || i < group->count; i++)
        for (int around = 0; around < 9; around++) {
            struct tap *tap =
                tap_beside(taps, i ? &group->at[i] : first, around % 3 - 1, around / 3 - 1);
            if (tap && !tap->is_taken) {
                tap->is_taken = true;
                group->at[group->count++] = *tap;
            }
        }
    qsort(group->at, group->count, sizeof *group->at, compare_taps);
}

/* Greedy: the first tap that is left goes in the top row of a gather, on its better side. */
static uint32_t count_gathers(tap_vector group)
{
    uint32_t gathers = 0;
    for (const struct tap *tap = group.at; tap < group.at + group.count; tap++) {
        if (tap->is_covered)
            continue;
        const struct tap *left = tap_beside(group, tap, -1, 1);
        int side = left && !tap_beside(group, tap, 1, 0) && !tap_beside(group, tap, 1, 1) ? -1 : 1;
        for (int i = 0; i < 4; i++) {
            struct tap *covered = tap_beside(group, tap, i % 2 * side, i / 2);
            if (covered)
                covered->is_covered = true;
        }
        gathers++;
    }
    return gathers;
}

static void advise_on(const struct adviser *adviser, tap_vector group)
{
    struct footprint footprint = {.gathers = count_gathers(group)};
    struct arena *arena = adviser->graph->module->arena;
    if (group.count < footprint.gathers + LEAST_SAVED)
        return;
    for (unsigned axis = 0; axis < 2; axis++) {
        int32_t least = FARTHEST_TAP, most = -FARTHEST_TAP;
        uint32_t bound = NO_NODE;
        for (const struct tap *tap = group.at; tap < group.at + group.count; tap++) {
            least = tap->at[axis] < least ? tap->at[axis] : least;
            most = tap->at[axis] > most ? tap->at[axis] : most;
            bound = bound ? bound : tap->bound[axis];
            footprint.is_clamped |= tap->is_clamped;
            if (tap->bound[axis] && tap->bound[axis] != bound)
                return;
        }
        footprint.has_own_bound |= bound != NO_NODE;
        footprint.size[axis] = (uint32_t)(most - least + 1);
    }
    if (footprint.size[0] == 1 || footprint.size[1] == 1)
        return;
    for (uint32_t i = 0; i < group.count; i++)
        VECTOR_PUSH(arena, footprint.taps, group.at[i].site);
    struct footprint *kept = ARENA_ARRAY(arena, struct footprint, 1);
    *kept = footprint;
    adviser->footprints[group.at->site] = kept;
}

void find_possible_gathers(struct adviser *adviser)
{
    const struct graph *graph = adviser->graph;
    tap_vector taps = {0}, group = {0};
    for (uint32_t s = 0; s < graph->sites.count; s++)
        if (is_tap(adviser, s))
            VECTOR_PUSH(adviser->scratch, taps, (struct tap){.site = s});
    if (taps.count < LEAST_TAPS)
        return;
    for (uint32_t i = 0; i < 2 * taps.count; i++) {
        const struct site *site = &graph->sites.at[taps.at[i / 2].site];
        struct axis axis = {.adviser = adviser};
        uint32_t base = split_integer(&axis, site_operand(graph, site, ROLE_COORDINATE, i % 2), 1);
        split_integer(&axis, site_operand(graph, site, ROLE_OFFSET, i % 2), 1);
        *base_mark(graph->nodes, base) |= axis.texels != 0;
    }
    const uint32_t *leaders = find_leaders(graph, adviser->scratch);
    for (uint32_t i = 0; i < taps.count; i++)
        describe_tap(adviser, leaders, &taps.at[i]);
    qsort(taps.at, taps.count, sizeof *taps.at, compare_taps);

    adviser->footprints =
        ARENA_ZEROED(graph->module->arena, const struct footprint *, graph->sites.count);
    VECTOR_RESERVE(adviser->scratch, group, taps.count);
    for (uint32_t i = 0; i < taps.count; i++) {
        if (taps.at[i].is_taken)
            continue;
        take_neighbours(taps, &taps.at[i], &group);
        if (group.count >= LEAST_TAPS)
            advise_on(adviser, group);
    }
}
