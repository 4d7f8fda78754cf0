/* Goes through the functions, callees first, and through their blocks, dominators first. */
#include <assert.h>

#include "analysis/ir/builder.h"
#include "support/number.h"

static bool build_known(struct builder *builder, const struct inst *inst)
{
    switch (inst->op) {
    case SpvOpVariable:
        build_variable(builder, inst);
        return true;
    case SpvOpLoad:
    case SpvOpStore:
    case SpvOpCopyMemory:
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
    case SpvOpCopyObject:
        return build_memory_access(builder, inst);
    case SpvOpUndef:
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
    case SpvOpSampledImage:
    case SpvOpImage:
        return build_composite(builder, inst);
    case SpvOpFunctionCall:
        return build_call(builder, inst);
    case SpvOpPhi: /* its inputs are joined when they all exist */
        define_run(builder, inst->id,
                   graph_merges(builder->graph, NODE_PHI, builder->block, inst->lanes),
                   inst->lanes);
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
                         inst.op == SpvOpLoad || inst.op == SpvOpCopyObject;
        if (inst.op == SpvOpSpecConstantOp ? !build_spec_operation(builder, inst)
                                           : misplaced || !build_known(builder, &inst))
            build_opaque(builder, &inst);
    }
}

static uint32_t edge_gate(struct builder *builder, uint32_t edge, uint32_t condition, bool opens)
{
    return graph_add(
        builder->graph,
        (struct node){.kind = NODE_EDGE, .op = opens, .in = {builder->gate, condition, edge}});
}

static uint32_t take_condition(struct builder *builder, const uint32_t *terminator)
{
    uint32_t condition;
    take_lanes(builder, terminator, terminator[1], &condition, 1);
    graph_sink(builder->graph, condition, builder->gate);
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
        graph->edge_gates[block->first_out + i] =
            edge_gate(builder, block->first_out + i, this_case, true);
        any_case = graph_compute(graph, (struct computation){SpvOpLogicalOr, 1, 1}, any_case,
                                 this_case, NO_NODE);
    }
    graph->edge_gates[block->first_out] = edge_gate(builder, block->first_out, any_case, false);
}

static void build_terminator(struct builder *builder, const uint32_t *words)
{
    uint32_t *gates = builder->graph->edge_gates, condition;
    const struct cfg_block *block = &builder->graph->cfg->blocks[builder->block];
    struct inst inst = inst_view(builder, words);
    switch (inst.op) {
    case SpvOpBranch:
        gates[block->first_out] = builder->gate;
        break;
    case SpvOpBranchConditional:
        condition = take_condition(builder, words);
        gates[block->first_out] = edge_gate(builder, block->first_out, condition, true);
        gates[block->first_out + 1] = edge_gate(builder, block->first_out + 1, condition, false);
        break;
    case SpvOpSwitch:
        build_switch(builder, words, block);
        break;
    case SpvOpKill:
    case SpvOpTerminateInvocation:
    case SpvOpUnreachable:
        break;
    case SpvOpReturn:
    case SpvOpReturnValue:
        build_return(builder, words);
        break;
    default:
        if (inst.op == SpvOpEmitMeshTasksEXT)
            build_opaque(builder, &inst);
        build_return(builder, words);
    }
}

static void pass_gates(struct builder *builder)
{
    struct graph *graph = builder->graph;
    const struct cfg *cfg = graph->cfg;
    const struct cfg_block *block = &cfg->blocks[builder->block];
    for (uint32_t e = block->first_out; e < block->first_out + block->out_count; e++) {
        uint32_t to = cfg->edges.at[e].to, *gate = &graph->block_gates[to];
        if (cfg->blocks[to].in_count == 1) {
            *gate = graph->edge_gates[e];
            continue;
        }
        if (!*gate)
            *gate = graph_merges(graph, NODE_PHI, to, 1);
        graph_join(graph, *gate, TRUE_NODE, graph->edge_gates[e], false);
    }
}

static void build_block(struct builder *builder, bool reached)
{
    const struct module *module = builder->module;
    const struct block *block = &module->blocks.at[builder->block];
    const uint32_t *terminator = module->words + block->terminator;
    builder->gate = reached ? builder->graph->block_gates[builder->block] : UNDEFINED_NODE;
    builder->next_call = block->first_call;
    builder->next_site = block->first_site;
    ssa_enter_block(&builder->ssa, builder->block);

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
    ssa_publish(&builder->ssa, builder->gate);
    build_terminator(builder, terminator);
    if (reached) {
        pass_gates(builder);
        ssa_leave_block(&builder->ssa, builder->block);
    }
}

/* For each block, the latest edge from it into the block whose phis are being joined. */
struct arrival {
    uint32_t edge, gate;
};

static void note_arrivals(struct builder *builder, struct arrival *arrivals)
{
    const struct cfg *cfg = builder->graph->cfg;
    for (uint32_t e = cfg->blocks[builder->block].first_in; e != NONE;
         e = cfg->edges.at[e].next_in) {
        uint32_t from = cfg->edges.at[e].from;
        bool again = arrivals[from].gate && cfg->edges.at[arrivals[from].edge].to == builder->block;
        arrivals[from] = (struct arrival){e, again ? builder->graph->block_gates[from]
                                                   : builder->graph->edge_gates[e]};
    }
}

static void join_phi(struct builder *builder, const struct inst *inst,
                     const struct arrival *arrivals)
{
    struct graph *graph = builder->graph;
    uint32_t lanes[MAX_LANES];
    for (uint32_t i = 0; i + 1 < inst->operand_count; i += 2) {
        uint32_t from = module_link(builder->module, inst->operand[i + 1], SpvOpLabel);
        if (from == NONE) {
            module_fail(builder->module, PROBLEM_MALFORMED, inst->words, "%%%u is not a block",
                        inst->operand[i + 1]);
            continue;
        }
        builder->gate = arrivals[from].gate;
        if (!builder->gate || graph->cfg->edges.at[arrivals[from].edge].to != builder->block)
            continue;
        bool back = cfg_dominates(graph->cfg, builder->block, from);
        take_lanes(builder, inst->words, inst->operand[i], lanes, inst->lanes);
        for (uint32_t lane = 0; lane < inst->lanes; lane++) {
            uint32_t phi = graph_lane(graph, inst->id, lane);
            if (graph->nodes.at[phi].kind == NODE_NONUNIFORM)
                phi = graph->nodes.at[phi].in[0];
            assert(graph->nodes.at[phi].kind == NODE_PHI);
            graph_join(graph, phi, lanes[lane], builder->gate, back);
        }
    }
}

static void join_phis(struct builder *builder)
{
    const struct module *module = builder->module;
    const struct phi_place *phis = builder->ssa.variables.phis.at;
    uint32_t count = builder->ssa.variables.phis.count;
    struct arrival *arrivals =
        ARENA_ZEROED(builder->ssa.scratch, struct arrival, count ? module->blocks.count : 0);
    for (uint32_t i = 0; i < count; i++) {
        builder->block = phis[i].block;
        if (!i || phis[i - 1].block != builder->block)
            note_arrivals(builder, arrivals);
        struct inst inst = inst_view(builder, module->words + phis[i].word);
        join_phi(builder, &inst, arrivals);
    }
}

static void build_function(struct builder *builder)
{
    struct graph *graph = builder->graph;
    const struct function *function = &builder->module->functions.at[builder->function];
    graph->functions[builder->function].last_call = NONE;
    if (!function->block_count)
        return;
    build_interface(builder);
    graph->block_gates[function->first_block] = graph->functions[builder->function].gate;
    ssa_place_phis(&builder->ssa, builder->function);
    for (uint32_t i = 0; i < function->block_count; i++) {
        builder->block = graph->cfg->order[function->first_block + i];
        build_block(builder, i < graph->cfg->functions[builder->function].reached_blocks);
    }
}

void graph_build(struct graph *graph, struct arena *scratch, struct build_options options)
{
    struct builder builder = {.graph = graph,
                              .module = graph->module,
                              .options = options,
                              .ssa = {.graph = graph, .scratch = scratch},
                              .function = NONE,
                              .block = NONE,
                              .gate = TRUE_NODE};
    variables_find(&builder.ssa.variables, graph, scratch, options.coarse);
    ssa_start(&builder.ssa);
    build_globals(&builder);
    graph->global_count = graph->nodes.count;
    for (uint32_t i = 0; i < graph->module->functions.count; i++) {
        builder.function = graph->cfg->callees_first[i];
        build_function(&builder);
    }
    join_phis(&builder);
}
