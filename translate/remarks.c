#include "translate/remarks.h"

#include "translate/savings.h"

static const struct spv2mimg_remark kinds[] = {
#define REMARK(id, name, warning, fix) {name, NULL, warning, fix, NULL},
#include "translate/remarks.def"
#undef REMARK
};

static const char *const limits[] = {
    [LIMIT_OPERAND] = "its count or an operand may come from a function or loop that is too large "
                      "to expand, so a driver may know more",
    [LIMIT_LOOP] = "its loop is too large to unroll, so one instruction stands for all iterations",
    [LIMIT_RESOURCES] = "it is used with too many resources to list",
    [LIMIT_FUNCTION] = "its function is too large to inline everywhere, so one instruction, with a "
                       "full dmask, stands for the callers that are not shown",
    [LIMIT_TANGLE] = "its function has a loop with several entries, so nothing there is unrolled, "
                     "and no constant rules out a branch",
    [LIMIT_VARIABLES] = "the module is too intricate to follow its variables: dmask may be wider, "
                        "and resources and counts unknown",
};

/* Where two would say the same, the first is enough. */
static const struct {
    unsigned advice, unless;
    enum remark_kind kind;
    const char *text;
} advice_remarks[] = {
    {ADVICE_BRANCHED_IN_LOOP, 0, REMARK_DIVERGENT_SAMPLE,
     "under a per-pixel branch inside a loop, each iteration waits for its own sample"},
    {ADVICE_IMAGE_DIFFERS, 0, REMARK_NONUNIFORM_MISSING,
     "the image's index differs between lanes, but lacks NonUniform, so all lanes may use one "
     "lane's image"},
    {ADVICE_SAMPLER_DIFFERS, ADVICE_IMAGE_DIFFERS, REMARK_NONUNIFORM_MISSING,
     "the sampler's index differs between lanes, but lacks NonUniform, so all lanes may use one "
     "lane's sampler"},
    {ADVICE_DIVERGENT_DERIVATIVES, 0, REMARK_DIVERGENT_DERIVATIVES,
     "the coordinates are computed under a per-pixel branch, so the implicit lod is undefined"},
    {ADVICE_DIVERGENT_GRADIENTS, ADVICE_DIVERGENT_DERIVATIVES, REMARK_DIVERGENT_GRADIENTS,
     "an operand comes from a derivative that is taken under a per-pixel branch, of a value that "
     "is computed there, so it is undefined"},
    {ADVICE_AFTER_KILL, ADVICE_DIVERGENT_DERIVATIVES | ADVICE_DIVERGENT_GRADIENTS,
     REMARK_AFTER_KILL,
     "it needs the derivatives of a value that is computed after a discard, which may have ended "
     "the neighbouring pixels"},
    {ADVICE_NEEDLESS_GRADIENTS, 0, REMARK_NEEDLESS_GRADIENTS,
     "the gradients are the coordinates' own derivatives"},
    {ADVICE_LOOP_INVARIANT, 0, REMARK_LOOP_INVARIANT,
     "every iteration of the loop around it reads the same texel, and not every driver moves the "
     "read out"},
    {ADVICE_MERGED_INVARIANT, ADVICE_LOOP_INVARIANT, REMARK_MERGED_INVARIANT,
     "every iteration of the loop around it reads the same texel. A driver that unrolls the loop "
     "reads it once"},
};

static void remark_on_footprints(struct plan *plan, const struct footprint *footprint,
                                 bool has_more)
{
    static const struct {
        const char *taps, *need;
    } words[] = {
        [REMARK_GATHER_FETCHES] = {"fetches read one channel of", "with a sampler"},
        [REMARK_GATHER_CLAMPED] = {"clamped fetches read one channel of",
                                   "with a clamp-to-edge sampler"},
        [REMARK_GATHER_LIMITED] = {"clamped fetches read one channel of",
                                   "with a clamp-to-edge sampler if the clamp is to the edge"},
        [REMARK_GATHER_SAMPLES] = {"samples read one channel of", "unless they rely on filtering"},
        [REMARK_GATHER_COMPARES] = {"depth compares read",
                                    "but the shader then does the filtering"},
    };
    enum remark_kind kind = plan->access->operand[ROLE_DREF].count ? REMARK_GATHER_COMPARES
                            : access_filters(plan->access)         ? REMARK_GATHER_SAMPLES
                            : footprint->clamp & CLAMP_TO_LIMIT    ? REMARK_GATHER_LIMITED
                            : footprint->clamp                     ? REMARK_GATHER_CLAMPED
                                                                   : REMARK_GATHER_FETCHES;
    plan_remark(plan, kind,
                arena_format(plan->arena, "%u %s adjacent texels%s: %u gather%s would do, %s",
                             footprint->taps.count, words[kind].taps,
                             has_more ? ", in one of several footprints" : "", footprint->gathers,
                             footprint->gathers > 1 ? "s" : "", words[kind].need));
}

static void remark_on_facts(struct plan *plan, const struct facts *facts)
{
    const struct access *access = plan->access;
    if (access->nonuniform_image || access->nonuniform_sampler)
        plan_remark(
            plan, REMARK_WATERFALL,
            arena_format(
                plan->arena,
                "the %s is non-uniform: it needs a loop over the different ones in the wave",
                access->nonuniform_image ? "image" : "sampler"));
    if (facts->misplaced_nonuniform)
        plan_remark(plan, REMARK_NONUNIFORM_MISPLACED,
                    "NonUniform is on the index, but not on the value that this operation takes: a "
                    "driver may leave out the loop");
    if (facts->callers_differ)
        plan_remark(plan, REMARK_CALLERS_DIFFER,
                    arena_format(plan->arena, "callers differ: %s", facts->callers_differ));
    if (facts->original_id)
        plan_remark(plan, REMARK_DUPLICATE_SAMPLE,
                    arena_format(plan->arena, "the same sample was already made %s%u",
                                 facts->original_line ? "on line " : "as %",
                                 facts->original_line ? facts->original_line : facts->original_id));
    for (size_t i = 0; facts->advice && i < sizeof advice_remarks / sizeof *advice_remarks; i++)
        if (facts->advice & advice_remarks[i].advice && !(facts->advice & advice_remarks[i].unless))
            plan_remark(plan, advice_remarks[i].kind, advice_remarks[i].text);
    if (facts->limit)
        plan_remark(plan, REMARK_ANALYSIS_LIMITED, limits[facts->limit]);
}

void list_remarks(const struct request *request, const struct facts *facts,
                  const struct advised *advised, struct plan *plan,
                  struct spv2mimg_operation *operation)
{
    remark_on_facts(plan, facts);
    if (advised->footprints.count)
        remark_on_footprints(plan, advised->footprints.at[0], advised->footprints.count > 1);
    struct spv2mimg_remark *all =
        ARENA_ARRAY(plan->arena, struct spv2mimg_remark, plan->remark_count);
    const struct spv2mimg_remark **list =
        ARENA_ARRAY(plan->arena, const struct spv2mimg_remark *, plan->remark_count);
    for (unsigned i = 0; i < plan->remark_count; i++) {
        enum remark_kind kind = plan->remark[i].kind;
        all[i] = kinds[kind];
        all[i].text = plan->remark[i].text;
        /* A merged instance has no remarks, and nothing left to save. */
        all[i].saves = operation->instance_count && kind != REMARK_DUPLICATE_SAMPLE
                           ? saving_of_instances(operation, all[i].name, plan->arena)
                           : saving_find(request, facts, advised, plan, kind);
        list[i] = &all[i];
    }
    operation->remarks = list;
    operation->remark_count = plan->remark_count;
}
