/*
 * A loop is unrolled by walking its body until constants rule out the back edge, whatever its
 * counters look like. If that does not happen in time, the copies are left unreachable and it is
 * rolled: its header gets a phi for each component that an iteration has been seen to change. A
 * walk that sees one more change is taken back too, so one without a phi is proved invariant.
 */
#include "analysis/walk/walker.h"

/* These are Mesa's limits for unrolling. We heed the second only where copies tell little. */
enum { MAX_TRIPS = 32, MAX_IDLE_NODES = 26 * MAX_TRIPS };
/* After a few attempts, all that a loop writes gets a phi; past these limits, every slot does. */
enum { FEW_ROUNDS = 4, MAX_ROUNDS = 16, MAX_DEPTH = 32 };
/* When failed attempts have cost this many allowances, only small loops get theirs. */
enum { MOST_WASTE = 2, SMALL_LOOP_STEPS = 1 << 14 };

struct change {
    struct slot *slot;
    uint32_t component;
};

/*
 * Copies of `x; break;` in different iterations exclude each other, and so get one key. All that is
 * in such a copy extends its key by its own calls and iterations.
 */
struct context context_of(struct walker *walker, uint32_t source)
{
    const struct frame *frame = walker->frame;
    const struct open_loop *loops = walker->loops.at;
    struct context context = frame->context;
    uint32_t inside = walker->loops.count, *key = &context.exclusive_key;
    if (!frame->function->leads_to_sites)
        return context;
    while (inside > frame->first_loop &&
           !cfg_loop_holds(frame->function->cfg, source, loops[inside - 1].header))
        inside--;
    budget_spend(walker->nodes->budget, walker->loops.count - inside);

    context.under_branch |= frame->function->cfg->blocks.at[source].under_branch;
    if (inside > frame->first_loop) {
        const struct open_loop *loop = &loops[inside - 1];
        context.visit = loop->visit;
        context.iteration = loop->iteration;
        context.is_callers_loop = false;
        *key = loop->around.exclusive_key;
        *key = *key ? node_key(walker->nodes, KEY_TUPLE, *key, loop->header, loop->iteration) : 0;
    }
    /* The block is on the way out of the others. */
    for (uint32_t i = inside; i < walker->loops.count; i++)
        if (loops[i].unrolls)
            *key = node_key(walker->nodes, KEY_TUPLE, *key, *key ? loops[i].header : loops[i].visit,
                            NONE);
    return context;
}

/* Attempts */

static void start_iteration(struct walker *walker, struct open_loop *loop)
{
    loop->last_decided_exits = loop->decided_exits;
    loop->decided_exits = 0;
    loop->is_past_first_iteration =
        loop->iteration ||
        (loop > walker->loops.at + walker->frame->first_loop && loop[-1].is_past_first_iteration);
    start_source_block(walker, loop->header);
}

/* Returns whether it is news. */
static bool note_change(struct walker *walker, const struct open_loop *loop, struct change change)
{
    uint32_t *is_known = key_value(walker->nodes, KEY_CHANGE, loop->memory->number, change.slot->id,
                                   change.component);
    if (*is_known)
        return false;
    *is_known = true;
    VECTOR_PUSH(walker->scratch, loop->memory->changes, change);
    return true;
}

/* It leaves out what is undefined and no local, such as the phis of other blocks. */
static void assume_all_change(struct walker *walker, const struct open_loop *loop)
{
    for (struct slot *slot = walker->last_slot; slot; slot = slot->older) {
        budget_spend(walker->nodes->budget, 1);
        if (slot->in_scope ? *slot->in_scope : slot->at != walker->undefined)
            for (uint32_t c = 0; c < slot->count; c++)
                note_change(walker, loop, (struct change){slot, c});
    }
}

/*
 * In a rolled loop, what changes starts as a phi. If a specialization constant ends an unrolled
 * one, other variants have other iterations, so its counters must rule out none of their branches.
 */
static void start_changes(struct walker *walker, const struct open_loop *loop)
{
    FOR_EACH_ITEM(const struct change *, change, loop->memory->changes) {
        uint32_t *start = &slot_edit(&walker->slots, change->slot)[change->component];
        if (!loop->unrolls)
            *start = node_phi(walker->nodes);
        else if (graph_is_constant(walker->graph, *start))
            *start = node_spec(walker->nodes, graph_value(walker->graph, *start), NO_NODE);
    }
}

static void start_rolled_loop(struct walker *walker, const struct open_loop *loop)
{
    struct cfg_block *header = current_block(walker);
    if (walker->graph->is_coarse || walker->loops.count > MAX_DEPTH || loop->rounds >= MAX_ROUNDS)
        assume_all_change(walker, loop);
    walker->rolled_loop = header->construct = walker->block;
    walker->graph->is_limited |= header->kept_rolled = target_of(walker, loop->header)->too_large;
    header->first_phi = walker->nodes->all.count;
    header->phi_count = loop->memory->changes.count;
}

static void attempt(struct walker *walker, struct open_loop *loop, bool unrolls)
{
    while (walker->arrivals.count > loop->arrivals_before) {
        const struct arrival *undone = &walker->arrivals.at[--walker->arrivals.count];
        undone->target->arrivals = undone->previous;
    }
    slots_restore(&walker->slots, loop->entry.state);
    walker->wasted += walker->spent - loop->spent_before;
    walker->spent = loop->spent_before;
    walker->is_dead = loop->entry.is_dead;
    walker->rolled_loop = loop->outer_rolled_loop;

    loop->unrolls = unrolls;
    loop->iteration = 0;
    loop->first_node = walker->nodes->all.count;
    loop->computed_indices = walker->computed_indices;
    loop->must_roll = loop->is_doubtful = loop->is_sketched = false;
    loop->first_block = open_block(walker, loop->entry.from, loop->entry.edge);
    loop->visit = walker->graph->visits.count;
    struct loop_visit visit = {loop->around.visit, .is_callers = loop->around.is_callers_loop};
    visit.unrolled = unrolls;
    visit.too_large = !unrolls && target_of(walker, loop->header)->too_large;
    VECTOR_PUSH(walker->module->arena, walker->graph->visits, visit);
    if (!unrolls)
        start_rolled_loop(walker, loop);
    if (!unrolls || loop->memory->specializes_counters)
        start_changes(walker, loop);
    loop->start_state = slots_keep(&walker->slots);
    start_iteration(walker, loop);
}

/* A loop that declares no control, as a kernel's, stays rolled. */
void enter_loop(struct walker *walker, uint32_t header)
{
    struct target *target = target_of(walker, header);
    uint32_t control = target->block->loop_merge
                           ? walker->module->words[target->block->loop_merge + 3]
                           : SpvLoopControlDontUnrollMask;
    bool stays_rolled = control & SpvLoopControlDontUnrollMask, is_sketch = false;
    for (uint32_t i = 0; !walker->is_dead && i < walker->loops.count && i < MAX_DEPTH; i++) {
        struct open_loop *outer = &walker->loops.at[i];
        outer->holds_loop |= stays_rolled; /* a driver unrolls no loop that still holds one */
        outer->is_sketched |= outer->is_doubtful;
        is_sketch |= outer->is_doubtful;
    }
    uint32_t *memory = key_value(walker->nodes, KEY_LOOP, walker->frame->activation, header, 0);
    if (!*memory) {
        VECTOR_PUSH(walker->scratch, walker->memories,
                    ARENA_ZEROED(walker->scratch, struct loop_memory, 1));
        walker->memories.at[walker->memories.count - 1]->number = *memory = walker->memories.count;
    }
    struct open_loop loop = {
        .header = header,
        .end = target->loop_end,
        .memory = walker->memories.at[*memory - 1],
        .entry = {.from = walker->block,
                  .state = slots_keep(&walker->slots),
                  .edge = walker->is_dead ? NONE : jump_from(walker, walker->block),
                  .is_dead = walker->is_dead},
        .outer_rolled_loop = walker->rolled_loop,
        .arrivals_before = walker->arrivals.count,
        .spent_before = walker->spent,
        .most_trips = control & SpvLoopControlUnrollMask ? NONE : MAX_TRIPS};
    loop.around = context_of(walker, header);
    VECTOR_PUSH(walker->scratch, walker->loops, loop);
    target->is_open = true;
    target->too_large |= walker->loops.count > MAX_DEPTH;
    attempt(walker, innermost_loop(walker),
            walker->expands && walker->module->sites.count && !stays_rolled && !is_sketch &&
                !target->too_large && !walker->is_dead && !walker->frame->is_tangled &&
                !loop.memory->stays_rolled);
}

static void close_loop(struct walker *walker, const struct open_loop *loop)
{
    target_of(walker, loop->header)->is_open = false;
    walker->rolled_loop = loop->outer_rolled_loop;
    walker->loops.count--;
}

/*
 * Compares the first iteration's start with the taken arrivals, of which the first `ways` are back
 * edges. Returns whether a change is news.
 */
static bool learn_changes(struct walker *walker, const struct open_loop *loop, uint32_t ways)
{
    struct slots *slots = &walker->slots;
    uint32_t width = walker->taken.count + 1;
    bool has_news = false;
    for (uint32_t i = 0; i < width; i++)
        slots_compare(slots, i ? walker->taken.at[i - 1].state : loop->start_state, i, width);
    for (uint32_t r = 0; r < slots->compared.count; r++) {
        const uint32_t *const *row = slots->rows.at + (size_t)r * width;
        for (uint32_t c = 0; ways && c < slots->compared.at[r]->count; c++) {
            bool changes = loop->rounds >= FEW_ROUNDS;
            for (uint32_t i = 1; i <= ways; i++)
                changes |= row[i][c] != row[0][c];
            const struct node *start = node_at(walker->nodes, row[0][c]);
            if (changes && !(start->kind == NODE_PHI && start->block == loop->first_block))
                has_news |= note_change(walker, loop, (struct change){slots->compared.at[r], c});
        }
    }
    return has_news;
}

/* The way in is one more arrival, so all that has a phi has a row in the comparison. */
static void end_rolled_iteration(struct walker *walker, struct open_loop *loop)
{
    VECTOR_PUSH(walker->scratch, walker->taken, loop->entry);
    if (learn_changes(walker, loop, walker->taken.count - 1)) {
        target_of(walker, loop->header)->too_large |= ++loop->rounds >= MAX_ROUNDS;
        attempt(walker, loop, false);
        return;
    }
    if (!loop->entry.is_dead) {
        uint32_t edges = link_arrivals(walker, loop->first_block);
        size_t width = walker->taken.count + 1;
        FOR_EACH_ITEM(const struct change *, change, loop->memory->changes) {
            const uint32_t *const *row = &walker->slots.rows.at[change->slot->row * width];
            set_phi_inputs(walker, row[0][change->component], edges, row + 1, change->component);
        }
    }
    if (loop->far_test && !steps_evenly(walker, loop)) {
        loop->far_test = NULL;
        loop->memory->steps_unevenly = true;
        loop->memory->stays_rolled = false;
        attempt(walker, loop, true);
    } else {
        close_loop(walker, loop);
    }
}

/* With no image operation and no element that a counter picks, it is unrolled as a driver would. */
static void limit_idle_loop(const struct walker *walker, struct open_loop *loop)
{
    bool is_idle = loop->most_trips != NONE && walker->computed_indices == loop->computed_indices;
    for (uint32_t b = loop->header; is_idle && b < loop->end; b++)
        is_idle = !target_of(walker, b)->leads_to_sites;
    uint32_t nodes = walker->nodes->all.count - loop->first_node;
    bool holds_loop = !walker->graph->visits.at[walker->graph->visits.count - 1].unrolled;
    if (is_idle && (holds_loop || nodes * (uint64_t)loop->most_trips > MAX_IDLE_NODES))
        loop->most_trips = holds_loop ? 0 : MAX_IDLE_NODES / nodes;
}

static bool may_go_round_again(struct walker *walker, struct open_loop *loop)
{
    if (!loop->iteration)
        limit_idle_loop(walker, loop);
    if (loop->must_roll || loop->holds_loop || !loop->decided_exits ||
        loop->iteration >= loop->most_trips)
        return false;
    uint64_t steps = walker->spent - loop->spent_before;
    bool is_wasteful = walker->wasted > MOST_WASTE * walker->allowance && steps > SMALL_LOOP_STEPS;
    target_of(walker, loop->header)->too_large = !has_room(walker, steps, 0) || is_wasteful;
    return !target_of(walker, loop->header)->too_large;
}

/* What the attempt has seen to change spares the next one a round. */
static void attempt_again(struct walker *walker, struct open_loop *loop, bool unrolls)
{
    if (loop->iteration)
        VECTOR_PUSH(walker->scratch, walker->taken, (struct arrival){.state = loop->second_state});
    learn_changes(walker, loop, walker->taken.count);
    loop->memory->stays_rolled |= !unrolls;
    attempt(walker, loop, unrolls);
}

static void end_unrolled_iteration(struct walker *walker, struct open_loop *loop)
{
    bool repeats = walker->taken.count, goes_on = repeats && may_go_round_again(walker, loop);
    if (walker->graph->visits.at[loop->visit].rests_on_spec &&
        !loop->memory->specializes_counters) {
        loop->memory->specializes_counters = true;
        attempt_again(walker, loop, true);
    } else if (loop->is_sketched && !repeats) {
        loop->is_beyond_doubt = true;
        attempt(walker, loop, true);
    } else if (goes_on) {
        join_arrivals(walker);
        loop->second_state = loop->iteration++ ? loop->second_state : slots_keep(&walker->slots);
        start_iteration(walker, loop);
    } else if (repeats || loop->must_roll) {
        attempt_again(walker, loop, false);
    } else {
        close_loop(walker, loop);
    }
}

void end_iteration(struct walker *walker)
{
    struct open_loop *loop = innermost_loop(walker);
    if (!collect_arrivals(walker, target_of(walker, loop->header)) && !loop->entry.is_dead)
        walker->taken.count = 0;
    walker->graph->visits.at[loop->visit].repeats |= walker->taken.count > 0;
    (loop->unrolls ? end_unrolled_iteration : end_rolled_iteration)(walker, loop);
}
