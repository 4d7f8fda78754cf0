/* Constants, and the instructions that only rearrange components. NULL is for a malformed one. */
#include <string.h>

#include "analysis/walk/walker.h"
#include "support/number.h"

static uint64_t chosen_value(struct walker *walker, uint32_t type, uint32_t spec_id, uint64_t value)
{
    for (size_t i = 0; i < walker->options->spec_count; i++) {
        struct spec_choice *choice = &walker->options->specs[i];
        if (choice->id != spec_id)
            continue;
        choice->used = true;
        read_option_value(walker->module, type, choice->text, &value,
                          arena_format(walker->scratch, "specialization constant %u", spec_id));
    }
    return value;
}

const uint32_t *compose_constant(struct walker *walker, const uint32_t *words, struct layout type)
{
    uint32_t op = inst_op(words), *out = new_components(walker, 1);
    uint32_t spec_id =
        op >= SpvOpSpecConstantTrue ? module_note(walker->module, words[2])->spec_id : 0;
    uint64_t value = op == SpvOpConstantTrue || op == SpvOpSpecConstantTrue;
    for (uint32_t i = 3; i < inst_length(words) && i < 5; i++)
        value |= (uint64_t)words[i] << 32 * (i - 3);
    value &= number_mask(type.bits);
    if (type.count != 1 || !type.bits)
        return NULL;
    if (spec_id)
        value = chosen_value(walker, words[1], walker->module->words[spec_id], value);
    *out = spec_id ? node_spec(walker->nodes, value, node_unknown(walker->nodes))
                   : node_constant(walker->nodes, value);
    return out;
}

/* A null constant is zero, over and over. */
const uint32_t *compose_replicate(struct walker *walker, const uint32_t *words, struct layout type)
{
    const struct value zero = {{(const uint32_t[]){ZERO_NODE}}, .count = 1};
    const struct value *part =
        inst_op(words) == SpvOpConstantNull ? &zero : value_of(walker, words[3]);
    uint32_t *out = new_components(walker, type.count);
    for (uint32_t i = 0; part->count && i < type.count; i++)
        out[i] = part->at[i % part->count];
    return part->count && type.count % part->count == 0 ? out : NULL;
}

/* A folded array's components are any of its elements'. */
static const uint32_t *fold_elements(struct walker *walker, const uint32_t *words, uint32_t count,
                                     uint32_t *out)
{
    uint32_t any = node_unknown(walker->nodes);
    for (uint32_t k = 3; k < inst_length(words); k++) {
        const uint32_t *element = take_components(walker, words, words[k], count);
        budget_spend(walker->nodes->budget, count);
        for (uint32_t i = 0; i < count; i++)
            out[i] = k > 3 ? node_select(walker->nodes, any, element[i], out[i]) : element[i];
    }
    return inst_length(words) > 3 ? out : NULL;
}

const uint32_t *compose_construct(struct walker *walker, const uint32_t *words, struct layout type)
{
    uint32_t *out = new_components(walker, type.count), count = 0;
    if (type.is_folded)
        return fold_elements(walker, words, type.count, out);
    for (uint32_t k = 3; k < inst_length(words); k++) {
        const struct value *part = value_of(walker, words[k]);
        if (!part->count || count + part->count > type.count)
            return NULL;
        for (uint32_t i = 0; i < part->count; i++)
            out[count++] = part->at[i];
    }
    return count == type.count ? out : NULL;
}

const uint32_t *compose_shuffle(struct walker *walker, const uint32_t *words, struct layout type)
{
    const struct value *first = value_of(walker, words[3]), *second = value_of(walker, words[4]);
    if (inst_length(words) != type.count + 5U || !first->count || !second->count)
        return NULL;
    uint32_t *out = new_components(walker, type.count);
    for (uint32_t i = 0; i < type.count; i++) {
        uint32_t pick = words[5 + i];
        out[i] = pick < first->count                   ? first->at[pick]
                 : pick - first->count < second->count ? second->at[pick - first->count]
                                                       : UNDEFINED_NODE;
    }
    return out;
}

/* What the words from `first` on pick in a composite. It has no components if there is none. */
static struct place find_part(struct walker *walker, const uint32_t *words, uint32_t composite,
                              uint32_t first)
{
    bool is_literal = inst_op(words) >= SpvOpCompositeExtract;
    struct place place = {.type = module_type_id(walker->module, composite),
                          .count = value_of(walker, composite)->count};
    walker->computed_indices += !is_literal;
    for (uint32_t i = first; i < inst_length(words); i++)
        if (!place_enter(walker, &place, words[i], is_literal))
            return (struct place){0};
    return place;
}

const uint32_t *compose_extract(struct walker *walker, const uint32_t *words, struct layout type)
{
    const struct value *whole = value_of(walker, words[3]);
    if (inst_op(words) == SpvOpCompositeExtract && inst_length(words) == 5 && whole->bits &&
        type.count == 1 && words[4] < whole->count)
        return whole->at + words[4];
    struct place place = find_part(walker, words, words[3], 4);
    return place.count && place.count == type.count ? place_read(walker, &place, whole->at) : NULL;
}

const uint32_t *compose_insert(struct walker *walker, const uint32_t *words, struct layout type)
{
    bool part_is_first = inst_op(words) == SpvOpCompositeInsert;
    const struct value *whole = value_of(walker, words[3 + part_is_first]),
                       *part = value_of(walker, words[4 - part_is_first]);
    struct place place = find_part(walker, words, words[3 + part_is_first], 5);
    if (whole->count != type.count || !place.count || part->count != place.count)
        return NULL;
    uint32_t *out = memcpy(new_components(walker, type.count), whole->at, type.count * sizeof *out);
    place_write(walker, &place, out, part->at);
    return out;
}
