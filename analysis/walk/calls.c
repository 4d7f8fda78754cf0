/*
 * Calls and returns. A callee is walked in place if there is room. Otherwise it is outlined: the
 * call is opaque, and the function is walked once as a root, for all such calls.
 */
#include "analysis/walk/walker.h"
#include "spirv/inlining.h"

/* Up to the first label. Debug information may lie among them. */
#define FOR_EACH_PARAMETER(words, function)                                                        \
    for (const uint32_t *(words) = (function)->inst; inst_op(words) != SpvOpLabel;                 \
         (words) += inst_length(words))                                                            \
        if (inst_op(words) == SpvOpFunctionParameter)

/* Takes the members up to is_tangled. */
static void push_frame(struct walker *walker, struct frame *frame)
{
    struct outline *function = frame->function;
    walker->failed |= !function->cfg && !outline_blocks(walker, function);
    if (walker->failed)
        return;
    frame->is_tangled |= function->cfg->irreducible;
    frame->shows_dead_code = function->leads_to_sites && !function->was_walked;
    frame->first_loop = walker->loops.count;
    frame->spent_before = walker->spent;
    function->is_active = function->was_walked = true;
    walker->frame = frame;
    start_source_block(walker, 0);
}

/* A root's arguments come from outside. A kernel's images are among them, so each is a variable. */
void enter_root(struct walker *walker, struct outline *function, enum root_kind kind)
{
    struct nodes *nodes = walker->nodes;
    FOR_EACH_PARAMETER(inst, function) {
        struct layout type = layout(walker, inst[1]);
        uint32_t source = kind == ROOT_OUTLINED ? node_opaque(nodes, OP_OUTLINED_CALL, true, 0, 0)
                          : kind
                              ? node_leaf(nodes, (union head){.kind = NODE_VARIABLE}, inst[2], 0, 0)
                              : node_unknown(nodes);
        define(walker, inst[2], type,
               parts_of(walker, (union head){.op = FROM_HANDLE}, source, type.count));
    }
    *walker->frames = (struct frame){function, .activation = node_unknown(nodes),
                                     .context = {.path = NONE, .visit = NONE}};
    push_frame(walker, walker->frames);
}

/* Where the callee's code is. */
static struct context context_through(struct walker *walker, uint32_t call)
{
    struct graph *graph = walker->graph;
    struct context context = context_of(walker, walker->frame->source);
    uint32_t outer = context.path, *key = &context.exclusive_key;
    *key = *key ? node_key(walker->nodes, KEY_TUPLE, *key, call, NONE - 1) : 0;
    call = first_call_on_line(walker->module, call);
    uint32_t *known = key_value(walker->nodes, KEY_CALL_PATH, outer, call, 0);
    if (!*known) {
        struct call_path path = {outer, call, 1, graph->paths.count};
        path.length += outer == NONE ? 0 : graph->paths.at[outer].length;
        path.start = path.length > PATH_END_CALLS ? graph->paths.at[outer].start : path.start;
        VECTOR_PUSH(walker->module->arena, graph->paths, path);
        *known = graph->paths.count;
    }
    context.path = *known - 1;
    context.is_callers_loop = true;
    return context;
}

static void pass_arguments(struct walker *walker, const uint32_t *call,
                           const struct outline *callee)
{
    uint32_t at = 4;
    FOR_EACH_PARAMETER(parameter, callee) {
        uint32_t id = call[at < inst_length(call) ? at : 3];
        struct layout type = layout(walker, parameter[1]);
        if (value_of(walker, id)->kind == VALUE_PLACE)
            walker->values[parameter[2]] = *value_of(walker, id);
        else
            define(walker, parameter[2], type, take_components(walker, call, id, type.count));
        at++;
    }
    spend(walker, at - 4);
    if (at != inst_length(call))
        module_fail(walker->module, PROBLEM_MALFORMED, call,
                    "it passes %u arguments to a function that takes %u", inst_length(call) - 4,
                    at - 4);
}

static bool should_inline(const struct walker *walker, const struct outline *callee)
{
    /* It could leave a tangle of cycles without its first block. An outlined call returns. */
    if (walker->frame->is_tangled && walker->lessons[callee->inst[2]] & MAY_NOT_RETURN)
        return false;
    if (callee->caller_count == 1 && walker->spent < 2 * walker->allowance)
        return true;
    return walker->expands && !callee->too_large &&
           has_room(walker, callee->spent + callee->steps, callee->steps);
}

OUT_OF_LINE static void outline_call(struct walker *walker, const uint32_t *words, uint32_t callee)
{
    uint32_t inputs = depend_on_operands(walker, words, OP_OUTLINED_CALL);
    add_effects(walker, &inputs, 1);
    add_event(walker, EVENT_BARRIER, NO_NODE, 0);
    add_event(walker, EVENT_CALL, NO_NODE, callee);
    define_parts(walker, words, inputs);
    walker->functions[callee].is_outlined = walker->functions[callee].runs_apart = true;
    walker->graph->is_limited = walker->graph->has_outlined = true;
}

bool build_call(struct walker *walker, const uint32_t *words, uint32_t call)
{
    struct outline *callee = &walker->functions[walker->module->calls.at[call].callee];
    struct frame *caller = walker->frame, *frame = caller + 1;
    if (walker->is_dead && (!callee->leads_to_sites || callee->was_walked)) {
        define_parts(walker, words, node_unknown(walker->nodes));
    } else if (!callee->source->block_count) {
        build_opaque(walker, words);
    } else if (!walker->is_dead && !should_inline(walker, callee)) {
        outline_call(walker, words, walker->module->calls.at[call].callee);
    } else {
        frame->function = callee;
        frame->call = words;
        frame->is_tangled = caller->is_tangled;
        if (callee->leads_to_branches)
            frame->activation = node_key(walker->nodes, KEY_TUPLE, caller->activation, call, 0);
        frame->context = callee->leads_to_sites ? context_through(walker, call)
                                                : (struct context){.visit = NONE};
        pass_arguments(walker, words, callee);
        push_frame(walker, frame);
        return true;
    }
    return false;
}

/* Returns */

static void end_stage(struct walker *walker)
{
    for (uint32_t i = 0; i < walker->outputs.count; i++)
        add_effects(walker, walker->outputs.at[i]->at, walker->outputs.at[i]->count);
    current_block(walker)->end = ENDS_IN_RETURN;
}

static void pop_frame(struct walker *walker, const uint32_t *result)
{
    struct frame *frame = walker->frame;
    struct layout type = layout(walker, frame->function->inst[1]);
    frame->function->is_active = false;
    frame->function->spent += walker->spent - frame->spent_before;
    walker->frame = frame->call ? frame - 1 : NULL;
    if (frame->call) {
        define(walker, frame->call[2], type, result);
    } else {
        add_effects(walker, result, type.count);
        end_stage(walker);
    }
}

/* Unless this is its only way out, the result goes through the slot of the function's id. */
void build_return(struct walker *walker, const uint32_t *terminator)
{
    const struct frame *frame = walker->frame;
    const uint32_t *inst = frame->function->inst, *result = walker->undefined;
    uint32_t count = layout(walker, inst[1]).count, blocks = frame->function->source->block_count;
    if (inst_op(terminator) == SpvOpReturnValue) {
        result = take_components(walker, terminator, terminator[1], count);
    } else if (inst_op(terminator) != SpvOpReturn) {
        end_stage(walker);
        return;
    }
    if (frame->turn == blocks && !target_of(walker, blocks)->arrivals && !innermost_loop(walker) &&
        !frame->is_tangled) {
        pop_frame(walker, result);
        return;
    }
    slot_write(&walker->slots, slot_for(walker, inst[2], count), result);
    add_arrival(walker, target_of(walker, blocks), NONE, walker->is_dead);
}

/* If it never returns, the rest of its caller's block is dead. */
void leave_function(struct walker *walker)
{
    struct frame *frame = walker->frame;
    struct target *end = target_of(walker, frame->turn);
    const uint32_t *inst = frame->function->inst;
    if (!end->arrivals)
        add_arrival(walker, end, NONE, true);
    frame->function->is_active = false;
    frame->is_tangled = frame->call && frame[-1].is_tangled;
    if (!collect_arrivals(walker, end) && frame->is_tangled)
        learn(walker, inst[2], MAY_NOT_RETURN);
    join_arrivals(walker);
    pop_frame(walker, take_slot(walker, inst[2], layout(walker, inst[1]).count));
}
