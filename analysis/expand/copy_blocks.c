/*
 * Copies control flow. Blocks are taken in dominator order, so all forward edges into one have
 * arrived when its turn comes. Without any it is left out, and with one it needs no phis.
 */
#include "analysis/expand/expander.h"

uint32_t open_block(struct expander *expander, uint32_t predicate)
{
    struct cfg *cfg = &expander->graph->cfg;
    VECTOR_PUSH(expander->graph->module->arena, cfg->blocks,
                (struct cfg_block){.function = cfg->functions.count - 1,
                                   .predicate = predicate,
                                   .end = ENDS_INVOCATION,
                                   .first_out = cfg->edges.count});
    return expander->block = cfg->blocks.count - 1;
}

static uint32_t add_edge(struct expander *expander, uint32_t predicate)
{
    struct cfg *cfg = &expander->graph->cfg;
    VECTOR_PUSH(expander->graph->module->arena, cfg->edges,
                (struct edge){.from = expander->block, .to = NONE, .predicate = predicate});
    cfg->blocks.at[expander->block].out_count++;
    return cfg->edges.count - 1;
}

uint32_t add_jump(struct expander *expander)
{
    expander->graph->cfg.blocks.at[expander->block].end = ENDS_IN_JUMP;
    return add_edge(expander, open_predicate(expander));
}

/* Entering a block */

/* A jump to what comes next is no jump: its block just goes on. */
static void follow_edge(struct expander *expander, uint32_t index)
{
    struct cfg *cfg = &expander->graph->cfg;
    struct edge *edge = &cfg->edges.at[index];
    struct cfg_block *from = &cfg->blocks.at[edge->from];
    if (from->end == ENDS_IN_JUMP && edge->from == cfg->blocks.count - 1) {
        expander->block = edge->from;
        from->end = ENDS_INVOCATION;
        from->out_count = 0;
        cfg->edges.count--;
    } else {
        edge->to = open_block(expander, edge->predicate);
    }
}

#define FOR_EACH_ARRIVAL(arrival, expander, list)                                                  \
    for (const struct arrival *(arrival) = (expander)->arrivals.at + (list);                       \
         (arrival) != (expander)->arrivals.at;                                                     \
         (arrival) = (expander)->arrivals.at + (arrival)->previous)

static void merge_edges(struct expander *expander, uint32_t arrivals)
{
    struct graph *graph = expander->graph;
    uint32_t predicate = graph_phis(graph, NODE_PHI, graph->cfg.blocks.count, 1);
    open_block(expander, predicate);
    FOR_EACH_ARRIVAL(arrival, expander, arrivals) {
        graph->cfg.edges.at[arrival->edge].to = expander->block;
        graph_add_way_in(graph, predicate, graph->cfg.edges.at[arrival->edge].predicate);
    }
}

static bool are_equal_constants(const struct graph *graph, uint32_t a, uint32_t b)
{
    const struct node *first = graph_node(graph, a), *second = graph_node(graph, b);
    return first->kind == NODE_CONSTANT && second->kind == NODE_CONSTANT &&
           node_constant(first) == node_constant(second);
}

/* What all arrivals bring as their i-th value, or NO_NODE. An undefined one can be any constant. */
static uint32_t common_value(const struct expander *expander, uint32_t arrivals, uint32_t i)
{
    uint32_t common = UNDEFINED_NODE;
    bool some_undefined = false;
    FOR_EACH_ARRIVAL(arrival, expander, arrivals) {
        uint32_t value = expander->values.at[arrival->first_value + i];
        if (value == UNDEFINED_NODE)
            some_undefined = true;
        else if (common == UNDEFINED_NODE)
            common = value;
        else if (value != common && !are_equal_constants(expander->graph, value, common))
            return NO_NODE;
    }
    return some_undefined && node_input_count(graph_node(expander->graph, common)) ? NO_NODE
                                                                                   : common;
}

static bool surely_arrives(const struct expander *expander, const struct arrival *arrival)
{
    const struct graph *graph = expander->graph;
    return graph_node(graph, graph->cfg.edges.at[arrival->edge].predicate)->varies;
}

static uint32_t merge_value(struct expander *expander, uint32_t arrivals, uint32_t i)
{
    struct graph *graph = expander->graph;
    uint32_t common = common_value(expander, arrivals, i);
    if (common)
        return common;
    uint32_t phi = graph_phis(graph, NODE_PHI, expander->block, 1);
    const struct arrival *last = &expander->arrivals.at[arrivals],
                         *other = &expander->arrivals.at[last->previous];
    graph->nodes.at[phi].varies =
        surely_arrives(expander, last) && surely_arrives(expander, other) &&
        surely_differ(graph_node(graph, expander->values.at[last->first_value + i]),
                      graph_node(graph, expander->values.at[other->first_value + i]));
    FOR_EACH_ARRIVAL(arrival, expander, arrivals) {
        graph_add_phi_input(graph, phi, expander->values.at[arrival->first_value + i],
                            graph->cfg.edges.at[arrival->edge].predicate, false);
    }
    return phi;
}

void take_arrivals(struct expander *expander, uint32_t *arrivals, struct node_list phis,
                   struct node_list live_outs)
{
    const struct arrival *last = &expander->arrivals.at[*arrivals];
    if (last->previous)
        merge_edges(expander, *arrivals);
    else
        follow_edge(expander, last->edge);
    for (uint32_t i = 0; i < phis.count + live_outs.count; i++) {
        uint32_t node = i < phis.count ? phis.at[i] : live_outs.at[i - phis.count];
        expander->copy_of[node] = last->previous ? merge_value(expander, *arrivals, i)
                                                 : expander->values.at[last->first_value + i];
    }
    *arrivals = 0;
}

/* Leaving a block */

static void push_values(struct expander *expander, const uint32_t *nodes, uint32_t count)
{
    spend(expander, count);
    VECTOR_RESERVE(expander->scratch, expander->values, count);
    for (uint32_t i = 0; i < count; i++)
        expander->values.at[expander->values.count++] = copy_of(expander, nodes[i]);
}

/* Its values are those that are pushed next. */
static void add_arrival(struct expander *expander, uint32_t *arrivals, uint32_t edge)
{
    VECTOR_PUSH(expander->scratch, expander->arrivals,
                (struct arrival){edge, expander->values.count, *arrivals});
    *arrivals = expander->arrivals.count - 1;
}

static void close_rolled_loop(struct expander *expander, uint32_t source_edge, uint32_t edge)
{
    struct graph *graph = expander->graph;
    uint32_t header = expander->source->cfg.edges.at[source_edge].to;
    uint32_t copy = graph->cfg.edges.at[edge].to = expander->blocks[header].rolled_copy;
    uint32_t predicate = graph->cfg.edges.at[edge].predicate,
             header_predicate = graph->cfg.blocks.at[copy].predicate;
    graph_add_way_in(graph, header_predicate, predicate);
    /* open_rolled_loop put the phis right after the predicate. */
    for (uint32_t i = 0; i < expander->outline.blocks[header].phis.count; i++)
        graph_add_phi_input(graph, header_predicate + 1 + i,
                            copy_of(expander, expander->outline.passed[source_edge][i]), predicate,
                            true);
}

static void send_along(struct expander *expander, uint32_t source_edge, uint32_t edge)
{
    const struct cfg *cfg = &expander->source->cfg;
    uint32_t to = cfg->edges.at[source_edge].to,
             phi_count = expander->outline.blocks[to].phis.count;
    struct block_state *target = &expander->blocks[to];
    if (!target->unrolling && cfg_is_back_edge(cfg, &cfg->edges.at[source_edge])) {
        close_rolled_loop(expander, source_edge, edge);
        return;
    }
    add_arrival(expander, &target->arrivals, edge);
    if (phi_count)
        push_values(expander, expander->outline.passed[source_edge], phi_count);
    push_values(expander, target->live_outs.at, target->live_outs.count);
}

/* The copy of the condition that an edge rests on; TRUE_NODE for a jump. */
static uint32_t condition_of(const struct expander *expander, uint32_t source_edge, bool *taken_if)
{
    const struct node *way = graph_branch_edge(expander->source, source_edge);
    *taken_if = !way || way->edge.taken_if;
    return way ? copy_of(expander, way->edge.condition) : TRUE_NODE;
}

/*
 * A specialization constant rules out no branch here, since other variants count too. But it must
 * end a loop that is being unrolled. A loop that it empties stays, so that its body is still seen.
 */
static bool is_past_last_iteration(const struct expander *expander, uint32_t source_edge)
{
    const struct cfg *cfg = &expander->source->cfg;
    const struct cfg_block *from = &cfg->blocks.at[cfg->edges.at[source_edge].from];
    struct unrolling *unrolling =
        from->loop == NONE ? NULL : expander->blocks[from->loop].unrolling;
    if (!unrolling || from->end != ENDS_IN_BRANCH ||
        cfg_leaves_loop(cfg, source_edge, from->loop) ||
        !cfg_leaves_loop(cfg, from->first_out + (source_edge == from->first_out), from->loop))
        return false;
    unrolling->abandoned |= unrolling->iteration == 0;
    return true;
}

static bool can_be_taken(const struct expander *expander, uint32_t source_edge)
{
    bool taken_if;
    if (!solution_reaches(expander->solution,
                          expander->source->cfg.edges.at[source_edge].predicate))
        return false;
    const struct node *condition =
        graph_node(expander->graph, condition_of(expander, source_edge, &taken_if));
    if (!has_known_value(condition) || (node_constant(condition) != 0) == taken_if)
        return true;
    return condition->kind == NODE_SPEC && !is_past_last_iteration(expander, source_edge);
}

static bool shortens_loop(const struct expander *expander, uint32_t source_edge)
{
    const struct cfg *cfg = &expander->source->cfg;
    const struct edge *edge = &cfg->edges.at[source_edge];
    uint32_t loop = cfg->blocks.at[edge->from].loop;
    bool taken_if;
    const struct node *condition =
        graph_node(expander->graph, condition_of(expander, source_edge, &taken_if));
    return loop != NONE && expander->blocks[loop].unrolling &&
           edge->to == expander->outline.blocks[loop].merge && condition->kind == NODE_SPEC &&
           (node_constant(condition) != 0) != taken_if;
}

static uint32_t add_branch(struct expander *expander, uint32_t source_edge, enum block_end end)
{
    struct graph *graph = expander->graph;
    bool taken_if;
    uint32_t condition = condition_of(expander, source_edge, &taken_if);
    graph->cfg.blocks.at[expander->block].end = end;
    uint32_t edge = add_edge(expander, graph_edge(graph, graph->cfg.edges.count,
                                                  open_predicate(expander), condition, taken_if));
    graph->cfg.edges.at[edge].shortens_loop = shortens_loop(expander, source_edge);
    return edge;
}

static void copy_ending(struct expander *expander, uint32_t block)
{
    const struct cfg *cfg = &expander->source->cfg;
    const uint32_t *returned = expander->outline.blocks[block].returned;
    uint32_t ways = 0, way = NONE;
    if (returned) {
        add_arrival(expander, &expander->frame->returns, add_jump(expander));
        push_values(expander, returned,
                    expander->outline.functions[expander->frame->function].outputs.count);
    }
    FOR_EACH_OUT_EDGE(e, cfg, block) {
        if (can_be_taken(expander, e)) {
            ways++;
            way = e;
        }
    }
    if (ways == 1) {
        send_along(expander, way, add_jump(expander));
        return;
    }
    FOR_EACH_OUT_EDGE(e, cfg, block) {
        if (can_be_taken(expander, e))
            send_along(expander, e, add_branch(expander, e, cfg->blocks.at[block].end));
    }
}

/* False if a call does not return. */
static bool copy_instructions(struct expander *expander, uint32_t block)
{
    const struct graph *source = expander->source;
    const struct cfg *cfg = &source->cfg;
    struct span rest = source->spans[block];
    spend(expander, BLOCK_STEPS);
    for (uint32_t c = source->module->blocks.at[block].first_call;
         c < cfg->calls.count && cfg->calls.at[c].block == block; c++) {
        if (!cfg->functions.at[cfg->calls.at[c].callee].block_count)
            continue;
        copy_span(expander, (struct span){rest.begin, source->calls.at[c].position});
        rest.begin = source->calls.at[c].position;
        copy_call(expander, c);
        if (expander->block == NONE)
            return false;
    }
    copy_span(expander, rest);
    return true;
}

uint32_t copy_block(struct expander *expander, uint32_t block)
{
    while (copy_instructions(expander, block)) {
        if (expander->outline.blocks[block].goes_on_in == NONE) {
            copy_ending(expander, block);
            break;
        }
        block = expander->outline.blocks[block].goes_on_in;
    }
    expander->block = NONE;
    return expander->source->cfg.blocks.at[block].rank + 1;
}

static bool heads_loop(const struct expander *expander, uint32_t block)
{
    const struct cfg *cfg = &expander->source->cfg;
    if (cfg->blocks.at[block].loop != block)
        return false;
    FOR_EACH_IN_EDGE(e, cfg, block) {
        if (cfg_is_back_edge(cfg, &cfg->edges.at[e]) &&
            solution_reaches(expander->solution, cfg->edges.at[e].predicate))
            return true;
    }
    return false;
}

/* Returns the rank to go on from. */
static uint32_t copy_from(struct expander *expander, uint32_t block)
{
    const struct cfg *cfg = &expander->source->cfg;
    struct block_state *state = &expander->blocks[block];
    take_arrivals(expander, &state->arrivals, expander->outline.blocks[block].phis,
                  state->live_outs);
    state->live_outs.count = 0;
    if (heads_loop(expander, block)) {
        uint32_t merge = expander->outline.blocks[block].merge;
        if (try_unrolling(expander, block))
            return cfg_dominates(cfg, block, merge) ? cfg->blocks.at[merge].rank
                                                    : cfg->blocks.at[block].last_rank + 1;
        open_rolled_loop(expander, block);
    }
    return copy_block(expander, block);
}

void copy_blocks(struct expander *expander, uint32_t first_rank, uint32_t last_rank, uint32_t stop)
{
    const struct cfg *cfg = &expander->source->cfg;
    for (uint32_t rank = first_rank; rank <= last_rank;) {
        uint32_t block = cfg->order[rank];
        bool copied = block != stop && expander->blocks[block].arrivals;
        rank = copied ? copy_from(expander, block) : cfg->blocks.at[block].last_rank + 1;
    }
}
