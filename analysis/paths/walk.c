/*
 * A level is a loop or a root. Its members are blocks and inner loops, in an order in which
 * all edges but the loop's own back edges go forward.
 *
 * The shortest path is one lane's, and follows the edges. The longest is a wave's, and follows
 * Moll and Hack's partial linearization: at a divergent branch the wave goes to the earliest
 * target, and the others wait. It goes on to a waiting block before any later one, so what both
 * sides share is run once.
 */
#include "analysis/paths/walk.h"

#include <string.h>

/* Where a way can lead, besides a block. */
#define RETURNED (NONE - 1)
#define DISCARDED (NONE - 2)

enum { MAX_THREADED = 32, MAX_WAYS_IN = 128, FUEL_PER_EXIT = 8 };

struct way {
    uint32_t from, to;
    struct path_cost cost;
};

/* Ranks in rising order. Lists share their tails. */
struct waiting {
    uint32_t rank;
    const struct waiting *next;
};

/* How the walk has come to a member. */
struct progress {
    uint32_t block;
    struct path_cost before;       /* from the start of the level */
    const struct waiting *waiting; /* the later members at which lanes may wait meanwhile */
};

struct level_member {
    struct progress *progress;
    bool is_due;                   /* something has come to it since it was last passed */
    uint32_t next;                 /* in the level, or NONE */
    uint32_t first_inner;          /* of a loop: the member after its header */
    uint32_t first_exit, end_exit; /* of a loop */
};

struct root_walk {
    struct path_walk *walk;
    const struct cfg *cfg;
    uint32_t first_rank;
    struct level_member *members; /* by rank, from the root's */
    VECTOR(struct way) ways;      /* out of the current member */
    VECTOR(struct way) exits;     /* of each level so far, with their costs from its start */
    uint32_t level;               /* a header, or NONE */
    struct path_cost iteration;   /* to the level's back edge */
    uint32_t latch;
    uint32_t case_bit;
};

static struct level_member *member_of(const struct root_walk *walker, uint32_t block)
{
    return &walker->members[walker->cfg->blocks.at[block].rank - walker->first_rank];
}

static uint32_t next_member(const struct root_walk *walker, uint32_t block)
{
    const struct level_member *member = member_of(walker, block);
    return block == walker->level ? member->first_inner : member->next;
}

static bool is_later_member(const struct root_walk *walker, uint32_t to)
{
    return to < DISCARDED && cfg_loop_around(walker->cfg, to) == walker->level;
}

/* The ways out of a member */

/*
 * The edge that must follow this one, or NONE. spirv-opt turns a return inside a loop into a flag
 * and a break, and tests the flag after the loop. The paths must not change with that.
 */
static uint32_t edge_forced_by(const struct graph *graph, uint32_t edge)
{
    uint32_t to = graph->cfg.edges.at[edge].to;
    const struct cfg_block *block = &graph->cfg.blocks.at[to];
    if (block->end != ENDS_IN_BRANCH || block->loop == to || block->in_count > MAX_WAYS_IN)
        return NONE;
    const struct edge *first = &graph->cfg.edges.at[block->first_out];
    const struct node *flag = graph_node(graph, first->condition);
    if (flag->kind == NODE_PHI && flag->block == to)
        FOR_EACH_INPUT(input, graph, flag)
            if (phi_edge(flag, input) == edge && graph_is_constant(graph, *input.at))
                return block->first_out + ((*input.at != ZERO_NODE) != first->taken_if);
    return NONE;
}

/* After threading; NONE if it is not taken. */
static uint32_t destination_of(const struct path_walk *walk, uint32_t index)
{
    uint32_t to = NONE;
    for (unsigned step = 0; index != NONE && step < MAX_THREADED; step++) {
        const struct edge *edge = &walk->cfg->edges.at[index];
        /* Among variants too, a loop has the count that the constants give it. */
        if (edge->to == NONE || edge->shortens_loop || !walk->view->blocks[edge->to].runs.most)
            break;
        to = edge->to;
        uint32_t loop = walk->cfg->blocks.at[to].loop;
        if (walk->blocks[to].cost || walk->blocks[to].demotes ||
            (loop != NONE && walk->view->loops[loop].test == to))
            break;
        index = edge_forced_by(walk->lanes.graph, index);
    }
    return to;
}

static void add_way(struct root_walk *walker, uint32_t from, uint32_t to, struct path_cost cost)
{
    VECTOR_PUSH(walker->walk->scratch, walker->ways, (struct way){from, to, cost});
}

/* Returns whether the lanes can part. If so, a case binds one lane, but not the wave. */
static bool list_ways_of_block(struct root_walk *walker, uint32_t index)
{
    struct path_walk *walk = walker->walk;
    const struct path_block *block = &walk->blocks[index];
    struct path_cost cost = block->cost ? *block->cost : no_cost;
    uint32_t end = walker->cfg->blocks.at[index].end;
    /* Where in its block it comes is not known, so nothing there is sure to run before it. */
    if (block->demotes) {
        add_way(walker, index, DISCARDED, no_cost);
        cost = cost_without_lane(cost);
    }
    if (block->shortcut || end <= ENDS_IN_RETURN) {
        uint32_t out = end == ENDS_IN_RETURN ? RETURNED : DISCARDED;
        add_way(walker, index, block->shortcut ? block->shortcut : out, cost);
        return false;
    }
    bool divergent = end >= ENDS_IN_BRANCH && branch_is_divergent(&walk->lanes, index);
    FOR_EACH_OUT_EDGE(e, walker->cfg, index) {
        uint32_t to = destination_of(walk, e);
        bool is_ruled_out = walk->ruled_out[e] & walker->case_bit;
        if (to != NONE && (divergent || !is_ruled_out))
            add_way(walker, index, to, is_ruled_out ? cost_without_lane(cost) : cost);
    }
    return divergent;
}

static bool list_ways_of_loop(struct root_walk *walker, uint32_t header)
{
    const struct level_member *loop = member_of(walker, header);
    for (uint32_t i = loop->first_exit; i < loop->end_exit; i++)
        add_way(walker, header, walker->exits.at[i].to, walker->exits.at[i].cost);
    return walker->ways.count > 1 && loop_is_divergent(&walker->walk->lanes, header);
}

/* Waiting lanes */

/* Copies only what comes before the tail that it can share. */
static const struct waiting *unite(struct root_walk *walker, const struct waiting *a,
                                   const struct waiting *b)
{
    const struct waiting *both, **end = &both;
    while (a && b && a != b && walker->walk->fuel-- > 0) {
        struct waiting *copy = ARENA_ARRAY(walker->walk->scratch, struct waiting, 1);
        copy->rank = (uint32_t)count_min(a->rank, b->rank);
        *end = copy;
        end = &copy->next;
        a = a->rank == copy->rank ? a->next : a;
        b = b->rank == copy->rank ? b->next : b;
    }
    *end = a ? a : b;
    return both;
}

static const struct waiting *with_target(struct root_walk *walker, const struct waiting *waiting,
                                         uint32_t to)
{
    if (!is_later_member(walker, to))
        return waiting;
    struct waiting target = {walker->cfg->blocks.at[to].rank, NULL};
    return unite(walker, waiting, arena_copy(walker->walk->scratch, &target, sizeof target));
}

static struct progress *come_to(struct root_walk *walker, uint32_t block)
{
    struct level_member *member = member_of(walker, block);
    if (!member->progress)
        member->progress = ARENA_ARRAY(walker->walk->scratch, struct progress, 1);
    if (!member->is_due)
        *member->progress = (struct progress){block, .before = cost_without_lane(no_cost)};
    member->is_due = true;
    return member->progress;
}

static void send_wave(struct root_walk *walker, const struct waiting *targets,
                      const struct path_cost *cost)
{
    if (!targets)
        return;
    struct progress *next = come_to(walker, walker->cfg->order[targets->rank]);
    cost_keep(LONGER, &next->before, cost);
    next->waiting = unite(walker, next->waiting, targets->next);
}

/* Levels */

static void send_lane(struct root_walk *walker, const struct way *way)
{
    if (way->to == walker->level) {
        cost_keep(BOTH_EXTREMES, &walker->iteration, &way->cost);
        walker->latch = way->from;
    } else if (is_later_member(walker, way->to)) {
        cost_keep(SHORTER, &come_to(walker, way->to)->before, &way->cost);
    } else {
        VECTOR_PUSH(walker->walk->scratch, walker->exits, *way);
        walker->walk->fuel -= FUEL_PER_EXIT;
    }
}

static void pass_member(struct root_walk *walker, uint32_t block)
{
    const struct progress *member = member_of(walker, block)->progress;
    if (!member_of(walker, block)->is_due)
        return;
    member_of(walker, block)->is_due = false;
    bool is_loop = block != walker->level && walker->cfg->blocks.at[block].loop == block;
    walker->ways.count = 0;
    bool divergent = is_loop ? list_ways_of_loop(walker, block) : list_ways_of_block(walker, block);
    walker->walk->fuel -= walker->ways.count;

    const struct waiting *all_targets = member->waiting;
    struct path_cost all_ways = {0};
    for (uint32_t i = 0; i < walker->ways.count; i++) {
        struct way *way = &walker->ways.at[i];
        cost_append(&way->cost, &member->before);
        send_lane(walker, way);
        if (divergent) {
            all_targets = with_target(walker, all_targets, way->to);
            cost_keep(LONGER, &all_ways, &way->cost);
        } else {
            send_wave(walker, with_target(walker, member->waiting, way->to), &way->cost);
        }
    }
    if (divergent)
        send_wave(walker, all_targets, &all_ways);
}

/* What the cases send past their stretch adds up there. Returns the member after it. */
static uint32_t pass_stretch(struct root_walk *walker, uint32_t first)
{
    const struct path_block *stretch = &walker->walk->blocks[first];
    VECTOR(struct progress) saved = {0};
    uint32_t end = first;
    for (; end != NONE && walker->cfg->blocks.at[end].rank <= stretch->last_case_rank;
         end = next_member(walker, end))
        if (member_of(walker, end)->is_due)
            VECTOR_PUSH(walker->walk->scratch, saved, *come_to(walker, end));
    for (uint32_t c = 0; c < stretch->case_count; c++) {
        walker->case_bit = 1U << c;
        for (uint32_t i = 0; i < saved.count; i++) {
            struct progress *progress = come_to(walker, saved.at[i].block);
            *progress = saved.at[i];
            if (stretch->nan_cases & walker->case_bit)
                progress->before = cost_without_lane(progress->before);
        }
        for (uint32_t b = first; b != end && walker->walk->fuel-- > 0; b = next_member(walker, b))
            pass_member(walker, b);
    }
    return end;
}

/* Adds its exits. `start` is its header, or the root. */
static void walk_level(struct root_walk *walker, uint32_t level, uint32_t start)
{
    walker->level = level;
    walker->latch = NONE;
    walker->iteration = cost_without_lane(no_cost);
    come_to(walker, start)->before = no_cost;
    for (uint32_t b = start; b != NONE && walker->walk->fuel > 0;) {
        if (walker->walk->blocks[b].case_count > 1 && walker->cfg->blocks.at[b].loop == level) {
            b = pass_stretch(walker, b);
        } else {
            pass_member(walker, b);
            b = next_member(walker, b);
        }
    }
}

/* An exit's cost so far is that of the last iteration. */
static void add_earlier_iterations(const struct root_walk *walker, struct way *exit)
{
    struct loop_trips trips = walker->walk->view->loops[walker->level];
    bool at_test = trips.test == NONE || trips.test == exit->from;
    /* Only among variants does the body of an empty loop run. It counts once, as a branch does. */
    if (cfg_follows(walker->cfg, trips.test, walker->latch))
        trips.most = count_max(trips.most, 1);
    if (cfg_follows(walker->cfg, trips.test, exit->from) && trips.most)
        trips.most--;
    struct path_cost whole = walker->iteration;
    if (trips.most == COUNT_UNKNOWN) { /* the last iteration is one of the unknown number */
        cost_keep(LONGER, &whole, &exit->cost);
        memset(exit->cost.longest, 0, sizeof exit->cost.longest);
    }
    uint64_t least = at_test ? trips.least : 0;
    if (walker->walk->runs_twice && trips.most == COUNT_UNKNOWN && least < 2 &&
        exit->from == trips.first_exit && cost_has_lane(&exit->cost) && cost_has_lane(&whole)) {
        least = walker->walk->blocks[exit->from].is_compound ? 1 : 2;
        memset(exit->cost.shortest, 0, sizeof exit->cost.shortest);
    }
    whole = cost_repeated(whole, least, trips.most);
    cost_append(&exit->cost, &whole);
}

static void walk_loop(struct root_walk *walker, uint32_t header)
{
    struct level_member *loop = member_of(walker, header);
    loop->first_exit = walker->exits.count;
    walk_level(walker, header, header);
    if (walker->exits.count == loop->first_exit) /* an endless loop has a cost too */
        VECTOR_PUSH(walker->walk->scratch, walker->exits,
                    (struct way){header, DISCARDED, walker->iteration});
    loop->end_exit = walker->exits.count;
    for (uint32_t i = loop->first_exit; i < loop->end_exit; i++)
        if (walker->latch != NONE)
            add_earlier_iterations(walker, &walker->exits.at[i]);
}

bool add_root_paths(struct path_walk *walk, uint32_t root, struct path_cost *returning,
                    struct path_cost *discarding)
{
    const struct cfg *cfg = walk->cfg;
    uint32_t first = cfg->blocks.at[root].rank, count = cfg->blocks.at[root].last_rank + 1 - first;
    struct root_walk walker = {walk, cfg, first, .case_bit = 1,
                               .members = ARENA_ARRAY(walk->scratch, struct level_member, count)};
    VECTOR_RESERVE(walk->scratch, walker.exits, 1U);
    for (uint32_t i = 0; i < count; i++)
        walker.members[i] = (struct level_member){.first_inner = NONE};
    /* Last block first, so that a loop's members are all there when its header comes. */
    for (uint32_t i = count, outermost = NONE; i-- > 0;) {
        uint32_t block = cfg->order[first + i], around = cfg_loop_around(cfg, block);
        if (cfg_heads_loop(cfg, block))
            walk_loop(&walker, block);
        uint32_t *members = around == NONE ? &outermost : &member_of(&walker, around)->first_inner;
        walker.members[i].next = *members;
        *members = block;
    }
    uint32_t first_exit = walker.exits.count;
    walk_level(&walker, NONE, root);
    for (uint32_t i = first_exit; i < walker.exits.count && walk->fuel > 0; i++)
        cost_keep(BOTH_EXTREMES, walker.exits.at[i].to == RETURNED ? returning : discarding,
                  &walker.exits.at[i].cost);
    return walk->fuel > 0;
}
