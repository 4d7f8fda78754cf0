/* What the walk knows of the source beforehand: the calls, and each function's control flow. */
#include "analysis/walk/walker.h"

/* Calls */

/* Takes the functions that nothing calls, then those whose callers are all taken. */
static bool order_functions(struct walker *walker)
{
    struct module *module = walker->module;
    uint32_t *taken = ARENA_ZEROED(walker->scratch, uint32_t, module->functions.count), count = 0;
    for (uint32_t f = 0; f < module->functions.count; f++)
        if (!walker->functions[f].caller_count)
            walker->callers_first[count++] = &walker->functions[f];
    for (uint32_t i = 0; i < count; i++) {
        const struct function *caller = walker->callers_first[i]->source;
        for (uint32_t c = caller->first_call; c < caller->first_call + caller->call_count; c++) {
            uint32_t callee = module->calls.at[c].callee;
            if (++taken[callee] == walker->functions[callee].caller_count)
                walker->callers_first[count++] = &walker->functions[callee];
        }
    }
    FOR_EACH_ITEM(const struct call *, call, module->calls)
        if (taken[call->caller] < walker->functions[call->caller].caller_count)
            return module_fail(module, PROBLEM_MALFORMED, module->words + call->word,
                               "it is in or under a cycle of calls, and a shader cannot recurse");
    return true;
}

/*
 * A function that calls too large ones twice or more is the next level of a tree of calls. Inlining
 * it would only multiply those calls.
 */
static void weigh_function(const struct walker *walker, struct outline *function)
{
    const struct module *module = walker->module;
    const struct function *source = function->source;
    function->leads_to_branches = source->block_count > 1;
    uint32_t end = source->first_block + source->block_count;
    function->length =
        source->block_count ? module->blocks.at[end - 1].terminator - source->begin : 0;
    function->steps += function->length;
    for (uint32_t c = source->first_call; c < source->first_call + source->call_count; c++) {
        const struct outline *callee = &walker->functions[module->calls.at[c].callee];
        function->leads_to_sites |= callee->leads_to_sites;
        function->leads_to_branches |= callee->leads_to_branches;
        function->steps = count_add(function->steps, callee->too_large ? 0 : callee->steps);
        function->large_calls =
            count_add(function->large_calls, callee->too_large ? 1 : callee->large_calls);
    }
    function->too_large =
        function->caller_count > 1 &&
        (function->large_calls > 1 ||
         count_multiply(function->steps, function->caller_count) > walker->allowance / 2);
}

bool outline_calls(struct walker *walker)
{
    const struct module *module = walker->module;
    uint32_t count = module->functions.count;
    walker->functions = ARENA_ARRAY(walker->scratch, struct outline, count);
    walker->callers_first = ARENA_ARRAY(walker->scratch, struct outline *, count);
    for (uint32_t f = 0; f < count; f++)
        walker->functions[f] =
            (struct outline){.source = &module->functions.at[f],
                             .inst = module->words + module->functions.at[f].begin};
    FOR_EACH_ITEM(const struct call *, call, module->calls)
        walker->functions[call->callee].caller_count++;
    FOR_EACH_ITEM(const struct module_site *, site, module->sites) {
        walker->functions[site->function].steps += SITE_STEPS;
        walker->functions[site->function].leads_to_sites = true;
    }
    if (!order_functions(walker))
        return false;
    while (count--)
        weigh_function(walker, walker->callers_first[count]);
    return true;
}

/* Control flow */

enum block_end block_end_of(const uint32_t *terminator)
{
    uint32_t op = inst_op(terminator);
    if (op >= SpvOpBranch && op <= SpvOpSwitch)
        return ENDS_IN_JUMP + (op - SpvOpBranch);
    bool ends = op_kills(op) || op == SpvOpUnreachable || op == ExtOpAbortKHR;
    return ends ? ENDS_INVOCATION : ENDS_IN_RETURN;
}

/* A function whose blocks are being numbered. */
struct numbering {
    struct module *module;
    const struct function *function;
    struct listed_block {
        const uint32_t *labels; /* of its terminator */
        size_t stride;
        uint32_t count;
        uint32_t merge; /* of its loop or selection, or NONE */
        uint32_t number, searched;
    } * blocks; /* as the module has them */
};

/* Counted from the function's first; NONE unless it is one of the others. */
static uint32_t labelled_block(const struct numbering *numbering, uint32_t label)
{
    const struct function *function = numbering->function;
    uint32_t block = module_link(numbering->module, label, SpvOpLabel) - function->first_block;
    return block - 1 < function->block_count - 1 ? block : NONE;
}

/* A selection's merge block only sets the order, so an operand may harmlessly look like one. */
static struct listed_block list_block(const struct numbering *numbering, const struct block *block,
                                      bool heeds_merge)
{
    const uint32_t *words = numbering->module->words, *inst = words + block->terminator;
    const uint32_t *merge = block->loop_merge ? words + block->loop_merge : inst - 3;
    uint32_t op = inst_op(inst);
    uint32_t stride = op == SpvOpSwitch ? 1 + switch_literal_words(numbering->module, inst) : 1;
    uint32_t count = op == SpvOpSwitch ? (inst_length(inst) - 3) / stride + 1
                                       : (op == SpvOpBranch) + 2U * (op == SpvOpBranchConditional);
    heeds_merge &= block->loop_merge || (count > 1 && inst_op(merge) == SpvOpSelectionMerge);
    return (struct listed_block){inst + 1 + (op != SpvOpBranch && count), stride, count,
                                 .merge = heeds_merge ? labelled_block(numbering, merge[1]) : NONE};
}

/*
 * In reverse postorder, and then those that cannot be reached. The search goes to a merge block
 * first, which puts that after its construct, as the source has it.
 */
static void number_blocks(const struct numbering *numbering, uint32_t *stack, struct target *out)
{
    const struct block *first = &numbering->module->blocks.at[numbering->function->first_block];
    uint32_t depth = 1, reached = 0;
    for (*stack = 0; depth;) {
        struct listed_block *block = &numbering->blocks[stack[depth - 1]];
        uint32_t step = block->searched++;
        if (step > block->count) {
            block->number = reached++;
            depth--;
            continue;
        }
        uint32_t to =
            step ? labelled_block(numbering, block->labels[block->stride * (block->count - step)])
                 : block->merge;
        if (to != NONE && !numbering->blocks[to].searched)
            stack[depth++] = to;
    }
    for (uint32_t b = 0, next = reached; b < numbering->function->block_count; b++) {
        struct listed_block *block = &numbering->blocks[b];
        block->number = block->searched ? reached - 1 - block->number : next++;
        out[block->number].block = first + b;
    }
}

static bool add_edges(struct walker *walker, const struct numbering *numbering, uint32_t index,
                      struct cfg *cfg)
{
    const struct listed_block *block = &numbering->blocks[index];
    const uint32_t *inst =
        walker->module->words +
        walker->module->blocks.at[numbering->function->first_block + index].terminator;
    cfg->blocks.at[block->number] = (struct cfg_block){
        cfg->edges.count, block->count, .source = index, .end = (uint8_t)block_end_of(inst)};
    for (uint32_t i = 0; i < block->count; i++) {
        uint32_t label = block->labels[i * block->stride], to = labelled_block(numbering, label);
        if (to == NONE)
            return module_fail(walker->module, PROBLEM_MALFORMED, inst,
                               "%%%u is not a block that this function can branch to", label);
        VECTOR_PUSH(walker->scratch, cfg->edges,
                    (struct edge){.from = block->number, .to = numbering->blocks[to].number});
    }
    return true;
}

/* A loop takes in what its header dominates up to its merge block, and so `x; break;` too. */
static void find_loop_end(struct walker *walker, const struct numbering *numbering,
                          const struct outline *function, uint32_t header)
{
    const struct cfg *cfg = function->cfg;
    uint32_t latch = cfg->edges.at[cfg->blocks.at[header].first_in].from, at = header + 1;
    uint32_t merge = numbering->blocks[cfg->blocks.at[header].source].merge;
    merge = function->targets[header].block->loop_merge ? merge : NONE;
    while (at <= latch || (merge != NONE && at < numbering->blocks[merge].number &&
                           (cfg_dominates(cfg, header, at) || !cfg_reaches(cfg, at)))) {
        budget_spend(walker->nodes->budget, 1);
        at = function->targets[at].loop_end ? function->targets[at].loop_end : at + 1;
    }
    function->targets[header].loop_end = at;
}

static bool leads_to_sites(const struct walker *walker, const struct block *block)
{
    const struct module *module = walker->module;
    bool found = block->first_site < module->sites.count &&
                 module->sites.at[block->first_site].word < block->terminator;
    for (uint32_t c = block->first_call;
         c < module->calls.count && module->calls.at[c].word < block->terminator; c++)
        found |= walker->functions[module->calls.at[c].callee].leads_to_sites;
    return found;
}

bool outline_blocks(struct walker *walker, struct outline *function)
{
    struct arena *arena = walker->scratch;
    const struct block *first = &walker->module->blocks.at[function->source->first_block];
    uint32_t count = function->source->block_count;
    bool is_straight =
        count == 1 && block_end_of(walker->module->words + first->terminator) <= ENDS_IN_RETURN;
    function->targets = ARENA_ZEROED(arena, struct target, count + 1);
    function->targets->block = first;
    if (is_straight && (function->cfg = walker->one_block))
        return true;
    struct numbering numbering = {walker->module, function->source,
                                  ARENA_ARRAY(arena, struct listed_block, count)};
    struct cfg *cfg = ARENA_ZEROED(arena, struct cfg, 1);
    /* Only a malformed merge block can make cycles seem irreducible. Then it is done without. */
    for (unsigned tries = 0; !tries || (tries == 1 && cfg->irreducible); tries++) {
        *cfg = (struct cfg){.blocks = {ARENA_ARRAY(arena, struct cfg_block, count), count, count},
                            .roots = {ARENA_ZEROED(arena, uint32_t, 1), 1, 1}};
        for (uint32_t b = 0; b < count; b++)
            numbering.blocks[b] = list_block(&numbering, first + b, !tries);
        number_blocks(&numbering, ARENA_ARRAY(arena, uint32_t, count), function->targets);
        for (uint32_t b = 0; b < count; b++)
            if (!add_edges(walker, &numbering, b, cfg))
                return false;
        cfg_analyse(cfg, arena, walker->nodes->budget);
    }
    function->cfg = cfg;
    walker->one_block = is_straight ? cfg : walker->one_block;
    for (uint32_t b = count; cfg->has_loops && b-- > 0;)
        if (cfg->blocks.at[b].in_count && cfg->edges.at[cfg->blocks.at[b].first_in].from >= b)
            find_loop_end(walker, &numbering, function, b);
    for (uint32_t b = count; function->leads_to_sites && b-- > 0;) {
        struct target *target = &function->targets[b];
        target->dominates_site |= target->leads_to_sites = leads_to_sites(walker, target->block);
        if (cfg->blocks.at[b].idom != NONE)
            function->targets[cfg->blocks.at[b].idom].dominates_site |= target->dominates_site;
    }
    return true;
}
