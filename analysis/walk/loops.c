/*
 * A loop is unrolled by walking its body until constants rule out the back edge, whatever its
 * counters look like. If that does not happen in time, the copies are left unreachable and it is
 * rolled: its header gets a phi for each slot that an iteration has been seen to change. A walk
 * that sees one more change is taken back too, so a slot without a phi is proved invariant.
 */
#include "analysis/walk/walker.h"

enum { MAX_TRIPS = 32, IDLE_NODES = 32 };
/* Past these many loops around it, or attempts, a loop gets a phi for every slot. */
enum { MAX_DEPTH = 32, MAX_ROUNDS = 6 };
/* When failed attempts have cost this many allowances, only small loops get theirs. */
enum { MOST_WASTE = 2, SMALL_LOOP_STEPS = 1 << 14 };

/* What is known of a loop under one chain of calls. It spares the outer loops' next attempts. */
struct loop_memory {
    index_vector changing; /* slots */
    bool stays_rolled;
};

static struct loop_memory *memory_of(const struct walker *walker, const struct open_loop *loop)
{
    return &walker->memories.at[loop->memory];
}

/* Its loop control; DontUnroll for a loop that declares none, as a kernel's. */
static uint32_t control_of(const struct walker *walker, uint32_t header)
{
    uint32_t word = walker->module->blocks.at[walker->frame->first_block + header].loop_merge;
    return word ? walker->module->words[word + 3] : SpvLoopControlDontUnrollMask;
}

struct nesting find_nesting(struct walker *walker, uint32_t source)
{
    const struct frame *frame = walker->frame;
    const struct open_loop *loops = walker->loops.at;
    uint32_t inside = walker->loops.count;
    if (!frame->outline->leads_to_sites)
        return frame->nesting;
    while (inside > frame->first_loop &&
           !cfg_loop_holds(frame->outline->cfg, source, loops[inside - 1].header))
        inside--;
    budget_spend(walker->nodes->budget, walker->loops.count - inside);

    struct nesting nesting = frame->nesting;
    uint32_t *key = &nesting.exclusive_key;
    if (inside > frame->first_loop) {
        const struct open_loop *loop = &loops[inside - 1];
        nesting = (struct nesting){loop->visit, loop->iteration, loop->around.exclusive_key};
        *key = *key ? node_key(walker->nodes, KEY_TUPLE, *key, loop->header, loop->iteration) : 0;
    }
    /* The block is on the way out of the others. */
    for (uint32_t i = inside; i < walker->loops.count; i++)
        if (loops[i].unrolls)
            *key = node_key(walker->nodes, KEY_TUPLE, *key, *key ? loops[i].header : loops[i].visit,
                            NONE);
    return nesting;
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

/* Other variants have other iterations, so these counters must rule out none of their branches. */
static void specialize_counters(struct walker *walker, const index_vector *changing)
{
    for (uint32_t i = 0; i < changing->count; i++) {
        const struct node *start = node_at(walker->nodes, walker->slots.values.at[changing->at[i]]);
        if (start->kind == NODE_CONSTANT)
            slots_write(&walker->slots, changing->at[i],
                        node_spec(walker->nodes, node_value(start), NO_NODE));
    }
}

static void add_phis(struct walker *walker, const struct open_loop *loop)
{
    index_vector *changing = &memory_of(walker, loop)->changing;
    if (walker->loops.count > MAX_DEPTH || loop->rounds >= MAX_ROUNDS) {
        changing->count = 0;
        budget_spend(walker->nodes->budget, walker->slots.values.count);
        for (uint32_t slot = 0; slot < walker->slots.values.count; slot++)
            if (slot_is_in_scope(&walker->slots, slot))
                VECTOR_PUSH(walker->scratch, *changing, slot);
    }
    walker->rolled_loop = current_block(walker)->construct = walker->block;
    current_block(walker)->kept_rolled = target_of(walker, loop->header)->too_large;
    current_block(walker)->first_phi = walker->nodes->all.count;
    current_block(walker)->phi_count = changing->count;
    walker->graph->is_limited |= current_block(walker)->kept_rolled;
    for (uint32_t i = 0; i < changing->count; i++) {
        VECTOR_PUSH(walker->scratch, walker->starts, walker->slots.values.at[changing->at[i]]);
        slots_write(&walker->slots, changing->at[i], node_phi(walker->nodes));
    }
}

static void attempt(struct walker *walker, struct open_loop *loop, bool unrolls)
{
    take_back_arrivals(walker, loop->changes_before);
    slots_restore(&walker->slots, loop->entry_state);
    walker->wasted += walker->spent - loop->spent_before;
    walker->spent = loop->spent_before;
    walker->is_dead = loop->is_dead;
    walker->rolled_loop = loop->outer_rolled_loop;
    walker->starts.count = loop->first_start;

    loop->unrolls = unrolls;
    loop->iteration = 0;
    loop->first_node = walker->nodes->all.count;
    loop->computed_indices = walker->computed_indices;
    loop->has_early_exit = loop->must_roll = loop->is_doubtful = loop->is_sketched = false;
    loop->first_block = open_block(walker, loop->entry, loop->entry_edge);
    loop->visit = walker->graph->visits.count;
    VECTOR_PUSH(
        walker->module->arena, walker->graph->visits,
        (struct loop_visit){.outer = loop->around.visit,
                            .is_callers = loop->around.visit == walker->frame->nesting.visit,
                            .unrolled = unrolls,
                            .too_large = !unrolls && target_of(walker, loop->header)->too_large});
    if (!unrolls)
        add_phis(walker, loop);
    else if (loop->specializes_counters)
        specialize_counters(walker, &memory_of(walker, loop)->changing);
    loop->start_state = slots_keep(&walker->slots);
    start_iteration(walker, loop);
}

static uint32_t find_memory(struct walker *walker, uint32_t header)
{
    uint32_t key = node_key(walker->nodes, KEY_LOOP_MEMORY, walker->frame->activation, header, 0);
    if (!*key_value(walker->nodes, key)) {
        VECTOR_PUSH(walker->scratch, walker->memories, (struct loop_memory){0});
        *key_value(walker->nodes, key) = walker->memories.count;
    }
    return *key_value(walker->nodes, key) - 1;
}

void enter_loop(struct walker *walker, uint32_t header)
{
    struct target *target = target_of(walker, header);
    bool stays_rolled = control_of(walker, header) & SpvLoopControlDontUnrollMask;
    bool is_sketch = false;
    for (uint32_t i = 0; !walker->is_dead && i < walker->loops.count && i < MAX_DEPTH; i++) {
        struct open_loop *outer = &walker->loops.at[i];
        outer->holds_loop |= stays_rolled; /* a driver unrolls no loop that still holds one */
        outer->is_sketched |= outer->is_doubtful;
        is_sketch |= outer->is_doubtful;
    }
    struct open_loop loop = {
        .header = header,
        .end = walker->outline->blocks[walker->frame->first_block + header].loop_end,
        .memory = find_memory(walker, header),
        .around = find_nesting(walker, header),
        .entry = walker->block,
        .entry_edge = walker->is_dead ? NONE : jump_from(walker, walker->block),
        .entry_state = slots_keep(&walker->slots),
        .outer_rolled_loop = walker->rolled_loop,
        .changes_before = walker->changes.count,
        .spent_before = walker->spent,
        .is_dead = walker->is_dead,
        .most_trips = control_of(walker, header) & SpvLoopControlUnrollMask ? NONE : MAX_TRIPS,
        .first_start = walker->starts.count};
    VECTOR_PUSH(walker->scratch, walker->loops, loop);
    target->is_open = true;
    target->too_large |= walker->loops.count > MAX_DEPTH;
    attempt(walker, innermost_loop(walker),
            walker->expands && walker->module->sites.count && !stays_rolled && !is_sketch &&
                !target->too_large && !loop.is_dead && !walker->frame->is_tangled &&
                !memory_of(walker, &loop)->stays_rolled);
}

static void close_loop(struct walker *walker, const struct open_loop *loop)
{
    target_of(walker, loop->header)->is_open = false;
    walker->rolled_loop = loop->outer_rolled_loop;
    walker->starts.count = loop->first_start;
    walker->loops.count--;
    if (!walker->loops.count)
        walker->changes.count = 0;
}

/* Compares the taken arrivals with the first iteration's start. Returns whether that is news. */
static bool learn_changes(struct walker *walker, const struct open_loop *loop)
{
    struct slots *slots = &walker->slots;
    index_vector *changing = &memory_of(walker, loop)->changing;
    uint32_t count = walker->taken.count + 1, before = changing->count;
    walker->states.count = 0;
    for (uint32_t i = 0; i < count; i++)
        VECTOR_PUSH(walker->scratch, walker->states,
                    i < walker->taken.count ? walker->arrivals.at[walker->taken.at[i]].state
                                            : loop->start_state);
    slots_compare(slots, walker->states.at, count);

    bool *is_known = ARENA_ZEROED(walker->scratch, bool, slots->compared.count);
    for (uint32_t i = 0; i < before; i++)
        if (slots_row(slots, changing->at[i], count))
            is_known[slots->facts.at[changing->at[i]].row] = true;
    for (uint32_t row = 0; row < slots->compared.count; row++) {
        const uint32_t *values = slots->rows.at + (size_t)row * count;
        if (!is_known[row] && memcmp(values, values + 1, (count - 1) * sizeof *values) != 0)
            VECTOR_PUSH(walker->scratch, *changing, slots->compared.at[row]);
    }
    return changing->count > before;
}

static void close_rolled_loop(struct walker *walker, const struct open_loop *loop)
{
    struct nodes *nodes = walker->nodes;
    const index_vector *changing = &memory_of(walker, loop)->changing;
    uint32_t count = walker->taken.count,
             first_phi = walker->graph->cfg.blocks.at[loop->first_block].first_phi;
    for (uint32_t i = 0; i < count; i++) {
        struct arrival *arrival = &walker->arrivals.at[walker->taken.at[i]];
        arrival->edge = arrival->edge == NONE ? jump_from(walker, arrival->from) : arrival->edge;
        walker->graph->cfg.edges.at[arrival->edge].to = loop->first_block;
    }
    for (uint32_t p = 0; p < changing->count; p++) {
        const uint32_t *row = count ? slots_row(&walker->slots, changing->at[p], count + 1) : NULL;
        VECTOR_PUSH(walker->module->arena, nodes->phi_inputs,
                    (struct phi_input){walker->starts.at[loop->first_start + p], loop->entry_edge});
        for (uint32_t i = 0; i < count; i++)
            VECTOR_PUSH(walker->module->arena, nodes->phi_inputs,
                        (struct phi_input){row ? row[i] : first_phi + p,
                                           walker->arrivals.at[walker->taken.at[i]].edge});
        node_set_inputs(nodes, first_phi + p, count + 1);
    }
}

/* In any of its blocks, since the first iteration may skip them. */
static bool leads_to_sites(const struct walker *walker, const struct open_loop *loop)
{
    const struct module *module = walker->module;
    const struct frame *frame = walker->frame;
    uint32_t position = walker->outline->blocks[frame->first_block + loop->header].position;
    bool found = false;
    budget_spend(walker->nodes->budget, loop->end - position);
    for (; position < loop->end && !found; position++) {
        const struct block *block =
            &module->blocks.at[frame->first_block + frame->outline->order[position]];
        found = block->first_site < module->sites.count &&
                module->sites.at[block->first_site].word < block->terminator;
        for (uint32_t c = block->first_call;
             c < module->calls.count && module->calls.at[c].word < block->terminator; c++)
            found |= walker->outline->functions[module->calls.at[c].callee].leads_to_sites;
    }
    return found;
}

/* Much arithmetic, with no image operation and no element that a counter picks, tells nothing. */
static bool is_idle(const struct walker *walker, const struct open_loop *loop)
{
    return !loop->iteration && walker->computed_indices == loop->computed_indices &&
           walker->nodes->all.count - loop->first_node > IDLE_NODES &&
           !leads_to_sites(walker, loop);
}

static bool may_go_round_again(struct walker *walker, const struct open_loop *loop)
{
    if (loop->must_roll || loop->holds_loop || is_idle(walker, loop) || !loop->decided_exits ||
        loop->iteration >= loop->most_trips)
        return false;
    uint64_t steps = walker->spent - loop->spent_before;
    bool is_wasteful = walker->wasted > MOST_WASTE * walker->allowance && steps > SMALL_LOOP_STEPS;
    target_of(walker, loop->header)->too_large = !has_room(walker, steps, 0) || is_wasteful;
    return !target_of(walker, loop->header)->too_large;
}

static void end_unrolled_iteration(struct walker *walker, struct open_loop *loop)
{
    bool repeats = walker->taken.count, goes_on = repeats && may_go_round_again(walker, loop);
    if (repeats && (!loop->iteration || !goes_on))
        learn_changes(walker, loop);
    if (visit_of(walker, loop)->rests_on_spec && !loop->specializes_counters) {
        loop->specializes_counters = true;
        attempt(walker, loop, true);
    } else if (loop->is_sketched && !repeats) {
        loop->is_beyond_doubt = true;
        attempt(walker, loop, true);
    } else if (goes_on) {
        walker->must_restart |=
            loop->has_early_exit && outline_live_outs(walker->outline, walker->frame->function);
        join_arrivals(walker);
        loop->iteration++;
        start_iteration(walker, loop);
    } else if (repeats || loop->must_roll) {
        memory_of(walker, loop)->stays_rolled = true;
        attempt(walker, loop, false);
    } else {
        close_loop(walker, loop);
    }
}

void end_iteration(struct walker *walker)
{
    struct open_loop *loop = innermost_loop(walker);
    if (!collect_arrivals(walker, target_of(walker, loop->header)) && !loop->is_dead)
        walker->taken.count = 0;
    visit_of(walker, loop)->repeats |= walker->taken.count > 0;
    if (loop->unrolls) {
        end_unrolled_iteration(walker, loop);
    } else if (walker->taken.count && learn_changes(walker, loop)) {
        loop->rounds++;
        attempt(walker, loop, false);
    } else {
        if (!loop->is_dead)
            close_rolled_loop(walker, loop);
        close_loop(walker, loop);
    }
}
