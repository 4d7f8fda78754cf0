/* Blocks and edges of the graph, and the values of the slots where several ways meet. */
#include "analysis/walk/walker.h"

/* A block's dominator is older than itself. */
static uint32_t common_dominator(const struct walker *walker, uint32_t a, uint32_t b)
{
    while (a != b) {
        budget_spend(walker->nodes->budget, 1);
        if (a > b)
            a = walker->blocks.at[a].dominator;
        else
            b = walker->blocks.at[b].dominator;
    }
    return a;
}

uint32_t open_block(struct walker *walker, uint32_t dominator, uint32_t way_in)
{
    struct cfg *cfg = &walker->graph->cfg;
    struct block_state *blocks = walker->blocks.at;
    uint32_t steps = 0;
    for (uint32_t old = walker->block, new = dominator; old != new; steps++) {
        uint32_t *later = old > new ? &old : &new;
        blocks[*later].dominates_walk = later == &new;
        *later = blocks[*later].dominator;
    }
    budget_spend(walker->nodes->budget, steps);
    walker->nodes->block = walker->block = cfg->blocks.count;
    VECTOR_PUSH(walker->scratch, walker->blocks, (struct block_state){dominator, way_in, true});
    VECTOR_PUSH(walker->module->arena, cfg->blocks,
                (struct cfg_block){.source = NONE,
                                   .side_in = NONE,
                                   .construct = walker->rolled_loop,
                                   .tangled = walker->frame && walker->frame->is_tangled});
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

static void set_arrivals(struct walker *walker, struct target *target, uint32_t arrivals)
{
    if (walker->loops.count)
        VECTOR_PUSH(walker->scratch, walker->changes,
                    (struct change){(uint32_t)(target - walker->targets), target->arrivals});
    target->arrivals = arrivals;
}

/* The state stays as it is, since the slots are restored before anything else is written. */
void add_arrival(struct walker *walker, struct target *target, uint32_t edge, bool is_dead)
{
    VECTOR_PUSH(
        walker->scratch, walker->arrivals,
        (struct arrival){walker->block, edge, walker->slots.state, target->arrivals, is_dead});
    set_arrivals(walker, target, walker->arrivals.count - 1);
}

void take_back_arrivals(struct walker *walker, uint32_t changes)
{
    while (walker->changes.count > changes) {
        struct change change = walker->changes.at[--walker->changes.count];
        walker->targets[change.target].arrivals = change.arrivals;
    }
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
            VECTOR_PUSH(walker->scratch, walker->taken, a);
    }
    set_arrivals(walker, target, 0);
    return is_live;
}

static struct arrival *taken_at(const struct walker *walker, uint32_t i)
{
    return &walker->arrivals.at[walker->taken.at[i]];
}

static uint32_t edge_of(struct walker *walker, const struct arrival *arrival)
{
    return arrival->edge == NONE ? jump_from(walker, arrival->from) : arrival->edge;
}

/* A jump to what comes next is no jump: its block just goes on. */
static void follow(struct walker *walker, const struct arrival *arrival)
{
    if (arrival->edge == NONE && arrival->from == walker->block &&
        arrival->state == walker->slots.state && arrival->is_dead == walker->is_dead &&
        arrival == &walker->arrivals.at[walker->arrivals.count - 1] &&
        current_block(walker)->construct == walker->rolled_loop &&
        current_block(walker)->tangled == walker->frame->is_tangled &&
        !current_block(walker)->out_count)
        return;
    slots_restore(&walker->slots, arrival->state);
    walker->is_dead = arrival->is_dead;
    open_block(walker, arrival->from, arrival->is_dead ? NONE : edge_of(walker, arrival));
}

/* The way out of the branch that an arrival must have taken; NULL if it may be either. */
static const struct edge *side_of(const struct walker *walker, uint32_t branch,
                                  const struct arrival *arrival)
{
    uint32_t edge = arrival->edge;
    for (uint32_t block = arrival->from; block != branch;
         block = walker->blocks.at[block].dominator)
        edge = walker->blocks.at[block].way_in;
    return edge == NONE ? NULL : &walker->graph->cfg.edges.at[edge];
}

/*
 * After an `if` and its `else`, a value is a select, and so equals those of other copies of that
 * `if`. Gives the first arrival's side, or NULL. A specialization constant needs its phi, since
 * other variants take the other side.
 */
static const struct edge *find_choice(const struct walker *walker, uint32_t dominator)
{
    if (walker->taken.count != 2 || walker->frame->is_tangled ||
        walker->graph->cfg.blocks.at[dominator].end != ENDS_IN_BRANCH ||
        walker->graph->cfg.blocks.at[dominator].construct != walker->rolled_loop)
        return NULL;
    const struct edge *first = side_of(walker, dominator, taken_at(walker, 0)),
                      *second = side_of(walker, dominator, taken_at(walker, 1));
    return first && second && first != second &&
                   !node_at(walker->nodes, first->condition)->from_spec
               ? first
               : NULL;
}

/* What all arrivals bring, or NO_NODE. An undefined value can be any constant. */
static uint32_t common_value(const struct walker *walker, const uint32_t *row)
{
    uint32_t common = UNDEFINED_NODE;
    bool some_undefined = false;
    for (uint32_t i = 0; i < walker->taken.count; i++) {
        if (row[i] == UNDEFINED_NODE)
            some_undefined = true;
        else if (common != UNDEFINED_NODE && row[i] != common)
            return NO_NODE;
        else
            common = row[i];
    }
    return !some_undefined || common == UNDEFINED_NODE || graph_is_constant(walker->graph, common)
               ? common
               : NO_NODE;
}

static uint32_t make_phi(struct walker *walker, const uint32_t *row)
{
    struct nodes *nodes = walker->nodes;
    uint32_t phi = node_phi(nodes);
    for (uint32_t i = 0; i < walker->taken.count; i++)
        VECTOR_PUSH(walker->module->arena, nodes->phi_inputs,
                    (struct phi_input){row[i], taken_at(walker, i)->edge});
    node_set_inputs(nodes, phi, walker->taken.count);
    current_block(walker)->phi_count++;
    return phi;
}

static void merge_slots(struct walker *walker, const struct edge *choice)
{
    struct slots *slots = &walker->slots;
    current_block(walker)->first_phi = walker->nodes->all.count;
    for (uint32_t i = 0; i < slots->compared.count; i++) {
        const uint32_t *row = slots->rows.at + (size_t)i * walker->taken.count;
        uint32_t value = common_value(walker, row);
        if (!value && choice)
            value =
                computed_here(walker, node_select(walker->nodes, choice->condition,
                                                  row[!choice->taken_if], row[choice->taken_if]));
        else if (!value)
            value = walker->is_dead ? node_unknown(walker->nodes) : make_phi(walker, row);
        slots_write(slots, slots->compared.at[i], value);
    }
}

static void join_taken(struct walker *walker)
{
    if (walker->taken.count == 1) {
        follow(walker, taken_at(walker, 0));
        return;
    }
    uint32_t dominator = taken_at(walker, 0)->from;
    walker->states.count = 0;
    for (uint32_t i = 0; i < walker->taken.count; i++) {
        dominator = common_dominator(walker, dominator, taken_at(walker, i)->from);
        VECTOR_PUSH(walker->scratch, walker->states, taken_at(walker, i)->state);
    }
    walker->is_dead = taken_at(walker, 0)->is_dead;
    uint32_t block = open_block(walker, dominator, NONE);
    for (uint32_t i = 0; !walker->is_dead && i < walker->taken.count; i++) {
        uint32_t edge = taken_at(walker, i)->edge = edge_of(walker, taken_at(walker, i));
        walker->graph->cfg.edges.at[edge].to = block;
    }
    slots_compare(&walker->slots, walker->states.at, walker->states.count);
    merge_slots(walker, walker->is_dead ? NULL : find_choice(walker, dominator));
}

/*
 * Each slot that any way has written gets an input from every way. So very many ways meet in a
 * tree, lest a switch whose cases have their own variables take quadratic time.
 */
void join_arrivals(struct walker *walker)
{
    enum { MOST_AT_ONCE = 128, FAN_IN = 8 };
    if (walker->taken.count <= MOST_AT_ONCE) {
        join_taken(walker);
        return;
    }
    index_vector queue = walker->taken;
    walker->taken = (index_vector){0};
    for (uint32_t next = 0;;) {
        for (walker->taken.count = 0; walker->taken.count < FAN_IN && next < queue.count; next++)
            VECTOR_PUSH(walker->scratch, walker->taken, queue.at[next]);
        join_taken(walker);
        if (next == queue.count)
            return;
        VECTOR_PUSH(walker->scratch, queue, walker->arrivals.count);
        VECTOR_PUSH(
            walker->scratch, walker->arrivals,
            (struct arrival){walker->block, NONE, slots_keep(&walker->slots), 0, walker->is_dead});
    }
}
