/*
 * The chains of image instructions that lead to each node. The walk has made the nodes in the order
 * of their dependence, so one sweep finds them. A loop is swept until its phis stop growing, or
 * until it is clear how much each iteration adds.
 */
#include <string.h>

#include "analysis/paths/walk.h"

enum { SWEPT_TRIPS = 4, MAX_DELAYS = 16, MAX_NESTING = 16 };

struct chains {
    struct path_walk *walk;
    const struct graph *graph;
    const bool *issues;
    uint64_t (*choose)(uint64_t, uint64_t); /* between the ways to a value: the least or the most */
    struct path_total *to;                  /* by node */
    unsigned nesting;
};

static struct path_total chain_to(const struct chains *chains, const struct node *node, bool back)
{
    const struct cfg *cfg = chains->walk->cfg;
    const struct path_total *to = chains->to;
    struct path_total chain = {0};
    if (node->kind == NODE_SELECT)
        return total_combine(
            count_max, to[node->select.condition],
            total_combine(chains->choose, to[node->select.if_true], to[node->select.if_false]));
    bool is_first = true, is_phi = node->kind == NODE_PHI;
    FOR_EACH_INPUT(input, chains->graph, node)
        if (!is_phi || (cfg_takes(cfg, phi_edge(node, input)) &&
                        cfg_is_back_edge(cfg, phi_edge(node, input)) == back)) {
            chain = total_combine(is_phi && !is_first ? chains->choose : count_max, chain,
                                  to[*input.at]);
            is_first = false;
        }
    chain.if_once += node->kind == NODE_TEXEL && chains->issues[node->texel.site];
    return chain;
}

static void add_to_block(const struct chains *chains, uint32_t block, struct path_total chain)
{
    struct path_cost *cost = cost_of_block(chains->walk, block);
    if (chains->choose == count_min)
        cost->shortest[PATH_DEPTH] = count_max(cost->shortest[PATH_DEPTH], chain.if_once);
    else
        cost->longest[PATH_DEPTH] = total_combine(count_max, cost->longest[PATH_DEPTH], chain);
}

static uint64_t count_subtract(uint64_t a, uint64_t b)
{
    return a - count_min(a, b);
}

static struct path_total extrapolated(struct path_total before, struct path_total after,
                                      uint64_t swept, uint64_t trips)
{
    struct path_total gain = total_combine(count_subtract, after, before);
    gain.open = count_min(gain.open, gain.if_once);
    gain.nesting = gain.open ? gain.nesting : 0;
    after = total_combine(count_subtract, after, total_repeated(gain, swept));
    after.open = count_min(after.open, after.if_once);
    return total_combine(count_add, after, total_repeated(gain, trips));
}

static void start_phis(const struct chains *chains, uint32_t first, uint32_t count)
{
    for (uint32_t phi = first; phi < first + count; phi++)
        chains->to[phi] = chain_to(chains, graph_node(chains->graph, phi), false);
}

/* NOLINTBEGIN(misc-no-recursion): see MAX_NESTING */

static uint32_t sweep_loop(struct chains *chains, uint32_t header);

/* It leaves out what comes after a `test` that ends the loop. */
static void sweep(struct chains *chains, uint32_t first, uint32_t end, uint32_t test)
{
    const struct cfg *cfg = chains->walk->cfg;
    for (uint32_t n = first; n < end && chains->walk->fuel > 0; n++) {
        const struct node *node = graph_node(chains->graph, n);
        chains->walk->fuel -= chains->nesting > 0;
        if (!node->from_texel || (node->pinned && cfg_follows(cfg, test, node->block)))
            continue;
        if (node->kind == NODE_PHI && cfg_heads_loop(cfg, node->block))
            n = sweep_loop(chains, node->block) - 1;
        else
            chains->to[n] = chain_to(chains, node, false);
    }
}

/* Returns the node after the last that its phis take. */
static uint32_t sweep_loop(struct chains *chains, uint32_t header)
{
    const struct loop_trips *loop = &chains->walk->view->loops[header];
    uint32_t first = chains->walk->cfg->blocks.at[header].first_phi,
             count = chains->walk->cfg->blocks.at[header].phi_count, end = first + count;
    uint64_t trips = chains->choose == count_max ? loop->most : loop->exits == 1 ? loop->least : 0;
    struct path_total *phis = chains->to + first,
                      *next = ARENA_ARRAY(chains->walk->scratch, struct path_total, count);
    /* In a sliding window, a phi takes another's chain an iteration late, and adds nothing. */
    unsigned delays = 0;
    for (uint32_t p = first; p < first + count; p++)
        FOR_EACH_INPUT(input, chains->graph, graph_node(chains->graph, p)) {
            end = (uint32_t)count_max(end, *input.at + 1);
            delays += *input.at != p && *input.at - first < count;
        }
    /* A known count's last iteration is swept too, so that the other phis get what has grown. */
    uint64_t swept = SWEPT_TRIPS + count_min(delays, MAX_DELAYS), last = trips != COUNT_UNKNOWN;
    chains->walk->fuel = ++chains->nesting > MAX_NESTING ? 0 : chains->walk->fuel - count;
    bool grows = true;
    start_phis(chains, first, count);
    for (unsigned trip = 1; grows && trip <= count_min(trips, swept + last); trip++) {
        sweep(chains, first + count, end, NONE);
        grows = false;
        for (uint32_t p = 0; p < count; p++) {
            next[p] = total_combine(count_max, phis[p],
                                    chain_to(chains, graph_node(chains->graph, first + p), true));
            grows |= next[p].if_once > phis[p].if_once;
            if (trip < swept || next[p].if_once == phis[p].if_once)
                continue;
            if (trip == swept && trips > swept)
                next[p] = extrapolated(phis[p], next[p], swept, trips - last);
            add_to_block(chains, header, next[p]);
        }
        /* The body must not keep more than the one iteration that an unknown count stands for. */
        if (trip == swept && trips == COUNT_UNKNOWN) {
            start_phis(chains, first, count);
            sweep(chains, first + count, end, NONE);
        }
        memcpy(phis, next, count * sizeof *phis);
    }
    if (grows)
        sweep(chains, first + count, end,
              !trips               ? NONE
              : loop->test != NONE ? loop->test
                                   : loop->first_exit);
    chains->nesting--;
    return end;
}

/* NOLINTEND(misc-no-recursion) */

void find_depths(struct path_walk *walk, const struct graph *graph, const bool *issues)
{
    for (int is_longest = 0; is_longest < 2 && graph->sites.count; is_longest++) {
        const struct site *last = &graph->sites.at[graph->sites.count - 1];
        struct chains chains = {walk, graph, issues, .choose = is_longest ? count_max : count_min};
        chains.to = ARENA_ZEROED(walk->scratch, struct path_total, graph->nodes->all.count);
        sweep(&chains, 0, last->first_result + last->result_count, NONE);
        for (uint32_t s = 0; s < graph->sites.count; s++) {
            const struct site *site = &graph->sites.at[s];
            const struct node result = {.kind = NODE_TEXEL, .texel.site = s}; /* a store has none */
            if (issues[s])
                add_to_block(&chains, site->block,
                             site->result_count ? chains.to[site->first_result]
                                                : chain_to(&chains, &result, false));
        }
    }
}
