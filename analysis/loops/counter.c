/*
 * A counter that moves by a constant step has a closed form. Any other formula of the header's phis
 * (doubling, two counters that meet) is run for a few iterations.
 */
#include "analysis/loops/counter.h"

#include "support/number.h"

enum { MAX_ADDITIONS = 16, MAX_TERMS = 32, MAX_STEPS = 1024 };

/* A phi of the loop's header. */
struct counter {
    uint64_t start;
    uint32_t next; /* its value in the next iteration */
};

static const struct node *node_at(const struct trip_search *search, uint32_t index)
{
    return &search->solution->graph->nodes.at[index];
}

/* Takes constants off a sum of integers, and returns what they are added to. */
static uint32_t strip_additions(const struct trip_search *search, uint32_t index, uint64_t *sum)
{
    const struct solution *solution = search->solution;
    *sum = 0;
    for (unsigned i = 0; i < MAX_ADDITIONS; i++) {
        index = solution_source(solution, index);
        const struct node *node = node_at(search, index);
        if (node->kind != NODE_COMPUTE || (node->op != SpvOpIAdd && node->op != SpvOpISub))
            break;
        unsigned constant = solution_is_constant(solution, node->operand[1]);
        if (!constant &&
            !(node->op == SpvOpIAdd && solution_is_constant(solution, node->operand[0])))
            break;
        uint64_t value = solution_value(solution, node->operand[constant]);
        *sum += node->op == SpvOpIAdd ? value : -value;
        index = node->operand[!constant];
    }
    return index;
}

/* `if (x) { i++; continue; } i++;` makes two nodes of one value. */
static bool same_sum(const struct trip_search *search, uint32_t a, uint32_t b)
{
    uint64_t added_to_a, added_to_b;
    const struct node *first = node_at(search, strip_additions(search, a, &added_to_a));
    const struct node *second = node_at(search, strip_additions(search, b, &added_to_b));
    bool float_sums = first->kind == NODE_COMPUTE && second->kind == NODE_COMPUTE &&
                      first->op == second->op && (first->op == SpvOpFAdd || first->op == SpvOpFSub);
    return added_to_a == added_to_b &&
           (first == second ||
            (float_sums &&
             solution_same_value(search->solution, first->operand[0], second->operand[0]) &&
             solution_same_value(search->solution, first->operand[1], second->operand[1])));
}

/* Looks through a phi of equal sums. */
static uint32_t merged_sum(const struct trip_search *search, uint32_t index)
{
    const struct solution *solution = search->solution;
    uint32_t only = NO_NODE, count = 0;
    index = solution_source(solution, index);
    if (node_at(search, index)->kind != NODE_PHI)
        return index;
    FOR_EACH_PHI_INPUT(input, solution->graph, node_at(search, index)) {
        if (input->back_edge || ++count > MAX_TERMS ||
            (only && !same_sum(search, only, input->phi_input.value)))
            return index;
        only = input->phi_input.value;
    }
    return only ? solution_source(solution, only) : index;
}

static bool read_counter(struct trip_search *search, uint32_t index, struct counter *counter)
{
    const struct solution *solution = search->solution;
    const struct node *phi = node_at(search, index);
    bool started = false;
    if (phi->kind != NODE_PHI || phi->phi.block != search->header)
        return false;
    counter->next = NO_NODE;
    FOR_EACH_PHI_INPUT(input, solution->graph, phi) {
        uint32_t value = input->phi_input.value;
        if (--search->fuel < 0)
            return false;
        if (!solution_reaches(solution, input->phi_input.predicate))
            continue;
        if (input->back_edge) {
            value = merged_sum(search, value);
            if (counter->next && !same_sum(search, counter->next, value))
                return false;
            counter->next = value;
        } else if (started ? !solution_equals(solution, value, counter->start)
                           : !solution_is_constant(solution, value)) {
            return false;
        } else {
            started = true;
            counter->start = solution_value(solution, value);
        }
    }
    return started && counter->next;
}

/* The comparison can change only where the counter reaches the bound, passes it, or wraps. */
static uint64_t integer_trips(struct trip_search *search, const struct loop_test *test)
{
    unsigned bits = test->node->input_bits;
    uint64_t mask = number_mask(bits), ahead, step, trips = COUNT_UNKNOWN;
    uint32_t phi = strip_additions(search, test->node->operand[test->side], &ahead);
    struct counter counter;
    if (!read_counter(search, phi, &counter) ||
        strip_additions(search, counter.next, &step) != phi || !(step & mask))
        return COUNT_UNKNOWN;

    bool down = number_signed(step & mask, bits) < 0;
    uint64_t start = counter.start + ahead, stride = (down ? -step : step) & mask;
    uint64_t wrap = down ? mask : 0, bound = test->bound;
    const uint64_t turns[] = {start, bound, down ? bound - 1 : bound + 1, wrap,
                              wrap + mask / 2 + 1};
    for (size_t i = 0; i < sizeof turns / sizeof *turns; i++) {
        uint64_t distance = (down ? start - turns[i] : turns[i] - start) & mask;
        uint64_t steps = distance / stride + (distance % stride != 0);
        if (loop_test_is_met(test, (start + steps * step) & mask))
            trips = count_min(trips, count_min(steps, COUNT_SATURATED));
    }
    return trips;
}

struct float_counter {
    const struct loop_test *test;
    unsigned bits;
    double step;
};

static uint64_t float_next(const struct float_counter *counter, uint64_t value)
{
    return number_from_double(number_to_double(value, counter->bits) + counter->step,
                              counter->bits);
}

static int side_of_bound(const struct float_counter *counter, uint64_t value)
{
    double real = number_to_double(value, counter->bits);
    double bound = number_to_double(counter->test->bound, counter->bits);
    return (real > bound) - (real < bound);
}

/*
 * Between two powers of two, floats are evenly spaced, so once a value has been rounded there every
 * step adds the same to its bits. Skips all such steps that keep clear of the ends and the bound.
 */
static uint64_t skip_steps(const struct float_counter *counter, uint64_t before, uint64_t *value)
{
    uint64_t fraction = number_mask(counter->bits == 16 ? 10 : counter->bits == 32 ? 23 : 52);
    uint64_t next = float_next(counter, *value), change = next - *value;
    if (((before ^ *value) | (*value ^ next)) & ~fraction || !change)
        return 0;
    uint64_t room = next > *value ? (~*value & fraction) / change : (*value & fraction) / -change;
    uint64_t low = 0, high = room ? room - 1 : 0;
    while (low < high) {
        uint64_t middle = high - (high - low) / 2;
        if (side_of_bound(counter, *value + middle * change) == side_of_bound(counter, *value))
            low = middle;
        else
            high = middle - 1;
    }
    *value += low * change;
    return low;
}

static bool read_float_counter(struct trip_search *search, struct float_counter *counter,
                               uint64_t *start)
{
    const struct solution *solution = search->solution;
    const struct loop_test *test = counter->test;
    uint32_t tested = solution_source(solution, test->node->operand[test->side]);
    const struct node *sum = node_at(search, tested);
    struct counter phi;
    if (read_counter(search, tested, &phi))
        sum = node_at(search, phi.next);
    if (sum->kind != NODE_COMPUTE || (sum->op != SpvOpFAdd && sum->op != SpvOpFSub))
        return false;
    unsigned constant = sum->op == SpvOpFSub || solution_is_constant(solution, sum->operand[1]);
    uint32_t moved = solution_source(solution, sum->operand[!constant]);
    if (!solution_is_constant(solution, sum->operand[constant]) ||
        !read_counter(search, moved, &phi) || node_at(search, phi.next) != sum ||
        (tested != moved && tested != phi.next))
        return false;
    double step = number_to_double(solution_value(solution, sum->operand[constant]), counter->bits);
    counter->step = sum->op == SpvOpFSub ? -step : step;
    *start = tested == moved ? phi.start : float_next(counter, phi.start);
    return true;
}

uint64_t float_steps(const struct loop_test *test, uint64_t start, double step, int64_t *fuel)
{
    struct float_counter counter = {test, test->node->input_bits, step};
    uint64_t value = start, trips = 0;
    for (unsigned i = 0; i < MAX_STEPS && counter.bits >= 16 && (*fuel -= 4) > 0; i++) {
        if (loop_test_is_met(test, value))
            return count_min(trips, COUNT_SATURATED);
        uint64_t before = value;
        value = float_next(&counter, before);
        if (value == before)
            break;
        trips += 1 + (loop_test_is_met(test, value) ? 0 : skip_steps(&counter, before, &value));
    }
    return COUNT_UNKNOWN;
}

static uint64_t float_trips(struct trip_search *search, const struct loop_test *test)
{
    struct float_counter counter = {test, test->node->input_bits, 0};
    uint64_t start;
    if (counter.bits < 16 || !read_float_counter(search, &counter, &start))
        return COUNT_UNKNOWN;
    return float_steps(test, start, counter.step, &search->fuel);
}

/* The nodes between the header's phis and a condition, and on to the phis' next values. */
struct formula {
    struct term {
        uint32_t node;
        uint8_t in[3], input_count; /* other terms; a phi's one input is its next value */
        bool computed, known;
        uint64_t value, next;
    } terms[MAX_TERMS];
    unsigned count;
};

static bool add_input(const struct trip_search *search, struct formula *formula, struct term *term,
                      uint32_t node)
{
    unsigned at = 0;
    node = solution_source(search->solution, node);
    while (at < formula->count && formula->terms[at].node != node)
        at++;
    if (at == MAX_TERMS)
        return false;
    if (at == formula->count)
        formula->terms[formula->count++] = (struct term){.node = node};
    term->in[term->input_count++] = (uint8_t)at;
    return true;
}

static bool expand_term(struct trip_search *search, struct formula *formula, struct term *term)
{
    const struct node *node = node_at(search, term->node);
    struct counter counter;
    if (solution_is_constant(search->solution, term->node)) {
        term->next = solution_value(search->solution, term->node);
        return true;
    }
    if (read_counter(search, term->node, &counter)) {
        term->next = counter.start;
        return add_input(search, formula, term, counter.next);
    }
    term->computed = node->kind == NODE_COMPUTE || node->kind == NODE_SELECT;
    for (unsigned i = 0; term->computed && i < 3 && node->inputs[i]; i++)
        if (!add_input(search, formula, term, node->inputs[i]))
            return false;
    return term->computed;
}

static bool compute_term(const struct trip_search *search, const struct formula *formula,
                         struct term *term)
{
    const struct node *node = node_at(search, term->node);
    uint64_t in[3] = {0};
    for (unsigned i = 0; i < term->input_count; i++) {
        if (!formula->terms[term->in[i]].known)
            return false;
        in[i] = formula->terms[term->in[i]].value;
    }
    term->value = in[in[0] ? 1 : 2];
    return node->kind == NODE_SELECT || fold(node, in, &term->value);
}

/* Inputs are mostly found after their users, so one pass from the end mostly does it. */
static bool run_iteration(struct trip_search *search, struct formula *formula)
{
    unsigned known = 0, before;
    for (struct term *term = formula->terms; term < formula->terms + formula->count; term++) {
        term->value = term->next;
        known += term->known = !term->computed;
    }
    do {
        before = known;
        search->fuel -= formula->count;
        for (struct term *term = formula->terms + formula->count; term-- > formula->terms;)
            if (!term->known)
                known += term->known = compute_term(search, formula, term);
    } while (known > before && known < formula->count);
    for (struct term *term = formula->terms; term < formula->terms + formula->count; term++)
        if (!term->computed && term->input_count)
            term->next = formula->terms[term->in[0]].value;
    return known == formula->count;
}

static uint64_t simulated_trips(struct trip_search *search, struct goal goal)
{
    struct formula formula;
    formula.terms[0] = (struct term){.node = goal.node};
    formula.count = 1;
    for (unsigned i = 0; i < formula.count; i++)
        if (!expand_term(search, &formula, &formula.terms[i]))
            return COUNT_UNKNOWN;
    for (uint64_t trips = 0; trips <= MAX_STEPS && search->fuel > 0; trips++) {
        bool whole = run_iteration(search, &formula);
        if (formula.terms[0].known && formula.terms[0].value == goal.value)
            return trips;
        if (!whole)
            break;
    }
    return COUNT_UNKNOWN;
}

/* A counter that must pass min(n, 8), clamp(n, 1, 8), or a choice between 4 and 8, is done by 8. */
static bool take_ceiling(const struct solution *solution, struct loop_test *test)
{
    return (loop_test_relations(test) & (IF_LESS | IF_GREATER)) == IF_GREATER &&
           find_ceiling(solution, test->node->operand[!test->side], loop_test_type(test),
                        &test->bound);
}

static struct trip_range exactly(uint64_t trips)
{
    return trips == COUNT_UNKNOWN ? TRIPS_UNKNOWN : (struct trip_range){trips, trips};
}

struct trip_range counter_trips(struct trip_search *search, struct goal goal)
{
    const struct node *node = node_at(search, goal.node);
    struct trip_range all = TRIPS_UNKNOWN;
    bool compares = node->kind == NODE_COMPUTE && comparison_of(node->op).holds_if;
    for (unsigned side = 0; side < 2 && compares; side++) {
        bool constant = solution_is_constant(search->solution, node->operand[!side]);
        struct loop_test test = {node, side, solution_value(search->solution, node->operand[!side]),
                                 goal.value};
        if (!constant && !take_ceiling(search->solution, &test))
            continue;
        uint64_t trips = op_compares_integers(node->op) ? integer_trips(search, &test)
                                                        : float_trips(search, &test);
        all = trips_intersect(all, constant ? exactly(trips) : (struct trip_range){0, trips});
    }
    return all.most == COUNT_UNKNOWN ? exactly(simulated_trips(search, goal)) : all;
}
