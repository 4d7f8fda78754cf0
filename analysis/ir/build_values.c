/* Values as lists of lanes: constants, composites, and results that we cannot see into. */
#include <string.h>

#include "analysis/ir/builder.h"
#include "spirv/image.h"
#include "support/number.h"

struct value mark_nonuniform(struct graph *graph, struct value value)
{
    uint32_t first = graph->nodes.count;
    for (uint32_t i = 0; i < value.count; i++) {
        uint32_t lane = value_lane(graph, value, i);
        graph_add(graph, (struct node){.kind = NODE_NONUNIFORM,
                                       .varies = graph->nodes.at[lane].varies,
                                       .in = {lane}});
    }
    return (struct value){first, value.count, FORM_RUN};
}

void define_lanes(struct builder *builder, uint32_t id, const uint32_t *lanes, uint32_t count)
{
    struct graph *graph = builder->graph;
    uint32_t run = 1;
    while (run < count && lanes[run] == lanes[0] + run)
        run++;
    budget_spend(graph->budget, count);
    if (run >= count) {
        define_run(builder, id, count ? lanes[0] : 0, count);
        return;
    }
    VECTOR_RESERVE(builder->module->arena, graph->lanes, count);
    memcpy(graph->lanes.at + graph->lanes.count, lanes, count * sizeof *lanes);
    graph->lanes.count += count;
    define_value(builder, id,
                 (struct value){graph->lanes.count - count, (uint16_t)count, FORM_LIST});
}

/* What is wrong with an operand that has no value; NULL if it needs none. */
static const char *operand_fault(const struct builder *builder, uint32_t id)
{
    const struct module *module = builder->module;
    const uint32_t *definition = module_def(module, id);
    if (id >= module->bound)
        return "is outside the id bound";
    if (definition == no_inst)
        return module->has_unknown_opcodes ? NULL : "is not defined";
    bool needs_value = module_flag(module, id, ID_TYPED) && inst_op(definition) != SpvOpFunction &&
                       !module_is_debug(module, definition);
    enum value_form form = builder->graph->values[id].form;
    bool has_value = form != FORM_NONE && (form != FORM_PLACE || builder_place(builder, id));
    if (needs_value && !has_value && builder->gate != UNDEFINED_NODE)
        return "is used before it is defined: is there a cycle?";
    return NULL;
}

static bool is_broken(const struct builder *builder, uint32_t id)
{
    return id < builder->module->id_count && builder->graph->values[id].form == FORM_BROKEN;
}

static bool check_operand(struct builder *builder, const uint32_t *words, uint32_t id)
{
    const char *fault = operand_fault(builder, id);
    if (fault)
        return module_fail(builder->module, PROBLEM_MALFORMED, words, "%%%u %s", id, fault);
    return !is_broken(builder, id);
}

static void mix_value(struct graph *graph, struct mixer *mixer, uint32_t id)
{
    struct value value = graph_value(graph, id);
    for (uint32_t i = 0; i < value.count; i++)
        mixer_add(graph, mixer, value_lane(graph, value, i));
}

void take_lanes(struct builder *builder, const uint32_t *words, uint32_t id, uint32_t *lanes,
                uint32_t count)
{
    struct graph *graph = builder->graph;
    struct value value = graph_value(graph, id);
    budget_spend(graph->budget, count);
    if (value.count != count || !count) {
        check_operand(builder, words, id);
        for (uint32_t i = 0; i < value.count; i++)
            graph_sink(graph, value_lane(graph, value, i), builder->gate);
        value.count = 0;
    }
    for (uint32_t i = 0; i < count; i++)
        lanes[i] = value_lane(graph, value, i);
}

static uint32_t mix_operands(struct builder *builder, const struct inst *inst)
{
    struct operand_words words = inst_operand_words(inst->words);
    struct mixer mixer = {0};
    for (uint32_t i = words.first; i < inst_length(inst->words); i++)
        if (i != words.literal)
            mix_value(builder->graph, &mixer, inst->words[i]);
    return mixer_finish(builder->graph, &mixer, inst->op < OP_GLSL ? inst->op : SpvOpNop);
}

static bool check_operands(struct builder *builder, const struct inst *inst)
{
    struct operand_words words = inst_operand_words(inst->words);
    bool sound = true,
         all_ids = inst->op == SpvOpExtInst &&
                   module_link(builder->module, inst->operand[0], SpvOpExtInstImport) == SET_GLSL;
    for (uint32_t i = words.first; i < inst_length(inst->words); i++)
        if (i < words.literal || (all_ids && i > words.literal))
            sound &= check_operand(builder, inst->words, inst->words[i]);
    return (!inst->id || check_operand(builder, inst->words, inst->type)) && sound;
}

static bool has_effects(const struct inst *inst)
{
    enum family family = grammar_of(inst->op)->family;
    return family != FAMILY_PURE && family != FAMILY_SUBGROUP &&
           inst->op != SpvOpImageTexelPointer && inst->op != SpvOpImageSparseTexelsResident;
}

void build_opaque(struct builder *builder, const struct inst *inst)
{
    struct graph *graph = builder->graph;
    bool sound = check_operands(builder, inst);
    ssa_publish(&builder->ssa, builder->gate); /* it may call a function */
    uint32_t inputs = mix_operands(builder, inst);
    if (has_effects(inst) || !inst->lanes || !sound)
        graph_sink(graph, inputs, builder->gate);
    if (!inst->id)
        return;
    uint32_t first = graph_lanes(graph, inputs, LANE_OF_OTHER, inst->lanes);
    if (inst->op == SpvOpImageTexelPointer && inst->lanes) {
        graph->nodes.at[first].op = LANE_OF_TEXEL_POINTER;
        graph->nodes.at[first].in[2] = inst->id;
    }
    define_run(builder, inst->id, first, inst->lanes);
    if (!sound)
        graph->values[inst->id].form = FORM_BROKEN;
}

static void mix_site_operand(struct builder *builder, struct mixer *mixer, uint32_t id,
                             uint32_t first, uint32_t count)
{
    struct graph *graph = builder->graph;
    struct value value = graph_value(graph, id);
    if (!value.count && (operand_fault(builder, id) || is_broken(builder, id)))
        graph->sites[builder->next_site].broken_operand = id;
    for (uint32_t i = 0; i < count; i++)
        mixer_add(graph, mixer, value_lane(graph, value, first + i));
}

/* Only what the instruction reads: a coordinate may have components to spare. */
static uint32_t mix_site_operands(struct builder *builder, const struct image_op *op)
{
    struct mixer mixer = {0};
    mix_site_operand(builder, &mixer, op->image, 0, access_has_sampler(&op->access) ? 2 : 1);
    for (unsigned role = 0; role < ROLE_COUNT; role++)
        if (op->operand[role])
            mix_site_operand(builder, &mixer, op->operand[role], image_first_lane(op, role),
                             op->access.operand[role].count);
    return mixer_finish(builder->graph, &mixer, inst_op(op->inst) % OP_GLSL);
}

void build_site(struct builder *builder, const struct inst *inst)
{
    struct graph *graph = builder->graph;
    struct image_op op = {
        .module = builder->module, .arena = builder->ssa.scratch, .inst = inst->words};
    bool decoded = grammar_of(inst->op)->family == FAMILY_IMAGE && image_decode(&op);
    uint32_t inputs = decoded ? mix_site_operands(builder, &op) : mix_operands(builder, inst);
    graph->sites[builder->next_site].inputs = inputs;
    VECTOR_PUSH(builder->module->arena, graph->site_order, builder->next_site);
    uint32_t first = graph_lanes(graph, inputs, LANE_OF_TEXEL, inst->lanes);
    if (inst->id)
        define_run(builder, inst->id, first, inst->lanes);
    if (!decoded || !inst->lanes)
        graph_sink(graph, inputs, builder->gate);
}

static uint64_t chosen_value(struct builder *builder, const struct inst *inst, uint32_t spec_id,
                             uint64_t value)
{
    unsigned bits = known_bits(builder->graph, inst->type);
    bool is_float = inst_op(module_def(builder->module, inst->type)) == SpvOpTypeFloat;
    for (size_t i = 0; i < builder->options.spec_count; i++) {
        struct spec_choice *choice = &builder->options.specs[i];
        if (choice->id != spec_id)
            continue;
        choice->used = true;
        if (!number_parse(choice->text, bits, is_float, &value))
            module_fail(builder->module, PROBLEM_BAD_SPEC, NULL,
                        "specialization constant %u is a %s%s, which \"%s\" is not", spec_id,
                        bits == 1 ? "" : arena_format(builder->module->arena, "%u-bit ", bits),
                        bits == 1  ? "bool"
                        : is_float ? "float"
                                   : "integer",
                        choice->text);
    }
    return value;
}

static bool build_scalar(struct builder *builder, const struct inst *inst)
{
    unsigned bits = known_bits(builder->graph, inst->type);
    if (inst->lanes != 1 || !bits)
        return false;
    uint64_t value = inst->op == SpvOpConstantTrue || inst->op == SpvOpSpecConstantTrue;
    for (uint32_t i = 0; i < inst->operand_count && i < 2; i++)
        value |= (uint64_t)inst->operand[i] << 32 * i;
    value &= number_mask(bits);
    uint32_t spec_id = module_note(builder->module, inst->id)->spec_id;
    bool is_spec = spec_id && inst->op >= SpvOpSpecConstantTrue;
    if (is_spec)
        value = chosen_value(builder, inst, builder->module->words[spec_id], value);
    builder->graph->has_specs |= is_spec;
    define_run(builder, inst->id,
               graph_constant(builder->graph, is_spec ? NODE_SPEC : NODE_CONSTANT, value), 1);
    return true;
}

bool build_constant(struct builder *builder, const struct inst *inst)
{
    if (inst->op != SpvOpUndef && inst->op != SpvOpConstantNull)
        return build_scalar(builder, inst);
    uint32_t lanes[MAX_LANES];
    uint32_t node =
        inst->op == SpvOpUndef ? UNDEFINED_NODE : graph_constant(builder->graph, NODE_CONSTANT, 0);
    for (uint32_t i = 0; i < inst->lanes; i++)
        lanes[i] = node;
    define_lanes(builder, inst->id, lanes, inst->lanes);
    return true;
}

/* Appends an operand's lanes to the `*count` that are there. False if it has none, or too many. */
static bool append(const struct graph *graph, uint32_t id, uint32_t *lanes, uint32_t *count)
{
    struct value value = graph_value(graph, id);
    if (!value.count || *count + value.count > MAX_LANES)
        return false;
    for (uint32_t i = 0; i < value.count; i++)
        lanes[(*count)++] = value_lane(graph, value, i);
    return true;
}

/* A folded array's lanes are any of its elements'. */
static bool fold_elements(struct graph *graph, const struct inst *inst, uint32_t *lanes)
{
    for (uint32_t e = 0; e < inst->operand_count; e++)
        if (graph_value(graph, inst->operand[e]).count != inst->lanes)
            return false;
    for (uint32_t i = 0; i < inst->lanes; i++) {
        lanes[i] = graph_lane(graph, inst->operand[0], i);
        for (uint32_t e = 1; e < inst->operand_count; e++)
            lanes[i] =
                graph_select(graph, UNKNOWN_NODE, graph_lane(graph, inst->operand[e], i), lanes[i]);
    }
    return true;
}

static bool construct(struct graph *graph, const struct inst *inst, uint32_t *lanes)
{
    if (graph->values[inst->type].form == FORM_FOLDED_ARRAY)
        return fold_elements(graph, inst, lanes);
    uint32_t count = 0;
    for (uint32_t i = 0; i < inst->operand_count; i++)
        if (!append(graph, inst->operand[i], lanes, &count))
            return false;
    return count == inst->lanes;
}

static bool shuffle(const struct graph *graph, const struct inst *inst, uint32_t *lanes)
{
    uint32_t both[MAX_LANES], count = 0;
    if (inst->operand_count != inst->lanes + 2 || !append(graph, inst->operand[0], both, &count) ||
        !append(graph, inst->operand[1], both, &count))
        return false;
    for (uint32_t i = 0; i < inst->lanes; i++) {
        uint32_t pick = inst->operand[2 + i];
        lanes[i] = pick < count ? both[pick] : UNDEFINED_NODE;
    }
    return true;
}

/* Gives a composite's lanes, and the place that the operands from `first_index` on pick in it. */
static bool find_part(struct graph *graph, const struct inst *inst, uint32_t composite,
                      uint32_t first_index, uint32_t *whole, struct place *place)
{
    bool dynamic = inst->op == SpvOpVectorExtractDynamic || inst->op == SpvOpVectorInsertDynamic;
    uint32_t count = 0;
    *place = place_whole(graph, module_type_id(graph->module, composite));
    if (!append(graph, composite, whole, &count) || count != place->count)
        return false;
    budget_spend(graph->budget, count / 4);
    for (uint32_t i = first_index; i < inst->operand_count; i++) {
        uint32_t index = inst->operand[i];
        if (dynamic && !graph_value(graph, index).count)
            return false;
        if (!place_enter(graph, place, dynamic ? module_literal(graph->module, index) : index,
                         dynamic ? index : 0))
            return false;
    }
    return true;
}

static bool extract(struct graph *graph, const struct inst *inst, uint32_t *lanes)
{
    uint32_t whole[MAX_LANES];
    struct place place;
    if (!inst->operand_count || !find_part(graph, inst, inst->operand[0], 1, whole, &place) ||
        place.count != inst->lanes)
        return false;
    place_read(graph, &place, whole, lanes);
    return true;
}

static bool insert(struct graph *graph, const struct inst *inst, uint32_t *lanes)
{
    uint32_t part[MAX_LANES], count = 0, composite = inst->op == SpvOpCompositeInsert;
    struct place place;
    if (inst->operand_count < 2 ||
        graph_value(graph, inst->operand[composite]).count != inst->lanes ||
        !find_part(graph, inst, inst->operand[composite], 2, lanes, &place) ||
        !append(graph, inst->operand[!composite], part, &count) || count != place.count)
        return false;
    place_write(graph, &place, lanes, part);
    return true;
}

static bool rearrange(struct graph *graph, const struct inst *inst, uint32_t *lanes)
{
    uint32_t count = 0;
    switch (inst->op) {
    case SpvOpVectorShuffle:
        return shuffle(graph, inst, lanes);
    case SpvOpCompositeExtract:
    case SpvOpVectorExtractDynamic:
        return extract(graph, inst, lanes);
    case SpvOpCompositeInsert:
    case SpvOpVectorInsertDynamic:
        return insert(graph, inst, lanes);
    case SpvOpImage:
        return inst->lanes == 1 && append(graph, inst->operand[0], lanes, &count);
    case SpvOpCopyObject:
    case SpvOpCopyLogical:
        return append(graph, inst->operand[0], lanes, &count) && count == inst->lanes;
    default:
        return construct(graph, inst, lanes);
    }
}

bool build_composite(struct builder *builder, const struct inst *inst)
{
    uint32_t lanes[MAX_LANES];
    if (!inst->lanes || !inst->operand_count || !rearrange(builder->graph, inst, lanes))
        return false;
    define_lanes(builder, inst->id, lanes, inst->lanes);
    return true;
}
