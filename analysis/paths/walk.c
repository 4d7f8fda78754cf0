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

#include "analysis/paths/threading.h"

/* Where a way can lead, besides a block. */
#define RETURNED (NONE - 1)
#define DISCARDED (NONE - 2)

struct way {
    uint32_t from, to;
    struct path_cost cost;
};

/* Ranks in rising order. Lists share their tails. */
struct waiting {
    uint32_t rank;
    const struct waiting *next;
};

struct level_member {
    struct path_cost before;       /* from the start of the level */
    const struct waiting *waiting; /* the later members at which lanes may wait meanwhile */
    uint32_t next;                 /* in the level, or NONE */
    uint32_t first_inner;          /* of a loop: the member after its header */
    uint32_t first_exit, end_exit; /* of a loop */
};

struct walker {
    struct path_walk *walk;
    const struct cfg *cfg;
    struct level_member *members; /* by rank */
    uint32_t *destinations;       /* by edge, after threading; NONE if not taken */
    VECTOR(struct way) ways;      /* out of the current member */
    VECTOR(struct way) exits;     /* of each level so far, with their costs from its start */
    index_vector ranks;           /* for merging lists */
    uint32_t level;               /* a header, or NONE */
    struct path_cost iteration;   /* to the level's back edge */
    uint32_t latch;
};

static struct level_member *member_of(const struct walker *walker, uint32_t block)
{
    return &walker->members[walker->cfg->blocks.at[block].rank];
}

static bool is_later_member(const struct walker *walker, uint32_t to)
{
    return to < DISCARDED && cfg_loop_around(walker->cfg, to) == walker->level;
}

/* The ways out of a member */

static bool is_free(const struct path_walk *walk, uint32_t block)
{
    bool free = !walk->demotes[block];
    for (unsigned m = 0; m < PATH_MEASURES; m++)
        free &= !walk->in_block[block].longest[m].if_once;
    return free;
}

/* The edges of later blocks have theirs. */
static uint32_t find_destination(const struct walker *walker, uint32_t index)
{
    const struct path_walk *walk = walker->walk;
    const struct edge *edge = &walker->cfg->edges.at[index];
    /* Among variants too, a loop has the count that the constants give it. */
    if (edge->shortens_loop || !walk->executions->blocks[edge->to].runs.most)
        return NONE;
    uint32_t loop = walker->cfg->blocks.at[edge->to].loop;
    bool counts_trips = loop != NONE && walk->executions->loops[loop].test == edge->to;
    uint32_t next = !counts_trips && is_free(walk, edge->to)
                        ? edge_forced_by(walk->uniformity.graph, index)
                        : NONE;
    return next == NONE || walker->destinations[next] == NONE ? edge->to
                                                              : walker->destinations[next];
}

static void add_way(struct walker *walker, uint32_t from, uint32_t to, const struct path_cost *cost)
{
    VECTOR_PUSH(walker->walk->scratch, walker->ways, (struct way){from, to, *cost});
}

/* Returns whether the lanes can part. */
static bool list_ways_of_block(struct walker *walker, uint32_t block)
{
    struct path_walk *walk = walker->walk;
    const struct path_cost *cost = &walk->in_block[block];
    FOR_EACH_OUT_EDGE(e, walker->cfg, block) {
        if (walker->destinations[e] != NONE)
            add_way(walker, block, walker->destinations[e], cost);
    }
    bool divergent = walker->ways.count > 1 && branch_is_divergent(&walk->uniformity, block);
    if (!walker->ways.count)
        add_way(walker, block,
                walker->cfg->blocks.at[block].end == ENDS_IN_RETURN ? RETURNED : DISCARDED, cost);
    /* Where in its block it comes is not known, so nothing there is sure to run before it. */
    if (walk->demotes[block])
        add_way(walker, block, DISCARDED, &(struct path_cost){0});
    return divergent;
}

static bool list_ways_of_loop(struct walker *walker, uint32_t header)
{
    const struct level_member *loop = member_of(walker, header);
    for (uint32_t i = loop->first_exit; i < loop->end_exit; i++)
        add_way(walker, header, walker->exits.at[i].to, &walker->exits.at[i].cost);
    return walker->ways.count > 1 && loop_is_divergent(&walker->walk->uniformity, header);
}

/* Waiting lanes */

static const struct waiting *prepend(struct walker *walker, uint32_t rank,
                                     const struct waiting *list)
{
    struct waiting *first = ARENA_ARRAY(walker->walk->scratch, struct waiting, 1);
    *first = (struct waiting){rank, list};
    return first;
}

/* A list that has all the ranks is not copied. */
static const struct waiting *unite(struct walker *walker, const struct waiting *a,
                                   const struct waiting *b)
{
    const struct waiting *whole_a = a, *whole_b = b;
    bool a_has_all = true, b_has_all = true;
    walker->ranks.count = 0;
    while (a && b && a != b && walker->walk->fuel-- > 0) {
        uint32_t rank = (uint32_t)count_min(a->rank, b->rank);
        VECTOR_PUSH(walker->walk->scratch, walker->ranks, rank);
        a_has_all &= a->rank == rank;
        b_has_all &= b->rank == rank;
        a = a->rank == rank ? a->next : a;
        b = b->rank == rank ? b->next : b;
    }
    if (a_has_all && (a || !b))
        return whole_a;
    if (b_has_all && (b || !a))
        return whole_b;
    const struct waiting *both = a ? a : b;
    while (walker->ranks.count)
        both = prepend(walker, walker->ranks.at[--walker->ranks.count], both);
    return both;
}

static const struct waiting *with_target(struct walker *walker, const struct waiting *waiting,
                                         uint32_t to)
{
    if (!is_later_member(walker, to))
        return waiting;
    return unite(walker, waiting, prepend(walker, walker->cfg->blocks.at[to].rank, NULL));
}

static void send_wave(struct walker *walker, const struct waiting *targets,
                      const struct path_cost *cost)
{
    if (!targets)
        return;
    struct level_member *next = member_of(walker, walker->cfg->order[targets->rank]);
    cost_keep_longer(&next->before, cost);
    next->waiting = unite(walker, next->waiting, targets->next);
}

/* Levels */

static void send_lane(struct walker *walker, const struct way *way)
{
    if (way->to == walker->level) {
        cost_keep_extremes(&walker->iteration, &way->cost);
        walker->latch = way->from;
    } else if (is_later_member(walker, way->to)) {
        cost_keep_shorter(&member_of(walker, way->to)->before, &way->cost);
    } else {
        VECTOR_PUSH(walker->walk->scratch, walker->exits, *way);
    }
}

static void pass_member(struct walker *walker, uint32_t block)
{
    const struct level_member *member = member_of(walker, block);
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
            cost_keep_longer(&all_ways, &way->cost);
        } else {
            send_wave(walker, with_target(walker, member->waiting, way->to), &way->cost);
        }
    }
    if (divergent)
        send_wave(walker, all_targets, &all_ways);
}

/* Adds its exits. `start` is its header, or the root. */
static void walk_level(struct walker *walker, uint32_t level, uint32_t start, uint32_t others)
{
    walker->level = level;
    walker->iteration = cost_of_no_path();
    member_of(walker, start)->before = (struct path_cost){0};
    pass_member(walker, start);
    for (uint32_t b = others; b != NONE && walker->walk->fuel > 0; b = member_of(walker, b)->next)
        if (cost_has_path(&member_of(walker, b)->before))
            pass_member(walker, b);
    member_of(walker, start)->before = cost_of_no_path();
}

static bool follows_test(const struct walker *walker, uint32_t test, uint32_t block)
{
    return test != NONE && test != block && cfg_dominates(walker->cfg, test, block);
}

/* An exit's cost so far is that of the last iteration. */
static void add_earlier_iterations(const struct walker *walker, struct way *exit)
{
    struct loop_trips trips = walker->walk->executions->loops[walker->level];
    bool at_test = trips.test == NONE || trips.test == exit->from;
    /* Only among variants does the body of an empty loop run. It counts once, as a branch does. */
    if (follows_test(walker, trips.test, walker->latch))
        trips.most = count_max(trips.most, 1);
    if (follows_test(walker, trips.test, exit->from) && trips.most && trips.most != COUNT_UNKNOWN)
        trips.most--;
    struct path_cost whole = walker->iteration;
    if (trips.most == COUNT_UNKNOWN) { /* the last iteration is one of the unknown number */
        cost_keep_longer(&whole, &exit->cost);
        memset(exit->cost.longest, 0, sizeof exit->cost.longest);
    }
    whole = cost_repeated(&whole, at_test ? trips.least : 0, trips.most);
    cost_append(&exit->cost, &whole);
}

static void walk_loop(struct walker *walker, uint32_t header)
{
    struct level_member *loop = member_of(walker, header);
    loop->first_exit = walker->exits.count;
    walk_level(walker, header, header, loop->first_inner);
    if (walker->exits.count == loop->first_exit) /* an endless loop has a cost too */
        VECTOR_PUSH(walker->walk->scratch, walker->exits,
                    (struct way){header, DISCARDED, walker->iteration});
    loop->end_exit = walker->exits.count;
    for (uint32_t i = loop->first_exit; i < loop->end_exit; i++)
        if (cost_has_path(&walker->iteration))
            add_earlier_iterations(walker, &walker->exits.at[i]);
}

/* Last block first, so that a loop's members are all there when its header comes. */
static void walk_loops(struct walker *walker, uint32_t root)
{
    const struct cfg *cfg = walker->cfg;
    uint32_t outermost = NONE;
    for (uint32_t rank = cfg->blocks.at[root].last_rank + 1;
         rank-- > cfg->blocks.at[root].rank && walker->walk->fuel > 0;) {
        uint32_t block = cfg->order[rank];
        FOR_EACH_OUT_EDGE(e, cfg, block)
            walker->destinations[e] = find_destination(walker, e);
        if (cfg_heads_loop(cfg, block))
            walk_loop(walker, block);
        uint32_t around = cfg_loop_around(cfg, block);
        uint32_t *first = around == NONE ? &outermost : &member_of(walker, around)->first_inner;
        member_of(walker, block)->next = *first;
        *first = block;
    }
}

static void walk_root(struct walker *walker, uint32_t root, struct root_paths *paths)
{
    walk_loops(walker, root);
    if (walker->walk->fuel <= 0)
        return;
    uint32_t first_exit = walker->exits.count;
    walk_level(walker, NONE, root, member_of(walker, root)->next);
    *paths = (struct root_paths){cost_of_no_path(), cost_of_no_path()};
    for (uint32_t i = first_exit; i < walker->exits.count; i++) {
        const struct way *exit = &walker->exits.at[i];
        cost_keep_extremes(exit->to == RETURNED ? &paths->returning : &paths->discarding,
                           &exit->cost);
    }
}

bool walk_roots(struct path_walk *walk, struct root_paths *paths)
{
    const struct cfg *cfg = &walk->executions->graph->cfg;
    if (cfg->irreducible)
        return false;
    struct walker walker = {.walk = walk,
                            .cfg = cfg,
                            .members =
                                ARENA_ARRAY(walk->scratch, struct level_member, cfg->reached),
                            .destinations = ARENA_ARRAY(walk->scratch, uint32_t, cfg->edges.count)};
    for (uint32_t e = 0; e < cfg->edges.count; e++)
        walker.destinations[e] = NONE;
    for (uint32_t rank = 0; rank < cfg->reached; rank++)
        walker.members[rank] =
            (struct level_member){.before = cost_of_no_path(), .first_inner = NONE};
    for (uint32_t r = 0; r < cfg->roots.count; r++)
        walk_root(&walker, cfg->roots.at[r], &paths[r]);
    return walk->fuel > 0;
}
