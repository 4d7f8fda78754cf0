/* What the parts of the search for paths share. */
#ifndef ANALYSIS_PATHS_WALK_H
#define ANALYSIS_PATHS_WALK_H

#include "analysis/lanes/uniformity.h"
#include "analysis/paths/path_cost.h"

struct path_block {
    struct path_cost *cost; /* NULL for none */
    uint32_t shortcut;      /* where its branch's ways meet, if nothing counts on them; else 0 */
    bool demotes;
    bool is_compound; /* its test holds a `break`, as `i < n && !hit` does */
    /* The blocks from this one up to that rank are walked once for each of so many cases. */
    uint32_t case_count, last_case_rank;
    uint32_t nan_cases; /* a bit for each that only a NaN brings about: no shortest path has one */
};

struct path_walk {
    const struct view *view;
    const struct cfg *cfg;   /* that it is counted in */
    struct uniformity lanes; /* its graph also tells the values of conditions */
    struct arena *scratch;
    struct path_block *blocks;
    uint32_t *ruled_out; /* by edge, a bit for each case in which it is not taken */
    bool runs_twice;     /* each loop of unknown count does, unless a lane breaks out */
    int64_t fuel;
};

static inline struct path_cost *cost_of_block(struct path_walk *walk, uint32_t index)
{
    struct path_block *block = &walk->blocks[index];
    if (!block->cost)
        block->cost = ARENA_ZEROED(walk->scratch, struct path_cost, 1);
    return block->cost;
}

/* chains.c: gives the blocks their depths. `issues` is by site, of the graph as it was walked. */
void find_depths(struct path_walk *walk, const struct graph *graph, const bool *issues);

/* cases.c */
void find_cases(struct path_walk *walk);
/* From then on the walk has `runs_twice`. */
void assume_loops_run(struct path_walk *walk);

/* walk.c: adds a root's paths to those two. False if the fuel runs out. */
bool add_root_paths(struct path_walk *walk, uint32_t root, struct path_cost *returning,
                    struct path_cost *discarding);

#endif
