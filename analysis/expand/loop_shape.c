#include "analysis/expand/loop_shape.h"

#include "analysis/ir/fold.h"

enum { MAX_CONDITION_NODES = 48, MAX_FORMULA_DEPTH = 5 };

struct loop_shape {
    /* These wait until a test is promising, since they take as long as the loop is large. */
    bool body_scanned;
    bool is_structured; /* control leaves its body only for the merge block, or by returning */
    struct node_list live_outs;

    uint32_t tests[MAX_LOOP_TESTS]; /* comparisons and flags that its exits rest on */
    unsigned test_count;
};

struct shape_finder {
    struct expander *expander;
    const struct graph *source;
    uint32_t header, merge;
    uint32_t conditions[MAX_CONDITION_NODES];
    unsigned condition_count;
};

static bool is_in_body(const struct shape_finder *finder, uint32_t block)
{
    const struct cfg *cfg = &finder->source->cfg;
    return cfg_dominates(cfg, finder->header, block) && !cfg_dominates(cfg, finder->merge, block);
}

static void add_condition(struct shape_finder *finder, uint32_t node)
{
    if (!node || finder->condition_count == MAX_CONDITION_NODES ||
        graph_node(finder->source, node)->varies ||
        solution_is_constant(finder->expander->solution, node))
        return;
    for (unsigned i = 0; i < finder->condition_count; i++)
        if (finder->conditions[i] == node)
            return;
    finder->conditions[finder->condition_count++] = node;
}

/* False if an edge of the block breaks the loop's structure. */
static bool scan_block(struct shape_finder *finder, uint32_t block)
{
    const struct cfg *cfg = &finder->source->cfg;
    uint32_t merge_of = finder->expander->outline.blocks[block].merge_of;
    if (block != finder->header && merge_of != NONE &&
        (merge_of == block || !is_in_body(finder, merge_of)))
        return false;
    FOR_EACH_IN_EDGE(e, cfg, block) {
        if (cfg_dominates(cfg, finder->merge, cfg->edges.at[e].from))
            return false;
    }
    FOR_EACH_OUT_EDGE(e, cfg, block) {
        if (cfg->edges.at[e].to != finder->merge && !is_in_body(finder, cfg->edges.at[e].to))
            return false;
    }
    return true;
}

static bool scan_body(struct shape_finder *finder)
{
    const struct cfg *cfg = &finder->source->cfg;
    const struct cfg_block *header = &cfg->blocks.at[finder->header];
    if (finder->merge == finder->header ||
        finder->expander->outline.blocks[finder->merge].merge_of != finder->header ||
        cfg->blocks.at[finder->merge].function != header->function ||
        (cfg->blocks.at[finder->merge].predicate &&
         !cfg_dominates(cfg, finder->header, finder->merge)))
        return false;
    for (uint32_t rank = header->rank; rank <= header->last_rank; rank++) {
        finder->expander->wasted += BLOCK_STEPS;
        if (cfg->order[rank] == finder->merge)
            rank = cfg->blocks.at[finder->merge].last_rank;
        else if (!scan_block(finder, cfg->order[rank]))
            return false;
    }
    return true;
}

/* Takes `a && b` and its like apart, whether they are written with branches or without. */
static bool split_condition(struct shape_finder *finder, const struct node *node)
{
    if (node->kind == NODE_SELECT || (node->kind == NODE_COMPUTE && node->input_bits == 1)) {
        for (unsigned i = 0; i < 3; i++)
            add_condition(finder, node->inputs[i]);
        return true;
    }
    if (node->kind != NODE_PHI || node->phi.block == finder->header ||
        !is_in_body(finder, node->phi.block))
        return false;
    FOR_EACH_PHI_INPUT(input, finder->source, node) {
        const struct node *way = graph_node(finder->source, input->phi_input.predicate);
        add_condition(finder, input->phi_input.value);
        add_condition(finder, way->kind == NODE_EDGE ? way->edge.condition : NO_NODE);
    }
    return true;
}

static void add_live_outs(const struct shape_finder *finder, index_vector *list, uint32_t block)
{
    const struct expander *expander = finder->expander;
    const struct graph *source = finder->source;
    struct node_list phis = expander->outline.blocks[block].phis;
    for (uint32_t i = 0; i < phis.count; i++)
        VECTOR_PUSH(expander->scratch, *list, phis.at[i]);
    for (uint32_t n = source->spans[block].begin.node; n < source->spans[block].end.node; n++) {
        unsigned kind = graph_node(source, n)->kind;
        if (kind != NODE_PHI && kind != NODE_PHI_INPUT && kind != NODE_EDGE &&
            !solution_is_constant(expander->solution, n))
            VECTOR_PUSH(expander->scratch, *list, n);
    }
    /* The results of a function with one caller are its own output nodes. */
    for (uint32_t c = source->module->blocks.at[block].first_call;
         c < source->cfg.calls.count && source->cfg.calls.at[c].block == block; c++) {
        uint32_t callee = source->cfg.calls.at[c].callee;
        struct node_list outputs = expander->outline.functions[callee].outputs;
        for (uint32_t i = 0; !source->functions.at[callee].shared && i < outputs.count; i++)
            VECTOR_PUSH(expander->scratch, *list, outputs.at[i]);
    }
}

/* Only what dominates the merge block can be used after it. */
static struct node_list find_live_outs(const struct shape_finder *finder)
{
    const struct cfg *cfg = &finder->source->cfg;
    index_vector list = {0};
    for (uint32_t b = cfg->blocks.at[finder->merge].idom; b != NONE && is_in_body(finder, b);
         b = cfg->blocks.at[b].idom)
        add_live_outs(finder, &list, b);
    finder->expander->wasted += list.count;
    return (struct node_list){list.at, list.count};
}

static struct loop_shape *find_tests(struct shape_finder *finder)
{
    const struct expander *expander = finder->expander;
    struct loop_shape *shape = ARENA_ZEROED(expander->scratch, struct loop_shape, 1);
    for (uint32_t e = expander->outline.blocks[finder->header].first_exit; e;
         e = expander->outline.next_exit[e - 1]) {
        const struct node *way = graph_branch_edge(finder->source, e - 1);
        add_condition(finder, way ? way->edge.condition : NO_NODE);
    }
    for (unsigned i = 0; i < finder->condition_count && shape->test_count < MAX_LOOP_TESTS; i++)
        if (!split_condition(finder, graph_node(finder->source, finder->conditions[i])))
            shape->tests[shape->test_count++] = finder->conditions[i];
    return shape;
}

/* A trial run of one test, which is far cheaper than copying a long loop to see it fail. */

enum knowledge { KNOWN, VARYING, UNSURE };

struct trial {
    const struct expander *expander;
    uint32_t header;
    uint32_t counter; /* the one phi of the header that it follows */
    uint64_t value;
    bool rests_on_spec;
    uint32_t trips; /* until the test changed its outcome; or 0 */
};

static bool precedes_loop(const struct trial *trial, uint32_t index)
{
    const struct graph *source = trial->expander->source;
    const struct node *node = graph_node(source, index);
    if (node->kind == NODE_PHI)
        return !cfg_dominates(&source->cfg, trial->header, node->phi.block);
    return node->kind != NODE_OUTPUT && index < source->spans[trial->header].begin.node;
}

static enum knowledge value_before_loop(struct trial *trial, uint32_t index, uint64_t *value)
{
    const struct node *copy = graph_node(trial->expander->graph, copy_of(trial->expander, index));
    *value = node_constant(copy);
    trial->rests_on_spec |= copy->kind == NODE_SPEC;
    return has_known_value(copy) ? KNOWN : VARYING;
}

/* NOLINTNEXTLINE(misc-no-recursion): `depth` bounds it */
static enum knowledge evaluate(struct trial *trial, uint32_t index, unsigned depth, uint64_t *value)
{
    const struct node *node = graph_node(trial->expander->source, index);
    if (index == trial->counter) {
        *value = trial->value;
        return KNOWN;
    }
    if (solution_is_constant(trial->expander->solution, index) || precedes_loop(trial, index))
        return value_before_loop(trial, index, value);
    if (node->kind == NODE_PHI && node->phi.block == trial->header && !trial->counter) {
        enum knowledge start = value_before_loop(trial, index, value);
        trial->counter = start == KNOWN ? index : NO_NODE;
        trial->value = *value;
        return start;
    }
    if (node->varies)
        return VARYING;
    if (node->kind != NODE_COMPUTE || depth == MAX_FORMULA_DEPTH)
        return UNSURE;
    uint64_t operands[3] = {0};
    enum knowledge worst = KNOWN;
    for (unsigned i = 0; i < 3 && node->operand[i]; i++) {
        enum knowledge operand = evaluate(trial, node->operand[i], depth + 1, &operands[i]);
        if (operand == VARYING)
            return VARYING;
        worst = operand == UNSURE ? UNSURE : worst;
    }
    return worst == KNOWN && !fold(node, operands, value) ? VARYING : worst;
}

uint32_t next_value_of(const struct graph *source, uint32_t phi)
{
    uint32_t next = NO_NODE;
    FOR_EACH_PHI_INPUT(input, source, graph_node(source, phi)) {
        if (input->back_edge && next)
            return NO_NODE;
        next = input->back_edge ? input->phi_input.value : next;
    }
    return next;
}

static bool may_end_loop(struct trial *trial, uint32_t test)
{
    uint64_t first, outcome, value;
    enum knowledge knowledge = evaluate(trial, test, 0, &first);
    if (knowledge != KNOWN || !trial->counter)
        return knowledge == UNSURE;
    uint32_t next = next_value_of(trial->expander->source, trial->counter);
    for (unsigned trips = 1; next && trips <= MAX_TRIPS; trips++) {
        knowledge = evaluate(trial, next, 0, &value);
        if (knowledge != KNOWN)
            return knowledge == UNSURE;
        trial->value = value;
        if (evaluate(trial, test, 0, &outcome) != KNOWN)
            return true;
        if (outcome != first) {
            trial->trips = trips;
            return true;
        }
    }
    return !next;
}

struct unroll_candidate find_unroll_candidate(struct expander *expander, uint32_t header)
{
    struct shape_finder finder = {expander, expander->source, header,
                                  .merge = expander->outline.blocks[header].merge};
    struct unroll_candidate candidate = {0};
    if (finder.merge == NONE)
        return candidate;
    if (!expander->blocks[header].shape)
        expander->blocks[header].shape = find_tests(&finder);
    struct loop_shape *shape = expander->blocks[header].shape;
    for (unsigned i = 0; i < shape->test_count; i++) {
        struct trial trial = {.expander = expander, .header = header};
        if (!may_end_loop(&trial, shape->tests[i]))
            continue;
        candidate.tests[candidate.test_count++] = shape->tests[i];
        candidate.rests_on_spec |= trial.rests_on_spec;
        candidate.counter = trial.counter;
        candidate.trips = trial.trips;
        candidate.last_value = trial.value;
    }
    if (candidate.test_count && !shape->body_scanned) {
        shape->body_scanned = true;
        shape->is_structured = scan_body(&finder);
        shape->live_outs = shape->is_structured ? find_live_outs(&finder) : (struct node_list){0};
    }
    candidate.live_outs = shape->live_outs;
    return shape->is_structured ? candidate : (struct unroll_candidate){0};
}
