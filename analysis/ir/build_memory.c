/* Variables, pointers, loads and stores. What we do not follow is memory: stores are effects. */
#include "analysis/ir/builder.h"

/* Each of its lanes has a cell, which is also its value wherever a function starts. */
static void build_global(struct builder *builder, const struct inst *inst,
                         struct variable *variable)
{
    struct graph *graph = builder->graph;
    uint32_t initial[MAX_LANES];
    if (inst->operand_count > 1)
        take_lanes(builder, inst->words, inst->operand[1], initial, variable->count);
    variable->merge = graph_merges(graph, NODE_CELL, 0, variable->count);
    for (uint32_t i = 0; i < variable->count; i++) {
        uint32_t cell = builder->ssa.current[variable->slot + i] = variable->merge + i;
        if (inst->operand_count > 1)
            graph_join(graph, cell, initial[i], TRUE_NODE, false);
        if (variable->kind == VARIABLE_OUTPUT)
            graph_sink(graph, cell, TRUE_NODE);
    }
}

void build_variable(struct builder *builder, const struct inst *inst)
{
    const struct place *place = builder_place(builder, inst->id);
    uint32_t initial[MAX_LANES];
    if (place && builder->function == NONE) {
        if (builder_variable(builder, place)->function != NONE)
            build_global(builder, inst, builder_variable(builder, place));
        return;
    }
    if (inst->operand_count > 1) {
        take_lanes(builder, inst->words, inst->operand[1], initial, place ? place->count : 0);
        if (place)
            ssa_write(&builder->ssa, place, initial);
    }
    if (!place) {
        struct node pointer = {.kind = NODE_VARIABLE, .varies = true, .in = {0, 0, inst->id}};
        define_run(builder, inst->id, graph_add(builder->graph, pointer), 1);
    }
}

static bool build_chain(struct builder *builder, const struct inst *inst)
{
    struct graph *graph = builder->graph;
    struct place *place = builder_place(builder, inst->id);
    uint32_t index;
    if (place) {
        *place = *builder_place(builder, inst->operand[0]);
        for (uint32_t i = 1; i < inst->operand_count; i++) {
            take_lanes(builder, inst->words, inst->operand[i], &index, 1);
            place_enter(graph, place, module_literal(builder->module, inst->operand[i]),
                        inst->operand[i]);
        }
        return true;
    }
    if (inst->op == SpvOpCopyObject)
        return build_composite(builder, inst);

    for (uint32_t i = 0; i < inst->operand_count; i++)
        if (graph_value(graph, inst->operand[i]).count != 1)
            return false;
    uint32_t pointer = graph_lane(graph, inst->operand[0], 0);
    for (uint32_t i = 1; i < inst->operand_count; i++) {
        index = graph_lane(graph, inst->operand[i], 0);
        pointer = graph_add(
            graph, (struct node){.kind = NODE_PART, .varies = true, .in = {pointer, index}});
    }
    define_run(builder, inst->id, pointer, 1);
    return true;
}

static enum lane_origin origin_of_load(const struct module *module, uint32_t pointer)
{
    const uint32_t *type = module_type(module, pointer);
    if (inst_length(type) < 3)
        return LANE_OF_OTHER;
    switch (type[2]) {
    case SpvStorageClassUniformConstant:
        return LANE_OF_HANDLE;
    case SpvStorageClassUniform:
        return module->has_buffer_blocks ? LANE_OF_OTHER : LANE_OF_FORMULA;
    case SpvStorageClassInput:
    case SpvStorageClassPushConstant:
        return LANE_OF_FORMULA;
    default:
        return LANE_OF_OTHER;
    }
}

/* Returns the first of `count` nodes. */
static uint32_t load_memory(struct builder *builder, uint32_t pointer, uint32_t count)
{
    struct graph *graph = builder->graph;
    uint32_t address = graph_lane(graph, pointer, 0);
    if (!count) /* nothing will lead back to it */
        graph_sink(graph, address, builder->gate);
    return graph_lanes(graph, address, origin_of_load(builder->module, pointer), count);
}

static void load(struct builder *builder, uint32_t pointer, uint32_t *lanes, uint32_t count)
{
    const struct place *place = builder_place(builder, pointer);
    if (place) {
        ssa_read(&builder->ssa, place, lanes);
        return;
    }
    uint32_t first = load_memory(builder, pointer, count);
    for (uint32_t i = 0; i < count; i++)
        lanes[i] = first + i;
}

static bool build_load(struct builder *builder, const struct inst *inst)
{
    uint32_t pointer = inst->operand[0], lanes[MAX_LANES];
    const struct place *place = builder_place(builder, pointer);
    if ((!place && graph_value(builder->graph, pointer).count != 1) ||
        module_def(builder->module, inst->type) == no_inst)
        return false;
    if (place) {
        ssa_read(&builder->ssa, place, lanes);
        define_lanes(builder, inst->id, lanes, inst->lanes);
    } else {
        define_run(builder, inst->id, load_memory(builder, pointer, inst->lanes), inst->lanes);
    }
    return true;
}

void build_store(struct builder *builder, const uint32_t *words, uint32_t pointer,
                 const uint32_t *lanes, uint32_t count)
{
    const struct place *place = builder_place(builder, pointer);
    if (place) {
        ssa_write(&builder->ssa, place, lanes);
        return;
    }
    take_lanes(builder, words, pointer, NULL, 0);
    for (uint32_t i = 0; i < count; i++)
        graph_sink(builder->graph, lanes[i], builder->gate);
}

static uint32_t stored_lanes(const struct builder *builder, const struct inst *inst)
{
    const struct place *to = builder_place(builder, inst->operand[0]);
    const struct place *from = builder_place(builder, inst->operand[1]);
    return to ? to->count : from ? from->count : 0;
}

bool build_memory_access(struct builder *builder, const struct inst *inst)
{
    uint32_t lanes[MAX_LANES], count;
    switch (inst->op) {
    case SpvOpLoad:
        return build_load(builder, inst);
    case SpvOpStore:
        count = stored_lanes(builder, inst);
        take_lanes(builder, inst->words, inst->operand[1], lanes, count);
        build_store(builder, inst->words, inst->operand[0], lanes, count);
        return true;
    case SpvOpCopyMemory:
        count = stored_lanes(builder, inst);
        load(builder, inst->operand[1], lanes, count);
        build_store(builder, inst->words, inst->operand[0], lanes, count);
        return true;
    default:
        return build_chain(builder, inst);
    }
}
