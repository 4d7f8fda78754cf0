#include "translate/remarks.h"

static const char *const limits[] = {
    [LIMIT_OPERAND] = "an operand comes from a function or loop that is too large to expand, so it "
                      "may fold or merge in a driver",
    [LIMIT_LOOP] = "its loop is too large to unroll, so one instruction stands for all iterations",
    [LIMIT_RESOURCES] = "it is used with too many resources to list",
    [LIMIT_FUNCTION] = "its function is too large to inline everywhere, so one instruction, with a "
                       "full dmask, stands for the callers that are not shown",
    [LIMIT_TANGLE] = "its function has a loop with several entries, so nothing there is unrolled, "
                     "and no constant rules out a branch",
    [LIMIT_VARIABLES] = "the module is too intricate to follow its variables: dmask may be wider, "
                        "and resources and counts unknown",
};

static const struct {
    unsigned advice;
    struct spv2mimg_remark remark;
} advice_remarks[] = {
    {ADVICE_IMAGE_DIFFERS,
     {"nonuniform-missing",
      "the image's index differs between lanes, but lacks NonUniform, so all lanes may use one "
      "lane's image: wrap the index in nonuniformEXT() or NonUniformResourceIndex()",
      true, NULL, NULL}},
    {ADVICE_SAMPLER_DIFFERS,
     {"nonuniform-missing",
      "the sampler's index differs between lanes, but lacks NonUniform, so all lanes may use one "
      "lane's sampler: wrap the index in nonuniformEXT() or NonUniformResourceIndex()",
      true, NULL, NULL}},
    {ADVICE_DIVERGENT_DERIVATIVES,
     {"divergent-derivatives",
      "the coordinates are computed under a per-pixel branch, so the implicit lod is undefined: "
      "use textureLod, or textureGrad with derivatives from before the branch",
      false, NULL, NULL}},
    {ADVICE_DIVERGENT_GRADIENTS,
     {"divergent-derivatives",
      "an operand comes from a derivative that is taken under a per-pixel branch, of a value that "
      "is computed there, so it is undefined: take the derivative before the branch",
      false, NULL, NULL}},
    {ADVICE_AFTER_KILL,
     {"derivatives-after-kill",
      "it needs the derivatives of a value that is computed after a discard, which may have ended "
      "the neighbouring pixels: use demote instead",
      false, NULL, NULL}},
    {ADVICE_NEEDLESS_GRADIENTS,
     {"needless-gradients",
      "the gradients are the coordinates' own derivatives: texture() selects the same lod with "
      "fewer address dwords",
      false, NULL, NULL}},
    {ADVICE_GATHER_POSSIBLE,
     {"gather-possible",
      "this and three more fetches read one channel of a 2x2 footprint: one textureGather at "
      "(texel + 1) / size gives all four, as .wzxy",
      false, NULL, NULL}},
    {ADVICE_LOOP_INVARIANT,
     {"loop-invariant",
      "every iteration of the loop around it reads the same texel: read it once, before the loop, "
      "since not every driver moves it there",
      false, NULL, NULL}},
    {ADVICE_MERGED_INVARIANT,
     {"loop-invariant",
      "every iteration of the loop around it reads the same texel. A driver that unrolls the loop "
      "reads it once: move it before the loop, so as not to depend on that",
      false, NULL, NULL}},
};

static void remark_on_advice(struct plan *plan, unsigned advice)
{
    if (advice & ADVICE_IMAGE_DIFFERS) /* a combined sampler comes with its image */
        advice &= ~(unsigned)ADVICE_SAMPLER_DIFFERS;
    if (advice & ADVICE_DIVERGENT_DERIVATIVES)
        advice &= ~(unsigned)ADVICE_DIVERGENT_GRADIENTS;
    if (advice & (ADVICE_DIVERGENT_DERIVATIVES | ADVICE_DIVERGENT_GRADIENTS))
        advice &= ~(unsigned)ADVICE_AFTER_KILL;
    if (advice & ADVICE_LOOP_INVARIANT) /* some caller's loop stays rolled */
        advice &= ~(unsigned)ADVICE_MERGED_INVARIANT;
    for (size_t i = 0; advice && i < sizeof advice_remarks / sizeof *advice_remarks; i++) {
        const struct spv2mimg_remark *remark = &advice_remarks[i].remark;
        if (advice & advice_remarks[i].advice)
            (remark->warning ? plan_warn : plan_remark)(plan, remark->name, remark->text);
    }
}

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
    if (facts->advice & ADVICE_BRANCHED_IN_LOOP)
        plan_remark(
            plan, "divergent-sample",
            "under a per-pixel branch inside a loop, each iteration waits for its own sample");
    if (facts->original_id)
        plan_remark(plan, "duplicate-sample",
                    arena_format(plan->arena, "the same sample was already made %s%u",
                                 facts->original_line ? "on line " : "as %",
                                 facts->original_line ? facts->original_line : facts->original_id));
    remark_on_advice(plan, facts->advice);
    if (facts->limit)
        plan_remark(plan, "analysis-limited", limits[facts->limit]);
}
