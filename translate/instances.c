#include "translate/instances.h"

#include "translate/levels.h"
#include "translate/savings.h"

/* How many of a call path's groups an instance is compared with. */
enum { MAX_COMPARED = 64 };

/* What tells the instructions of two instances of one operation apart. */
struct choice {
    bool possible, nonuniform_image, nonuniform_sampler;
    unsigned step_count;
    struct {
        const struct mimg_opcode *opcode;
        uint32_t flags;
        uint8_t dmask, scope, th, offset;
    } step[PLAN_MAX_STEPS];
};

/* Alike instances: they have the same call path, resources and instructions. */
struct group {
    bool has_choice; /* it is made only for a comparison */
    struct choice choice;
    struct facts_union members;
    struct advised advised;
};

typedef VECTOR(struct group *) group_vector;

static struct choice choose(const struct request *request, const struct facts *facts)
{
    struct plan plan;
    if (facts->problem.kind || facts->merged_into != NO_OPERATION ||
        !operation_plan(request, facts, &plan))
        return (struct choice){0};
    struct choice choice = {true,
                            facts->access.nonuniform_image,
                            facts->access.nonuniform_sampler,
                            plan.step_count,
                            {{0}}};
    for (unsigned i = 0; i < plan.step_count; i++) {
        const struct mimg_inst *inst = &plan.step[i].inst;
        choice.step[i].opcode = inst->opcode;
        choice.step[i].flags = inst->flags;
        choice.step[i].dmask = inst->dmask;
        choice.step[i].scope = inst->scope;
        choice.step[i].th = inst->th;
        choice.step[i].offset = (uint8_t)plan.step[i].offset;
    }
    return choice;
}

static bool same_choice(const struct choice *a, const struct choice *b)
{
    bool same = a->possible == b->possible && a->nonuniform_image == b->nonuniform_image &&
                a->nonuniform_sampler == b->nonuniform_sampler && a->step_count == b->step_count;
    for (unsigned i = 0; same && i < a->step_count; i++)
        same = a->step[i].opcode == b->step[i].opcode && a->step[i].flags == b->step[i].flags &&
               a->step[i].dmask == b->step[i].dmask && a->step[i].scope == b->step[i].scope &&
               a->step[i].th == b->step[i].th && a->step[i].offset == b->step[i].offset;
    return same;
}

static bool same_resources(struct resource_list a, struct resource_list b)
{
    bool same = a.count == b.count;
    for (uint32_t i = 0; same && i < a.count; i++)
        same = a.at[i].id == b.at[i].id;
    return same;
}

static bool is_alike(const struct facts *a, const struct facts *b)
{
    return a->use == b->use && a->merged_into == b->merged_into &&
           a->unknown_loops == b->unknown_loops && same_resources(a->images, b->images) &&
           same_resources(a->samplers, b->samplers);
}

static struct group *find_group(const struct request *request, group_vector *groups,
                                const struct facts *facts)
{
    struct choice choice;
    bool has_choice = false;
    for (uint32_t i = groups->count, compared = 0; i-- > 0 && compared++ < MAX_COMPARED;) {
        struct group *group = groups->at[i];
        if (group->members.facts.path != facts->path)
            break;
        if (!is_alike(&group->members.facts, facts))
            continue;
        if (!group->has_choice)
            group->choice = choose(request, &group->members.facts);
        if (!has_choice)
            choice = choose(request, facts);
        group->has_choice = has_choice = true;
        if (same_choice(&group->choice, &choice))
            return group;
    }
    VECTOR_PUSH(request->arena, *groups, ARENA_ZEROED(request->arena, struct group, 1));
    return groups->at[groups->count - 1];
}

static void describe_calls(const struct request *request, const struct facts *facts,
                           struct spv2mimg_operation *instance)
{
    const struct location *places = NULL;
    uint32_t count = facts_calls(request->analysis, facts, request->arena, &places);
    struct spv2mimg_call *calls = ARENA_ARRAY(request->arena, struct spv2mimg_call, count);
    const struct spv2mimg_call **list =
        ARENA_ARRAY(request->arena, const struct spv2mimg_call *, count);
    for (uint32_t i = 0; i < count; i++) {
        calls[i] =
            (struct spv2mimg_call){places[i].function, places[i].file, places[i].line,
                                   places[i].source,   places[i].word, places[i].function_id};
        list[i] = &calls[i];
    }
    instance->calls = list;
    instance->call_count = count;
}

static struct spv2mimg_operation *
add_instances(const struct request *request, struct spv2mimg_operation *operation, uint32_t count)
{
    struct spv2mimg_operation *instances =
        ARENA_ZEROED(request->arena, struct spv2mimg_operation, count);
    const struct spv2mimg_operation **list =
        ARENA_ARRAY(request->arena, const struct spv2mimg_operation *, count);
    for (uint32_t i = 0; i < count; i++)
        list[i] = &instances[i];
    operation->instances = list;
    operation->instance_count = count;
    return instances;
}

/* The instances of a used operation must add up to what a driver compiles. */
static void count_only_in_variants(struct facts *facts)
{
    facts->runs = runs_of(0);
    for (uint32_t i = 0; i < facts->images.count; i++)
        facts->images.at[i].runs = runs_of(0);
    for (uint32_t i = 0; i < facts->samplers.count; i++)
        facts->samplers.at[i].runs = runs_of(0);
}

/* The usual case, in which the operation and its instances have the same instructions. */
static void translate_alike(const struct request *request, const struct facts *facts,
                            const struct advised *advised, struct spv2mimg_operation *operation)
{
    struct spv2mimg_operation alone = {0};
    operation_describe(request, facts, advised, &alone);
    *operation = alone;
    if (!facts_are_compiled(facts) || !(request->options & SPV2MIMG_EXPAND))
        return;
    describe_calls(request, facts, &alone);
    *add_instances(request, operation, 1) = alone;
}

void operation_translate(const struct request *request, uint32_t index,
                         struct spv2mimg_operation *operation)
{
    uint32_t count;
    const uint32_t *sites = facts_instances(request->analysis, index, &count);
    struct facts facts;
    struct advised advised = {0};
    facts_at_level(&facts, request, sites[0]);
    if (count == 1 && facts.merged_into == NO_OPERATION) {
        advised_add(&advised, request, &facts);
        translate_alike(request, &facts, &advised, operation);
        return;
    }

    struct facts_union all = {0};
    group_vector groups = {0};
    bool shows_instances = request->options & SPV2MIMG_EXPAND;
    for (uint32_t i = 0; i < count; i++) {
        if (i > 0)
            facts_at_level(&facts, request, sites[i]);
        if (i > 0 && !shows_instances)
            compare_callers(&all.facts, &facts, request->arena);
        facts_unite(&all, &facts, request->arena);
        advised_add(&advised, request, &facts);
        if (shows_instances && facts_are_compiled(&facts)) {
            struct group *group = find_group(request, &groups, &facts);
            facts_unite(&group->members, &facts, request->arena);
            advised_add(&group->advised, request, &facts);
        }
    }
    facts_finish(&all);
    if (!facts_count_operation(&all.facts, request->analysis, index, request->arena) &&
        groups.count == 1 && groups.at[0]->members.count == count &&
        all.facts.merged_into == NO_OPERATION) {
        translate_alike(request, &all.facts, &advised, operation);
        return;
    }
    all.facts.merged_into = NO_OPERATION;

    struct spv2mimg_operation *instances = add_instances(request, operation, groups.count);
    for (uint32_t i = 0; i < groups.count; i++) {
        struct facts_union *members = &groups.at[i]->members;
        facts_finish(members);
        if (all.facts.use == SITE_USED && members->facts.use != SITE_USED)
            count_only_in_variants(&members->facts);
        operation_describe(request, &members->facts, &groups.at[i]->advised, &instances[i]);
        describe_calls(request, &members->facts, &instances[i]);
    }
    operation_describe(request, &all.facts, &advised, operation);
}
