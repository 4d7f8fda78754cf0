#include "spirv/annotations.h"

#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>
#include <string.h>

enum { FLOAT_WIDTHS = 16 | 32 | 64 };

static uint32_t word_of(const struct module *module, const uint32_t *word)
{
    return (uint32_t)(word - module->words);
}

/* NULL for an id that cannot have a note. */
static struct note *note_for(struct module *module, uint32_t id)
{
    if (id >= module->id_count)
        return NULL;
    if (module_note(module, id) == module->notes.at) {
        if (inst_op(module_def(module, id)) == SpvOpExtInstImport)
            return NULL;
        module->ids[id].link = module->notes.count & 0xffffff;
        VECTOR_PUSH(module->arena, module->notes, (struct note){0});
    }
    return &module->notes.at[module->ids[id].link];
}

static void add_flags(struct module *module, uint32_t id, unsigned flags)
{
    module->has_coherent |= (flags & ID_COHERENT) != 0;
    if (id < module->id_count)
        module->ids[id].flags |= flags & 0xff;
}

static void add_note_flags(struct module *module, uint32_t id, unsigned flags)
{
    struct note *note = flags ? note_for(module, id) : NULL;
    if (note)
        note->flags |= (uint16_t)flags;
    module->has_precise |= (flags & NOTE_PRECISE) != 0;
    module->has_volatile |= (flags & NOTE_VOLATILE) != 0;
}

static void read_member_decoration(struct module *module, const uint32_t *inst)
{
    struct note *note = inst[3] == SpvDecorationNonWritable ? note_for(module, inst[1]) : NULL;
    if (note)
        note->read_only_members++;
    if (inst[3] == SpvDecorationVolatile)
        add_note_flags(module, inst[1], NOTE_VOLATILE);
    if (inst[3] == SpvDecorationFlat)
        add_note_flags(module, inst[1], NOTE_FLAT);
}

static bool assumes_finite(uint32_t fast_math_mode)
{
    enum {
        FINITE =
            SpvFPFastMathModeNotNaNMask | SpvFPFastMathModeNotInfMask | SpvFPFastMathModeNSZMask
    };
    return fast_math_mode & SpvFPFastMathModeFastMask || (fast_math_mode & FINITE) == FINITE;
}

static bool allows_rewrites(uint32_t fast_math_mode)
{
    enum { CONTRACT_REASSOCIATE_TRANSFORM = 0x70000 }; /* newer than our oldest headers */
    enum { REWRITES = SpvFPFastMathModeAllowRecipMask | CONTRACT_REASSOCIATE_TRANSFORM };
    return fast_math_mode & SpvFPFastMathModeFastMask || (fast_math_mode & REWRITES) == REWRITES;
}

static void read_numbered_decoration(struct module *module, const uint32_t *inst)
{
    struct note *note = inst_length(inst) > 3 ? note_for(module, inst[1]) : NULL;
    if (!note)
        return;
    uint32_t *member = inst[2] == SpvDecorationBinding   ? &note->binding
                       : inst[2] == SpvDecorationSpecId  ? &note->spec_id
                       : inst[2] == SpvDecorationBuiltIn ? &note->built_in
                                                         : &note->set;
    *member = word_of(module, inst + 3);
    module->has_specs |= inst[2] == SpvDecorationSpecId;
    if (inst[2] == SpvDecorationBuiltIn && inst[3] == SpvBuiltInWorkgroupSize)
        VECTOR_PUSH(module->arena, module->workgroup_sizes, word_of(module, inst));
    module->has_heaps |= inst[2] == SpvDecorationBuiltIn && module_heap_name(module, inst[1]);
}

static void read_decoration(struct module *module, const uint32_t *inst)
{
    switch (inst[2]) {
    case SpvDecorationDescriptorSet:
    case SpvDecorationBinding:
    case SpvDecorationSpecId:
    case SpvDecorationBuiltIn:
        read_numbered_decoration(module, inst);
        break;
    case SpvDecorationBufferBlock:
        module->has_buffer_blocks = true;
        add_note_flags(module, inst[1], NOTE_BUFFER_BLOCK);
        break;
    case SpvDecorationNoContraction:
        add_note_flags(module, inst[1], NOTE_PRECISE);
        break;
    case SpvDecorationFPFastMathMode:
        if (inst_length(inst) > 3 && !assumes_finite(inst[3]))
            add_note_flags(module, inst[1], NOTE_PRECISE);
        break;
    case SpvDecorationAliased:
        add_note_flags(module, inst[1], NOTE_ALIASED);
        break;
    case SpvDecorationNonWritable:
        add_note_flags(module, inst[1], NOTE_READ_ONLY);
        break;
    case SpvDecorationNonUniform:
        module->has_nonuniform = true;
        add_flags(module, inst[1], ID_NONUNIFORM);
        break;
    case SpvDecorationRelaxedPrecision:
        add_flags(module, inst[1], ID_RELAXED);
        break;
    case SpvDecorationUniform:
    case SpvDecorationUniformId: /* Vulkan allows no scope that is smaller than a subgroup */
        module->has_uniform = true;
        add_note_flags(module, inst[1], NOTE_UNIFORM);
        break;
    case SpvDecorationFlat:
        add_note_flags(module, inst[1], NOTE_FLAT);
        break;
    case SpvDecorationVolatile:
        add_note_flags(module, inst[1], NOTE_VOLATILE);
        add_flags(module, inst[1], ID_COHERENT);
        break;
    case SpvDecorationCoherent:
        add_flags(module, inst[1], ID_COHERENT);
        break;
    case SpvDecorationFPRoundingMode:
        add_flags(module, inst[1], ID_ROUNDED);
        break;
    case SpvDecorationLinkageAttributes:
        add_flags(module, inst[1], ID_LINKED);
        break;
    default:
        break;
    }
}

static void read_group_decoration(struct module *module, const uint32_t *inst)
{
    if (inst[1] >= module->id_count)
        return;
    unsigned flags = module->ids[inst[1]].flags & ~(unsigned)(ID_TYPED | ID_GUESSED);
    struct note group = *module_note(module, inst[1]);
    for (uint32_t i = 2; i < inst_length(inst); i++) {
        add_flags(module, inst[i], flags);
        add_note_flags(module, inst[i], group.flags);
        struct note *note = group.set || group.binding ? note_for(module, inst[i]) : NULL;
        if (note) {
            note->set = group.set ? group.set : note->set;
            note->binding = group.binding ? group.binding : note->binding;
        }
    }
}

static void read_execution_mode(struct module *module, const uint32_t *inst)
{
    if (inst[2] == SpvExecutionModeDerivativeGroupQuadsNV ||
        inst[2] == SpvExecutionModeDerivativeGroupLinearNV)
        add_flags(module, inst[1], ID_DERIVATIVES);
    if (inst[2] == SpvExecutionModeLocalSize || inst[2] == SpvExecutionModeLocalSizeId)
        VECTOR_PUSH(module->arena, module->workgroup_sizes, word_of(module, inst));
    if (inst[2] == ExtExecutionModeFPFastMathDefault && inst_length(inst) > 4)
        VECTOR_PUSH(module->arena, module->fast_math_defaults, word_of(module, inst));
    uint8_t width = inst_length(inst) > 3 ? inst[3] & FLOAT_WIDTHS : 0;
    if (inst[2] == SpvExecutionModeRoundingModeRTE || inst[2] == SpvExecutionModeRoundingModeRTZ)
        module->floats.rounded |= width;
    if (inst[2] == SpvExecutionModeRoundingModeRTZ)
        module->floats.truncated |= width;
    if (inst[2] == SpvExecutionModeDenormFlushToZero)
        module->floats.flushed |= width;
    if (inst[2] == SpvExecutionModeSignedZeroInfNanPreserve)
        module->floats.preserved |= width;
}

static void read_source(struct module *module, const uint32_t *inst, uint32_t file)
{
    struct note *note = note_for(module, file);
    if (note)
        note->source = word_of(module, inst);
}

static enum extension_set classify_set(const char *name)
{
    static const char non_semantic[] = "NonSemantic.",
                      debug_info[] = "NonSemantic.Shader.DebugInfo.";
    if (!name)
        return SET_OTHER;
    if (!strcmp(name, "GLSL.std.450"))
        return SET_GLSL;
    /* Each later version only adds to the first. */
    if (!strncmp(name, debug_info, sizeof debug_info - 1))
        return SET_DEBUG_INFO;
    bool no_meaning = !strncmp(name, non_semantic, sizeof non_semantic - 1) ||
                      !strcmp(name, "OpenCL.DebugInfo.100") || !strcmp(name, "DebugInfo");
    return no_meaning ? SET_NO_MEANING : SET_OTHER;
}

void read_annotation(struct module *module, const uint32_t *inst)
{
    switch (inst_op(inst)) {
    case SpvOpDecorate:
    case SpvOpDecorateId:
        read_decoration(module, inst);
        break;
    case SpvOpMemberDecorate:
        read_member_decoration(module, inst);
        break;
    case SpvOpGroupDecorate:
        read_group_decoration(module, inst);
        break;
    case SpvOpExecutionMode:
    case SpvOpExecutionModeId:
        read_execution_mode(module, inst);
        break;
    case SpvOpMemoryModel:
        module->aliases_by_default = inst[2] == SpvMemoryModelOpenCL;
        break;
    case SpvOpCapability:
        module->gather_bias_lod |= inst[1] == SpvCapabilityImageGatherBiasLodAMD;
        module->multiview |= inst[1] == SpvCapabilityMultiView;
        break;
    case SpvOpExtInstImport:
        module->ids[inst[1]].link = classify_set(inst_string(inst, 2)) & 0xffffff;
        module->has_other_sets |= module->ids[inst[1]].link != SET_GLSL;
        break;
    case SpvOpSource:
        module->is_glsl = inst[1] == SpvSourceLanguageGLSL || inst[1] == SpvSourceLanguageESSL;
        if (inst_length(inst) > 4)
            read_source(module, inst, inst[3]);
        break;
    case SpvOpExtInst:
        if (module_link(module, inst[3], SpvOpExtInstImport) == SET_DEBUG_INFO &&
            inst[4] == NonSemanticShaderDebugInfo100DebugSource && inst_length(inst) > 6)
            read_source(module, inst, inst[5]);
        break;
    default:
        break;
    }
}

void finish_annotations(struct module *module)
{
    for (uint32_t i = 0; i < module->fast_math_defaults.count; i++) {
        const uint32_t *inst = module->words + module->fast_math_defaults.at[i];
        uint32_t mode = module_literal(module, inst[4]);
        if (mode == NONE || !allows_rewrites(mode)) /* RADV then keeps all types as written */
            module->floats.preserved = FLOAT_WIDTHS;
        else if (!assumes_finite(mode))
            module->floats.preserved |= type_bits(module, inst[3]) & FLOAT_WIDTHS;
    }
    /* A volatile member makes the types around it volatile. Each comes after its parts. */
    FOR_EACH_INST(type, module->declarations,
                  module->has_volatile ? module->functions_begin : module->declarations) {
        bool has_parts = inst_op(type) == SpvOpTypeStruct || inst_op(type) == SpvOpTypeArray ||
                         inst_op(type) == SpvOpTypeRuntimeArray;
        for (uint32_t i = 2; has_parts && i < inst_length(type); i++)
            add_note_flags(module, type[1], module_note(module, type[i])->flags & NOTE_VOLATILE);
    }
    module->floats.differ = module->entry_points.count > 1;
    for (uint32_t i = 0; i < module->entry_points.count; i++) {
        uint32_t model = module->words[module->entry_points.at[i].word + 1];
        module->has_ray_stages |=
            model >= SpvExecutionModelRayGenerationKHR && model <= SpvExecutionModelCallableKHR;
    }
}
