#include "translate/remarks.h"

static const char *const limits[] = {
    [LIMIT_OPERAND] = "an operand comes from a function or loop that is too large to expand, so it "
                      "may fold or merge in a driver",
    [LIMIT_LOOP] = "its loop is too large to unroll, so one instruction stands for all iterations",
    [LIMIT_FUNCTION] = "its function is too large to inline everywhere, so one instruction stands "
                       "for the callers that are not shown",
    [LIMIT_RESOURCES] = "it is used with too many resources to list",
    [LIMIT_EXPANSION] = "the module is too intricate to expand, so it is analysed as at -O1",
    [LIMIT_VARIABLES] = "the module is too intricate to follow its variables: dmask may be wider, "
                        "and resources and counts unknown",
};

void remark_on_facts(struct plan *plan, const struct facts *facts)
{
    const struct access *access = plan->access;
    if (access->nonuniform_image || access->nonuniform_sampler)
        plan_remark(
            plan, "waterfall",
            arena_format(
                plan->arena,
                "the %s is non-uniform: it needs a loop over the different ones in the wave",
                access->nonuniform_image ? "image" : "sampler"));
    if (facts->misplaced_nonuniform)
        plan_warn(plan, "nonuniform-misplaced",
                  "NonUniform is on the index, but not on the value that this operation takes: a "
                  "driver may leave out the loop");
    if (facts->callers_differ)
        plan_remark(plan, "callers-differ",
                    arena_format(plan->arena, "callers differ: %s", facts->callers_differ));
    if (facts->branched_in_loop)
        plan_remark(
            plan, "divergent-sample",
            "under a per-pixel branch inside a loop, each iteration waits for its own sample");
    if (facts->original_id)
        plan_remark(plan, "duplicate-sample",
                    arena_format(plan->arena, "the same sample was already made %s%u",
                                 facts->original_line ? "on line " : "as %",
                                 facts->original_line ? facts->original_line : facts->original_id));
    if (facts->limit)
        plan_remark(plan, "analysis-limited", limits[facts->limit]);
}
