#include "translate/cost.h"

#include "analysis/paths.h"
#include "translate/levels.h"

enum measure { INSTRUCTIONS, ADDRESS_DWORDS, DATA_DWORDS, WATERFALL_LOOPS, MEASURE_COUNT };
_Static_assert((int)MEASURE_COUNT == PATH_MEASURES, "each measure has its paths");

/* Drivers answer these from the descriptor. */
static bool queries_size(const struct access *access)
{
    return access->action == ACCESS_QUERY_SIZE || access->action == ACCESS_QUERY_LEVELS ||
           access->action == ACCESS_QUERY_SAMPLES;
}

static struct site_weight weigh(const struct request *request, const struct facts *facts)
{
    const struct access *access = &facts->access;
    struct site_weight weight = {{0}};
    struct plan plan;
    if (facts->problem.kind || facts->merged_into != NO_OPERATION || queries_size(access) ||
        !operation_plan(request, facts, &plan))
        return weight;
    for (unsigned i = 0; i < plan.step_count; i++) {
        weight.of[INSTRUCTIONS]++;
        weight.of[ADDRESS_DWORDS] += plan.step[i].layout.address_dwords;
        weight.of[DATA_DWORDS] += plan.step[i].layout.data_dwords;
        weight.of[WATERFALL_LOOPS] = access->nonuniform_image || access->nonuniform_sampler;
    }
    return weight;
}

static const struct site_weight *weigh_instances(const struct request *request)
{
    struct site_weight *weights =
        ARENA_ZEROED(request->arena, struct site_weight, paths_site_count(request->analysis));
    for (uint32_t operation = 0; operation < request->operation_count; operation++)
        for (uint32_t i = facts_instance_count(request->analysis, operation); i-- > 0;) {
            struct facts facts;
            facts_at_level(&facts, request, operation, i);
            if (facts_are_compiled(&facts))
                weights[facts.site] = weigh(request, &facts);
        }
    return weights;
}

static const struct spv2mimg_path *path_of(const struct spv2mimg_total *totals, struct arena *arena)
{
    struct spv2mimg_path *path = ARENA_ARRAY(arena, struct spv2mimg_path, 1);
    static const struct spv2mimg_total nothing = {0};
    *path = (struct spv2mimg_path){&totals[INSTRUCTIONS],
                                   &totals[ADDRESS_DWORDS],
                                   &totals[DATA_DWORDS],
                                   &totals[WATERFALL_LOOPS],
                                   &nothing,
                                   &nothing,
                                   &nothing};
    return path;
}

static const struct spv2mimg_path *shortest_of(const struct path_cost *cost, struct arena *arena)
{
    struct spv2mimg_total *totals = ARENA_ARRAY(arena, struct spv2mimg_total, MEASURE_COUNT);
    for (unsigned m = 0; m < MEASURE_COUNT; m++)
        totals[m] = (struct spv2mimg_total){.known = cost->shortest[m]};
    return path_of(totals, arena);
}

static const struct spv2mimg_path *longest_of(const struct path_cost *cost, struct arena *arena)
{
    struct spv2mimg_total *totals = ARENA_ARRAY(arena, struct spv2mimg_total, MEASURE_COUNT);
    for (unsigned m = 0; m < MEASURE_COUNT; m++) {
        struct path_total total = cost->longest[m];
        totals[m] = (struct spv2mimg_total){total.if_once - total.open, total.open, total.nesting};
    }
    return path_of(totals, arena);
}

void cost_find(const struct request *request, struct spv2mimg_cost *cost)
{
    struct module_paths paths =
        paths_find(request->analysis, weigh_instances(request), request->arena);
    cost->shortest = shortest_of(&paths.chosen, request->arena);
    cost->longest = longest_of(&paths.chosen, request->arena);
    cost->variant_shortest = shortest_of(&paths.variant, request->arena);
    cost->variant_shortest_if_once = cost->variant_shortest_kept = cost->variant_shortest;
    cost->variant_longest = longest_of(&paths.variant, request->arena);
}
