/*
 * Blocks and edges of the graph, and the values of the slots where several ways meet. Until
 * cfg_analyse has its say, a block's `first_in` is its only edge, or else NONE.
 */
#include "analysis/walk/walker.h"

static void go_to_block(struct walker *walker, uint32_t block)
{
    struct cfg_block *blocks = walker->graph->cfg.blocks.at;
    uint32_t steps = 0, old = walker->block;
    for (uint32_t new = block; old != new; steps++)
        if (old > new) {
            blocks[old].dominates_walk = false;
            old = blocks[old].idom;
        } else {
            blocks[new].dominates_walk = true;
            new = blocks[new].idom;
        }
    budget_spend(walker->nodes->budget, steps);
    walker->nodes->block = walker->block = block;
}

uint32_t open_block(struct walker *walker, uint32_t dominator, uint32_t way_in)
{
    struct cfg *cfg = &walker->graph->cfg;
    go_to_block(walker, dominator);
    walker->nodes->block = walker->block = cfg->blocks.count;
    VECTOR_PUSH(walker->module->arena, cfg->blocks,
                (struct cfg_block){.source = NONE,
                                   .side_in = NONE,
                                   .construct = walker->rolled_loop,
                                   .tangled = walker->frame && walker->frame->is_tangled,
                                   .dominates_walk = true,
                                   .first_in = way_in,
                                   .idom = dominator});
    if (way_in != NONE)
        cfg->edges.at[way_in].to = walker->block;
    return walker->block;
}

uint32_t jump_from(struct walker *walker, uint32_t index)
{
    struct cfg *cfg = &walker->graph->cfg;
    struct cfg_block *block = &cfg->blocks.at[index];
    if (!block->out_count) {
        block->end = ENDS_IN_JUMP;
        block->first_out = cfg->edges.count;
        block->out_count = 1;
        VECTOR_PUSH(walker->module->arena, cfg->edges, (struct edge){.from = index, .to = NONE});
    }
    return block->first_out;
}

/* The state stays as it is, since the slots are restored before anything else is written. */
void add_arrival(struct walker *walker, struct target *target, uint32_t edge, bool is_dead)
{
    uint32_t state = is_dead ? slots_keep(&walker->slots) : walker->slots.state;
    VECTOR_PUSH(walker->scratch, walker->arrivals,
                (struct arrival){target, target->arrivals, walker->block, state, edge, is_dead});
    target->arrivals = walker->arrivals.count - 1;
}

bool collect_arrivals(struct walker *walker, struct target *target)
{
    bool is_live = false;
    walker->taken.count = 0;
    for (uint32_t a = target->arrivals; a; a = walker->arrivals.at[a].previous) {
        bool is_dead = walker->arrivals.at[a].is_dead;
        if (!is_dead && !is_live)
            walker->taken.count = 0;
        is_live |= !is_dead;
        if (!is_dead || !is_live)
            VECTOR_PUSH(walker->scratch, walker->taken, walker->arrivals.at[a]);
    }
    if (walker->loops.count) /* so that a failed attempt at the loop can give them back */
        add_arrival(walker, target, NONE, false);
    target->arrivals = 0;
    return is_live;
}

static uint32_t edge_of(struct walker *walker, const struct arrival *arrival)
{
    return arrival->edge == NONE ? jump_from(walker, arrival->from) : arrival->edge;
}

uint32_t link_arrivals(struct walker *walker, uint32_t block)
{
    for (uint32_t i = 0; i < walker->taken.count; i++) {
        uint32_t edge = walker->taken.at[i].edge = edge_of(walker, &walker->taken.at[i]);
        walker->graph->cfg.edges.at[edge].to = block;
        VECTOR_PUSH(walker->module->arena, walker->nodes->phi_lists, edge);
    }
    return walker->nodes->phi_lists.count - walker->taken.count;
}

void set_phi_inputs(struct walker *walker, uint32_t phi, uint32_t edges, const uint32_t *const *row,
                    uint32_t component)
{
    for (uint32_t i = 0; i < walker->taken.count; i++)
        VECTOR_PUSH(walker->module->arena, walker->nodes->phi_lists, row[i][component]);
    node_set_inputs(walker->nodes, phi, edges, walker->taken.count);
}

/* A jump to what comes next is no jump: its block just goes on. */
static void follow(struct walker *walker, const struct arrival *arrival)
{
    const struct cfg_block *block = current_block(walker);
    if (arrival->edge == NONE && arrival->from == walker->block && !block->out_count &&
        arrival->state == walker->slots.state && arrival->is_dead == walker->is_dead &&
        block->construct == walker->rolled_loop && block->tangled == walker->frame->is_tangled)
        return;
    slots_restore(&walker->slots, arrival->state);
    walker->is_dead = arrival->is_dead;
    open_block(walker, arrival->from, arrival->is_dead ? NONE : edge_of(walker, arrival));
}

/* The way out of the branch that an arrival must have taken; NONE if it may be either. */
static uint32_t side_of(const struct cfg *cfg, uint32_t branch, const struct arrival *arrival)
{
    uint32_t edge = arrival->edge;
    for (uint32_t block = arrival->from; block != branch; block = cfg->blocks.at[block].idom)
        edge = cfg->blocks.at[block].first_in;
    return edge;
}

/*
 * After an `if` and its `else`, a value is a select, and so equals those of other copies of that
 * `if`. Gives the first arrival's side, or NONE. A specialization constant needs its phi, since
 * other variants take the other side.
 */
static uint32_t find_choice(const struct walker *walker, uint32_t dominator)
{
    const struct cfg *cfg = &walker->graph->cfg;
    if (walker->taken.count != 2 || walker->frame->is_tangled || walker->is_dead ||
        cfg->blocks.at[dominator].end != ENDS_IN_BRANCH ||
        cfg->blocks.at[dominator].construct != walker->rolled_loop)
        return NONE;
    uint32_t first = side_of(cfg, dominator, &walker->taken.at[0]),
             second = side_of(cfg, dominator, &walker->taken.at[1]);
    return first != NONE && second != NONE && first != second &&
                   !node_at(walker->nodes, cfg->edges.at[first].condition)->from_spec
               ? first
               : NONE;
}

/* Whether one side of such an `if` only computes, so that its selects say all. */
static bool is_plain_side(const struct cfg *cfg, uint32_t branch, const struct arrival *arrival)
{
    const struct cfg_block *side = &cfg->blocks.at[arrival->from];
    return arrival->from == branch ||
           (side->idom == branch && !side->out_count && !side->has_effect && !side->is_needed);
}

static void merge_slot(struct walker *walker, struct slot *slot, const uint32_t *const *row,
                       const struct edge *choice, uint32_t edges)
{
    struct nodes *nodes = walker->nodes;
    for (uint32_t c = 0; c < slot->count; c++) {
        uint32_t value = row[0][c];
        for (uint32_t i = 1; i < walker->taken.count; i++)
            value = node_common(nodes, value, row[i][c]);
        if (!value && choice) {
            value = node_select(nodes, choice->condition, row[!choice->taken_if][c],
                                row[choice->taken_if][c]);
        } else if (!value && walker->is_dead) {
            value = node_unknown(nodes);
        } else if (!value) {
            set_phi_inputs(walker, value = node_phi(nodes), edges, row, c);
            current_block(walker)->phi_count++;
        }
        if (value != slot->at[c])
            slot_edit(&walker->slots, slot)[c] = value;
    }
}

static void join_taken(struct walker *walker)
{
    struct slots *slots = &walker->slots;
    const struct arrival *taken = walker->taken.at;
    uint32_t count = walker->taken.count, dominator = taken->from;
    if (count == 1) {
        follow(walker, taken);
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        dominator =
            cfg_common_dominator(&walker->graph->cfg, dominator, taken[i].from, slots->budget);
        slots_compare(slots, taken[i].state, i, count);
    }
    walker->is_dead = taken->is_dead;
    struct cfg *cfg = &walker->graph->cfg;
    uint32_t side = find_choice(walker, dominator), edges = 0;
    if (side != NONE && is_plain_side(cfg, dominator, &taken[0]) &&
        is_plain_side(cfg, dominator, &taken[1])) {
        go_to_block(walker, dominator); /* it goes on as if it had no branch */
        current_block(walker)->out_count = 0;
        current_block(walker)->end = ENDS_INVOCATION;
        for (uint32_t e = 0; e < 2; e++)
            cfg->edges.at[current_block(walker)->first_out + e].to = NONE;
    } else {
        uint32_t block = open_block(walker, dominator, NONE);
        edges = walker->is_dead ? 0 : link_arrivals(walker, block);
        current_block(walker)->first_phi = walker->nodes->all.count;
    }
    const struct edge *choice = side == NONE ? NULL : &cfg->edges.at[side];
    for (size_t i = 0; i < slots->compared.count; i++)
        merge_slot(walker, slots->compared.at[i], &slots->rows.at[i * count], choice, edges);
}

/*
 * Each slot that any way has written gets an input from every way. So very many ways meet in a
 * tree, lest a switch whose cases have their own variables take quadratic time.
 */
void join_arrivals(struct walker *walker)
{
    enum { MOST_AT_ONCE = 128, FAN_IN = 8 };
    struct arrival *queue = walker->taken.at;
    for (uint32_t left = walker->taken.count, joined = 0; left > MOST_AT_ONCE; left = joined) {
        joined = 0;
        for (uint32_t next = 0; next < left; next += FAN_IN) {
            walker->taken.at = queue + next;
            walker->taken.count = (uint32_t)count_min(FAN_IN, left - next);
            join_taken(walker);
            queue[joined++] = (struct arrival){.from = walker->block,
                                               .state = slots_keep(&walker->slots),
                                               .edge = NONE,
                                               .is_dead = walker->is_dead};
        }
        walker->taken.at = queue;
        walker->taken.count = joined;
    }
    join_taken(walker);
}
