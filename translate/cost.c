#include "translate/cost.h"

#include "analysis/paths.h"
#include "translate/levels.h"

/* Drivers answer these from the descriptor. */
static bool queries_size(const struct access *access)
{
    return access->action == ACCESS_QUERY_SIZE || access->action == ACCESS_QUERY_LEVELS ||
           access->action == ACCESS_QUERY_SAMPLES;
}

static struct site_weight weigh(const struct request *request, const struct facts *facts)
{
    const struct access *access = &facts->access;
    struct site_weight weight = {.is_specialized_out = facts->use == SITE_SPECIALIZED_OUT};
    struct plan plan;
    if (facts->problem.kind || facts->merged_into != NO_OPERATION || queries_size(access) ||
        !operation_plan(request, facts, &plan))
        return weight;
    for (unsigned i = 0; i < plan.step_count; i++) {
        weight.of[PATH_INSTRUCTIONS]++;
        weight.of[PATH_ADDRESS_DWORDS] += plan.step[i].layout.address_dwords;
        weight.of[PATH_DATA_DWORDS] += plan.step[i].layout.data_dwords;
        weight.of[PATH_WATERFALL_LOOPS] = access->nonuniform_image || access->nonuniform_sampler;
    }
    /* An atomic reads and writes. */
    if (access->storage && plan.step_count)
        weight.of[PATH_TEXEL_BYTES] =
            (uint8_t)(access->format_bytes
                      << (access->action == ACCESS_ATOMIC && access->atomic > ATOMIC_STORE));
    return weight;
}

static const struct site_weight *weigh_instances(const struct request *request)
{
    struct site_weight *weights =
        ARENA_ZEROED(request->arena, struct site_weight, request->site_count);
    for (uint32_t operation = 0, count; operation < request->operation_count; operation++)
        for (const uint32_t *sites = facts_instances(request->analysis, operation, &count);
             count-- > 0;) {
            struct facts facts;
            facts_at_level(&facts, request, sites[count]);
            if (facts_are_compiled(&facts))
                weights[facts.site] = weigh(request, &facts);
        }
    return weights;
}

static const struct spv2mimg_path *path_of(const struct path_cost *cost, bool is_longest,
                                           struct arena *arena)
{
    struct spv2mimg_total *of = ARENA_ARRAY(arena, struct spv2mimg_total, PATH_MEASURES);
    for (unsigned m = 0; m < PATH_MEASURES; m++) {
        struct path_total total =
            is_longest ? cost->longest[m] : (struct path_total){.if_once = cost->shortest[m]};
        of[m] = (struct spv2mimg_total){total.if_once - total.open, total.open, total.nesting};
    }
    struct spv2mimg_path path = {&of[PATH_INSTRUCTIONS],   &of[PATH_ADDRESS_DWORDS],
                                 &of[PATH_DATA_DWORDS],    &of[PATH_WATERFALL_LOOPS],
                                 &of[PATH_DEPTH],          &of[PATH_TEXEL_BYTES],
                                 &of[PATH_BUFFER_ACCESSES]};
    return arena_copy(arena, &path, sizeof path);
}

void cost_find(const struct request *request, struct spv2mimg_cost *cost)
{
    struct arena *arena = request->arena;
    struct module_paths paths;
    paths_find(&paths, request->analysis, weigh_instances(request), arena);
    if (request->options & SPV2MIMG_LITERAL)
        paths.chosen = paths.variant;
    const struct spv2mimg_early_out **outs =
        ARENA_ARRAY(arena, const struct spv2mimg_early_out *, paths.early_outs.count);
    for (uint32_t i = 0; i < paths.early_outs.count; i++) {
        struct location at = paths.early_outs.at[i].location;
        struct spv2mimg_early_out out = {at.function, at.file, at.line,
                                         at.source,   at.word, paths.early_outs.at[i].discards};
        outs[i] = arena_copy(arena, &out, sizeof out);
    }
    *cost =
        (struct spv2mimg_cost){.shortest = path_of(&paths.chosen, false, arena),
                               .longest = path_of(&paths.chosen, true, arena),
                               .variant_shortest = path_of(&paths.variant, false, arena),
                               .variant_longest = path_of(&paths.variant, true, arena),
                               .variant_shortest_if_twice = path_of(&paths.if_twice, false, arena),
                               .variant_shortest_kept = path_of(&paths.kept, false, arena),
                               .early_outs = outs,
                               .early_out_count = paths.early_outs.count};
}
