#include "analysis/ir/variables.h"

#include <spirv/unified1/GLSL.std.450.h>

enum { USED_EARLY = 1 };

/* An indexed access costs a node for each component of the array. */
static const struct type_limits type_limits[] = {
    [DETAIL_COARSE] = {16, 32},
    [DETAIL_USUAL] = {256, 32},
    [DETAIL_FULL] = {MAX_COMPONENTS, 256},
};

struct finder {
    struct variables *variables;
    struct graph *graph;
    const struct module *module;
    struct arena *scratch;
    uint32_t function, block;
    enum detail detail;
};

/* Leaves a mark on an id that is nothing yet, in case it turns out to be a place. */
static struct place *place_of(const struct finder *finder, uint32_t id)
{
    if (id < finder->module->id_count && finder->graph->values[id].kind == DEFINES_NOTHING)
        finder->graph->values[id].first = USED_EARLY;
    return variables_place(finder->variables, finder->graph, id);
}

static struct variable *variable_at(const struct finder *finder, const struct place *place)
{
    return &finder->variables->all.at[place->variable];
}

static void add_place(struct finder *finder, uint32_t id, struct place place)
{
    /* A use before the definition, which only a malformed module has, went unchecked. */
    variable_at(finder, &place)->escapes |= finder->graph->values[id].first == USED_EARLY;
    finder->graph->values[id] = (struct value){finder->variables->places.count, 0, DEFINES_PLACE};
    VECTOR_PUSH(finder->scratch, finder->variables->places, place);
}

/* Follows the variable or parameter that `inst` defines, if it points to that storage class. */
static void add_variable(struct finder *finder, const uint32_t *inst, SpvStorageClass storage,
                         enum variable_kind kind)
{
    struct variables *variables = finder->variables;
    const uint32_t *type = module_def(finder->module, inst[1]);
    if (inst_op(type) != SpvOpTypePointer || type[2] != storage ||
        finder->detail == DETAIL_COARSE || module_flag(finder->module, inst[2], ID_LINKED))
        return;
    struct place place = place_whole(finder->graph, type[3]);
    if (!place.count)
        return;
    budget_spend(finder->graph->budget, place.count);
    place.variable = variables->all.count;
    VECTOR_PUSH(finder->scratch, variables->all,
                (struct variable){.function = finder->function,
                                  .group = place.variable,
                                  .last_write = NONE,
                                  .written_in = NONE,
                                  .home = NONE,
                                  .initial = NONE,
                                  .count = place.count,
                                  .kind = (uint8_t)kind,
                                  .crosses_blocks = kind != VARIABLE_LOCAL});
    add_place(finder, inst[2], place);
}

/* It is used in a way that we do not follow. */
static inline void escape(struct finder *finder, uint32_t id)
{
    struct graph *graph = finder->graph;
    if (id >= finder->module->id_count)
        return;
    struct value value = graph->values[id];
    if (value.kind == DEFINES_PLACE)
        variable_at(finder, &finder->variables->places.at[value.first])->escapes = true;
    else if (value.kind == DEFINES_FUNCTION && graph->functions.at[value.first].root != ROOT_ENTRY)
        graph->functions.at[value.first].root = ROOT_INDIRECT;
}

static void escape_operands(struct finder *finder, const uint32_t *inst)
{
    struct operand_words words = inst_operand_words(inst);
    for (uint32_t i = words.first; i < inst_length(inst); i++)
        if (i != words.literal)
            escape(finder, inst[i]);
}

static struct variable *touch(struct finder *finder, const struct place *place)
{
    struct variable *variable = variable_at(finder, place);
    if (variable->home != NONE &&
        !cfg_dominates(&finder->graph->cfg, variable->home, finder->block))
        variable->home = NONE;
    if (is_imported(finder->variables, variable)) {
        if (variable->function != finder->function)
            VECTOR_PUSH(finder->scratch, finder->variables->imports,
                        (struct import){.variable = place->variable});
        variable->function = finder->function;
    } else if (variable->function == NONE) {
        variable->function = finder->function;
    } else if (variable->function != finder->function) {
        variable->function = SEVERAL;
        variable->escapes |= variable->kind <= VARIABLE_PARAMETER;
    }
    return variable;
}

/* The place, if it is followed and has as many components as what goes through it. */
static const struct place *accessed(struct finder *finder, uint32_t pointer, uint32_t components)
{
    const struct place *place = place_of(finder, pointer);
    if (place && place->count != components)
        variable_at(finder, place)->escapes = true;
    return place;
}

static void note_read(struct finder *finder, const struct place *place)
{
    if (!place)
        return;
    struct variable *variable = touch(finder, place);
    variable->crosses_blocks |=
        variable->written_in != finder->block || place->last + place->count > variable->filled;
}

static void note_write(struct finder *finder, const struct place *place)
{
    if (!place)
        return;
    struct variables *variables = finder->variables;
    struct variable *variable = touch(finder, place);
    if (place->index) /* what it misses stays */
        note_read(finder, place);
    variable->partly_written |= place->index || place->count < variable->count;
    if (variable->written_in != finder->block) {
        variable->written_elsewhere = variable->last_write != NONE;
        variable->filled = 0;
    }
    variable->written_in = finder->block;
    uint16_t end = (uint16_t)(place->last + place->count);
    if (!place->index && place->first <= variable->filled && end > variable->filled)
        variable->filled = end;
    if (variable->filled == variable->count && !variable->written_elsewhere &&
        !variable->crosses_blocks)
        variable->home = finder->block;
    VECTOR_PUSH(finder->scratch, variables->writes,
                (struct write){finder->block, variable->last_write, place->first, end});
    variable->last_write = variables->writes.count - 1;
}

static void follow_chain(struct finder *finder, const uint32_t *inst)
{
    const struct place *base = place_of(finder, inst[3]);
    if (!base)
        return;
    struct place place = *base;
    for (uint32_t i = 4; i < inst_length(inst); i++) {
        enum step step = place_step(finder->graph, &place, module_literal(finder->module, inst[i]));
        if (step == STEP_FAILED)
            escape(finder, inst[3]);
        else if (step != STEP_FIXED)
            place.index = UNKNOWN_NODE;
    }
    add_place(finder, inst[2], place);
}

static uint32_t group_of(const struct variables *variables, uint32_t variable)
{
    struct variable *all = variables->all.at;
    while (all[variable].group != variable) {
        all[variable].group = all[all[variable].group].group;
        variable = all[variable].group;
    }
    return variable;
}

/* The graph copies the argument in and out, which is right only if nothing else can reach it. */
static void follow_argument(struct finder *finder, uint32_t call, uint32_t argument_id,
                            uint32_t parameter_id)
{
    struct variables *variables = finder->variables;
    const struct place *argument = place_of(finder, argument_id);
    const struct place *parameter = place_of(finder, parameter_id);
    if (!argument || !parameter || argument->count != parameter->count ||
        variable_at(finder, argument)->kind > VARIABLE_PARAMETER ||
        variable_at(finder, argument)->passed_in == call) {
        escape(finder, argument_id);
        escape(finder, parameter_id);
        return;
    }
    variable_at(finder, argument)->passed_in = call;
    variables->all.at[group_of(variables, argument->variable)].group =
        group_of(variables, parameter->variable);
    note_read(finder, argument);
    if (variable_at(finder, parameter)->last_write != NONE)
        note_write(finder, argument);
}

static void follow_imports(struct finder *finder, uint32_t callee)
{
    struct variables *variables = finder->variables;
    struct import_range range = variables->imports_of_function[callee];
    for (uint32_t i = range.first; i < range.end; i++) {
        struct import import = variables->imports.at[i];
        struct place whole = {.variable = import.variable,
                              .count = variables->all.at[import.variable].count};
        budget_spend(finder->graph->budget, 1);
        note_read(finder, &whole);
        if (import.last_write != NONE)
            note_write(finder, &whole);
    }
}

static void follow_call(struct finder *finder, const uint32_t *inst)
{
    const struct module *module = finder->module;
    const struct function *callee = &module->functions.at[module->ids[inst[3]].link];
    uint32_t at = 4, length = inst_length(inst);
    FOR_EACH_PARAMETER(parameter, module, callee) {
        budget_spend(finder->graph->budget, 1);
        follow_argument(finder, (uint32_t)(inst - module->words), at < length ? inst[at] : 0,
                        parameter[2]);
        at++;
    }
    for (; at < length; at++)
        escape(finder, inst[at]);
    follow_imports(finder, module->ids[inst[3]].link);
}

static uint32_t pointee_components(const struct finder *finder, uint32_t pointer)
{
    const uint32_t *type = module_type(finder->module, pointer);
    return inst_op(type) == SpvOpTypePointer ? type_components(finder->graph, type[3]) : 0;
}

static bool stores_second_result(const struct module *module, const uint32_t *inst)
{
    return inst_op(inst) == SpvOpExtInst && inst_length(inst) == 7 &&
           (inst[4] == GLSLstd450Modf || inst[4] == GLSLstd450Frexp) &&
           module_link(module, inst[3], SpvOpExtInstImport) == SET_GLSL;
}

static bool takes_only_numbers(uint32_t op)
{
    return op >= SpvOpSNegate && op <= SpvOpFwidthCoarse && op != SpvOpSelect;
}

static void follow_instruction(struct finder *finder, const uint32_t *inst)
{
    const struct graph *graph = finder->graph;
    const struct module *module = finder->module;
    switch (inst_op(inst)) {
    case SpvOpVariable:
        add_variable(finder, inst, SpvStorageClassFunction, VARIABLE_LOCAL);
        if (inst_length(inst) > 4) {
            escape(finder, inst[4]);
            note_write(finder, place_of(finder, inst[2]));
        }
        break;
    case SpvOpLoad:
        note_read(finder, accessed(finder, inst[3], type_components(graph, inst[1])));
        break;
    case SpvOpStore:
        escape(finder, inst[2]);
        note_write(finder, accessed(finder, inst[1],
                                    type_components(graph, module_type_id(module, inst[2]))));
        break;
    case SpvOpCopyMemory:
        note_read(finder, accessed(finder, inst[2], pointee_components(finder, inst[1])));
        note_write(finder, accessed(finder, inst[1], pointee_components(finder, inst[1])));
        break;
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
    case SpvOpCopyObject:
        follow_chain(finder, inst);
        break;
    case SpvOpFunctionCall:
        follow_call(finder, inst);
        break;
    case SpvOpPhi:
        VECTOR_PUSH(finder->scratch, finder->variables->phis,
                    (struct phi_place){(uint32_t)(inst - module->words), finder->block});
        break;
    case SpvOpCompositeInsert:
        escape(finder, inst[3]);
        break;
    case SpvOpCompositeExtract: /* these have literals, and no pointer */
    case SpvOpVectorShuffle:
    case SpvOpLabel:
    case SpvOpBranch:
    case SpvOpSelectionMerge:
    case SpvOpLoopMerge:
    case SpvOpBranchConditional:
    case SpvOpSwitch:
    case SpvOpLifetimeStart:
    case SpvOpLifetimeStop:
        break;
    default:
        if (takes_only_numbers(inst_op(inst)))
            break;
        if (stores_second_result(module, inst)) {
            escape(finder, inst[5]);
            note_write(finder, accessed(finder, inst[6], type_components(graph, inst[1])));
        } else if (!module_is_debug(module, inst)) {
            escape_operands(finder, inst);
        }
    }
}

static void follow_function(struct finder *finder)
{
    const struct module *module = finder->module;
    const struct function *function = &module->functions.at[finder->function];
    struct variables *variables = finder->variables;
    uint32_t first_import = variables->imports.count;
    FOR_EACH_PARAMETER(inst, module, function) {
        if (function->block_count)
            add_variable(finder, inst, SpvStorageClassFunction, VARIABLE_PARAMETER);
    }
    for (uint32_t i = 0; i < function->block_count; i++) {
        finder->block = finder->graph->cfg.order[function->first_block + i];
        const struct block *block = &module->blocks.at[finder->block];
        FOR_EACH_INST(inst, module->words + block->begin, module->words + block->terminator + 1) {
            follow_instruction(finder, inst);
        }
    }
    variables->imports_of_function[finder->function] =
        (struct import_range){first_import, variables->imports.count};
    FOR_EACH_IMPORT(import, variables, finder->function) {
        import->last_write = variables->all.at[import->variable].last_write;
        variables->all.at[import->variable].last_write = NONE;
    }
}

/* In other stages, outputs are emitted on the way or read by other invocations. */
static bool outputs_are_read_last(const struct module *module)
{
    for (uint32_t i = 0; i < module->entry_points.count; i++) {
        uint32_t model = module->words[module->entry_points.at[i].word + 1];
        if (model != SpvExecutionModelVertex && model != SpvExecutionModelFragment &&
            model != SpvExecutionModelTessellationEvaluation && model != SpvExecutionModelGLCompute)
            return false;
    }
    return module->entry_points.count > 0;
}

static void follow_globals(struct finder *finder)
{
    const struct module *module = finder->module;
    bool follows_outputs = outputs_are_read_last(module);
    FOR_EACH_INST(inst, module->declarations, module->functions_begin) {
        const struct grammar *grammar = grammar_of(inst_op(inst));
        if (module_defines_type(module, inst)) {
            type_define(finder->graph, inst, type_limits[finder->detail]);
        } else if (inst_op(inst) == SpvOpVariable) {
            add_variable(finder, inst, SpvStorageClassPrivate, VARIABLE_PRIVATE);
            if (follows_outputs)
                add_variable(finder, inst, SpvStorageClassOutput, VARIABLE_OUTPUT);
            if (inst_length(inst) > 4)
                escape(finder, inst[4]);
        } else if (inst_op(inst) == ExtOpUntypedVariableKHR ||
                   (grammar->has_type && grammar->leading_ids && !inst_is_extended(inst))) {
            escape_operands(finder, inst);
        }
    }
}

/* Nothing passes globals to a function that is called from outside, or indirectly. */
static void drop_escaping_imports(struct finder *finder, bool has_outside_calls)
{
    struct variables *variables = finder->variables;
    for (uint32_t i = 0; has_outside_calls && i < variables->imports.count; i++)
        variables->all.at[variables->imports.at[i].variable].escapes = true;
    for (uint32_t f = 0; f < finder->module->functions.count; f++) {
        uint32_t end = variables->imports_of_function[f].first;
        FOR_EACH_IMPORT(import, variables, f) {
            if (!variables->all.at[import->variable].escapes)
                variables->imports.at[end++] = *import;
        }
        variables->imports_of_function[f].end = end;
    }
}

static void settle(struct finder *finder)
{
    const struct module *module = finder->module;
    struct variables *variables = finder->variables;
    struct variable *all = variables->all.at;
    for (uint32_t i = 0; i < variables->phis.count; i++)
        escape_operands(finder, module->words + variables->phis.at[i].word);
    variables->first_of_function = ARENA_ARRAY(finder->scratch, uint32_t, module->functions.count);
    bool has_outside_calls = false;
    for (uint32_t f = 0; f < module->functions.count; f++) {
        variables->first_of_function[f] = NONE;
        has_outside_calls |= finder->graph->functions.at[f].root >= ROOT_EXPORT;
        if (finder->graph->functions.at[f].root)
            FOR_EACH_PARAMETER(inst, module, &module->functions.at[f]) {
                escape(finder, inst[2]);
            }
    }
    drop_escaping_imports(finder, has_outside_calls);
    for (uint32_t v = 0; v < variables->all.count; v++)
        all[group_of(variables, v)].escapes |= all[v].escapes;
    for (uint32_t v = variables->all.count; v-- > 0;) {
        all[v].escapes = all[group_of(variables, v)].escapes;
        if (all[v].escapes)
            continue;
        all[v].slot = variables->slot_count;
        variables->slot_count += all[v].count;
        if (all[v].function < SEVERAL && !is_imported(variables, &all[v])) {
            all[v].next = variables->first_of_function[all[v].function];
            variables->first_of_function[all[v].function] = v;
        }
    }
}

void variables_find(struct variables *variables, struct graph *graph, struct arena *scratch,
                    enum detail detail)
{
    struct finder finder = {.variables = variables,
                            .graph = graph,
                            .module = graph->module,
                            .scratch = scratch,
                            .function = NONE,
                            .detail = detail};
    *variables = (struct variables){
        .imports_globals = detail == DETAIL_FULL,
        .imports_of_function = ARENA_ZEROED(scratch, struct import_range, graph->functions.count)};
    VECTOR_RESERVE(scratch, variables->imports, 1U);
    follow_globals(&finder);
    for (uint32_t i = 0; i < graph->module->functions.count; i++) {
        finder.function = graph->cfg.callees_first[i];
        follow_function(&finder);
    }
    settle(&finder);
}
