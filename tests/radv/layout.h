/* What a pipeline needs to know of a module: its first entry point and its descriptors. */
#ifndef TESTS_RADV_LAYOUT_H
#define TESTS_RADV_LAYOUT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <vulkan/vulkan.h>

enum { MAX_SETS = 16, MAX_BINDINGS = 256 };

struct layout {
    const char *entry;
    VkShaderStageFlagBits stage;
    uint32_t set_count;
    uint32_t binding_counts[MAX_SETS];
    VkDescriptorSetLayoutBinding bindings[MAX_SETS][MAX_BINDINGS];
};

/*
 * Fills a zeroed layout from a valid module. Fails unless the first entry point is a vertex,
 * fragment or compute shader.
 */
bool layout_read(struct layout *layout, const uint32_t *words, size_t word_count);

#endif
