#include "analysis/loops/trips.h"

#include "analysis/loops/bounded_counter.h"
#include "analysis/loops/counter.h"

static struct trip_range trips_until_part(struct trip_search *search, struct goal goal)
{
    if (solution_is_constant(search->solution, goal.node)) {
        uint64_t trips =
            solution_equals(search->solution, goal.node, goal.value) ? 0 : COUNT_UNKNOWN;
        return (struct trip_range){trips, trips};
    }
    struct trip_range trips = counter_trips(search, goal);
    if (search->ranges && trips.least != trips.most)
        trips = trips_intersect(trips, bounded_counter_trips(search, goal));
    return trips;
}

struct trip_range trips_until(struct trip_search *search, struct goal goal)
{
    struct goals goals;
    goals_find(&goals, search->solution, goal);
    struct trip_range first = {goals.is_complete ? COUNT_UNKNOWN : 0, COUNT_UNKNOWN};
    for (unsigned i = 0; i < goals.count; i++) {
        struct trip_range part = trips_until_part(search, goals.at[i]);
        first.least = count_min(first.least, part.least);
        first.most = count_min(first.most, part.most);
    }
    return first;
}

uint64_t trips_before(struct trip_search *search, uint32_t predicate)
{
    struct guards guards = {0};
    uint64_t trips = 0;
    guards_add_path(&guards, search->solution, predicate,
                    search->solution->graph->cfg.blocks.at[search->header].predicate);
    for (unsigned i = 0; i < guards.count; i++)
        trips = count_max(trips, trips_until(search, guards.at[i]).least);
    return trips;
}
