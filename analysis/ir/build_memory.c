/* Variables, pointers, loads and stores. What we do not follow is memory: stores are effects. */
#include "analysis/ir/builder.h"

/* Each of its components has a phi, which is also its value wherever a function starts. */
static void build_global(struct builder *builder, const struct inst *inst,
                         struct variable *variable)
{
    struct graph *graph = builder->graph;
    uint32_t initial[MAX_COMPONENTS];
    if (inst->operand_count > 1)
        take_components(builder, inst->words, inst->operand[1], initial, variable->count);
    if (is_imported(&builder->ssa.variables, variable)) {
        if (inst->operand_count > 1)
            variable->initial = graph_list(graph, initial, variable->count);
        return;
    }
    variable->first_phi = graph_phis(graph, NODE_GLOBAL, 0, variable->count);
    for (uint32_t i = 0; i < variable->count; i++) {
        uint32_t phi = builder->ssa.current[variable->slot + i] = variable->first_phi + i;
        if (inst->operand_count > 1)
            graph_add_phi_input(graph, phi, initial[i], TRUE_NODE, false);
        if (variable->kind == VARIABLE_OUTPUT)
            graph_effect(graph, phi, TRUE_NODE);
    }
}

void build_variable(struct builder *builder, const struct inst *inst)
{
    const struct place *place = builder_place(builder, inst->id);
    uint32_t initial[MAX_COMPONENTS];
    if (place && builder->function == NONE) {
        if (builder_variable(builder, place)->function != NONE)
            build_global(builder, inst, builder_variable(builder, place));
        return;
    }
    uint32_t initializer = inst->op == SpvOpVariable ? 1 : 2;
    if (inst->operand_count > initializer) {
        take_components(builder, inst->words, inst->operand[initializer], initial,
                        place ? place->count : 0);
        if (place)
            ssa_write(&builder->ssa, place, initial);
    }
    if (!place)
        define_run(builder, inst->id, graph_variable(builder->graph, inst->id), 1);
}

static uint32_t add_index(struct graph *graph, uint32_t pointer, uint32_t index)
{
    struct node *node = graph_new(graph, NODE_ACCESS_CHAIN);
    node->varies = true;
    node->access_chain.base = pointer;
    node->access_chain.index = index;
    return graph_last(graph);
}

/* The operands from `base` on are a pointer and its indices. `first_index` may come before those.
 */
static bool build_memory_chain(struct builder *builder, const struct inst *inst, uint32_t base,
                               uint32_t first_index)
{
    struct graph *graph = builder->graph;
    for (uint32_t i = base; i < inst->operand_count; i++)
        if (graph_value(graph, inst->operand[i]).count != 1)
            return false;
    uint32_t pointer = graph_component(graph, inst->operand[base], 0);
    if (first_index)
        pointer = add_index(graph, pointer, first_index);
    for (uint32_t i = base + 1; i < inst->operand_count; i++)
        pointer = add_index(graph, pointer, graph_component(graph, inst->operand[i], 0));
    define_run(builder, inst->id, pointer, 1);
    return true;
}

static bool build_chain(struct builder *builder, const struct inst *inst)
{
    struct graph *graph = builder->graph;
    struct place *place = builder_place(builder, inst->id);
    uint32_t index;
    if (place) {
        *place = *builder_place(builder, inst->operand[0]);
        for (uint32_t i = 1; i < inst->operand_count; i++) {
            take_components(builder, inst->words, inst->operand[i], &index, 1);
            place_enter(graph, place, module_literal(builder->module, inst->operand[i]),
                        inst->operand[i]);
        }
        return true;
    }
    if (inst->op == SpvOpCopyObject)
        return build_composite(builder, inst);

    return build_memory_chain(builder, inst, 0, NO_NODE);
}

/* Unless it is read as its variable's own type, that type is a step of the chain too. */
bool build_untyped_chain(struct builder *builder, const struct inst *inst)
{
    const uint32_t *base = module_def(builder->module, inst->operand[1]);
    bool steps_over_base = inst->op >= ExtOpUntypedPtrAccessChainKHR;
    if (!steps_over_base && inst_op(base) == ExtOpUntypedVariableKHR && inst_length(base) > 4 &&
        base[4] == inst->operand[0])
        return build_memory_chain(builder, inst, 1, NO_NODE);
    uint64_t view = (uint64_t)(steps_over_base ? 2 : 1) << 32 | inst->operand[0];
    return build_memory_chain(builder, inst, 1,
                              graph_constant(builder->graph, NODE_CONSTANT, view));
}

/* Whether the address is in a uniform or storage buffer that the shader cannot write. */
static bool is_read_only(const struct graph *graph, uint32_t address, SpvStorageClass storage)
{
    const struct module *module = graph->module;
    const struct node *node = graph_node(graph, address);
    for (; node->kind == NODE_ACCESS_CHAIN || node->kind == NODE_NONUNIFORM;
         node = graph_node(graph, node_base(node)))
        budget_spend(graph->budget, 1);
    const uint32_t *type =
        node->kind == NODE_VARIABLE ? module_variable_type(module, node->variable.id) : no_inst;
    if (inst_op(type) != SpvOpTypeStruct)
        return false;
    const struct note *block = module_note(module, type[1]);
    unsigned flags = block->flags | module_note(module, node->variable.id)->flags;
    if (flags & (NOTE_VOLATILE | NOTE_ALIASED))
        return false;
    return (storage == SpvStorageClassUniform && !(flags & NOTE_BUFFER_BLOCK)) ||
           flags & NOTE_READ_ONLY || block->read_only_members == inst_length(type) - 2;
}

static enum component_origin origin_of_load(const struct graph *graph, uint32_t pointer,
                                            uint32_t address)
{
    const struct module *module = graph->module;
    const uint32_t *type = module_type(module, pointer);
    if (inst_length(type) < 3)
        return FROM_OTHER;
    switch (type[2]) {
    case SpvStorageClassUniformConstant:
        return FROM_HANDLE;
    case SpvStorageClassUniform:
    case SpvStorageClassStorageBuffer:
        if (type[2] == SpvStorageClassUniform && !module->has_buffer_blocks)
            return FROM_FORMULA;
        return graph->is_detailed && is_read_only(graph, address, type[2]) ? FROM_FORMULA
                                                                           : FROM_OTHER;
    case SpvStorageClassInput:
    case SpvStorageClassPushConstant:
        return FROM_FORMULA;
    default:
        return FROM_OTHER;
    }
}

/* Returns the first of `count` nodes. */
static uint32_t load_memory(struct builder *builder, uint32_t pointer, uint32_t count)
{
    struct graph *graph = builder->graph;
    uint32_t address = graph_component(graph, pointer, 0);
    if (!count) /* nothing will lead back to it */
        graph_effect(graph, address, builder->predicate);
    return graph_components(graph, address, origin_of_load(graph, pointer, address), count);
}

static void load(struct builder *builder, uint32_t pointer, uint32_t *components, uint32_t count)
{
    const struct place *place = builder_place(builder, pointer);
    if (place) {
        ssa_read(&builder->ssa, place, components);
        return;
    }
    uint32_t first = load_memory(builder, pointer, count);
    for (uint32_t i = 0; i < count; i++)
        components[i] = first + i;
}

static bool build_load(struct builder *builder, const struct inst *inst)
{
    uint32_t pointer = inst->operand[0], components[MAX_COMPONENTS];
    const struct place *place = builder_place(builder, pointer);
    if ((!place && graph_value(builder->graph, pointer).count != 1) ||
        module_def(builder->module, inst->type) == no_inst)
        return false;
    if (place) {
        define_components(builder, inst->id, ssa_values(&builder->ssa, place, components),
                          inst->components);
    } else {
        define_run(builder, inst->id, load_memory(builder, pointer, inst->components),
                   inst->components);
    }
    return true;
}

void build_store(struct builder *builder, const uint32_t *words, uint32_t pointer,
                 const uint32_t *components, uint32_t count)
{
    const struct place *place = builder_place(builder, pointer);
    if (place) {
        ssa_write(&builder->ssa, place, components);
        return;
    }
    take_components(builder, words, pointer, NULL, 0);
    for (uint32_t i = 0; i < count; i++)
        graph_effect(builder->graph, components[i], builder->predicate);
}

static uint32_t stored_components(const struct builder *builder, const struct inst *inst)
{
    const struct place *to = builder_place(builder, inst->operand[0]);
    const struct place *from = builder_place(builder, inst->operand[1]);
    return to ? to->count : from ? from->count : 0;
}

bool build_memory_access(struct builder *builder, const struct inst *inst)
{
    uint32_t components[MAX_COMPONENTS], count;
    switch (inst->op) {
    case SpvOpLoad:
        return build_load(builder, inst);
    case SpvOpStore:
        count = stored_components(builder, inst);
        take_components(builder, inst->words, inst->operand[1], components, count);
        build_store(builder, inst->words, inst->operand[0], components, count);
        return true;
    case SpvOpCopyMemory:
        count = stored_components(builder, inst);
        load(builder, inst->operand[1], components, count);
        build_store(builder, inst->words, inst->operand[0], components, count);
        return true;
    default:
        return build_chain(builder, inst);
    }
}
