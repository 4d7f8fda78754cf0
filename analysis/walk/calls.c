/*
 * Calls and returns. A callee is walked in place if there is room. Otherwise it is outlined: the
 * call is opaque, and the function is walked once as a root, for all such calls.
 */
#include "analysis/walk/walker.h"

/* The OpFunctionParameter after `inst`, or NULL. */
static const uint32_t *next_parameter(const uint32_t *inst)
{
    do
        inst += inst_length(inst);
    while (inst_op(inst) != SpvOpFunctionParameter && inst_op(inst) != SpvOpLabel &&
           inst_op(inst) != SpvOpFunctionEnd);
    return inst_op(inst) == SpvOpFunctionParameter ? inst : NULL;
}

#define FOR_EACH_PARAMETER(inst, module, function)                                                 \
    for (const uint32_t *(inst) = next_parameter((module)->words + (function)->begin); (inst);     \
         (inst) = next_parameter(inst))

static struct target *end_of_function(const struct walker *walker)
{
    return &walker->targets[walker->module->blocks.count + walker->frame->function];
}

static struct layout result_of(const struct walker *walker, uint32_t function)
{
    return layout(walker, walker->module->words[walker->module->functions.at[function].begin + 1]);
}

static void push_frame(struct walker *walker, struct frame frame)
{
    walker->failed |= !outline_function(walker->outline, frame.function);
    if (walker->failed)
        return;
    frame.first_block = walker->module->functions.at[frame.function].first_block;
    frame.outline = &walker->outline->functions[frame.function];
    frame.is_tangled |= frame.outline->cfg && frame.outline->cfg->irreducible;
    frame.shows_dead_code = frame.outline->leads_to_sites && !walker->was_walked[frame.function];
    frame.first_loop = walker->loops.count;
    frame.spent_before = walker->spent;
    walker->is_active[frame.function] = walker->was_walked[frame.function] = true;
    VECTOR_PUSH(walker->scratch, walker->frames, frame);
    walker->frame = &walker->frames.at[walker->frames.count - 1];
    start_source_block(walker, 0);
}

/* A root's arguments come from outside. A kernel's images are among them, so each is a variable. */
void enter_root(struct walker *walker, uint32_t function, enum root_kind kind)
{
    uint32_t components[MAX_COMPONENTS];
    FOR_EACH_PARAMETER(inst, walker->module, &walker->module->functions.at[function]) {
        struct layout type = layout(walker, inst[1]);
        uint32_t source =
            kind == ROOT_OUTLINED
                ? dependence_node(walker->nodes, &(struct dependence){0}, OP_OUTLINED_CALL, true)
            : kind ? node_variable(walker->nodes, inst[2])
                   : node_unknown(walker->nodes);
        for (uint32_t i = 0; i < type.count; i++)
            components[i] = node_component(walker->nodes, FROM_HANDLE, false, source, i);
        define(walker, inst[2], type, components);
    }
    push_frame(walker, (struct frame){.function = function,
                                      .activation = node_unknown(walker->nodes),
                                      .path = NONE,
                                      .nesting.visit = NONE});
}

/* Users cannot tell apart the calls that one line makes to one function. */
static uint32_t first_call_on_line(const struct module *module, uint32_t index)
{
    enum { MOST_CALLS_ON_LINE = 64 };
    const struct call *call = &module->calls.at[index];
    uint32_t first = index;
    for (uint32_t back = 1; call->place.line && back <= index && back <= MOST_CALLS_ON_LINE;
         back++) {
        const struct call *other = call - back;
        if (other->caller != call->caller || other->place.line != call->place.line ||
            other->place.file != call->place.file)
            break;
        first = other->callee == call->callee ? index - back : first;
    }
    return first;
}

static uint32_t path_through(struct walker *walker, uint32_t call)
{
    struct graph *graph = walker->graph;
    uint32_t outer = walker->frame->path;
    call = first_call_on_line(walker->module, call);
    uint32_t *known =
        key_value(walker->nodes, node_key(walker->nodes, KEY_CALL_PATH, outer, call, 0));
    if (!*known) {
        uint32_t length = outer == NONE ? 1 : graph->paths.at[outer].length + 1;
        uint32_t start =
            length <= PATH_END_CALLS ? graph->paths.count : graph->paths.at[outer].start;
        VECTOR_PUSH(walker->module->arena, graph->paths,
                    (struct call_path){outer, call, length, start});
        *known = graph->paths.count;
    }
    return *known - 1;
}

static void pass_arguments(struct walker *walker, const struct inst *inst, uint32_t callee)
{
    uint32_t at = 1, components[MAX_COMPONENTS];
    FOR_EACH_PARAMETER(parameter, walker->module, &walker->module->functions.at[callee]) {
        uint32_t id = inst->operand[at < inst->operand_count ? at : 0];
        struct layout type = layout(walker, parameter[1]);
        spend(walker, 1);
        if (value_of(walker, id)->kind == VALUE_PLACE) {
            walker->values[parameter[2]] = *value_of(walker, id);
        } else {
            take_components(walker, inst->words, id, components, type.count);
            define(walker, parameter[2], type, components);
        }
        at++;
    }
    if (at != inst->operand_count)
        module_fail(walker->module, PROBLEM_MALFORMED, inst->words,
                    "it passes %u arguments to a function that takes %u", inst->operand_count - 1,
                    at - 1);
}

static void inline_call(struct walker *walker, const struct inst *inst, uint32_t call)
{
    const struct frame *caller = walker->frame;
    const struct cfg *cfg = caller->outline->cfg;
    uint32_t callee = walker->module->calls.at[call].callee;
    struct frame frame = {.function = callee,
                          .call = inst->words,
                          .nesting.visit = NONE,
                          .under_branch = caller->under_branch ||
                                          (cfg && cfg->blocks.at[caller->source].under_branch),
                          .is_tangled = caller->is_tangled};
    if (walker->outline->functions[callee].leads_to_branches)
        frame.activation = node_key(walker->nodes, KEY_TUPLE, caller->activation, call, 0);
    if (walker->outline->functions[callee].leads_to_sites) {
        frame.path = path_through(walker, call);
        frame.nesting = find_nesting(walker, caller->source);
    }
    if (frame.nesting.exclusive_key)
        frame.nesting.exclusive_key =
            node_key(walker->nodes, KEY_TUPLE, frame.nesting.exclusive_key, call, NONE - 1);
    pass_arguments(walker, inst, frame.function);
    push_frame(walker, frame);
}

/* It may read and write any global, so those become memory. */
static void outline_call(struct walker *walker, const struct inst *inst, uint32_t callee)
{
    uint32_t inputs = depend_on_operands(walker, inst, OP_OUTLINED_CALL);
    add_effect(walker, inputs);
    add_event(walker, EVENT_BARRIER, NO_NODE, 0);
    add_event(walker, EVENT_CALL, NO_NODE, callee);
    define_parts(walker, inst, inputs);
    walker->is_outlined[callee] = walker->graph->is_limited = true;
    walker->must_restart |= *walker->follows_globals;
    *walker->follows_globals = false;
}

static bool should_inline(const struct walker *walker, uint32_t callee)
{
    const struct function_outline *outline = &walker->outline->functions[callee];
    /* It could leave a tangle of cycles without its first block. An outlined call returns. */
    if (outline->may_not_return && walker->frame->is_tangled)
        return false;
    if (outline->caller_count == 1 && walker->spent < 2 * walker->allowance)
        return true;
    return walker->expands && !outline->too_large &&
           has_room(walker, walker->spent_on_function[callee] + outline->steps, outline->steps);
}

bool build_call(struct walker *walker, const struct inst *inst, uint32_t call)
{
    uint32_t callee = walker->module->calls.at[call].callee;
    const struct function_outline *outline = &walker->outline->functions[callee];
    if (walker->is_dead && (!outline->leads_to_sites || walker->was_walked[callee])) {
        define_parts(walker, inst, node_unknown(walker->nodes));
    } else if (!walker->module->functions.at[callee].block_count) {
        build_opaque(walker, inst);
    } else if (walker->is_dead || should_inline(walker, callee)) {
        inline_call(walker, inst, call);
        return true;
    } else {
        outline_call(walker, inst, callee);
    }
    return false;
}

/* Returns */

static void end_stage(struct walker *walker)
{
    for (uint32_t i = 0; i < walker->outputs.count; i++)
        add_effect(walker, walker->slots.values.at[walker->outputs.at[i]]);
    current_block(walker)->end = ENDS_IN_RETURN;
}

static void pop_frame(struct walker *walker, const uint32_t *result, uint32_t count)
{
    const struct frame *frame = walker->frame;
    walker->is_active[frame->function] = false;
    walker->spent_on_function[frame->function] += walker->spent - frame->spent_before;
    walker->frames.count--;
    walker->frame = frame->call ? walker->frame - 1 : NULL;
    if (frame->call) {
        define(walker, frame->call[2], result_of(walker, frame->function), result);
        return;
    }
    for (uint32_t i = 0; i < count; i++)
        add_effect(walker, result[i]);
    end_stage(walker);
}

static uint32_t first_result_slot(struct walker *walker)
{
    struct target *end = end_of_function(walker);
    if (!end->first_slot)
        end->first_slot =
            slots_add(&walker->slots, result_of(walker, walker->frame->function).count, NONE) + 1;
    return end->first_slot - 1;
}

void build_return(struct walker *walker, const uint32_t *terminator)
{
    const struct frame *frame = walker->frame;
    uint32_t count = result_of(walker, frame->function).count, result[MAX_COMPONENTS];
    if (inst_op(terminator) == SpvOpReturnValue) {
        take_components(walker, terminator, terminator[1], result, count);
    } else if (inst_op(terminator) == SpvOpReturn) {
        for (uint32_t i = 0; i < count; i++)
            result[i] = UNDEFINED_NODE;
    } else {
        end_stage(walker);
        return;
    }
    if (frame->position == walker->module->functions.at[frame->function].block_count &&
        !end_of_function(walker)->arrivals && !innermost_loop(walker) && !frame->is_tangled) {
        pop_frame(walker, result, count);
        return;
    }
    uint32_t first = first_result_slot(walker);
    budget_spend(walker->nodes->budget, count);
    slots_write_all(&walker->slots, first, result, count);
    add_arrival(walker, end_of_function(walker), NONE, walker->is_dead);
}

/* If it never returns, the rest of its caller's block is dead. */
void leave_function(struct walker *walker)
{
    struct frame *frame = walker->frame;
    uint32_t count = result_of(walker, frame->function).count, result[MAX_COMPONENTS];
    uint32_t first = first_result_slot(walker);
    if (!end_of_function(walker)->arrivals)
        add_arrival(walker, end_of_function(walker), NONE, true);
    walker->is_active[frame->function] = false;
    frame->is_tangled = frame->call && frame[-1].is_tangled;
    if (!collect_arrivals(walker, end_of_function(walker)) && frame->is_tangled &&
        !frame->outline->may_not_return)
        walker->must_restart = walker->outline->functions[frame->function].may_not_return = true;
    join_arrivals(walker);
    for (uint32_t i = 0; i < count; i++) {
        result[i] = walker->slots.values.at[first + i];
        slots_write(&walker->slots, first + i, UNDEFINED_NODE);
    }
    pop_frame(walker, result, count);
}
