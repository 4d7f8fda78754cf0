#include "layout.h"

#include <spirv/unified1/spirv.h>
#include <stdlib.h>

enum { HEADER_WORDS = 5, BOUND_WORD = 3, UNSIZED_ARRAY_LENGTH = 1024 };

struct id {
    const uint32_t *definition;
    uint32_t set, binding;
    bool has_binding, buffer_block;
};

static SpvOp opcode(const uint32_t *inst)
{
    return inst ? (SpvOp)(inst[0] & SpvOpCodeMask) : SpvOpNop;
}

static VkDescriptorType image_descriptor_type(const uint32_t *image)
{
    uint32_t dim = image[3];
    bool storage = image[7] == 2;
    if (dim == SpvDimSubpassData)
        return VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT;
    if (dim == SpvDimBuffer)
        return storage ? VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER
                       : VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER;
    return storage ? VK_DESCRIPTOR_TYPE_STORAGE_IMAGE : VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
}

static VkDescriptorType descriptor_type(const struct id *type, uint32_t storage_class)
{
    if (storage_class == SpvStorageClassStorageBuffer || type->buffer_block)
        return VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    if (storage_class == SpvStorageClassUniform)
        return VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    switch (opcode(type->definition)) {
    case SpvOpTypeSampler:
        return VK_DESCRIPTOR_TYPE_SAMPLER;
    case SpvOpTypeSampledImage:
        return VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    case SpvOpTypeImage:
        return image_descriptor_type(type->definition);
    default:
        return VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR;
    }
}

static VkDescriptorSetLayoutBinding binding_of(const struct id *ids, const struct id *variable)
{
    const uint32_t *pointer = ids[variable->definition[1]].definition;
    const struct id *type = &ids[pointer ? pointer[3] : 0];
    uint32_t count = 1;
    for (;; type = &ids[type->definition[2]]) {
        if (opcode(type->definition) == SpvOpTypeRuntimeArray) {
            count *= UNSIZED_ARRAY_LENGTH;
        } else if (opcode(type->definition) == SpvOpTypeArray) {
            const uint32_t *length = ids[type->definition[3]].definition;
            count *= length ? length[3] : UNSIZED_ARRAY_LENGTH;
        } else {
            break;
        }
    }
    return (VkDescriptorSetLayoutBinding){
        .binding = variable->binding,
        .descriptorType = descriptor_type(type, variable->definition[3]),
        .descriptorCount = count,
        .stageFlags = VK_SHADER_STAGE_ALL,
    };
}

static void add_binding(struct layout *layout, uint32_t set, VkDescriptorSetLayoutBinding added)
{
    if (set >= MAX_SETS || layout->binding_counts[set] == MAX_BINDINGS)
        return;
    for (uint32_t i = 0; i < layout->binding_counts[set]; i++) {
        VkDescriptorSetLayoutBinding *known = &layout->bindings[set][i];
        if (known->binding != added.binding)
            continue;
        /* HLSL front ends put a texture and its sampler on one binding. */
        if (known->descriptorType != added.descriptorType &&
            added.descriptorType <= VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE)
            known->descriptorType = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
        if (known->descriptorCount < added.descriptorCount)
            known->descriptorCount = added.descriptorCount;
        return;
    }
    layout->bindings[set][layout->binding_counts[set]++] = added;
    if (layout->set_count <= set)
        layout->set_count = set + 1;
}

static VkShaderStageFlagBits stage_of(uint32_t execution_model)
{
    switch (execution_model) {
    case SpvExecutionModelVertex:
        return VK_SHADER_STAGE_VERTEX_BIT;
    case SpvExecutionModelFragment:
        return VK_SHADER_STAGE_FRAGMENT_BIT;
    case SpvExecutionModelGLCompute:
        return VK_SHADER_STAGE_COMPUTE_BIT;
    default:
        return 0;
    }
}

static void decorate(struct id *target, const uint32_t *decoration)
{
    if (decoration[0] == SpvDecorationDescriptorSet) {
        target->set = decoration[1];
    } else if (decoration[0] == SpvDecorationBinding) {
        target->binding = decoration[1];
        target->has_binding = true;
    } else if (decoration[0] == SpvDecorationBufferBlock) {
        target->buffer_block = true;
    }
}

static void read_instruction(struct layout *layout, struct id *ids, const uint32_t *inst)
{
    SpvOp op = opcode(inst);
    if (op == SpvOpEntryPoint && !layout->entry) {
        layout->entry = (const char *)&inst[3];
        layout->stage = stage_of(inst[1]);
    } else if (op == SpvOpDecorate) {
        decorate(&ids[inst[1]], &inst[2]);
    } else if (op >= SpvOpTypeVoid && op <= SpvOpTypePointer) {
        ids[inst[1]].definition = inst;
    } else if (op == SpvOpConstant || op == SpvOpSpecConstant || op == SpvOpVariable) {
        struct id *result = &ids[inst[2]];
        result->definition = inst;
        if (op == SpvOpVariable && result->has_binding)
            add_binding(layout, result->set, binding_of(ids, result));
    }
}

bool layout_read(struct layout *layout, const uint32_t *words, size_t word_count)
{
    if (word_count <= HEADER_WORDS || words[0] != SpvMagicNumber)
        return false;
    struct id *ids = calloc(words[BOUND_WORD], sizeof *ids);
    if (!ids)
        return false;
    for (size_t at = HEADER_WORDS; at < word_count && words[at] >> SpvWordCountShift;
         at += words[at] >> SpvWordCountShift)
        read_instruction(layout, ids, &words[at]);
    free(ids);
    return layout->stage != 0;
}
