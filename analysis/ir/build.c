/* Goes through the functions, callees first, and through their blocks, dominators first. */
#include <assert.h>
#include <string.h>

#include "analysis/ir/builder.h"
#include "support/number.h"

static bool build_known(struct builder *builder, const struct inst *inst)
{
    switch (inst->op) {
    case SpvOpVariable:
    case ExtOpUntypedVariableKHR:
        build_variable(builder, inst);
        return true;
    case SpvOpLoad:
    case SpvOpStore:
    case SpvOpCopyMemory:
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
    case SpvOpCopyObject:
        return build_memory_access(builder, inst);
    case ExtOpUntypedAccessChainKHR:
    case ExtOpUntypedInBoundsAccessChainKHR:
    case ExtOpUntypedPtrAccessChainKHR:
    case ExtOpUntypedInBoundsPtrAccessChainKHR:
        return build_untyped_chain(builder, inst);
    case SpvOpUndef:
    case ExtOpPoisonKHR:
    case SpvOpConstantTrue:
    case SpvOpConstantFalse:
    case SpvOpConstant:
    case SpvOpConstantNull:
    case SpvOpSpecConstantTrue:
    case SpvOpSpecConstantFalse:
    case SpvOpSpecConstant:
        return build_constant(builder, inst);
    case SpvOpConstantComposite:
    case SpvOpSpecConstantComposite:
    case SpvOpCompositeConstruct:
    case SpvOpCompositeExtract:
    case SpvOpCompositeInsert:
    case SpvOpVectorExtractDynamic:
    case SpvOpVectorInsertDynamic:
    case SpvOpVectorShuffle:
    case SpvOpCopyLogical:
    case ExtOpConstantCompositeReplicateEXT:
    case ExtOpSpecConstantCompositeReplicateEXT:
    case ExtOpCompositeConstructReplicateEXT:
    case ExtOpFreezeKHR:
    case ExtOpArithmeticFenceEXT:
    case SpvOpSampledImage:
    case SpvOpImage:
        return build_composite(builder, inst);
    case SpvOpImageTexelPointer:
    case ExtOpUntypedImageTexelPointerEXT:
        build_texel_pointer(builder, inst);
        return true;
    case SpvOpFunctionCall:
        return build_call(builder, inst);
    case SpvOpPhi: /* it gets its inputs when they all exist */
        define_run(builder, inst->id,
                   graph_phis(builder->graph, NODE_PHI, builder->block, inst->components),
                   inst->components);
        return true;
    case SpvOpNop:
    case SpvOpSelectionMerge:
    case SpvOpLoopMerge:
    case SpvOpLifetimeStart:
    case SpvOpLifetimeStop:
        return true;
    default:
        return build_arithmetic(builder, inst);
    }
}

static bool build_spec_operation(struct builder *builder, struct inst inst)
{
    inst.op = *inst.operand++;
    inst.operand_count--;
    if (inst.op == SpvOpVectorShuffle || inst.op == SpvOpCompositeExtract ||
        inst.op == SpvOpCompositeInsert)
        return build_composite(builder, &inst);
    return inst.op != SpvOpExtInst && build_arithmetic(builder, &inst);
}

static void build_globals(struct builder *builder)
{
    const struct module *module = builder->module;
    FOR_EACH_INST(words, module->declarations, module->functions_begin) {
        if (grammar_of(inst_op(words))->family == FAMILY_TYPE || module_is_debug(module, words))
            continue;
        struct inst inst = inst_view(builder, words);
        if (!inst.id)
            continue;
        bool misplaced = inst.op == SpvOpFunctionCall || inst.op == SpvOpPhi ||
                         inst.op == SpvOpLoad || is_texel_pointer(inst.op) ||
                         inst.op == SpvOpCopyObject;
        if (inst.op == SpvOpSpecConstantOp ? !build_spec_operation(builder, inst)
                                           : misplaced || !build_known(builder, &inst))
            build_opaque(builder, &inst);
    }
}

static void open_edge(struct builder *builder, uint32_t edge, uint32_t condition, bool taken_if)
{
    struct graph *graph = builder->graph;
    graph->cfg.edges.at[edge].predicate =
        graph_edge(graph, edge, builder->predicate, condition, taken_if);
}

static uint32_t take_condition(struct builder *builder, const uint32_t *terminator)
{
    uint32_t condition;
    take_components(builder, terminator, terminator[1], &condition, 1);
    if (!builder->graph->is_detailed) /* or else the demand on what it decides tells */
        graph_effect(builder->graph, condition, builder->predicate);
    return condition;
}

static void build_switch(struct builder *builder, const uint32_t *inst,
                         const struct cfg_block *block)
{
    struct graph *graph = builder->graph;
    uint32_t selector = take_condition(builder, inst);
    uint32_t words = switch_literal_words(builder->module, inst);
    unsigned bits = type_bits(builder->module, module_type_id(builder->module, inst[1]));
    uint32_t any_case = graph_constant(graph, NODE_CONSTANT, 0);
    const uint32_t *literal = inst + 3;
    for (uint32_t i = 1; i < block->out_count; i++, literal += words + 1) {
        uint64_t value = literal[0] | (words > 1 ? (uint64_t)literal[1] << 32 : 0);
        uint32_t this_case = graph_equals(graph, selector, bits, value & number_mask(bits));
        open_edge(builder, block->first_out + i, this_case, true);
        any_case = graph_compute(
            graph, (struct computation){SpvOpLogicalOr, 1, 1, builder->graph->is_detailed},
            any_case, this_case, NO_NODE);
    }
    open_edge(builder, block->first_out, any_case, false);
}

static void build_terminator(struct builder *builder, const uint32_t *words)
{
    uint32_t condition;
    const struct cfg_block *block = &builder->graph->cfg.blocks.at[builder->block];
    struct inst inst = inst_view(builder, words);
    switch (block->end) {
    case ENDS_IN_JUMP:
        builder->graph->cfg.edges.at[block->first_out].predicate = builder->predicate;
        break;
    case ENDS_IN_BRANCH:
        condition = take_condition(builder, words);
        open_edge(builder, block->first_out, condition, true);
        open_edge(builder, block->first_out + 1, condition, false);
        break;
    case ENDS_IN_SWITCH:
        build_switch(builder, words, block);
        break;
    case ENDS_INVOCATION:
        if (inst.op == ExtOpAbortKHR) /* it hands a message to the host */
            build_opaque(builder, &inst);
        break;
    default:
        if (inst.op == SpvOpEmitMeshTasksEXT)
            build_opaque(builder, &inst);
        build_return(builder, words);
    }
}

static void pass_predicates(struct builder *builder)
{
    struct graph *graph = builder->graph;
    const struct cfg *cfg = &graph->cfg;
    const struct cfg_block *block = &cfg->blocks.at[builder->block];
    for (uint32_t e = block->first_out; e < block->first_out + block->out_count; e++) {
        uint32_t to = cfg->edges.at[e].to, *predicate = &graph->cfg.blocks.at[to].predicate;
        if (cfg->blocks.at[to].in_count == 1) {
            *predicate = graph->cfg.edges.at[e].predicate;
            continue;
        }
        if (!*predicate)
            *predicate = graph_phis(graph, NODE_PHI, to, 1);
        graph_add_way_in(graph, *predicate, graph->cfg.edges.at[e].predicate);
    }
}

static void build_block(struct builder *builder, bool reached)
{
    const struct module *module = builder->module;
    const struct block *block = &module->blocks.at[builder->block];
    const uint32_t *terminator = module->words + block->terminator;
    builder->predicate =
        reached ? builder->graph->cfg.blocks.at[builder->block].predicate : UNDEFINED_NODE;
    builder->next_call = block->first_call;
    builder->next_site = block->first_site;
    ssa_enter_block(&builder->ssa, builder->block);
    struct position begin = graph_position(builder->graph);

    /* An unknown instruction may both end the block and do something. */
    bool ends_unknown = grammar_of(inst_op(terminator))->family == FAMILY_UNKNOWN;
    FOR_EACH_INST(words, module->words + block->begin, terminator + ends_unknown) {
        if (inst_op(words) == SpvOpLabel || module_is_debug(module, words))
            continue;
        struct inst inst = inst_view(builder, words);
        if (builder->next_site < module->sites.count &&
            module->words + module->sites.at[builder->next_site].word == words) {
            build_site(builder, &inst);
            builder->next_site++;
        } else if (!build_known(builder, &inst)) {
            build_opaque(builder, &inst);
        }
    }
    ssa_publish(&builder->ssa, builder->predicate);
    build_terminator(builder, terminator);
    if (builder->graph->spans)
        builder->graph->spans[builder->block] =
            (struct span){begin, graph_position(builder->graph)};
    if (reached) {
        pass_predicates(builder);
        ssa_leave_block(&builder->ssa, builder->block);
    }
}

/* The edges into the block whose phis are being completed, by the block that they come from. */
struct in_edges {
    uint32_t *from_block, *same_source; /* by block and by edge; each is an edge plus 1, or 0 */
};

static uint32_t first_edge_from(const struct builder *builder, struct in_edges edges, uint32_t from)
{
    uint32_t edge = edges.from_block[from];
    return edge && builder->graph->cfg.edges.at[edge - 1].to == builder->block ? edge : 0;
}

static void index_in_edges(const struct builder *builder, struct in_edges edges)
{
    const struct cfg *cfg = &builder->graph->cfg;
    FOR_EACH_IN_EDGE(e, cfg, builder->block) {
        edges.same_source[e] = first_edge_from(builder, edges, cfg->edges.at[e].from);
        edges.from_block[cfg->edges.at[e].from] = e + 1;
    }
}

static void add_phi_inputs(struct builder *builder, const struct inst *inst, uint32_t value,
                           const struct edge *edge)
{
    struct graph *graph = builder->graph;
    uint32_t components[MAX_COMPONENTS];
    builder->predicate = edge->predicate;
    take_components(builder, inst->words, value, components, inst->components);
    for (uint32_t i = 0; i < inst->components; i++) {
        uint32_t phi = graph_component(graph, inst->id, i);
        if (graph_node(graph, phi)->kind == NODE_NONUNIFORM)
            phi = graph_node(graph, phi)->nonuniform.value;
        assert(graph_node(graph, phi)->kind == NODE_PHI);
        graph_add_phi_input(graph, phi, components[i], edge->predicate,
                            cfg_is_back_edge(&graph->cfg, edge));
    }
}

static void complete_phi(struct builder *builder, const struct inst *inst, struct in_edges edges)
{
    for (uint32_t i = 0; i + 1 < inst->operand_count; i += 2) {
        uint32_t from = module_link(builder->module, inst->operand[i + 1], SpvOpLabel);
        if (from == NONE) {
            module_fail(builder->module, PROBLEM_MALFORMED, inst->words, "%%%u is not a block",
                        inst->operand[i + 1]);
            continue;
        }
        for (uint32_t e = first_edge_from(builder, edges, from); e; e = edges.same_source[e - 1])
            add_phi_inputs(builder, inst, inst->operand[i], &builder->graph->cfg.edges.at[e - 1]);
    }
}

static void complete_phis(struct builder *builder)
{
    const struct cfg *cfg = &builder->graph->cfg;
    const struct phi_place *phis = builder->ssa.variables.phis.at;
    uint32_t count = builder->ssa.variables.phis.count;
    if (!count)
        return;
    struct in_edges edges = {ARENA_ZEROED(builder->ssa.scratch, uint32_t, cfg->blocks.count),
                             ARENA_ARRAY(builder->ssa.scratch, uint32_t, cfg->edges.count)};
    for (uint32_t i = 0; i < count; i++) {
        builder->block = phis[i].block;
        if (!i || phis[i - 1].block != builder->block)
            index_in_edges(builder, edges);
        struct inst inst = inst_view(builder, builder->module->words + phis[i].word);
        complete_phi(builder, &inst, edges);
    }
}

static void build_function(struct builder *builder)
{
    struct graph *graph = builder->graph;
    const struct cfg_function *blocks = &graph->cfg.functions.at[builder->function];
    struct graph_function *function = &graph->functions.at[builder->function];
    if (!blocks->block_count)
        return;
    function->interface.begin = graph_position(graph);
    build_interface(builder);
    function->interface.end = graph_position(graph);
    graph->cfg.blocks.at[blocks->first_block].predicate = function->predicate;
    ssa_place_phis(&builder->ssa, builder->function);
    for (uint32_t i = 0; i < blocks->block_count; i++) {
        builder->block = graph->cfg.order[blocks->first_block + i];
        build_block(builder, i < blocks->reached_blocks);
    }
    function->end_node = graph->nodes.count;
}

bool is_selected_entry(const struct module *module, const struct entry_point *entry,
                       const struct analysis_options *options)
{
    const char *name = inst_string(module->words + entry->word, 3);
    return !options->entry || (name && !strcmp(name, options->entry));
}

static void declare_functions(struct graph *graph, const struct analysis_options *options)
{
    const struct module *module = graph->module;
    VECTOR_RESERVE(module->arena, graph->functions, module->functions.count);
    for (uint32_t f = 0; f < module->functions.count; f++) {
        uint32_t id = module->words[module->functions.at[f].begin + 2];
        bool exported = !module->entry_points.count && module_flag(module, id, ID_LINKED);
        graph->values[id] = (struct value){f, 0, DEFINES_FUNCTION};
        graph->functions.at[graph->functions.count++] = (struct graph_function){
            .source = f, .last_call = NONE, .root = exported ? ROOT_EXPORT : ROOT_NONE};
    }
    for (uint32_t i = 0; i < module->entry_points.count; i++)
        if (is_selected_entry(module, &module->entry_points.at[i], options))
            graph->functions.at[module->entry_points.at[i].function].root = ROOT_ENTRY;
}

static void start_graph(struct graph *graph, const struct analysis_options *options)
{
    const struct module *module = graph->module;
    struct arena *arena = module->arena;
    /* About what a shader needs, so that the nodes seldom move. */
    graph_start(graph, (uint32_t)(module->end - module->functions_begin) + 64);
    graph->values = ARENA_ZEROED(arena, struct value, module->id_count);
    graph->calls.at = ARENA_ZEROED(arena, struct graph_call, module->calls.count);
    graph->calls.count = graph->calls.capacity = module->calls.count;
    VECTOR_RESERVE(arena, graph->sites, module->sites.count);
    if (graph->is_detailed)
        graph->spans = ARENA_ARRAY(arena, struct span, module->blocks.count);
    declare_functions(graph, options);
}

void graph_build(struct graph *graph, struct arena *scratch, const struct analysis_options *options,
                 enum detail detail)
{
    struct builder builder = {.graph = graph,
                              .module = graph->module,
                              .options = options,
                              .ssa = {.graph = graph, .scratch = scratch},
                              .function = NONE,
                              .block = NONE,
                              .predicate = TRUE_NODE};
    graph->is_detailed = detail == DETAIL_FULL;
    start_graph(graph, options);
    variables_find(&builder.ssa.variables, graph, scratch, detail);
    ssa_start(&builder.ssa);
    build_globals(&builder);
    graph->global_count = graph->nodes.count;
    for (uint32_t i = 0; i < graph->functions.count; i++) {
        builder.function = graph->cfg.callees_first[i];
        build_function(&builder);
    }
    complete_phis(&builder);
}
