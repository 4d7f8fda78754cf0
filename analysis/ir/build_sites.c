/* Image operations and texel pointers. */
#include "analysis/ir/builder.h"
#include "analysis/ir/site.h"

static uint32_t record_operands(struct graph *graph, const struct inst *inst)
{
    uint32_t nodes[RECORD_SIZE];
    for (uint32_t i = 0; i < RECORD_SIZE; i++) {
        uint32_t operand = i / RECORD_COMPONENTS;
        uint32_t id = operand < inst->operand_count ? inst->operand[operand] : 0;
        nodes[i] = graph_component(graph, id, i % RECORD_COMPONENTS);
    }
    return graph_list(graph, nodes, RECORD_SIZE);
}

void build_texel_pointer(struct builder *builder, const struct inst *inst)
{
    struct graph *graph = builder->graph;
    uint32_t first = build_opaque(builder, inst);
    if (!inst->components)
        return;
    struct texel_pointer pointer = {(uint32_t)(inst->words - graph->module->words),
                                    record_operands(graph, inst)};
    graph->nodes.at[first].component.origin = FROM_TEXEL_POINTER;
    graph->nodes.at[first].component.index = graph->texel_pointers.count;
    VECTOR_PUSH(graph->module->arena, graph->texel_pointers, pointer);
}

static uint32_t find_operand(const void *graph, uint32_t id, uint32_t component)
{
    return graph_component(graph, id, component);
}

static uint32_t find_broken_operand(const struct builder *builder, const struct image_op *op)
{
    for (unsigned role = ROLE_COUNT; role-- > 0;)
        if (op->operand[role] && is_unusable(builder, op->operand[role]))
            return op->operand[role];
    return is_unusable(builder, op->image) ? op->image : 0;
}

/* Only what the instruction reads: a coordinate may have components to spare. */
static uint32_t depend_on_roles(struct graph *graph, const struct graph_site *site)
{
    struct dependence dependence = {0};
    for (uint32_t i = 0; i < site->signature->operand_count; i++)
        if (i != SAMPLER_OPERAND || access_has_sampler(&site->signature->access))
            dependence_add(graph, &dependence, graph->lists.at[site->first_operand + i]);
    return dependence_node(graph, &dependence, SpvOpNop);
}

static void cut_texel_to_format(struct access *access)
{
    struct operand *texel = &access->operand[ROLE_VALUE];
    if (access->action == ACCESS_STORE && access->format_components &&
        access->format_components < texel->count)
        texel->count = access->format_components;
}

void build_site(struct builder *builder, const struct inst *inst)
{
    struct graph *graph = builder->graph;
    const struct grammar *grammar = grammar_of(inst->op);
    struct graph_site *site = &graph->sites.at[graph->sites.count++];
    *site = (struct graph_site){.source = builder->next_site,
                                .block = builder->block,
                                .result_count = grammar->has_type ? inst->components : 0,
                                .record = NONE,
                                .path = NONE};
    bool decoded = false;
    if (grammar->family == FAMILY_ATOMIC) {
        site->record = record_operands(graph, inst);
    } else {
        struct image_op op = {
            .module = builder->module, .arena = builder->module->arena, .inst = inst->words};
        decoded = image_decode(&op);
        if (graph->is_detailed)
            cut_texel_to_format(&op.access);
        site_describe(graph, site, &op, find_operand, graph);
        site->broken_operand = decoded ? find_broken_operand(builder, &op) : 0;
    }
    site->inputs = decoded ? depend_on_roles(graph, site) : depend_on_operands(builder, inst);
    uint32_t first = graph_components(graph, site->inputs, FROM_TEXEL, inst->components);
    if (inst->id)
        define_run(builder, inst->id, first, inst->components);
    if (!decoded || !inst->components)
        graph_effect(graph, site->inputs, builder->predicate);
}
