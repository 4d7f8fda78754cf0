#include "translate/savings.h"

#include <string.h>

#include "support/number.h"

static int64_t saturated(int64_t value)
{
    const int64_t most = (int64_t)COUNT_SATURATED;
    return value > most ? most : value < -most ? -most : value;
}

static int64_t times(int64_t value, uint64_t runs)
{
    int64_t size = (int64_t)count_multiply((uint64_t)(value < 0 ? -value : value), runs);
    return value < 0 ? -size : size;
}

static void add(struct spv2mimg_saving *sum, struct spv2mimg_saving more, uint64_t runs)
{
    sum->instructions = saturated(sum->instructions + times(more.instructions, runs));
    sum->address_dwords = saturated(sum->address_dwords + times(more.address_dwords, runs));
    sum->data_dwords = saturated(sum->data_dwords + times(more.data_dwords, runs));
}

/* Counts the plan's instructions `sign` times. */
static void add_plan(struct spv2mimg_saving *sum, const struct plan *plan, int64_t sign)
{
    for (unsigned i = 0; i < plan->step_count; i++) {
        sum->instructions += sign;
        sum->address_dwords += sign * plan->step[i].layout.address_dwords;
        sum->data_dwords += sign * plan->step[i].layout.data_dwords;
    }
}

void advised_add(struct advised *all, const struct request *request, const struct facts *instance)
{
    all->invariant_runs = count_add(all->invariant_runs, instance->invariant_runs);
    if (instance->advice & ADVICE_NEEDLESS_GRADIENTS)
        all->gradient_runs = count_add(all->gradient_runs, instance->runs.if_once);
    if (instance->original_id && instance->merged_into == NO_OPERATION)
        all->duplicate_runs = count_add(all->duplicate_runs, instance->runs.if_once);
    if (instance->footprint)
        VECTOR_PUSH(request->arena, all->footprints, instance->footprint);
}

/* The fixes */

static void narrow_operand(struct operand *operand)
{
    operand->widened = operand_all(operand);
    operand->half_loss = HALF_KEPT;
}

/* One gather stands for four whose offsets lie in one 2x2. It takes the top left one. */
static bool join_offsets(struct facts *fixed)
{
    struct operand *operand = fixed->access.operand;
    for (unsigned axis = 0; axis < 2; axis++) {
        int64_t least = INT64_MAX, most = INT64_MIN;
        for (unsigned role = ROLE_OFFSETS; role < ROLE_OFFSETS + 4; role++) {
            if (!operand_is_constant(&operand[role]))
                return false;
            int64_t value = number_signed(operand[role].value[axis], operand[role].bits);
            least = value < least ? value : least;
            most = value > most ? value : most;
        }
        if ((uint64_t)most - (uint64_t)least > 1)
            return false;
        fixed->values[ROLE_OFFSET][axis] = (uint64_t)least;
    }
    operand[ROLE_OFFSET] = operand[ROLE_OFFSETS];
    operand[ROLE_OFFSET].value = fixed->values[ROLE_OFFSET];
    memset(&operand[ROLE_OFFSETS], 0, 4 * sizeof *operand);
    return true;
}

/* False if the fix does not simply change the instruction. */
static bool apply_fix(struct facts *fixed, const struct plan *plan, enum remark_kind kind)
{
    static const uint8_t address[] = {ROLE_COORDINATE, ROLE_BIAS, ROLE_LOD, ROLE_MIN_LOD,
                                      ROLE_SAMPLE};
    struct access *access = &fixed->access;
    if (kind == REMARK_G16_LOST ||
        (kind == REMARK_A16_LOST && !(plan->target->features & MIMG_HAS_G16))) {
        narrow_operand(&access->operand[ROLE_DDX]);
        narrow_operand(&access->operand[ROLE_DDY]);
    }
    switch (kind) {
    case REMARK_A16_LOST:
        for (size_t i = 0; i < sizeof address; i++)
            narrow_operand(&access->operand[address[i]]);
        return true;
    case REMARK_D16_TEXEL_LOST:
        narrow_operand(&access->operand[ROLE_VALUE]);
        return true;
    case REMARK_D16_RESULT_LOST:
        access->read_as_f16 = access->read;
        access->read_as_is = access->result.half_loss = 0;
        return true;
    case REMARK_NEEDLESS_GRADIENTS:
        access->operand[ROLE_DDX] = access->operand[ROLE_DDY] = (struct operand){0};
        return true;
    case REMARK_FOUR_GATHERS:
        return join_offsets(fixed);
    default:
        return kind == REMARK_G16_LOST;
    }
}

/* A fix counts only if the remark goes with it. */
static bool count_change(const struct request *request, const struct facts *facts,
                         const struct plan *plan, enum remark_kind kind,
                         struct spv2mimg_saving *each)
{
    struct facts fixed = *facts;
    struct plan after;
    if (!apply_fix(&fixed, plan, kind) || !operation_plan(request, &fixed, &after))
        return false;
    for (unsigned i = 0; i < after.remark_count; i++)
        if (after.remark[i].kind == kind)
            return false;
    add_plan(each, &after, -1);
    return true;
}

/* A gather for a tap's footprint. Its coordinates are new ones, in f32. */
static void make_gather(struct access *access)
{
    struct operand *operand = access->operand;
    operand[ROLE_COORDINATE] = (struct operand){
        .count = (uint8_t)(access->dimensions + access->arrayed), .bits = 32, .is_float = true};
    operand[ROLE_OFFSET] = (struct operand){.count = access_filters(access) ? 2 : 0, .bits = 32};
    operand[ROLE_LOD] = (struct operand){0};
    access->action = ACCESS_GATHER;
    access->projective = access->implicit_gathers = false;
    access->result.count = 4;
}

static bool count_footprint(const struct request *request, const struct footprint *footprint,
                            struct spv2mimg_saving *sum)
{
    struct spv2mimg_saving each = {0};
    struct facts tap;
    struct plan plan;
    uint64_t runs = COUNT_SATURATED;
    bool has_wide_use = false;
    uint32_t i = 0;
    do {
        facts_of_site(&tap, request->analysis, footprint->taps.at[i], true, request->arena);
        if (tap.problem.kind || !operation_plan(request, &tap, &plan))
            return false;
        add_plan(&each, &plan, 1);
        runs = count_min(runs, tap.runs.if_once);
        has_wide_use |= !plan.d16;
    } while (++i < footprint->taps.count);
    make_gather(&tap.access);
    tap.access.read_as_is |= has_wide_use;
    if (!operation_plan(request, &tap, &plan))
        return false;
    add_plan(&each, &plan, -(int64_t)footprint->gathers);
    add(sum, each, runs);
    return true;
}

static bool count_saving(const struct request *request, const struct facts *facts,
                         const struct advised *advised, const struct plan *plan,
                         enum remark_kind kind, struct spv2mimg_saving *sum)
{
    struct spv2mimg_saving each = {0};
    add_plan(&each, plan, 1);
    switch (kind) {
    case REMARK_GATHER_FETCHES:
    case REMARK_GATHER_CLAMPED:
    case REMARK_GATHER_LIMITED:
    case REMARK_GATHER_SAMPLES:
    case REMARK_GATHER_COMPARES:
        for (uint32_t i = 0; i < advised->footprints.count; i++)
            if (!count_footprint(request, advised->footprints.at[i], sum))
                return false;
        return true;
    case REMARK_MERGED_INVARIANT:
        return true;
    case REMARK_LOOP_INVARIANT:
        add(sum, each, advised->invariant_runs);
        return advised->invariant_runs > 0;
    case REMARK_DUPLICATE_SAMPLE:
        add(sum, each, advised->duplicate_runs);
        return true;
    default:
        if (!count_change(request, facts, plan, kind, &each))
            return false;
        add(sum, each,
            kind == REMARK_NEEDLESS_GRADIENTS ? advised->gradient_runs : facts->runs.if_once);
        return true;
    }
}

const struct spv2mimg_saving *saving_find(const struct request *request, const struct facts *facts,
                                          const struct advised *advised, const struct plan *plan,
                                          enum remark_kind kind)
{
    struct spv2mimg_saving *sum = ARENA_ZEROED(request->arena, struct spv2mimg_saving, 1);
    return facts->use == SITE_USED && count_saving(request, facts, advised, plan, kind, sum) ? sum
                                                                                             : NULL;
}

const struct spv2mimg_saving *saving_of_instances(const struct spv2mimg_operation *operation,
                                                  const char *name, struct arena *arena)
{
    struct spv2mimg_saving *sum = NULL;
    for (size_t i = 0; i < operation->instance_count; i++)
        for (size_t j = 0; j < operation->instances[i]->remark_count; j++) {
            const struct spv2mimg_remark *remark = operation->instances[i]->remarks[j];
            if (!remark->saves || strcmp(remark->name, name) != 0)
                continue;
            sum = sum ? sum : ARENA_ZEROED(arena, struct spv2mimg_saving, 1);
            add(sum, *remark->saves, 1);
        }
    return sum;
}
