/* What instructions can change, and what nothing can. */
#ifndef SPIRV_EFFECTS_H
#define SPIRV_EFFECTS_H

#include "spirv/module.h"

bool op_has_effects(uint32_t op);

/* A discard that is no demote. */
static inline bool op_kills(uint32_t op)
{
    return op == SpvOpKill || op == SpvOpTerminateInvocation;
}

/* These both end a block and do something. An unknown instruction may. */
static inline bool terminator_acts(uint32_t op)
{
    return op > SpvOpUnreachable ? op == ExtOpAbortKHR || op == SpvOpEmitMeshTasksEXT ||
                                       grammar_of(op)->family == FAMILY_UNKNOWN
                                 : op < SpvOpBranch;
}

static inline bool storage_is_read_only(const struct module *module, uint32_t storage)
{
    return storage == SpvStorageClassInput || storage == SpvStorageClassPushConstant ||
           storage == SpvStorageClassUniformConstant ||
           (storage == SpvStorageClassUniform && !module->has_buffer_blocks);
}

/* If so, its variables need not be asked. */
static inline bool storage_never_changes(const struct module *module, uint32_t storage)
{
    return storage_is_read_only(module, storage) && !module->has_volatile && !module->has_demote &&
           !module->has_ray_stages;
}

/* Whether each load from it gives the same value. The variable is 0 if it is not known. */
bool variable_never_changes(const struct module *module, uint32_t variable, uint32_t storage);

#endif
