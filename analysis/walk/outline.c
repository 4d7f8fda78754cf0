#include "analysis/walk/outline.h"

#include "support/count.h"

/* Calls */

/* Takes the functions that nothing calls, then those whose callers are all taken. */
static bool order_functions(struct outline *outline)
{
    struct module *module = outline->module;
    uint32_t *waiting = ARENA_ARRAY(outline->arena, uint32_t, module->functions.count), count = 0;
    for (uint32_t c = 0; c < module->calls.count; c++)
        outline->functions[module->calls.at[c].callee].caller_count++;
    for (uint32_t f = 0; f < module->functions.count; f++) {
        waiting[f] = outline->functions[f].caller_count;
        if (!waiting[f])
            outline->callers_first[count++] = f;
    }
    for (uint32_t i = 0; i < count; i++) {
        const struct function *caller = &module->functions.at[outline->callers_first[i]];
        for (uint32_t c = caller->first_call; c < caller->first_call + caller->call_count; c++)
            if (--waiting[module->calls.at[c].callee] == 0)
                outline->callers_first[count++] = module->calls.at[c].callee;
    }
    for (uint32_t c = 0; count < module->functions.count && c < module->calls.count; c++)
        if (waiting[module->calls.at[c].caller])
            return module_fail(module, PROBLEM_MALFORMED, module->words + module->calls.at[c].word,
                               "it is in or under a cycle of calls, and a shader cannot recurse");
    return true;
}

/*
 * A function that calls too large ones twice or more is the next level of a tree of calls. Inlining
 * it would only multiply those calls.
 */
static void weigh_functions(struct outline *outline, uint64_t allowance)
{
    const struct module *module = outline->module;
    uint64_t *large_calls = ARENA_ZEROED(outline->arena, uint64_t, module->functions.count);
    for (uint32_t s = 0; s < module->sites.count; s++) {
        outline->functions[module->sites.at[s].function].steps += SITE_STEPS;
        outline->functions[module->sites.at[s].function].leads_to_sites = true;
    }
    for (uint32_t i = module->functions.count; i-- > 0;) {
        uint32_t f = outline->callers_first[i];
        const struct function *source = &module->functions.at[f];
        struct function_outline *function = &outline->functions[f];
        function->leads_to_branches = source->block_count > 1;
        if (source->block_count)
            function->steps +=
                module->blocks.at[source->first_block + source->block_count - 1].terminator -
                source->begin;
        for (uint32_t c = source->first_call; c < source->first_call + source->call_count; c++) {
            uint32_t index = module->calls.at[c].callee;
            const struct function_outline *callee = &outline->functions[index];
            function->leads_to_sites |= callee->leads_to_sites;
            function->leads_to_branches |= callee->leads_to_branches;
            function->steps = count_add(function->steps, callee->too_large ? 0 : callee->steps);
            large_calls[f] = count_add(large_calls[f], callee->too_large ? 1 : large_calls[index]);
        }
        function->too_large =
            function->caller_count > 1 &&
            (large_calls[f] > 1 ||
             count_multiply(function->steps, function->caller_count) > allowance / 2);
    }
}

bool outline_module(struct outline *outline, uint64_t allowance)
{
    const struct module *module = outline->module;
    outline->functions =
        ARENA_ZEROED(outline->arena, struct function_outline, module->functions.count);
    outline->blocks = ARENA_ZEROED(outline->arena, struct block_outline, module->blocks.count);
    outline->callers_first = ARENA_ARRAY(outline->arena, uint32_t, module->functions.count);
    if (!order_functions(outline))
        return false;
    weigh_functions(outline, allowance);
    return true;
}

/* Control flow */

enum block_end block_end_of(const uint32_t *terminator)
{
    switch (inst_op(terminator)) {
    case SpvOpBranch:
        return ENDS_IN_JUMP;
    case SpvOpBranchConditional:
        return ENDS_IN_BRANCH;
    case SpvOpSwitch:
        return ENDS_IN_SWITCH;
    case SpvOpKill:
    case SpvOpTerminateInvocation:
    case SpvOpUnreachable:
    case ExtOpAbortKHR:
        return ENDS_INVOCATION;
    default:
        return ENDS_IN_RETURN;
    }
}

/* Counted from the function's first; NONE unless it is one of the others. */
static uint32_t labelled_block(const struct module *module, const struct function *function,
                               uint32_t label)
{
    uint32_t block = module_link(module, label, SpvOpLabel) - function->first_block;
    return block - 1 < function->block_count - 1 ? block : NONE;
}

static bool read_block(struct outline *outline, const struct function *function, struct cfg *cfg)
{
    struct module *module = outline->module;
    uint32_t from = cfg->blocks.count++;
    const uint32_t *inst =
        module->words + module->blocks.at[function->first_block + from].terminator;
    enum block_end end = block_end_of(inst);
    uint32_t first = end == ENDS_IN_JUMP ? 1 : 2, last = end == ENDS_IN_BRANCH ? 3 : 1, stride = 1;
    if (end == ENDS_IN_SWITCH) {
        last = inst_length(inst) - 1;
        stride += switch_literal_words(module, inst);
    }
    struct cfg_block *block = &cfg->blocks.at[from];
    *block = (struct cfg_block){.end = (uint8_t)end, .first_out = cfg->edges.count};
    for (uint32_t i = first; i <= last; i += stride, block->out_count++) {
        uint32_t to = labelled_block(module, function, inst[i]);
        if (to == NONE)
            return module_fail(module, PROBLEM_MALFORMED, inst,
                               "%%%u is not a block that this function can branch to", inst[i]);
        VECTOR_PUSH(outline->arena, cfg->edges, (struct edge){.from = from, .to = to});
    }
    return true;
}

/* The block after a loop, if its OpLoopMerge names one that can be; else NONE. */
static uint32_t merge_of(const struct module *module, const struct function *function,
                         const struct cfg *cfg, uint32_t header)
{
    uint32_t word = module->blocks.at[function->first_block + header].loop_merge;
    uint32_t merge = word ? labelled_block(module, function, module->words[word + 1]) : NONE;
    if (merge == NONE || !cfg_heads_loop(cfg, header) || !cfg_dominates(cfg, header, merge))
        return NONE;
    uint32_t around = cfg_loop_around(cfg, merge);
    bool follows = around == NONE || (around != header && cfg_loop_holds(cfg, header, around));
    return follows && merge != header ? merge : NONE;
}

/* A reverse postorder. The search goes to a loop's merge block first, which puts that last. */
static uint32_t *order_blocks(const struct outline *outline, const struct function *function,
                              const struct cfg *cfg)
{
    uint32_t count = function->block_count, next = cfg->reached, depth = 0;
    uint32_t *order = ARENA_ZEROED(outline->arena, uint32_t, 3 * (size_t)count);
    uint32_t *stack = order + count, *cursor = stack + count;
    for (stack[depth++] = 0; depth;) {
        uint32_t block = stack[depth - 1], step = cursor[block]++;
        const struct cfg_block *facts = &cfg->blocks.at[block];
        if (step > facts->out_count) {
            order[--next] = stack[--depth];
            continue;
        }
        uint32_t to = step ? cfg->edges.at[facts->first_out + facts->out_count - step].to
                           : merge_of(outline->module, function, cfg, block);
        if (to != NONE && !cursor[to])
            stack[depth++] = to;
    }
    for (uint32_t b = 0, position = cfg->reached; b < count; b++)
        if (!cfg_reaches(cfg, b))
            order[position++] = b;
    return order;
}

/*
 * A loop takes in what its header dominates up to its merge block, and so `x; break;` too.
 * Returns whether one has phis and several exits: such code is likely to need its live-outs.
 */
static bool find_loop_ends(const struct outline *outline, const struct function *function,
                           const struct cfg *cfg, const uint32_t *order)
{
    struct block_outline *blocks = outline->blocks + function->first_block;
    bool has_phis = false;
    for (uint32_t position = cfg->reached; position-- > 0;) {
        uint32_t header = order[position], end = 0;
        FOR_EACH_IN_EDGE(e, cfg, header) {
            uint32_t latch = blocks[cfg->edges.at[e].from].position;
            end = latch >= position && latch >= end ? latch + 1 : end;
        }
        if (!end)
            continue;
        uint32_t merge = merge_of(outline->module, function, cfg, header), at = position + 1;
        bool is_structured = outline->module->blocks.at[function->first_block + header].loop_merge;
        while (at < end || (is_structured && at < cfg->reached && order[at] != merge &&
                            cfg_dominates(cfg, header, order[at]))) {
            budget_spend(outline->budget, 1);
            at = blocks[order[at]].loop_end ? blocks[order[at]].loop_end : at + 1;
        }
        blocks[header].loop_end = at;
        has_phis |= outline->module->blocks.at[function->first_block + header].has_phis &&
                    merge != NONE && cfg->blocks.at[merge].in_count > 1;
    }
    return has_phis;
}

bool outline_function(struct outline *outline, uint32_t index)
{
    static const uint32_t only_block[] = {0};
    const struct module *module = outline->module;
    const struct function *source = &module->functions.at[index];
    struct function_outline *function = &outline->functions[index];
    if (function->order)
        return true;
    if (source->block_count == 1 &&
        block_end_of(module->words + module->blocks.at[source->first_block].terminator) <=
            ENDS_IN_RETURN) {
        function->order = only_block;
        return true;
    }
    struct cfg *cfg = ARENA_ZEROED(outline->arena, struct cfg, 1);
    cfg->blocks.at = ARENA_ARRAY(outline->arena, struct cfg_block, source->block_count);
    while (cfg->blocks.count < source->block_count)
        if (!read_block(outline, source, cfg))
            return false;
    cfg->roots = (index_vector){ARENA_ZEROED(outline->arena, uint32_t, 1), 1, 1};
    cfg_analyse(cfg, outline->arena, outline->arena, outline->budget);
    function->cfg = cfg;
    function->order = order_blocks(outline, source, cfg);
    for (uint32_t position = 0; position < source->block_count; position++)
        outline->blocks[source->first_block + function->order[position]].position = position;
    if (cfg->has_loops && find_loop_ends(outline, source, cfg, function->order))
        outline_live_outs(outline, index);
    return true;
}
