#include "analysis/graph/types.h"

static uint64_t components_of(const struct module *module, struct layouts layouts, uint32_t type)
{
    uint32_t count = layout_of(layouts, type).count;
    return count ? count : inst_op(module_def(module, type)) == SpvOpTypePointer; /* a later one */
}

static uint64_t struct_components(const struct module *module, struct layouts layouts,
                                  const uint32_t *inst)
{
    uint64_t sum = 0;
    for (uint32_t i = 2; i < inst_length(inst); i++) {
        uint64_t member = components_of(module, layouts, inst[i]);
        if (!member)
            return 0;
        sum += member;
    }
    return sum;
}

static struct layout lay_out(const struct module *module, struct layouts layouts,
                             const uint32_t *inst, uint32_t most)
{
    struct layout layout = {.bits = (uint8_t)type_bits(module, inst[1])};
    uint64_t count = 1;
    switch (inst_op(inst)) {
    case SpvOpTypeVoid:
    case SpvOpTypeFunction:
    case SpvOpTypeRuntimeArray:
        count = 0;
        break;
    case SpvOpTypeSampledImage:
        count = 2;
        break;
    case SpvOpTypeVector:
    case SpvOpTypeMatrix:
        layout.bits = layout_of(layouts, inst[2]).bits;
        count = components_of(module, layouts, inst[2]) * inst[3];
        break;
    case SpvOpTypeArray:
        count = components_of(module, layouts, inst[2]);
        layout.is_folded = count * module_literal(module, inst[3]) > MAX_ARRAY_COMPONENTS;
        count *= layout.is_folded ? 1 : module_literal(module, inst[3]);
        break;
    case SpvOpTypeStruct:
        count = struct_components(module, layouts, inst);
        break;
    default:
        break;
    }
    layout.count = count <= most ? (uint16_t)count : 0;
    return layout;
}

struct layouts layouts_find(const struct module *module, uint32_t most_components)
{
    struct layout *of_id = ARENA_ZEROED(module->arena, struct layout, module->id_count + 1);
    struct layouts layouts = {of_id, module->id_count};
    for (uint32_t i = 0; i < module->types.count; i++) {
        const uint32_t *inst = module->words + module->types.at[i];
        of_id[inst[1]] = lay_out(module, layouts, inst, most_components);
    }
    return layouts;
}
