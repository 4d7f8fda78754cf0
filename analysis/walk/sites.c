/* Image operations and texel pointers. */
#include <string.h>

#include "analysis/walk/walker.h"

enum { MAX_SITE_OPERANDS = DESCRIPTOR_OPERANDS + 4 * ROLE_COUNT };

struct texel_pointer {
    const uint32_t *inst;
    struct value operands[4];
};

/* A source site's signature, and where each of its operands is. */
struct decoded_site {
    struct signature signature;
    bool is_decoded;
    struct operand_source {
        uint32_t id, component;
    } sources[];
};

void build_texel_pointer(struct walker *walker, const uint32_t *words)
{
    struct texel_pointer pointer = {.inst = words};
    build_opaque(walker, words);
    struct value *value = &walker->values[words[2]];
    if (value->count != 1)
        return;
    for (uint32_t i = 3; i < inst_length(words) && i < 7; i++)
        pointer.operands[i - 3] = *value_of(walker, words[i]);
    uint32_t *node = new_components(walker, 1);
    *node = node_opaque(walker->nodes, OP_TEXEL_POINTER, false, *value->at,
                        node_constant(walker->nodes, walker->texel_pointers.count));
    VECTOR_PUSH(walker->scratch, walker->texel_pointers, pointer);
    define(walker, words[2], layout(walker, words[1]), node);
}

/* Of an atomic; NULL if it cannot be traced. */
static const struct texel_pointer *find_texel_pointer(const struct walker *walker,
                                                      const uint32_t *words)
{
    const struct value *value = value_of(walker, words[inst_first_operand(words)]);
    const struct node *node = graph_node(
        walker->graph, graph_plain(walker->graph, value->count == 1 ? *value->at : NO_NODE));
    return node_is(node, NODE_OPAQUE, OP_TEXEL_POINTER)
               ? &walker->texel_pointers.at[graph_value(walker->graph, node->operand[1])]
               : NULL;
}

static const struct decoded_site *decode(struct walker *walker, const uint32_t *words,
                                         const struct texel_pointer *pointer)
{
    struct module *module = walker->module;
    struct image_op op = {.module = module,
                          .arena = module->arena,
                          .inst = words,
                          .texel_pointer = pointer ? pointer->inst : NULL};
    bool is_decoded = image_decode(&op);
    struct operand *texel = &op.access.operand[ROLE_VALUE];
    uint8_t written = texel->count, first_operand[ROLE_COUNT] = {0}, count = DESCRIPTOR_OPERANDS;
    if (op.access.action == ACCESS_STORE && op.access.format_components &&
        op.access.format_components < texel->count)
        texel->count = op.access.format_components;

    bool has_sampler = access_has_sampler(&op.access) &&
                       inst_op(module_type(module, op.image)) == SpvOpTypeSampledImage;
    struct operand_source sources[MAX_SITE_OPERANDS];
    sources[IMAGE_OPERAND] = (struct operand_source){op.image, 0};
    sources[SAMPLER_OPERAND] = (struct operand_source){has_sampler ? op.image : 0, 1};
    for (unsigned role = 0; role < ROLE_COUNT && !op.problem.kind; role++) {
        first_operand[role] = op.operand[role] ? count : 0;
        for (uint32_t i = 0; op.operand[role] && i < op.access.operand[role].count; i++)
            sources[count++] =
                (struct operand_source){op.operand[role], image_first_component(&op, role) + i};
    }
    struct decoded_site *decoded =
        arena_alloc(module->arena, sizeof *decoded + count * sizeof *sources);
    decoded->signature =
        (struct signature){op.access, op.problem, op.mask, op.has_shape, written, count, {0}};
    decoded->is_decoded = is_decoded;
    memcpy(decoded->signature.first_operand, first_operand, sizeof first_operand);
    memcpy(decoded->sources, sources, count * sizeof *sources);
    return decoded;
}

/* A texel pointer's operands have the values that they had when it was made. */
static const struct value *operand_value(const struct walker *walker,
                                         const struct texel_pointer *pointer, uint32_t id)
{
    for (uint32_t i = 3; pointer && i < inst_length(pointer->inst) && i < 7; i++)
        if (pointer->inst[i] == id)
            return &pointer->operands[i - 3];
    return value_of(walker, id);
}

static void add_operands(struct walker *walker, struct site *site,
                         const struct decoded_site *decoded, const struct texel_pointer *pointer)
{
    index_vector *operands = &walker->graph->operands;
    site->first_operand = operands->count;
    VECTOR_RESERVE(walker->module->arena, *operands, decoded->signature.operand_count);
    for (uint32_t i = 0; i < decoded->signature.operand_count; i++) {
        struct operand_source source = decoded->sources[i];
        const struct value *value = operand_value(walker, pointer, source.id);
        uint32_t *node = &operands->at[operands->count++];
        if (source.component < value->count) {
            *node = value->at[source.component];
            continue;
        }
        *node = source.id || i == IMAGE_OPERAND ? node_unknown(walker->nodes) : NO_NODE;
        if (source.id && decoded->is_decoded && !site->broken_operand &&
            is_unusable(walker, source.id))
            site->broken_operand = source.id;
    }
    for (unsigned i = 0; i < 3 && i < decoded->signature.access.operand[ROLE_COORDINATE].count; i++)
        site->coordinate_blocks[i] =
            block_computing(walker, site_operand(walker->graph, site, ROLE_COORDINATE, i));
}

void build_site(struct walker *walker, const uint32_t *words, uint32_t source)
{
    bool is_atomic = grammar_of(inst_op(words))->family == FAMILY_ATOMIC;
    const struct texel_pointer *pointer = is_atomic ? find_texel_pointer(walker, words) : NULL;
    if (is_atomic || !walker->decoded[source])
        walker->decoded[source] = decode(walker, words, pointer);
    const struct decoded_site *decoded = walker->decoded[source];
    uint32_t id = module_result(walker->module, words);
    struct layout type = layout(walker, id ? words[1] : 0);
    struct site site = {.signature = &decoded->signature,
                        .source = source,
                        .block = walker->block,
                        .result_count = type.count,
                        .is_effect = is_atomic || !decoded->is_decoded || !type.count,
                        .context = context_of(walker, walker->frame->source)};
    spend(walker, SITE_STEPS);
    add_operands(walker, &site, decoded, pointer);
    if (!decoded->is_decoded)
        add_effects(walker, (uint32_t[]){depend_on_operands(walker, words, SpvOpNop)}, 1);
    current_block(walker)->has_effect |= site.is_effect;

    const union head texel = {.kind = NODE_TEXEL, .pinned = true, .from_texel = true};
    uint32_t *out = new_components(walker, type.count);
    site.first_result = walker->nodes->all.count;
    for (uint32_t i = 0; i < type.count; i++)
        out[i] = node_leaf(walker->nodes, texel, walker->graph->sites.count, i, 0);
    VECTOR_PUSH(walker->module->arena, walker->graph->sites, site);
    if (id)
        define(walker, id, type, out);
}
