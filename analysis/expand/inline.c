/* Calls: a callee is copied in place if there is room, and otherwise once for all such calls. */
#include "analysis/expand/expander.h"

void copy_body(struct expander *expander, struct inlined_call frame)
{
    const struct cfg *cfg = &expander->source->cfg;
    uint32_t entry = cfg->functions.at[frame.function].first_block;
    struct inlined_call *caller = expander->frame;
    expander->frame = &frame;
    expander->depth++;
    copy_blocks(expander, copy_block(expander, entry), cfg->blocks.at[entry].last_rank, NONE);
    if (frame.returns)
        take_arrivals(expander, &frame.returns, expander->outline.functions[frame.function].outputs,
                      (struct node_list){0});
    expander->depth--;
    expander->frame = caller;
}

static uint32_t argument_of(const struct expander *expander, uint32_t call, uint32_t i)
{
    const struct graph *source = expander->source;
    return copy_of(expander,
                   graph_node(source, source->calls.at[call].first_argument + i)->phi_input.value);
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

/* Each iteration of an unrolled loop takes the same paths. */
static uint32_t path_through(struct expander *expander, uint32_t call)
{
    const struct cfg *cfg = &expander->source->cfg;
    struct graph *graph = expander->graph;
    const struct inlined_call *frame = expander->frame;
    call = first_call_on_line(graph->module, call);
    uint32_t *known = &frame->call_paths[call - cfg->functions.at[frame->function].first_call];
    if (!*known) {
        uint32_t length = frame->path == NONE ? 1 : graph->paths.at[frame->path].length + 1;
        uint32_t inner_calls = cfg->functions.at[cfg->calls.at[call].callee].call_count;
        uint32_t start =
            length <= PATH_END_CALLS ? graph->paths.count : graph->paths.at[frame->path].start;
        spend(expander, inner_calls);
        VECTOR_PUSH(graph->module->arena, graph->paths,
                    (struct call_path){frame->path, call, length, start});
        VECTOR_PUSH(expander->scratch, expander->call_paths,
                    ARENA_ZEROED(expander->scratch, uint32_t, inner_calls));
        *known = graph->paths.count;
    }
    return *known - 1;
}

static void inline_call(struct expander *expander, uint32_t call, uint32_t callee)
{
    const struct graph_function *function = &expander->source->functions.at[callee];
    uint64_t before = expander->spent;
    uint32_t path = path_through(expander, call);
    for (uint32_t i = 0; i < function->parameter_count; i++)
        set_copy(expander, function->first_parameter + i, argument_of(expander, call, i));
    copy_body(expander, (struct inlined_call){callee, path, expander->call_paths.at[path], 0});
    expander->spent_on_function[callee] += expander->spent - before;
    if (expander->unrolled_loops)
        VECTOR_PUSH(expander->scratch, expander->charges,
                    (struct charge){callee, expander->spent - before});
}

/* The callee's half of the link is made when it is copied. */
static void keep_call(struct expander *expander, uint32_t call, uint32_t callee)
{
    struct graph *graph = expander->graph;
    struct arena *arena = graph->module->arena;
    const struct graph_function *function = &expander->source->functions.at[callee];
    uint32_t path = path_through(expander, call);
    VECTOR_PUSH(expander->scratch, expander->kept_calls,
                (struct kept_call){callee, path, graph->lists.count, NONE});
    for (uint32_t i = 0; i < function->parameter_count; i++)
        VECTOR_PUSH(arena, graph->lists, argument_of(expander, call, i));
    VECTOR_PUSH(arena, graph->cfg.calls,
                (struct cfg_call){expander->block, graph->functions.count - 1, NONE});
    VECTOR_PUSH(arena, graph->calls, (struct graph_call){.first_result = graph->nodes.count});
    for (uint32_t i = 0; i < function->output_count; i++)
        set_copy(expander, function->first_output + i,
                 graph_result(graph, NO_NODE, graph->calls.count - 1));
}

static bool should_inline(const struct expander *expander, uint32_t callee)
{
    const struct function_outline *outline = &expander->outline.functions[callee];
    if (expander->depth >= MAX_CALL_DEPTH)
        return false;
    if (expander->source->cfg.functions.at[callee].caller_count == 1)
        return true;
    return !expander->in_summary && !outline->too_large &&
           has_room(expander, expander->spent_on_function[callee] + outline->steps, outline->steps);
}

void copy_call(struct expander *expander, uint32_t call)
{
    uint32_t callee = expander->source->cfg.calls.at[call].callee;
    if (should_inline(expander, callee))
        inline_call(expander, call, callee);
    else
        keep_call(expander, call, callee);
}
