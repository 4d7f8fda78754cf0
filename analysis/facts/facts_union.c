/* Facts that hold for several instances: what they agree on, and the sums of their counts. */
#include "analysis/passes.h"

#include <stdlib.h>
#include <string.h>

static int compare_resources(const void *left, const void *right)
{
    const struct resource_use *a = left, *b = right;
    if (a->set != b->set)
        return a->set < b->set ? -1 : 1;
    if (a->binding != b->binding)
        return a->binding < b->binding ? -1 : 1;
    return a->id < b->id ? -1 : a->id > b->id;
}

struct resource_list sorted_resources(struct resource_use *uses, uint32_t count)
{
    struct resource_list list = {uses, 0};
    if (count > 1)
        qsort(uses, count, sizeof *uses, compare_resources);
    for (uint32_t i = 0; i < count; i++) {
        if (!list.count || uses[list.count - 1].id != uses[i].id) {
            uses[list.count++] = uses[i];
            continue;
        }
        struct resource_use *sum = &uses[list.count - 1];
        sum->runs = runs_combine(count_add, sum->runs, uses[i].runs);
        sum->variant_runs = runs_combine(count_add, sum->variant_runs, uses[i].variant_runs);
    }
    return list;
}

struct cause_list unite_causes(struct cause_list a, struct cause_list b, struct arena *arena)
{
    enum { MAX_CAUSES = 16 };
    if (!b.count || a.at == b.at)
        return a;
    const char *names[MAX_CAUSES];
    uint32_t count = 0, in_a = 0, in_b = 0;
    while (count < MAX_CAUSES && (in_a < a.count || in_b < b.count)) {
        int order = in_a == a.count ? 1 : in_b == b.count ? -1 : strcmp(a.at[in_a], b.at[in_b]);
        names[count++] = order <= 0 ? a.at[in_a] : b.at[in_b];
        in_a += order <= 0;
        in_b += order >= 0;
    }
    return in_a == count
               ? a
               : (struct cause_list){arena_copy(arena, (const void *)names, count * sizeof *names),
                                     count};
}

static void unite_operand(struct operand *all, const struct operand *one)
{
    unsigned fits = (all->widened | all->narrow) & (one->widened | one->narrow);
    all->narrow &= one->narrow;
    all->widened = (uint8_t)(fits & ~(unsigned)all->narrow);
    all->undefined &= one->undefined;
    all->half_loss = all->half_loss ? all->half_loss : one->half_loss;
    all->constant &= one->constant;
    for (unsigned i = 0; i < all->count; i++)
        if (all->constant >> i & 1 && all->value[i] != one->value[i])
            all->constant &= (uint8_t) ~(1U << i);
}

static void unite_access(struct access *all, const struct access *one)
{
    for (unsigned role = 0; role < ROLE_COUNT; role++)
        if (all->operand[role].count && role != ROLE_COMPONENT)
            unite_operand(&all->operand[role], &one->operand[role]);
    all->has_derivatives |= one->has_derivatives;
    all->implicit_gathers |= one->implicit_gathers;
    all->coherent |= one->coherent;
    all->nonuniform_image |= one->nonuniform_image;
    all->nonuniform_sampler |= one->nonuniform_sampler;
    all->equal_components &= one->equal_components;
    all->result.half_loss = all->result.half_loss ? all->result.half_loss : one->result.half_loss;
    all->read |= one->read;
    all->read_as_f16 |= one->read_as_f16;
    all->read_as_is |= one->read_as_is;
    all->result_unread &= one->result_unread;
}

static void copy_facts(struct facts *to, const struct facts *from)
{
    *to = *from;
    for (unsigned role = 0; role < ROLE_COUNT; role++)
        if (from->access.operand[role].value == from->values[role])
            to->access.operand[role].value = to->values[role];
}

static void unite_peers(struct facts *all, const struct facts *one)
{
    if (!all->problem.kind && !one->problem.kind)
        unite_access(&all->access, &one->access);
    else if (!all->problem.kind)
        all->problem = one->problem;
    all->limit = one->limit > all->limit ? one->limit : all->limit;
    all->specialized |= one->specialized;
    all->specialized_a16 |= one->specialized_a16;
    all->specialized_d16 |= one->specialized_d16;
    all->loop_depth = (uint32_t)count_max(all->loop_depth, one->loop_depth);
    all->unknown_loops = (uint32_t)count_max(all->unknown_loops, one->unknown_loops);
    all->under_branch |= one->under_branch;
    all->misplaced_nonuniform |= one->misplaced_nonuniform;
    all->advice |= one->advice;
    if (!all->original_id) {
        all->original_line = one->original_line;
        all->original_id = one->original_id;
    }
    all->callers_differ = all->callers_differ ? all->callers_differ : one->callers_differ;
}

/* Only the instances with the best use choose the instruction, but all that run are counted. */
void facts_unite(struct facts_union *all, const struct facts *instance, struct arena *arena)
{
    struct facts *facts = &all->facts;
    struct runs runs = runs_combine(count_add, facts->runs, instance->runs);
    struct runs variant_runs = runs_combine(count_add, facts->variant_runs, instance->variant_runs);
    if (!facts->variant_runs.most && variant_runs.most)
        all->images.count = all->samplers.count = 0;
    bool counts = instance->variant_runs.most || !variant_runs.most;
    for (uint32_t i = 0; counts && i < instance->images.count; i++)
        VECTOR_PUSH(arena, all->images, instance->images.at[i]);
    for (uint32_t i = 0; counts && i < instance->samplers.count; i++)
        VECTOR_PUSH(arena, all->samplers, instance->samplers.at[i]);
    struct cause_list causes = unite_causes(facts->causes, instance->causes, arena);
    bool partly_specialized =
        all->count && (facts->use == SITE_SPECIALIZED_OUT || instance->use == SITE_SPECIALIZED_OUT);
    if (!all->count++ || instance->use < facts->use)
        copy_facts(facts, instance);
    else if (instance->use == facts->use)
        unite_peers(facts, instance);
    facts->specialized |= partly_specialized;
    facts->causes = causes;
    facts->runs = runs;
    facts->variant_runs = variant_runs;
}

void facts_finish(struct facts_union *all)
{
    all->facts.images = sorted_resources(all->images.at, all->images.count);
    all->facts.samplers = sorted_resources(all->samplers.at, all->samplers.count);
}
