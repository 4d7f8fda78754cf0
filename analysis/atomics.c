#include "analysis/atomics.h"

#include "analysis/ir/site.h"

/* The atomic, and its texel pointer if that is known. */
struct records {
    const struct graph *graph;
    const uint32_t *inst[2];
    uint32_t record[2];
};

static uint32_t find_recorded(const void *context, uint32_t id, uint32_t component)
{
    const struct records *records = context;
    for (unsigned r = 0; r < 2 && records->inst[r] && component < RECORD_COMPONENTS; r++) {
        const uint32_t *inst = records->inst[r];
        uint32_t first = inst_first_operand(inst);
        for (uint32_t i = 0; i < RECORD_OPERANDS && first + i < inst_length(inst); i++)
            if (inst[first + i] == id)
                return records->graph->lists
                    .at[records->record[r] + i * RECORD_COMPONENTS + component];
    }
    return UNKNOWN_NODE;
}

static void resolve(struct graph *graph, const struct solution *solution, struct graph_site *site)
{
    struct records records = {graph, {site_inst(graph, site)}, {site->record}};
    const struct node *pointer =
        graph_node(graph, solution_source(solution, graph->lists.at[site->record]));
    if (node_comes_from(pointer, FROM_TEXEL_POINTER)) {
        const struct texel_pointer *texel = &graph->texel_pointers.at[pointer->component.index];
        records.inst[1] = graph->module->words + texel->word;
        records.record[1] = texel->record;
    }
    struct image_op op = {.module = graph->module,
                          .arena = graph->module->arena,
                          .inst = records.inst[0],
                          .texel_pointer = records.inst[1]};
    image_decode(&op);
    site_describe(graph, site, &op, find_recorded, &records);
}

void atomics_resolve(struct graph *graph, const struct solution *solution)
{
    for (uint32_t s = 0; s < graph->sites.count; s++)
        if (graph->sites.at[s].record != NONE)
            resolve(graph, solution, &graph->sites.at[s]);
}
