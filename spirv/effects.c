#include "spirv/effects.h"

/* The grammar files the last of these under memory, though they follow from the pointers alone. */
bool op_has_effects(uint32_t op)
{
    return grammar_of(op)->family != FAMILY_PURE && op != SpvOpImageSparseTexelsResident &&
           op != SpvOpImageTexelPointer && op != ExtOpUntypedImageTexelPointerEXT &&
           op != SpvOpArrayLength && !(op >= SpvOpPtrEqual && op <= SpvOpPtrDiff);
}

/* A demote changes the one, and a ray stage may go on in another wave after each call. */
static bool is_volatile_built_in(const struct module *module, uint32_t built_in)
{
    if (built_in == SpvBuiltInHelperInvocation)
        return module->has_demote;
    return module->has_ray_stages &&
           (built_in == SpvBuiltInRayTmaxKHR || built_in == SpvBuiltInSubgroupSize ||
            built_in == SpvBuiltInSubgroupLocalInvocationId ||
            (built_in >= SpvBuiltInSubgroupEqMask && built_in <= SpvBuiltInSubgroupLtMask) ||
            built_in == SpvBuiltInSMIDNV || built_in == SpvBuiltInWarpIDNV);
}

bool variable_never_changes(const struct module *module, uint32_t variable, uint32_t storage)
{
    const uint32_t *type = module_variable_type(module, variable);
    const struct note *note = module_note(module, variable);
    const struct note *block = module_note(module, inst_op(type) == SpvOpTypeStruct ? type[1] : 0);
    unsigned flags = note->flags | block->flags;
    /* On an image, Volatile speaks of the texels. */
    if ((flags & NOTE_VOLATILE && inst_op(type) != SpvOpTypeImage) ||
        (note->built_in && is_volatile_built_in(module, module->words[note->built_in])))
        return false;
    if (storage_is_read_only(module, storage))
        return true;
    if (inst_op(type) != SpvOpTypeStruct || flags & NOTE_ALIASED ||
        (storage != SpvStorageClassUniform && storage != SpvStorageClassStorageBuffer))
        return false;
    return (storage == SpvStorageClassUniform && !(flags & NOTE_BUFFER_BLOCK)) ||
           flags & NOTE_READ_ONLY || block->read_only_members == inst_length(type) - 2;
}
