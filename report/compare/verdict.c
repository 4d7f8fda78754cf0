#include "report/compare/verdict.h"

static bool is_more(struct amount before, struct amount after)
{
    return after.open > before.open || after.known + after.open > before.known + before.open;
}

/* What the changed entries say, whatever the paths are. */
struct evidence {
    bool new_refusal, entered_loop;
    struct amount missing_before, missing_after; /* executions that lack NonUniform */
    struct cost before, after;                   /* as far as they can be compared */
    struct cost allowance[PATH_COUNT];           /* what a path may gain that has no old figure */
};

static bool is_new_refusal(const struct change *change)
{
    const struct entry *before = change->before, *after = change->after;
    return after && after->class == REFUSED &&
           (!before || order_keys(before, after) != 0 || is_more(before->weight, after->weight));
}

/*
 * Whether some of a slot's instructions moved into one more loop of unknown count: x9 became x1?,
 * or x1? and x1?^2 became x2?^2. When x1?^2 becomes x2?^2, there is only more of the same.
 */
static bool entered_loop(const struct totals *old, const struct totals *new)
{
    struct amount before = old->cost.of[INSTRUCTIONS], after = new->cost.of[INSTRUCTIONS];
    double was_nested = (double)old->nested.of[INSTRUCTIONS].open;
    double is_nested = (double)new->nested.of[INSTRUCTIONS].open;
    bool deeper_on_average = is_nested * (double)before.open > was_nested * (double)after.open;
    return (after.open > before.open && after.known < before.known) ||
           (is_nested > was_nested && deeper_on_average);
}

static bool left_loop(const struct totals *old, const struct totals *new, enum measure measure)
{
    return new->nested.of[measure].open < old->nested.of[measure].open ||
           new->cost.of[measure].open < old->cost.of[measure].open;
}

/*
 * What left a loop of unknown count may have had any size there: 2? becoming 8+1? shows no more
 * work, and is compared as 1+1?. Becoming 8+3? does.
 */
static struct amount capped(struct amount before, struct amount after)
{
    if (after.open > before.open)
        after.open = before.open;
    if (after.known + after.open > before.known + before.open)
        after.known = before.known + before.open - after.open;
    return after;
}

static void add_slot(struct evidence *e, const struct totals *old, const struct totals *new)
{
    e->entered_loop |= entered_loop(old, new);
    amount_add(&e->missing_before, old->nonuniform_missing, 1);
    amount_add(&e->missing_after, new->nonuniform_missing, 1);

    /* A lifted refusal leaves the old cost unknown. */
    if (is_more(new->classes[REFUSED], old->classes[REFUSED])) {
        cost_add(&e->allowance[SHORTEST], &new->cost);
        cost_add(&e->allowance[LONGEST], &new->cost);
        return;
    }
    cost_add(&e->before, &old->cost);
    for (enum measure i = 0; i < MEASURE_COUNT; i++) {
        struct amount whole = new->cost.of[i], compared = whole;
        if (left_loop(old, new, i)) {
            compared = capped(old->cost.of[i], whole);
            amount_add(&e->allowance[LONGEST].of[i], amount_excess(whole, compared), 1);
            /* The shortest path may have skipped that loop. */
            amount_add(&e->allowance[SHORTEST].of[i], whole, 1);
        }
        amount_add(&e->after.of[i], compared, 1);
    }
}

static struct evidence gather_evidence(const struct change *items, size_t count)
{
    struct evidence e = {0};
    for (size_t i = 0; i < count;) {
        struct totals old = {0}, new = {0};
        for (size_t end = i + count_in_slot(items + i, count - i); i < end; i++) {
            e.new_refusal |= is_new_refusal(&items[i]);
            totals_add(&old, items[i].before);
            totals_add(&new, items[i].after);
        }
        add_slot(&e, &old, &new);
    }
    /* An index that gains its NonUniform needed the waterfall loop all along. */
    struct amount mended = amount_excess(e.missing_before, e.missing_after);
    amount_add(&e.before.of[WATERFALL_LOOPS], mended, 1);
    for (enum path path = 0; path < PATH_COUNT; path++)
        amount_add(&e.allowance[path].of[WATERFALL_LOOPS], mended, 1);
    return e;
}

/* Costs */

static struct amount all_dwords(const struct cost *cost)
{
    struct amount sum = cost->of[ADDRESS_DWORDS];
    amount_add(&sum, cost->of[DATA_DWORDS], 1);
    return sum;
}

/* The first measure that rose by more than the slack, or MEASURE_COUNT. */
static enum measure find_rise(const struct cost *before, const struct cost *after,
                              const struct cost *slack)
{
    struct cost limit = *before;
    cost_add(&limit, slack);
    if (is_more(limit.of[INSTRUCTIONS], after->of[INSTRUCTIONS]))
        return INSTRUCTIONS;
    if (is_more(limit.of[WATERFALL_LOOPS], after->of[WATERFALL_LOOPS]))
        return WATERFALL_LOOPS;
    /* Fewer instructions may trade one kind of dword for the other, as 9 gathers for 25 samples. */
    if (is_more(after->of[INSTRUCTIONS], before->of[INSTRUCTIONS]) &&
        !is_more(all_dwords(&limit), all_dwords(after)))
        return MEASURE_COUNT;
    if (is_more(limit.of[ADDRESS_DWORDS], after->of[ADDRESS_DWORDS]))
        return ADDRESS_DWORDS;
    return is_more(limit.of[DATA_DWORDS], after->of[DATA_DWORDS]) ? DATA_DWORDS : MEASURE_COUNT;
}

static uint64_t percent_of(uint64_t count, double percent)
{
    const double rounding_error = 1e-9; /* 0.7% of 1000 is 7, not 6.999... */
    double part = (double)count * percent / 100 + rounding_error;
    return part < (double)SPV2MIMG_SATURATED ? (uint64_t)part : SPV2MIMG_SATURATED;
}

static struct cost tolerated(const struct cost *cost, double percent)
{
    struct cost slack = {0};
    for (enum measure i = 0; i < MEASURE_COUNT; i++) {
        struct amount whole = cost->of[i];
        slack.of[i].open = percent_of(whole.open, percent);
        slack.of[i].known = percent_of(whole.known + whole.open, percent) - slack.of[i].open;
    }
    return slack;
}

/* A saturated path cannot rise, so its entries must tell. */
static bool paths_can_tell(const struct changes *changes)
{
    for (enum measure i = 0; i < MEASURE_COUNT; i++) {
        struct amount longest = changes->before.paths[LONGEST].of[i];
        if (longest.known + longest.open >= SPV2MIMG_SATURATED)
            return false;
    }
    return changes->before.has_paths && changes->after.has_paths;
}

static const char *why_more_expensive(const struct changes *changes, const struct evidence *e,
                                      double tolerance)
{
    /* Each row ends in NULL, for no rise. */
    static const char *const reasons[PATH_COUNT][MEASURE_COUNT + 1] = {
        [LONGEST] = {"more image instructions", "more address dwords", "more data dwords",
                     "more waterfall loops"},
        [SHORTEST] = {"more image instructions on the shortest path",
                      "more address dwords on the shortest path",
                      "more data dwords on the shortest path",
                      "more waterfall loops on the shortest path"},
    };
    if (!paths_can_tell(changes)) {
        struct cost slack = tolerated(&changes->before.totals.cost, tolerance);
        return reasons[LONGEST][find_rise(&e->before, &e->after, &slack)];
    }
    const char *reason = NULL;
    for (enum path path = SHORTEST; path <= LONGEST; path++) {
        const struct cost *before = &changes->before.paths[path];
        struct cost slack = tolerated(before, tolerance);
        cost_add(&slack, &e->allowance[path]);
        enum measure rise = find_rise(before, &changes->after.paths[path], &slack);
        if (rise != MEASURE_COUNT)
            reason = reasons[path][rise];
    }
    return reason;
}

static bool has_fallen(const struct cost *before, const struct cost *after)
{
    return find_rise(after, before, &(struct cost){0}) != MEASURE_COUNT;
}

static bool is_better(const struct side *before, const struct side *after)
{
    return is_more(after->totals.classes[REFUSED], before->totals.classes[REFUSED]) ||
           is_more(after->totals.nonuniform_missing, before->totals.nonuniform_missing) ||
           has_fallen(side_cost(before), side_cost(after)) ||
           has_fallen(&before->paths[SHORTEST], &after->paths[SHORTEST]);
}

/* Verdicts */

/* No gain elsewhere in the shader makes up for these, and no tolerance. */
static struct verdict find_fault(const struct evidence *e)
{
    if (e->new_refusal)
        return (struct verdict){WORSE, "a new refusal", .broken = true};
    if (is_more(e->missing_before, e->missing_after))
        return (struct verdict){WORSE, NONUNIFORM_MISSING ": an index lacks NonUniform",
                                .broken = true};
    if (e->entered_loop)
        return (struct verdict){WORSE, .reason = "an operation entered a loop of unknown count"};
    return (struct verdict){.grade = NEUTRAL};
}

struct verdict find_verdict(const struct changes *changes, bool is_new, const struct policy *policy)
{
    struct evidence e = gather_evidence(changes->items, changes->count);
    struct verdict verdict = find_fault(&e);
    if (!verdict.reason) {
        verdict.reason = why_more_expensive(changes, &e, policy->tolerance);
        verdict.grade = verdict.reason ? WORSE : ALLOWED;
    }
    if (!verdict.reason)
        verdict.reason = why_more_expensive(changes, &e, 0);
    if (!verdict.reason)
        verdict.grade = is_better(&changes->before, &changes->after) ? BETTER : NEUTRAL;
    else if (is_new && policy->allow_new)
        verdict.grade = ALLOWED;
    return verdict;
}

bool is_worse_alone(const struct change *change)
{
    struct evidence e = gather_evidence(change, 1);
    return find_fault(&e).reason ||
           find_rise(&e.before, &e.after, &(struct cost){0}) != MEASURE_COUNT;
}

const char *grade_name(enum grade grade)
{
    static const char *const names[] = {
        [NEUTRAL] = "neutral", [BETTER] = "better", [ALLOWED] = "allowed", [WORSE] = "worse"};
    return names[grade];
}
