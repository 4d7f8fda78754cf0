#include "translate/operation.h"

#include "translate/describe.h"
#include "translate/remarks.h"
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

/* Part of a list would pass for all of it, with shares that are too low. */
static struct resource_list complete_or_empty(struct resource_list list)
{
    return list.count && list.at[0].id == UNTRACED ? (struct resource_list){0} : list;
}

static const struct spv2mimg_resource *const *list_resources(struct arena *arena,
                                                             struct resource_list resources)
{
    struct spv2mimg_resource *all = ARENA_ARRAY(arena, struct spv2mimg_resource, resources.count);
    const struct spv2mimg_resource **list =
        ARENA_ARRAY(arena, const struct spv2mimg_resource *, resources.count);
    for (uint32_t i = 0; i < resources.count; i++) {
        const struct resource_use *use = &resources.at[i];
        all[i] = (struct spv2mimg_resource){
            .name = use->name,
            .id = use->id,
            .has_set = use->has_set,
            .has_binding = use->has_binding,
            .set = use->set,
            .binding = use->binding,
            .executions = use->runs.most,
            .executions_if_never = use->runs.if_never,
            .executions_if_once = use->runs.if_once,
            .variant_executions = use->variant_runs.most,
            .variant_if_never = use->variant_runs.if_never,
            .variant_if_once = use->variant_runs.if_once,
        };
        list[i] = &all[i];
    }
    return list;
}

static void describe_facts(const struct facts *facts, struct arena *arena,
                           struct spv2mimg_operation *operation)
{
    bool merged = facts->merged_into != NO_OPERATION;
    struct runs runs = facts->use == SITE_SPECIALIZED_OUT ? facts->variant_runs : facts->runs;
    struct cause_list causes = runs.most == COUNT_UNKNOWN ? facts->causes : (struct cause_list){0};
    struct resource_list images = complete_or_empty(facts->images),
                         samplers = complete_or_empty(facts->samplers);
    *operation = (struct spv2mimg_operation){
        .opcode = facts->opcode,
        .operands = facts->operands,
        .shape = facts->shape,
        .kind = kinds[facts->access.action],
        .id = facts->id,
        .word = facts->location.word,
        .function = facts->location.function,
        .file = facts->location.file,
        .line = facts->location.line,
        .source = facts->location.source,
        .status = status_of_problem(facts->problem.kind),
        .error = facts->problem.text,
        .use = uses[facts->use],
        .specialized = facts->specialized,
        .executions = facts->runs.most,
        .executions_if_never = facts->runs.if_never,
        .executions_if_once = facts->runs.if_once,
        .variant_executions = facts->variant_runs.most,
        .variant_if_never = facts->variant_runs.if_never,
        .variant_if_once = facts->variant_runs.if_once,
        .loop_depth = facts->loop_depth,
        .function_loop_depth = facts->function_loop_depth,
        .unknown_loops = facts->unknown_loops,
        .under_branch = facts->under_branch,
        .resources = list_resources(arena, images),
        .resource_count = images.count,
        .samplers = samplers.count ? list_resources(arena, samplers) : NULL,
        .sampler_count = samplers.count,
        .function_id = facts->location.function_id,
        .instances = operation->instances,
        .instance_count = operation->instance_count,
        .count_depends_on = causes.at,
        .count_dependency_count = causes.count,
        .merged = merged,
        .merged_into = merged ? facts->merged_into : 0,
    };
}

bool operation_plan(const struct request *request, const struct facts *facts, struct plan *plan)
{
    plan->target = request->target;
    plan->access = &facts->access;
    plan->options = request->options;
    plan->arena = request->arena;
    return plan_make(plan);
}

void operation_describe(const struct request *request, const struct facts *facts,
                        const struct advised *advised, struct spv2mimg_operation *operation)
{
    struct plan plan;
    describe_facts(facts, request->arena, operation);
    if (operation->status || operation->merged)
        return;
    if (!operation_plan(request, facts, &plan)) {
        operation->status = SPV2MIMG_UNSUPPORTED;
        operation->error = plan.refusal;
        return;
    }
    operation->specialized |=
        (facts->specialized_a16 && (plan.a16 || plan.g16)) || (facts->specialized_d16 && plan.d16);
    operation->waterfall = plan.access->nonuniform_image || plan.access->nonuniform_sampler;
    list_remarks(request, facts, advised, &plan, operation);
    describe_plan(&plan, operation);
    if (request->options & SPV2MIMG_ROUTINES)
        operation->routine = routine_build(&plan);
}
