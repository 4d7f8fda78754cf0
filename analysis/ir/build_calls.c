/*
 * Calls and returns. A function takes parameter nodes and gives output nodes. What a followed
 * pointer points to is copied in with the arguments and, if it is written, out with the result. So
 * are the globals that it imports.
 */
#include "analysis/ir/builder.h"

static bool is_copied_out(const struct builder *builder, const struct place *parameter)
{
    return parameter && builder_variable(builder, parameter)->last_write != NONE;
}

static uint32_t parameter_components(const struct builder *builder, const uint32_t *parameter)
{
    const struct place *place = builder_place(builder, parameter[2]);
    return place ? place->count : type_components(builder->graph, parameter[1]);
}

static uint32_t returned_components(const struct builder *builder, uint32_t function)
{
    const struct module *module = builder->module;
    return type_components(builder->graph, module->words[module->functions.at[function].begin + 1]);
}

/* A root's arguments come from outside. A kernel's images are among them, so each is a variable. */
static void pass_from_outside(struct builder *builder, const uint32_t *parameter, uint32_t first)
{
    struct graph *graph = builder->graph;
    uint32_t variable = graph_variable(graph, parameter[2]);
    uint32_t count = parameter_components(builder, parameter);
    uint32_t components = graph_components(graph, variable, FROM_HANDLE, count);
    for (uint32_t i = 0; i < count; i++)
        graph_add_phi_input(graph, first + i, components + i, TRUE_NODE, false);
}

static struct variable *imported(const struct builder *builder, const struct import *import)
{
    return &builder->ssa.variables.all.at[import->variable];
}

/* Nothing comes before it or after it, so it needs to pass on only the stage's outputs. */
static bool is_whole_invocation(const struct builder *builder)
{
    const struct graph_function *function = &builder->graph->functions.at[builder->function];
    return function->root == ROOT_ENTRY && !function->shared;
}

static bool is_passed_back(const struct builder *builder, const struct variable *variable,
                           uint32_t last_write)
{
    return last_write != NONE &&
           !(variable->kind == VARIABLE_PRIVATE && is_whole_invocation(builder));
}

static void add_parameters(struct builder *builder, const struct function *function)
{
    struct graph *graph = builder->graph;
    FOR_EACH_PARAMETER(inst, builder->module, function) {
        graph_phis(graph, NODE_PARAMETER, builder->function, parameter_components(builder, inst));
    }
    FOR_EACH_IMPORT(import, &builder->ssa.variables, builder->function) {
        if (!is_whole_invocation(builder))
            graph_phis(graph, NODE_PARAMETER, builder->function, imported(builder, import)->count);
    }
}

static uint32_t add_output(struct builder *builder, uint32_t count, bool is_seen_outside)
{
    struct graph *graph = builder->graph;
    uint32_t first = graph_phis(graph, NODE_OUTPUT, builder->function, count);
    for (uint32_t i = 0;
         is_seen_outside && graph->functions.at[builder->function].root && i < count; i++)
        graph_effect(graph, first + i, TRUE_NODE);
    return first;
}

static void add_outputs(struct builder *builder, const struct function *function)
{
    add_output(builder, returned_components(builder, builder->function), true);
    FOR_EACH_PARAMETER(inst, builder->module, function) {
        const struct place *place = builder_place(builder, inst[2]);
        if (is_copied_out(builder, place))
            builder_variable(builder, place)->first_phi = add_output(builder, place->count, true);
    }
    FOR_EACH_IMPORT(import, &builder->ssa.variables, builder->function) {
        const struct variable *variable = imported(builder, import);
        if (is_passed_back(builder, variable, import->last_write))
            import->first_output =
                add_output(builder, variable->count, variable->kind == VARIABLE_OUTPUT);
    }
}

/* `node` is its first parameter node, if it has any. */
static void bind_import(struct builder *builder, const struct variable *variable, uint32_t node)
{
    struct graph *graph = builder->graph;
    budget_spend(graph->budget, variable->count);
    for (uint32_t i = 0; i < variable->count; i++) {
        uint32_t initial =
            variable->initial == NONE ? UNDEFINED_NODE : graph->lists.at[variable->initial + i];
        builder->ssa.current[variable->slot + i] =
            is_whole_invocation(builder) ? initial : node + i;
        if (graph->functions.at[builder->function].root && !is_whole_invocation(builder))
            graph_add_phi_input(graph, node + i, initial, TRUE_NODE, false);
    }
}

static void bind_parameters(struct builder *builder, const struct function *function)
{
    const struct graph_function *facts = &builder->graph->functions.at[builder->function];
    uint32_t node = facts->first_parameter;
    FOR_EACH_PARAMETER(inst, builder->module, function) {
        const struct place *place = builder_place(builder, inst[2]);
        uint32_t count = parameter_components(builder, inst);
        for (uint32_t i = 0; place && i < count; i++)
            builder->ssa.current[builder_variable(builder, place)->slot + i] = node + i;
        if (!place)
            define_run(builder, inst[2], node, count);
        if (facts->root)
            pass_from_outside(builder, inst, node);
        node += count;
    }
    FOR_EACH_IMPORT(import, &builder->ssa.variables, builder->function) {
        bind_import(builder, imported(builder, import), node);
        node += imported(builder, import)->count;
    }
}

void build_interface(struct builder *builder)
{
    struct graph *graph = builder->graph;
    const struct function *function = &builder->module->functions.at[builder->function];
    struct graph_function *facts = &graph->functions.at[builder->function];
    facts->shared = graph->cfg.functions.at[builder->function].caller_count + !!facts->root > 1;
    facts->predicate = graph_phis(graph, NODE_PHI, function->first_block, 1);
    if (facts->root)
        graph_add_way_in(graph, facts->predicate, UNKNOWN_NODE);

    facts->first_parameter = graph->nodes.count;
    add_parameters(builder, function);
    facts->first_output = graph->nodes.count;
    facts->parameter_count = facts->first_output - facts->first_parameter;
    add_outputs(builder, function);
    facts->output_count = graph->nodes.count - facts->first_output;
    bind_parameters(builder, function);
}

static struct place place_of_import(const struct builder *builder, const struct import *import)
{
    return (struct place){.variable = import->variable, .count = imported(builder, import)->count};
}

static void gather_imports(struct builder *builder, uint32_t callee)
{
    index_vector *arguments = &builder->arguments;
    FOR_EACH_IMPORT(import, &builder->ssa.variables, callee) {
        struct place place = place_of_import(builder, import);
        VECTOR_RESERVE(builder->ssa.scratch, *arguments, place.count);
        ssa_read(&builder->ssa, &place, arguments->at + arguments->count);
        arguments->count += place.count;
    }
}

static void gather_arguments(struct builder *builder, const struct inst *inst,
                             const struct function *callee)
{
    index_vector *arguments = &builder->arguments;
    uint32_t at = 1;
    arguments->count = 0;
    FOR_EACH_PARAMETER(parameter, builder->module, callee) {
        uint32_t count = parameter_components(builder, parameter);
        uint32_t id = at < inst->operand_count ? inst->operand[at] : inst->operand[0];
        const struct place *place = builder_place(builder, id);
        VECTOR_RESERVE(builder->ssa.scratch, *arguments, count + 1);
        if (place)
            ssa_read(&builder->ssa, place, arguments->at + arguments->count);
        else
            take_components(builder, inst->words, id, arguments->at + arguments->count, count);
        arguments->count += count;
        at++;
    }
    if (at != inst->operand_count)
        module_fail(builder->module, PROBLEM_MALFORMED, inst->words,
                    "it passes %u arguments to a function that takes %u", inst->operand_count - 1,
                    at - 1);
}

/* Returns the node after the last that it took. */
static uint32_t copy_out(struct builder *builder, const struct place *place, uint32_t node)
{
    uint32_t components[MAX_COMPONENTS];
    for (uint32_t i = 0; i < place->count; i++)
        components[i] = node++;
    ssa_write(&builder->ssa, place, components);
    return node;
}

static void take_results(struct builder *builder, const struct inst *inst, uint32_t callee,
                         uint32_t node)
{
    uint32_t at = 1;
    define_run(builder, inst->id, node, returned_components(builder, callee));
    node += returned_components(builder, callee);
    FOR_EACH_PARAMETER(parameter, builder->module, &builder->module->functions.at[callee]) {
        if (is_copied_out(builder, builder_place(builder, parameter[2])))
            node = copy_out(builder, builder_place(builder, inst->operand[at]), node);
        at++;
    }
    FOR_EACH_IMPORT(import, &builder->ssa.variables, callee) {
        struct place place = place_of_import(builder, import);
        if (import->last_write != NONE)
            node = copy_out(builder, &place, node);
    }
}

bool build_call(struct builder *builder, const struct inst *inst)
{
    struct graph *graph = builder->graph;
    uint32_t index = builder->next_call++, callee = builder->module->calls.at[index].callee;
    struct graph_function *facts = &graph->functions.at[callee];
    struct graph_call *call = &graph->calls.at[index];
    if (!builder->module->functions.at[callee].block_count)
        return false;
    ssa_publish(&builder->ssa, builder->predicate);
    call->previous = facts->last_call;
    facts->last_call = index;
    graph_add_way_in(graph, facts->predicate, builder->predicate);

    gather_arguments(builder, inst, &builder->module->functions.at[callee]);
    gather_imports(builder, callee);
    call->position = graph_position(graph);
    call->first_argument = graph->nodes.count;
    for (uint32_t i = 0; i < facts->parameter_count; i++)
        graph_add_phi_input(graph, facts->first_parameter + i, builder->arguments.at[i],
                            builder->predicate, false);

    call->first_result = facts->shared ? graph->nodes.count : facts->first_output;
    for (uint32_t i = 0; facts->shared && i < facts->output_count; i++)
        graph_result(graph, facts->first_output + i, index);
    take_results(builder, inst, callee, call->first_result);
    return true;
}

static void pass_back(struct builder *builder, const struct variable *variable, uint32_t last_write,
                      uint32_t first_phi)
{
    budget_spend(builder->graph->budget, 1);
    for (uint32_t i = 0; is_passed_back(builder, variable, last_write) && i < variable->count; i++)
        graph_add_phi_input(builder->graph, first_phi + i, builder->ssa.current[variable->slot + i],
                            builder->predicate, false);
}

void build_return(struct builder *builder, const uint32_t *terminator)
{
    struct graph *graph = builder->graph;
    const struct graph_function *facts = &graph->functions.at[builder->function];
    const struct variables *variables = &builder->ssa.variables;
    if (inst_op(terminator) == SpvOpReturnValue) {
        uint32_t components[MAX_COMPONENTS],
            count = returned_components(builder, builder->function);
        take_components(builder, terminator, terminator[1], components, count);
        for (uint32_t i = 0; i < count; i++)
            graph_add_phi_input(graph, facts->first_output + i, components[i], builder->predicate,
                                false);
    }

    for (uint32_t v = variables->first_of_function[builder->function]; v != NONE;
         v = variables->all.at[v].next) {
        const struct variable *variable = &variables->all.at[v];
        if (variable->kind == VARIABLE_LOCAL) /* the list has these last */
            break;
        pass_back(builder, variable, variable->last_write, variable->first_phi);
    }
    FOR_EACH_IMPORT(import, variables, builder->function) {
        pass_back(builder, imported(builder, import), import->last_write, import->first_output);
    }
}
