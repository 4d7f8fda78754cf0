#include "translate/operation.h"

#include <stdlib.h>

#include "analysis/facts.h"
#include "translate/describe.h"
#include "translate/routine/routine.h"

/* NOLINTNEXTLINE(misc-redundant-expression): that they are equal is the point */
_Static_assert(SPV2MIMG_UNKNOWN == COUNT_UNKNOWN && SPV2MIMG_SATURATED == COUNT_SATURATED,
               "counts are handed out as they are");

static const uint8_t kinds[] = {
    [ACCESS_SAMPLE] = SPV2MIMG_SAMPLE,
    [ACCESS_GATHER] = SPV2MIMG_GATHER,
    [ACCESS_LOAD] = SPV2MIMG_LOAD,
    [ACCESS_STORE] = SPV2MIMG_STORE,
    [ACCESS_ATOMIC] = SPV2MIMG_ATOMIC,
    [ACCESS_FRAGMENT_MASK] = SPV2MIMG_LOAD,
    [ACCESS_QUERY_LOD] = SPV2MIMG_LOD_QUERY,
    [ACCESS_QUERY_SIZE] = SPV2MIMG_SIZE_QUERY,
    [ACCESS_QUERY_LEVELS] = SPV2MIMG_SIZE_QUERY,
    [ACCESS_QUERY_SAMPLES] = SPV2MIMG_SIZE_QUERY,
    [ACCESS_FOREIGN] = SPV2MIMG_OTHER,
};

static const uint8_t uses[] = {
    [SITE_USED] = SPV2MIMG_USED,
    [SITE_UNREAD] = SPV2MIMG_UNREAD,
    [SITE_UNCALLED] = SPV2MIMG_UNCALLED,
    [SITE_RULED_OUT] = SPV2MIMG_RULED_OUT,
    [SITE_SPECIALIZED_OUT] = SPV2MIMG_SPECIALIZED_OUT,
};

enum spv2mimg_status status_of_problem(enum problem_kind kind)
{
    static const uint8_t statuses[] = {
        [PROBLEM_NONE] = SPV2MIMG_OK,
        [PROBLEM_NOT_SPIRV] = SPV2MIMG_NOT_SPIRV,
        [PROBLEM_MALFORMED] = SPV2MIMG_MALFORMED,
        [PROBLEM_UNSUPPORTED] = SPV2MIMG_UNSUPPORTED,
        [PROBLEM_TOO_LARGE] = SPV2MIMG_TOO_LARGE,
        [PROBLEM_NO_ENTRY] = SPV2MIMG_NO_ENTRY,
        [PROBLEM_BAD_SPEC] = SPV2MIMG_BAD_ARGUMENT,
    };
    return statuses[kind];
}

static int compare_resources(const void *left, const void *right)
{
    const struct spv2mimg_resource *a = left, *b = right;
    if (a->set != b->set)
        return a->set < b->set ? -1 : 1;
    if (a->binding != b->binding)
        return a->binding < b->binding ? -1 : 1;
    return a->id < b->id ? -1 : a->id > b->id;
}

static struct spv2mimg_resource describe_share(const struct operation_request *request,
                                               const struct share *share)
{
    const struct module *module = request->analysis->graph.module;
    const struct note *note = module_note(module, share->variable);
    struct runs chosen = facts_share_runs(request->analysis, request->site, share, CHOSEN);
    struct runs variant = facts_share_runs(request->analysis, request->site, share, VARIANT);
    return (struct spv2mimg_resource){
        .name = module_text(module, note->name),
        .id = share->variable,
        .has_set = note->set,
        .has_binding = note->binding,
        .set = note->set ? module->words[note->set] : 0,
        .binding = note->binding ? module->words[note->binding] : 0,
        .executions = chosen.most,
        .executions_if_never = chosen.if_never,
        .executions_if_once = chosen.if_once,
        .variant_executions = variant.most,
        .variant_if_never = variant.if_never,
        .variant_if_once = variant.if_once,
    };
}

static bool is_combined(const struct module *module, uint32_t variable)
{
    const uint32_t *type = module_type(module, variable);
    if (inst_op(type) == SpvOpTypePointer)
        type = module_def(module, type[3]);
    /* An element's type comes before its array's, unless the module has a cycle. */
    while ((inst_op(type) == SpvOpTypeArray || inst_op(type) == SpvOpTypeRuntimeArray) &&
           module_def(module, type[2]) < type && module_def(module, type[2]) != no_inst)
        type = module_def(module, type[2]);
    return inst_op(type) == SpvOpTypeSampledImage;
}

/* A variable that only a dead call passes is left out, unless the operation is dead too. */
static const struct spv2mimg_resource *const *
list_resources(const struct operation_request *request, const struct facts *facts,
               struct handle handle, bool samplers, size_t *count)
{
    const struct resources *resources = &request->analysis->resources;
    const struct resource_set *set = &resources->sets.at[handle.set];
    struct spv2mimg_resource *all =
        ARENA_ARRAY(request->arena, struct spv2mimg_resource, set->count);
    const struct spv2mimg_resource **list =
        ARENA_ARRAY(request->arena, const struct spv2mimg_resource *, set->count);
    for (uint32_t i = 0; i < set->count; i++) {
        const struct share *share = &resources->shares.at[set->first + i];
        if (samplers && is_combined(request->analysis->graph.module, share->variable))
            continue;
        all[*count] = describe_share(request, share);
        list[*count] = &all[*count];
        *count += all[*count].variant_executions || !facts->variant_runs.most;
    }
    if (*count > 1)
        qsort(all, *count, sizeof *all, compare_resources);
    return list;
}

static void describe_site(const struct operation_request *request, const struct facts *facts,
                          struct spv2mimg_operation *operation)
{
    const struct module *module = request->analysis->graph.module;
    const struct site *site = &module->sites.at[request->site];
    const uint32_t *inst = facts->op.inst;
    const char *opcode = grammar_name(inst_op(inst));
    bool has_result = inst_length(inst) > 2 && module_def(module, inst[2]) == inst;
    *operation = (struct spv2mimg_operation){
        .opcode = *opcode ? opcode : arena_format(request->arena, "Op%u", inst_op(inst)),
        .operands = image_operand_names(&facts->op),
        .shape = facts->op.has_shape ? image_shape_name(&facts->op) : NULL,
        .kind = kinds[facts->op.access.action],
        .id = has_result ? inst[2] : 0,
        .word = site->word,
        .function = module_text(module, module->functions.at[site->function].name),
        .file = source_file_name(module, site->file),
        .line = site->line,
        .source = sources_line(request->sources, module, site->file, site->line),
        .status = status_of_problem(facts->op.problem.kind),
        .error = facts->op.problem.text,
        .use = uses[facts->use],
        .specialized = facts->specialized,
        .executions = facts->frequency.runs.most,
        .executions_if_never = facts->frequency.runs.if_never,
        .executions_if_once = facts->frequency.runs.if_once,
        .variant_executions = facts->variant_runs.most,
        .variant_if_never = facts->variant_runs.if_never,
        .variant_if_once = facts->variant_runs.if_once,
        .loop_depth = facts->frequency.loop_depth,
        .unknown_loops = facts->frequency.unknown_loops,
        .under_branch = facts->frequency.under_branch,
    };
    struct site_handles handles = request->analysis->resources.sites[request->site];
    operation->resources =
        list_resources(request, facts, handles.image, false, &operation->resource_count);
    if (access_has_sampler(&facts->op.access) && handles.sampler.set != handles.image.set)
        operation->samplers =
            list_resources(request, facts, handles.sampler, true, &operation->sampler_count);
}

static void remark_on_original(struct plan *plan, const struct module *module, uint32_t original)
{
    const struct site *site = &module->sites.at[original];
    plan_remark(plan, "duplicate-sample",
                arena_format(plan->arena, "the same sample was already made %s%u",
                             site->line ? "on line " : "as %",
                             site->line ? site->line : module->words[site->word + 2]));
}

static void remark_on_facts(struct plan *plan, const struct facts *facts, bool coarse)
{
    const struct access *access = plan->access;
    if (access->nonuniform_image || access->nonuniform_sampler)
        plan_remark(plan, "waterfall",
                    !access->nonuniform_image
                        ? "the sampler is non-uniform: it needs a loop over "
                          "the different ones in the wave"
                        : "the image is non-uniform: it needs a loop over the "
                          "different ones in the wave");
    if (facts->misplaced_nonuniform)
        plan_warn(plan, "nonuniform-misplaced",
                  "NonUniform is on the index, but not on the value that this operation takes: a "
                  "driver may leave out the loop");
    if (facts->callers_differ)
        plan_remark(plan, "callers-differ",
                    arena_format(plan->arena, "callers differ: %s", facts->callers_differ));
    if (facts->branched_in_loop)
        plan_remark(plan, "divergent-sample",
                    "under a per-pixel branch inside a loop, each round waits for its own sample");
    if (facts->original != NONE)
        remark_on_original(plan, facts->op.module, facts->original);
    if (coarse)
        plan_remark(plan, "analysis-limited",
                    "the module is too intricate to follow its variables: dmask may be wider, and "
                    "resources and counts unknown");
}

static void list_remarks(const struct plan *plan, struct spv2mimg_operation *operation)
{
    struct spv2mimg_remark *all =
        ARENA_ARRAY(plan->arena, struct spv2mimg_remark, plan->remark_count);
    const struct spv2mimg_remark **list =
        ARENA_ARRAY(plan->arena, const struct spv2mimg_remark *, plan->remark_count);
    for (unsigned i = 0; i < plan->remark_count; i++) {
        all[i] = plan->remark[i];
        list[i] = &all[i];
    }
    operation->remarks = list;
    operation->remark_count = plan->remark_count;
}

void operation_translate(const struct operation_request *request,
                         struct spv2mimg_operation *operation)
{
    struct facts facts;
    facts_gather(&facts, request->analysis, request->site, request->arena);
    describe_site(request, &facts, operation);
    if (operation->status)
        return;

    struct plan plan;
    plan.target = request->target;
    plan.access = &facts.op.access;
    plan.options = request->options;
    plan.arena = request->arena;
    if (!plan_make(&plan)) {
        operation->status = SPV2MIMG_UNSUPPORTED;
        operation->error = plan.refusal;
        return;
    }
    operation->specialized |=
        (facts.specialized_a16 && (plan.a16 || plan.g16)) || (facts.specialized_d16 && plan.d16);
    operation->waterfall = plan.access->nonuniform_image || plan.access->nonuniform_sampler;
    remark_on_facts(&plan, &facts, request->analysis->coarse);
    list_remarks(&plan, operation);
    describe_plan(&plan, operation);
    if (request->options & SPV2MIMG_ROUTINES)
        operation->routine = routine_build(&plan);
    if (request->options & SPV2MIMG_EXPAND && operation->variant_executions &&
        (operation->use == SPV2MIMG_USED || operation->use == SPV2MIMG_SPECIALIZED_OUT)) {
        struct spv2mimg_operation *instance =
            ARENA_ARRAY(request->arena, struct spv2mimg_operation, 1);
        const struct spv2mimg_operation **list =
            ARENA_ARRAY(request->arena, const struct spv2mimg_operation *, 1);
        *instance = *operation;
        list[0] = instance;
        operation->instances = list;
        operation->instance_count = 1;
    }
}
