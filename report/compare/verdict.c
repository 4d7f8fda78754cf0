#include "report/compare/verdict.h"

#include "report/describe.h"

#include <stdio.h>

enum finding {
    NEW_REFUSAL,
    NEW_WARNING,
    ENTERED_LOOP,
    COUNT_ON_ONE_SIDE,
    RISE_WITH_LIFTED_REFUSAL,
    RISE_WITH_FIXED_WARNING,
    LONGEST_ROSE,
    SHORTEST_ROSE,
    DISCARDED_ROSE,
    SAVING_PAID_FOR,
    LIFTED_REFUSAL,
    FIXED_WARNING,
    COST_FELL,
    FINDING_COUNT,
};

/* The table of comparisons.md. The first row that applies decides; @ is what was found. */
static const struct {
    enum grade grade;
    const char *reason;
} rules[FINDING_COUNT] = {
    [NEW_REFUSAL] = {WORSE, "a new refusal"},
    [NEW_WARNING] = {WORSE, "a new warning: @"},
    [ENTERED_LOOP] = {WORSE, "an operation entered a loop of unknown count"},
    [COUNT_ON_ONE_SIDE] = {UNCLEAR, "a count is known on one side only: @"},
    [RISE_WITH_LIFTED_REFUSAL] = {UNCLEAR, "more @ in place of a refusal: see another target"},
    [RISE_WITH_FIXED_WARNING] = {UNCLEAR, "fixing a warning costs more @: profile on a GPU"},
    [LONGEST_ROSE] = {WORSE, "more @"},
    [SHORTEST_ROSE] = {WORSE, "more @ on the shortest path"},
    [DISCARDED_ROSE] = {UNCLEAR, "only a discarded pixel has more @: see how many are discarded"},
    [SAVING_PAID_FOR] = {UNCLEAR, "a saving is paid for with more @: profile on a GPU"},
    [LIFTED_REFUSAL] = {BETTER, "a refusal is gone"},
    [FIXED_WARNING] = {BETTER, "a warning is gone: @"},
    [COST_FELL] = {BETTER, "saves @"},
};

struct findings {
    const char *of[FINDING_COUNT]; /* NULL for a row that does not apply */
    const char *remedy;            /* for any unknown count among the changes */
    bool left_loop;
};

/* For some count of the unknown loops, from 1 up. */
static bool may_be_more(struct amount before, struct amount after)
{
    return after.nesting > before.nesting || after.open > before.open ||
           amount_size(after) > amount_size(before);
}

static bool is_always_more(struct amount before, struct amount after)
{
    return may_be_more(before, after) && !may_be_more(after, before);
}

/* What the entries show */

static void find_refusals(struct findings *f, const struct changes *changes)
{
    for (size_t i = 0; i < changes->count; i++) {
        const struct change *c = &changes->items[i];
        bool same_key = c->before && c->after && order_keys(c->before, c->after) == 0;
        if (c->after && c->after->class == REFUSED &&
            (!same_key || may_be_more(c->before->weight, c->after->weight)))
            f->of[NEW_REFUSAL] = "";
    }
    if (may_be_more(changes->after.totals.classes[REFUSED],
                    changes->before.totals.classes[REFUSED]))
        f->of[LIFTED_REFUSAL] = "";
}

enum { MOST_WARNINGS = 16 }; /* kinds; any others count as the last */

struct warning {
    const char *name;
    struct amount before, after;
};

static struct warning *find_warning(struct warning *warnings, const char *name)
{
    size_t at = 0;
    while (at + 1 < MOST_WARNINGS && warnings[at].name && strcmp(warnings[at].name, name) != 0)
        at++;
    warnings[at].name = name;
    return &warnings[at];
}

static void find_warnings(struct findings *f, const struct changes *changes)
{
    struct warning warnings[MOST_WARNINGS] = {0};
    for (size_t i = 0; i < changes->count; i++) {
        const struct change *c = &changes->items[i];
        if (c->before && entry_warning(c->before))
            amount_add(&find_warning(warnings, entry_warning(c->before))->before, c->before->weight,
                       1);
        if (c->after && entry_warning(c->after))
            amount_add(&find_warning(warnings, entry_warning(c->after))->after, c->after->weight,
                       1);
    }
    for (const struct warning *w = warnings; w < warnings + MOST_WARNINGS; w++) {
        if (is_always_more(w->before, w->after))
            f->of[NEW_WARNING] = w->name;
        else if (is_always_more(w->after, w->before))
            f->of[FIXED_WARNING] = w->name;
        else if (may_be_more(w->before, w->after))
            f->of[COUNT_ON_ONE_SIDE] = f->remedy;
    }
}

enum { LEVELS = 8 }; /* of nesting; any deeper counts as the last */

/* How a binding's executions changed, by the number of unknown loops around them. */
struct movement {
    double gain[LEVELS], total;
    const char *remedy;
};

static void add_movement(struct movement *m, const struct entry *entry, double sign)
{
    if (!entry || entry->class != COUNTED)
        return;
    struct amount count = entry->weight;
    m->gain[0] += sign * count.known;
    m->gain[count.nesting < LEVELS ? count.nesting : LEVELS - 1] += sign * count.open;
    m->total += sign * amount_size(count);
    if (entry->assumptions[0])
        m->remedy = entry->assumptions;
}

/* Whether a level lost executions and a deeper one gained; with a sign of -1, the reverse. */
static bool moved_inward(const struct movement *m, double sign)
{
    bool lost = false;
    for (size_t level = 0; level < LEVELS; level++) {
        if (lost && sign * m->gain[level] > 0)
            return true;
        lost |= sign * m->gain[level] < 0;
    }
    return false;
}

/* x1 to x1? costs more if the loop repeats at all. With x9 to x1?, or back, its count decides. */
static void find_movements(struct findings *f, const struct changes *changes)
{
    for (size_t i = 0; i < changes->count;) {
        struct movement m = {0};
        for (size_t end = i + count_in_slot(changes->items + i, changes->count - i); i < end; i++) {
            add_movement(&m, changes->items[i].before, -1);
            add_movement(&m, changes->items[i].after, 1);
        }
        bool entered = moved_inward(&m, 1), left = moved_inward(&m, -1);
        f->left_loop |= left;
        f->remedy = m.remedy ? m.remedy : f->remedy;
        if (entered && m.total >= 0)
            f->of[ENTERED_LOOP] = "";
        else if (entered || (left && m.total > 0))
            f->of[COUNT_ON_ONE_SIDE] = m.remedy ? m.remedy : BOUND_THE_LOOP;
    }
}

/* What the paths show */

/* One path on both sides, with the weights. */
struct step {
    struct cost before, after;
    double tolerance;
    bool is_exact; /* no weight or tolerance has brought in a rounding error */
};

static bool exceeds(const struct step *step, struct amount limit, struct amount amount,
                    double percent)
{
    double factor = 1 + percent / 100 + (step->is_exact ? 0 : ROUNDING_ERROR);
    limit.known *= factor;
    limit.open *= factor;
    return may_be_more(limit, amount);
}

static bool rose(const struct step *step, enum measure measure)
{
    return exceeds(step, step->before.of[measure], step->after.of[measure], step->tolerance);
}

static bool fell(const struct step *step, enum measure measure)
{
    return exceeds(step, step->after.of[measure], step->before.of[measure], 0);
}

static bool saves_instructions(const struct step *step)
{
    return fell(step, INSTRUCTIONS) && !rose(step, INSTRUCTIONS);
}

static const enum measure judged[] = {INSTRUCTIONS, WATERFALL_LOOPS, ADDRESS_DWORDS,
                                      DATA_DWORDS,  DEPTH,           TEXEL_BYTES};

/* The name of the first measure that moved so, or NULL. */
static const char *first_that(bool (*moved)(const struct step *, enum measure),
                              const struct step *step)
{
    for (size_t i = 0; i < sizeof judged / sizeof *judged; i++)
        if (moved(step, judged[i]))
            return measure_name(judged[i]);
    return NULL;
}

static void sum_dwords(struct cost *cost)
{
    amount_add(&cost->of[ADDRESS_DWORDS], cost->of[DATA_DWORDS], 1);
    cost->of[DATA_DWORDS] = cost->of[ADDRESS_DWORDS];
}

/* What rose on a path. If it rose beside a saving of instructions, that is found instead. */
static const char *unpaid_rise(struct findings *f, struct step step, const struct step *longest)
{
    /* An index that gains its NonUniform needed the waterfall loop all along. */
    if (f->of[FIXED_WARNING] && starts_with(f->of[FIXED_WARNING], "nonuniform-"))
        step.after.of[WATERFALL_LOOPS] = step.before.of[WATERFALL_LOOPS];
    if (rose(&step, INSTRUCTIONS) || !(saves_instructions(&step) || saves_instructions(longest)))
        return first_that(rose, &step);

    /* Fewer instructions may trade one kind of dword for the other, as 9 gathers for 25 samples. */
    sum_dwords(&step.before);
    sum_dwords(&step.after);
    if (first_that(rose, &step))
        f->of[SAVING_PAID_FOR] = rose(&step, ADDRESS_DWORDS) ? "dwords" : first_that(rose, &step);
    return NULL;
}

static struct step step_of(const struct changes *changes, enum path path, double tolerance)
{
    const struct side *before = &changes->before, *after = &changes->after;
    struct step step = {before->paths[path], after->paths[path], tolerance, tolerance == 0};
    bool saturated = false;
    for (enum measure i = 0; i < MEASURE_COUNT; i++)
        saturated |= amount_size(side_cost(before)->of[i]) >= (double)SPV2MIMG_SATURATED;
    if (saturated) { /* it cannot rise, so the entries that changed must tell */
        struct totals old = {0}, new = {0};
        for (size_t i = 0; i < changes->count; i++) {
            totals_add(&old, changes->items[i].before);
            totals_add(&new, changes->items[i].after);
        }
        step.before = old.cost;
        step.after = new.cost;
    } else if (!before->has_paths || !after->has_paths) {
        step.before = before->totals.cost;
        step.after = after->totals.cost;
    }
    if (before->weight != after->weight) {
        step.before = cost_weighted(&step.before, before->weight);
        step.after = cost_weighted(&step.after, after->weight);
        step.is_exact = false;
    }
    return step;
}

static void find_costs(struct findings *f, const struct changes *changes, double tolerance)
{
    struct step longest = step_of(changes, LONGEST, tolerance);
    struct step shortest = step_of(changes, SHORTEST_IF_TWICE, tolerance);
    struct step kept = step_of(changes, SHORTEST_KEPT, tolerance);
    f->of[LONGEST_ROSE] = unpaid_rise(f, longest, &longest);
    /* The shortest path of an old baseline skips the loop that the work has left. */
    if (longest.before.is_whole || !f->left_loop) {
        f->of[SHORTEST_ROSE] = unpaid_rise(f, kept, &longest);
        f->of[DISCARDED_ROSE] = unpaid_rise(f, shortest, &longest);
    }

    const char *rise = NULL;
    for (enum finding i = DISCARDED_ROSE; i >= LONGEST_ROSE; i--)
        rise = f->of[i] ? f->of[i] : rise;
    if (f->of[LIFTED_REFUSAL])
        f->of[RISE_WITH_LIFTED_REFUSAL] = rise;
    if (f->of[FIXED_WARNING] && !rose(&longest, INSTRUCTIONS))
        f->of[RISE_WITH_FIXED_WARNING] = rise;
    struct amount before = longest.before.of[INSTRUCTIONS], after = longest.after.of[INSTRUCTIONS];
    if (is_always_more(before, after))
        f->of[COUNT_ON_ONE_SIDE] = NULL;
    else if (!f->of[COUNT_ON_ONE_SIDE] && before.nesting != after.nesting &&
             may_be_more(before, after))
        f->of[COUNT_ON_ONE_SIDE] = f->remedy; /* as from x9 on one binding to x1? on another */

    const struct step *steps[] = {&longest, &shortest, &kept};
    for (size_t i = 0; i < 3 && !f->of[COST_FELL]; i++)
        f->of[COST_FELL] = first_that(fell, steps[i]);
    bool gains = f->of[COST_FELL] || f->of[FIXED_WARNING] || f->of[LIFTED_REFUSAL];
    if (gains && rose(&longest, BUFFER_ACCESSES))
        f->of[SAVING_PAID_FOR] = measure_name(BUFFER_ACCESSES);
}

/* Verdicts */

static struct verdict apply_rules(const struct changes *changes, double tolerance)
{
    struct findings f = {.remedy = BOUND_THE_LOOP};
    find_refusals(&f, changes);
    find_movements(&f, changes);
    find_warnings(&f, changes);
    find_costs(&f, changes, tolerance);

    enum finding row = 0;
    while (row < FINDING_COUNT && !f.of[row])
        row++;
    if (row == FINDING_COUNT)
        return (struct verdict){.grade = NEUTRAL};
    struct verdict verdict = {rules[row].grade, .broken = row <= NEW_WARNING};
    const char *reason = rules[row].reason, *mark = reason + strcspn(reason, "@");
    snprintf(verdict.reason, REASON_CAP, "%.*s%s%s", (int)(mark - reason), reason,
             *mark ? f.of[row] : "", mark + (*mark != '\0'));
    return verdict;
}

static bool is_within_budget(const struct side *side, const struct shader *shader)
{
    struct amount longest = side_cost(side)->of[INSTRUCTIONS];
    return shader->has_budget && longest.open == 0 && longest.known <= (double)shader->budget;
}

struct verdict find_verdict(const struct changes *changes, const struct pair *pair,
                            const struct policy *policy)
{
    if (!pair->after)
        return (struct verdict){.grade = NEUTRAL};
    struct verdict verdict = apply_rules(changes, 0);
    if (verdict.grade < UNCLEAR)
        return verdict;
    struct verdict tolerant =
        policy->tolerance > 0 ? apply_rules(changes, policy->tolerance) : verdict;
    if (!pair->before && policy->allow_new)
        verdict.allowed_by = "--allow-new";
    else if (!verdict.broken && is_within_budget(&changes->after, pair->after))
        verdict.allowed_by = "--budget";
    else if (tolerant.grade < UNCLEAR)
        verdict.allowed_by = "--tolerance";
    else
        return tolerant;
    verdict.grade = ALLOWED;
    return verdict;
}

bool is_worse_alone(const struct change *change)
{
    struct change copy = *change;
    struct changes alone = {.items = &copy, .count = 1};
    totals_add(&alone.before.totals, change->before);
    totals_add(&alone.after.totals, change->after);
    return apply_rules(&alone, 0).grade == WORSE;
}

bool grade_fails(enum grade grade, const struct policy *policy)
{
    static const enum grade lowest[] = {
        [FAIL_ON_ANY] = NEUTRAL, [FAIL_ON_UNCLEAR] = UNCLEAR, [FAIL_ON_WORSE] = WORSE};
    return grade >= lowest[policy->fail_on];
}

const char *grade_name(enum grade grade)
{
    static const char *const names[] = {[NEUTRAL] = "neutral",
                                        [BETTER] = "better",
                                        [ALLOWED] = "allowed",
                                        [UNCLEAR] = "unclear",
                                        [WORSE] = "worse"};
    return names[grade];
}
