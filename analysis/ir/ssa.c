#include "analysis/ir/ssa.h"

/* The lists below are linked by index, and end at item 0, which is never used. */
struct ssa_block {
    uint32_t frontier, phis;
    uint32_t undo_count;          /* at its end */
    uint32_t has_phi_in, seen_in; /* rounds of ssa_place_phis */
};

struct frontier {
    uint32_t block, next;
};

struct phi_group {
    uint32_t slot, count, first_node, next;
};

struct overwritten {
    uint32_t slot, node;
};

void ssa_start(struct ssa *ssa)
{
    ssa->current = ARENA_ARRAY(ssa->scratch, uint32_t, ssa->variables.slot_count);
    for (uint32_t i = 0; i < ssa->variables.slot_count; i++)
        ssa->current[i] = UNDEFINED_NODE;
    ssa->blocks = ARENA_ZEROED(ssa->scratch, struct ssa_block, ssa->graph->module->blocks.count);
    VECTOR_PUSH(ssa->scratch, ssa->frontiers, (struct frontier){0});
    VECTOR_PUSH(ssa->scratch, ssa->phis, (struct phi_group){0});
}

static void add_to_frontiers(struct ssa *ssa, uint32_t block)
{
    const struct cfg *cfg = &ssa->graph->cfg;
    FOR_EACH_IN_EDGE(e, cfg, block)
        for (uint32_t b = cfg->edges.at[e].from; b != cfg->blocks.at[block].idom;
             b = cfg->blocks.at[b].idom) {
            uint32_t *frontier = &ssa->blocks[b].frontier;
            if (*frontier && ssa->frontiers.at[*frontier].block == block)
                break;
            budget_spend(ssa->graph->budget, 1);
            VECTOR_PUSH(ssa->scratch, ssa->frontiers, (struct frontier){block, *frontier});
            *frontier = ssa->frontiers.count - 1;
        }
}

static void visit(struct ssa *ssa, uint32_t block)
{
    if (ssa->blocks[block].seen_in != ssa->round) {
        ssa->blocks[block].seen_in = ssa->round;
        VECTOR_PUSH(ssa->scratch, ssa->work, block);
    }
}

/* At the start of a block. Most locals are declared with a value, and live only below that. */
static bool may_be_live(const struct cfg *cfg, const struct variable *variable, uint32_t block)
{
    return variable->home == NONE ||
           (block != variable->home && cfg_dominates(cfg, variable->home, block));
}

/* For `count` components that are always written together. */
static void place_phis(struct ssa *ssa, const struct variable *variable, uint32_t last_write,
                       uint32_t component, uint32_t count)
{
    const struct write *writes = ssa->variables.writes.at;
    ssa->round++;
    for (uint32_t w = last_write; w != NONE; w = writes[w].previous) {
        budget_spend(ssa->graph->budget, 1);
        if (writes[w].first <= component && component < writes[w].end)
            visit(ssa, writes[w].block);
    }
    while (ssa->work.count) {
        uint32_t f = ssa->blocks[ssa->work.at[--ssa->work.count]].frontier;
        for (; f; f = ssa->frontiers.at[f].next) {
            uint32_t block = ssa->frontiers.at[f].block;
            struct ssa_block *facts = &ssa->blocks[block];
            budget_spend(ssa->graph->budget, 1);
            if (facts->has_phi_in == ssa->round || !may_be_live(&ssa->graph->cfg, variable, block))
                continue;
            facts->has_phi_in = ssa->round;
            uint32_t nodes = graph_phis(ssa->graph, NODE_PHI, block, count);
            VECTOR_PUSH(ssa->scratch, ssa->phis,
                        (struct phi_group){variable->slot + component, count, nodes, facts->phis});
            facts->phis = ssa->phis.count - 1;
            visit(ssa, block);
        }
    }
}

static void place_variable_phis(struct ssa *ssa, const struct variable *variable,
                                uint32_t last_write)
{
    uint32_t together = variable->partly_written ? 1 : variable->count;
    if (!variable->crosses_blocks || last_write == NONE)
        return;
    for (uint32_t component = 0; component < variable->count; component += together)
        place_phis(ssa, variable, last_write, component, together);
}

void ssa_place_phis(struct ssa *ssa, uint32_t function)
{
    const struct function *blocks = &ssa->graph->module->functions.at[function];
    const struct variable *all = ssa->variables.all.at;
    ssa->frontiers.count = ssa->phis.count = 1;
    ssa->undo.count = 0;
    if (blocks->block_count == 1)
        return;
    for (uint32_t b = blocks->first_block; b < blocks->first_block + blocks->block_count; b++)
        add_to_frontiers(ssa, b);
    for (uint32_t v = ssa->variables.first_of_function[function]; v != NONE; v = all[v].next)
        place_variable_phis(ssa, &all[v], all[v].last_write);
    FOR_EACH_IMPORT(import, &ssa->variables, function) {
        place_variable_phis(ssa, &all[import->variable], import->last_write);
    }
}

/* So that the slot gets its value back outside the blocks that this one dominates. */
static void remember(struct ssa *ssa, uint32_t slot)
{
    VECTOR_PUSH(ssa->scratch, ssa->undo, (struct overwritten){slot, ssa->current[slot]});
}

void ssa_enter_block(struct ssa *ssa, uint32_t block)
{
    uint32_t idom = ssa->graph->cfg.blocks.at[block].idom;
    while (ssa->undo.count > (idom == NONE ? 0 : ssa->blocks[idom].undo_count)) {
        struct overwritten old = ssa->undo.at[--ssa->undo.count];
        ssa->current[old.slot] = old.node;
    }
    for (uint32_t p = ssa->blocks[block].phis; p; p = ssa->phis.at[p].next) {
        struct phi_group group = ssa->phis.at[p];
        for (uint32_t i = 0; i < group.count; i++) {
            remember(ssa, group.slot + i);
            ssa->current[group.slot + i] = group.first_node + i;
        }
    }
}

void ssa_leave_block(struct ssa *ssa, uint32_t block)
{
    struct graph *graph = ssa->graph;
    const struct cfg_block *facts = &graph->cfg.blocks.at[block];
    ssa->blocks[block].undo_count = ssa->undo.count;
    for (uint32_t e = facts->first_out; e < facts->first_out + facts->out_count; e++) {
        const struct edge *edge = &graph->cfg.edges.at[e];
        for (uint32_t p = ssa->blocks[edge->to].phis; p; p = ssa->phis.at[p].next) {
            struct phi_group group = ssa->phis.at[p];
            for (uint32_t i = 0; i < group.count; i++)
                graph_add_phi_input(graph, group.first_node + i, ssa->current[group.slot + i],
                                    graph->cfg.edges.at[e].predicate,
                                    cfg_is_back_edge(&graph->cfg, edge));
        }
    }
}

void ssa_read(struct ssa *ssa, const struct place *place, uint32_t *values)
{
    const struct variable *variable = &ssa->variables.all.at[place->variable];
    place_read(ssa->graph, place, ssa->current + variable->slot, values);
}

void ssa_write(struct ssa *ssa, const struct place *place, const uint32_t *values)
{
    struct variable *variable = &ssa->variables.all.at[place->variable];
    uint32_t *components = ssa->current + variable->slot,
             end = (uint32_t)place->last + place->count;
    budget_spend(ssa->graph->budget, end - place->first);
    if (variable->function != SEVERAL) {
        for (uint32_t i = place->first; variable->crosses_blocks && i < end; i++)
            remember(ssa, variable->slot + i);
    } else if (!variable->unpublished) {
        variable->unpublished = true;
        VECTOR_PUSH(ssa->scratch, ssa->unpublished, place->variable);
    }
    place_write(ssa->graph, place, components, values);
}

void ssa_publish(struct ssa *ssa, uint32_t predicate)
{
    while (ssa->unpublished.count) {
        struct variable *variable =
            &ssa->variables.all.at[ssa->unpublished.at[--ssa->unpublished.count]];
        uint32_t *components = ssa->current + variable->slot;
        variable->unpublished = false;
        budget_spend(ssa->graph->budget, variable->count / 4U);
        for (uint32_t i = 0, phi = variable->first_phi; i < variable->count; i++, phi++) {
            if (components[i] != phi)
                graph_add_phi_input(ssa->graph, phi, components[i], predicate, false);
            components[i] = phi;
        }
    }
}
