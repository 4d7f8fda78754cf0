/* The control flow of a module as it is written. */
#include "analysis/ir/cfg.h"

static bool add_edge(struct cfg *cfg, struct module *module, const uint32_t *inst, uint32_t label)
{
    uint32_t from = cfg->blocks.count - 1, to = module_link(module, label, SpvOpLabel);
    const struct function *function = &module->functions.at[cfg->blocks.at[from].function];
    if (to - function->first_block - 1 >= function->block_count - 1)
        return module_fail(module, PROBLEM_MALFORMED, inst,
                           "%%%u is not a block that this function can branch to", label);
    VECTOR_PUSH(module->arena, cfg->edges, (struct edge){.from = from, .to = to});
    cfg->blocks.at[from].out_count++;
    return true;
}

static enum block_end end_of(const uint32_t *terminator)
{
    switch (inst_op(terminator)) {
    case SpvOpBranch:
        return ENDS_IN_JUMP;
    case SpvOpBranchConditional:
        return ENDS_IN_BRANCH;
    case SpvOpSwitch:
        return ENDS_IN_SWITCH;
    case SpvOpReturn:
    case SpvOpReturnValue:
        return ENDS_IN_RETURN;
    case SpvOpKill:
    case SpvOpTerminateInvocation:
    case SpvOpUnreachable:
    case ExtOpAbortKHR:
        return ENDS_INVOCATION;
    default:
        return ENDS_STAGE;
    }
}

static bool add_block(struct cfg *cfg, struct module *module, uint32_t function)
{
    const uint32_t *inst = module->words + module->blocks.at[cfg->blocks.count].terminator;
    enum block_end end = end_of(inst);
    cfg->blocks.at[cfg->blocks.count++] =
        (struct cfg_block){.function = function, .end = end, .first_out = cfg->edges.count};
    if (end == ENDS_IN_JUMP)
        return add_edge(cfg, module, inst, inst[1]);
    if (end == ENDS_IN_BRANCH)
        return add_edge(cfg, module, inst, inst[2]) && add_edge(cfg, module, inst, inst[3]);
    if (end != ENDS_IN_SWITCH)
        return true;
    uint32_t stride = switch_literal_words(module, inst) + 1;
    for (uint32_t i = 2; i < inst_length(inst); i += stride)
        if (!add_edge(cfg, module, inst, inst[i]))
            return false;
    return true;
}

bool cfg_read(struct cfg *cfg, struct module *module, struct arena *scratch, struct budget *budget)
{
    struct arena *arena = module->arena;
    *cfg = (struct cfg){0};
    VECTOR_RESERVE(arena, cfg->blocks, module->blocks.count);
    VECTOR_RESERVE(arena, cfg->calls, module->calls.count);
    VECTOR_RESERVE(arena, cfg->functions, module->functions.count);
    for (uint32_t c = 0; c < module->calls.count; c++) {
        const struct call *call = &module->calls.at[c];
        cfg->calls.at[cfg->calls.count++] =
            (struct cfg_call){call->block, call->caller, call->callee};
    }
    for (uint32_t f = 0; f < module->functions.count; f++) {
        const struct function *function = &module->functions.at[f];
        cfg->functions.at[cfg->functions.count++] =
            (struct cfg_function){.first_block = function->first_block,
                                  .block_count = function->block_count,
                                  .first_call = function->first_call,
                                  .call_count = function->call_count};
        for (uint32_t i = 0; i < function->block_count; i++)
            if (!add_block(cfg, module, f))
                return false;
    }
    uint32_t recursive = cfg_analyse(cfg, arena, scratch, budget);
    return recursive == NONE ||
           module_fail(module, PROBLEM_MALFORMED, module->words + module->calls.at[recursive].word,
                       "it is in or under a cycle of calls, and a shader cannot recurse");
}
