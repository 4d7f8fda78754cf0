/* How each type lies in scalars, its components. */
#include "analysis/graph/graph.h"

/* A coarse walk tells apart no more than the components of a sparse texel. */
enum { MAX_ARRAY_COMPONENTS = 256, COARSE_COMPONENTS = 6 };

static uint64_t components_of(const struct graph *graph, uint32_t type)
{
    uint32_t count = graph_layout(graph, type).count;
    /* A pointer may be defined later. */
    return count ? count : inst_op(module_def(graph->module, type)) == SpvOpTypePointer;
}

static struct layout lay_out(const struct graph *graph, const uint32_t *inst)
{
    const struct module *module = graph->module;
    struct layout layout = {.bits = (uint8_t)type_bits(module, inst[1])};
    uint64_t count = 1;
    switch (inst_op(inst)) {
    case SpvOpTypeVoid:
    case SpvOpTypeFunction:
    case SpvOpTypeRuntimeArray:
        count = 0;
        break;
    case SpvOpTypeSampledImage:
        count = 2;
        break;
    case SpvOpTypeVector:
    case SpvOpTypeMatrix:
        layout.bits = graph_layout(graph, inst[2]).bits;
        count = components_of(graph, inst[2]) * inst[3];
        break;
    case SpvOpTypeArray:
        count = components_of(graph, inst[2]);
        layout.is_folded = count * module_literal(module, inst[3]) > MAX_ARRAY_COMPONENTS;
        count *= layout.is_folded ? 1 : module_literal(module, inst[3]);
        break;
    case SpvOpTypeStruct:
        count = 0;
        for (uint32_t i = 2; i < inst_length(inst); i++)
            count += components_of(graph, inst[i]) ? components_of(graph, inst[i]) : UINT32_MAX;
        break;
    default:
        break;
    }
    layout.count =
        count <= (graph->is_coarse ? COARSE_COMPONENTS : MAX_COMPONENTS) ? (uint16_t)count : 0;
    return layout;
}

void graph_lay_out_types(struct graph *graph)
{
    const struct module *module = graph->module;
    graph->layouts = ARENA_ZEROED(module->arena, struct layout, module->id_count + 1);
    for (uint32_t i = 0; i < module->types.count; i++) {
        const uint32_t *inst = module->words + module->types.at[i];
        graph->layouts[inst[1]] = lay_out(graph, inst);
        if (graph->layouts[inst[1]].count > graph->most_components)
            graph->most_components = graph->layouts[inst[1]].count;
    }
}
