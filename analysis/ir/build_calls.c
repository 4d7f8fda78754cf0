/*
 * Calls and returns. A function takes parameter nodes and gives output nodes. What a followed
 * pointer points to is copied in with the arguments and, if it is written, out with the result.
 */
#include "analysis/ir/builder.h"

static bool is_copied_out(const struct builder *builder, const struct place *parameter)
{
    return parameter && builder_variable(builder, parameter)->last_write != NONE;
}

static uint32_t parameter_lanes(const struct builder *builder, const uint32_t *parameter)
{
    const struct place *place = builder_place(builder, parameter[2]);
    return place ? place->count : type_lanes(builder->graph, parameter[1]);
}

static uint32_t returned_lanes(const struct builder *builder, uint32_t function)
{
    const struct module *module = builder->module;
    return type_lanes(builder->graph, module->words[module->functions.at[function].begin + 1]);
}

/* A root's arguments come from outside. A kernel's images are among them, so each is a variable. */
static void pass_from_outside(struct builder *builder, const uint32_t *parameter, uint32_t first)
{
    struct graph *graph = builder->graph;
    uint32_t variable = graph_add(
        graph, (struct node){.kind = NODE_VARIABLE, .varies = true, .in = {0, 0, parameter[2]}});
    uint32_t count = parameter_lanes(builder, parameter);
    uint32_t lanes = graph_lanes(graph, variable, LANE_OF_HANDLE, count);
    for (uint32_t i = 0; i < count; i++)
        graph_join(graph, first + i, lanes + i, TRUE_NODE, false);
}

void build_interface(struct builder *builder)
{
    struct graph *graph = builder->graph;
    const struct function *function = &builder->module->functions.at[builder->function];
    struct graph_function *facts = &graph->functions[builder->function];
    facts->shared = graph->cfg->functions[builder->function].caller_count + !!facts->root > 1;
    facts->gate = graph_merges(graph, NODE_PHI, function->first_block, 1);
    if (facts->root)
        graph_join(graph, facts->gate, TRUE_NODE, TRUE_NODE, false);

    facts->first_parameter = graph->nodes.count;
    FOR_EACH_PARAMETER(inst, builder->module, function) {
        graph_merges(graph, NODE_PARAMETER, builder->function, parameter_lanes(builder, inst));
    }
    facts->first_output = graph->nodes.count;
    facts->parameter_count = facts->first_output - facts->first_parameter;
    graph_merges(graph, NODE_OUTPUT, builder->function, returned_lanes(builder, builder->function));
    FOR_EACH_PARAMETER(inst, builder->module, function) {
        const struct place *place = builder_place(builder, inst[2]);
        if (is_copied_out(builder, place))
            builder_variable(builder, place)->merge =
                graph_merges(graph, NODE_OUTPUT, builder->function, place->count);
    }
    facts->output_count = graph->nodes.count - facts->first_output;
    for (uint32_t i = 0; facts->root && i < facts->output_count; i++)
        graph_sink(graph, facts->first_output + i, TRUE_NODE);

    uint32_t node = facts->first_parameter;
    FOR_EACH_PARAMETER(inst, builder->module, function) {
        const struct place *place = builder_place(builder, inst[2]);
        uint32_t count = parameter_lanes(builder, inst);
        for (uint32_t i = 0; place && i < count; i++)
            builder->ssa.current[builder_variable(builder, place)->slot + i] = node + i;
        if (!place)
            define_run(builder, inst[2], node, count);
        if (facts->root)
            pass_from_outside(builder, inst, node);
        node += count;
    }
}

static void gather_arguments(struct builder *builder, const struct inst *inst,
                             const struct function *callee)
{
    index_vector *arguments = &builder->arguments;
    uint32_t at = 1;
    arguments->count = 0;
    FOR_EACH_PARAMETER(parameter, builder->module, callee) {
        uint32_t count = parameter_lanes(builder, parameter);
        uint32_t id = at < inst->operand_count ? inst->operand[at] : inst->operand[0];
        const struct place *place = builder_place(builder, id);
        VECTOR_RESERVE(builder->ssa.scratch, *arguments, count + 1);
        if (place)
            ssa_read(&builder->ssa, place, arguments->at + arguments->count);
        else
            take_lanes(builder, inst->words, id, arguments->at + arguments->count, count);
        arguments->count += count;
        at++;
    }
    if (at != inst->operand_count)
        module_fail(builder->module, PROBLEM_MALFORMED, inst->words,
                    "it passes %u arguments to a function that takes %u", inst->operand_count - 1,
                    at - 1);
}

static void take_results(struct builder *builder, const struct inst *inst, uint32_t callee,
                         uint32_t first)
{
    uint32_t at = 1, lanes[MAX_LANES];
    define_run(builder, inst->id, first, returned_lanes(builder, callee));
    first += returned_lanes(builder, callee);
    FOR_EACH_PARAMETER(parameter, builder->module, &builder->module->functions.at[callee]) {
        const struct place *place = builder_place(builder, parameter[2]);
        if (is_copied_out(builder, place)) {
            for (uint32_t i = 0; i < place->count; i++)
                lanes[i] = first++;
            ssa_write(&builder->ssa, builder_place(builder, inst->operand[at]), lanes);
        }
        at++;
    }
}

bool build_call(struct builder *builder, const struct inst *inst)
{
    struct graph *graph = builder->graph;
    uint32_t index = builder->next_call++, callee = builder->module->calls.at[index].callee;
    struct graph_function *facts = &graph->functions[callee];
    struct graph_call *call = &graph->calls[index];
    if (!builder->module->functions.at[callee].block_count)
        return false;
    ssa_publish(&builder->ssa, builder->gate);
    call->previous = facts->last_call;
    facts->last_call = index;
    graph_join(graph, facts->gate, TRUE_NODE, builder->gate, false);

    gather_arguments(builder, inst, &builder->module->functions.at[callee]);
    call->first_join = graph->nodes.count;
    for (uint32_t i = 0; i < facts->parameter_count; i++)
        graph_join(graph, facts->first_parameter + i, builder->arguments.at[i], builder->gate,
                   false);

    call->first_result = facts->shared ? graph->nodes.count : facts->first_output;
    for (uint32_t i = 0; facts->shared && i < facts->output_count; i++)
        graph_add(graph,
                  (struct node){.kind = NODE_RESULT, .in = {facts->first_output + i, 0, index}});
    take_results(builder, inst, callee, call->first_result);
    return true;
}

void build_return(struct builder *builder, const uint32_t *terminator)
{
    struct graph *graph = builder->graph;
    const struct graph_function *facts = &graph->functions[builder->function];
    const struct variables *variables = &builder->ssa.variables;
    if (inst_op(terminator) == SpvOpReturnValue) {
        uint32_t lanes[MAX_LANES], count = returned_lanes(builder, builder->function);
        take_lanes(builder, terminator, terminator[1], lanes, count);
        for (uint32_t i = 0; i < count; i++)
            graph_join(graph, facts->first_output + i, lanes[i], builder->gate, false);
    }

    bool ends_invocation = facts->root == ROOT_ENTRY && !facts->shared;
    for (uint32_t v = variables->first_of_function[builder->function]; v != NONE;
         v = variables->all.at[v].next) {
        const struct variable *variable = &variables->all.at[v];
        if (variable->kind == VARIABLE_LOCAL) /* the list has these last */
            break;
        budget_spend(graph->budget, 1);
        if (variable->last_write == NONE || (variable->kind == VARIABLE_PRIVATE && ends_invocation))
            continue;
        for (uint32_t i = 0; i < variable->count; i++)
            graph_join(graph, variable->merge + i, builder->ssa.current[variable->slot + i],
                       builder->gate, false);
    }
}
