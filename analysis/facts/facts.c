/* Gathers what the passes have found about one instance. */
#include "analysis/passes.h"

struct gatherer {
    struct facts *facts;
    struct analysis *analysis;
    const struct graph *graph;
    const struct module *module;
    struct arena *arena;
    bool merged;
    const struct site *site;
    const struct findings *found;
    const uint32_t *inst;
    const struct view *view; /* the one that its instruction is chosen in */
};

static enum site_use find_use(const struct analysis *analysis, uint32_t index)
{
    const struct site *site = &analysis->graph.sites.at[index];
    if (analysis->chosen.demand[index].is_used)
        return SITE_USED;
    if (analysis->generic.demand[index].is_used)
        return SITE_SPECIALIZED_OUT;
    if (site_is_reached(&analysis->graph, site))
        return SITE_UNREAD;
    return analysis->graph.called[analysis->module.sites.at[site->source].function] ? SITE_RULED_OUT
                                                                                    : SITE_UNCALLED;
}

static void read_names(const struct gatherer *gatherer)
{
    struct facts *facts = gatherer->facts;
    const struct signature *signature = gatherer->site->signature;
    const struct module_site *source = &gatherer->module->sites.at[facts->operation];
    const uint32_t *inst = gatherer->inst;
    const char *opcode = grammar_name(inst_op(inst));
    facts->opcode = *opcode ? opcode : arena_format(gatherer->arena, "Op%u", inst_op(inst));
    facts->operands = image_operand_names(signature->mask, gatherer->arena);
    facts->shape = signature->has_shape ? image_shape_name(&signature->access) : NULL;
    facts->id = module_result(gatherer->module, inst);
    facts->location = locate(gatherer->analysis, source->word, source->function, source->place);
}

static void read_counts(const struct gatherer *gatherer)
{
    struct facts *facts = gatherer->facts;
    const struct analysis *analysis = gatherer->analysis;
    const struct view *view = gatherer->view;
    const struct context *context = &gatherer->site->context;
    uint32_t block = gatherer->site->block;
    struct loop_visit visit = graph_visit(gatherer->graph, context->visit);
    facts->runs = analysis->chosen.blocks[block].runs;
    facts->variant_runs = analysis->variant.blocks[block].runs;
    facts->specialized = facts->use == SITE_SPECIALIZED_OUT ||
                         facts->runs.most != analysis->generic.blocks[block].runs.most;
    if (!cfg_reaches(&view->counted->cfg, block))
        return;
    facts->specialized |= visit.rests_on_spec;
    facts->loop_depth = view->blocks[block].loop_depth + visit.unrolled_depth;
    facts->function_loop_depth = context->is_callers_loop ? 0 : visit.function_depth;
    facts->unknown_loops = view->blocks[block].unknown_loops;
    /* Unrolling turns a loop's breaks into branches around the later iterations. */
    facts->under_branch = view->counted->cfg.blocks.at[block].under_branch &&
                          (context->under_branch || !visit.unrolled_depth);
    if (view->causes && view->blocks[block].runs.most == COUNT_UNKNOWN)
        facts->causes = view->causes[block];
}

/* A combined image and sampler counts as an image. */
static struct resource_list list_resources(const struct gatherer *gatherer, unsigned which)
{
    const struct module *module = gatherer->module;
    const struct descriptor *traced = &gatherer->found->descriptors[which],
                            *image = gatherer->found->descriptors;
    struct resource_use *uses = ARENA_ARRAY(gatherer->arena, struct resource_use, traced->count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < traced->count; i++) {
        uint32_t id = traced->variables[i];
        if (which == SAMPLER_OPERAND && id != UNTRACED &&
            ((traced->count == 1 && image->count == 1 && id == *image->variables) ||
             inst_op(module_variable_type(module, id)) == SpvOpTypeSampledImage))
            continue;
        const struct note *note = module_note(module, id);
        const char *name = module_name(module, id);
        uses[count++] = (struct resource_use){name ? name : module_heap_name(module, id),
                                              id,
                                              note->set ? module->words[note->set] : 0,
                                              note->binding ? module->words[note->binding] : 0,
                                              note->set,
                                              note->binding,
                                              gatherer->facts->runs,
                                              gatherer->facts->variant_runs};
    }
    return sorted_resources(uses, count);
}

/* False, with a problem, if it cannot be translated. */
static bool read_access(const struct gatherer *gatherer)
{
    struct access *access = &gatherer->facts->access;
    const struct operand *component = &access->operand[ROLE_COMPONENT];
    struct image_op op; /* only for its messages, and too large to clear */
    op.module = gatherer->module;
    op.arena = gatherer->arena;
    op.inst = gatherer->inst;
    op.problem = (struct problem){0};
    unsigned stages = site_stages(gatherer->graph, gatherer->site);
    if (!gatherer->site->broken_operand)
        read_operands(gatherer->facts, gatherer->view->graph, gatherer->graph, gatherer->site);
    access->has_derivatives = stages & STAGE_WITH_DERIVATIVES;
    access->implicit_gathers = stages & STAGE_FRAGMENT && gatherer->module->gather_bias_lod;
    if (gatherer->site->broken_operand)
        image_fail(&op, PROBLEM_MALFORMED,
                   "%%%u is used before it is defined, or rests on a malformed instruction",
                   gatherer->site->broken_operand);
    else if (component->count && (!component->constant || component->value[0] > 3))
        image_fail(&op, PROBLEM_MALFORMED, "its component must be a constant from 0 to 3");
    else if (access->action == ACCESS_QUERY_LOD && !access->has_derivatives)
        image_fail(&op, PROBLEM_UNSUPPORTED,
                   "it needs derivatives, which this stage does not have");
    gatherer->facts->problem = op.problem;
    return !op.problem.kind;
}

static void read_descriptors(const struct gatherer *gatherer)
{
    struct facts *facts = gatherer->facts;
    struct access *access = &facts->access;
    const uint32_t *inst = gatherer->inst;
    for (unsigned i = 0; i < DESCRIPTOR_OPERANDS; i++) {
        enum descriptor_lanes lanes = gatherer->found->descriptors[i].lanes;
        *(i ? &access->nonuniform_sampler : &access->nonuniform_image) =
            lanes >= DESCRIPTOR_DECORATED;
        facts->misplaced_nonuniform |=
            lanes == DESCRIPTOR_DECORATED &&
            !module_flag(gatherer->module, inst[inst_first_operand(inst)], ID_NONUNIFORM);
        if ((lanes == DESCRIPTOR_DIFFERS || lanes == DESCRIPTOR_PAST_LOOP) &&
            facts_are_compiled(facts))
            facts->advice |= i ? ADVICE_SAMPLER_DIFFERS : ADVICE_IMAGE_DIFFERS;
    }
    uint32_t coherent = 0;
    for (uint32_t i = 0; i < facts->images.count &&
                         (access->action == ACCESS_LOAD || access->action == ACCESS_STORE);
         i++)
        coherent += module_flag(gatherer->module, facts->images.at[i].id, ID_COHERENT);
    if (coherent && coherent < facts->images.count && !access->coherent)
        facts->callers_differ = "only some of the images are coherent";
    access->coherent |= coherent > 0;
}

static struct site_demand demand_in(const struct gatherer *gatherer, const struct view *view)
{
    uint32_t site = gatherer->facts->site;
    return gatherer->merged ? merged_demand(gatherer->analysis, view, site) : view->demand[site];
}

static void read_result(const struct gatherer *gatherer)
{
    struct facts *facts = gatherer->facts;
    struct access *access = &facts->access;
    struct site_demand demand = demand_in(gatherer, gatherer->view);
    unsigned texel = (unsigned)demand.read >> access->sparse;
    /* The status alone needs some component, since dmask cannot be zero. */
    access->read = (uint8_t)(texel ? texel : demand.read ? 1 : operand_all(&access->result));
    access->result_unread = !access->result.count || !demand.read;
    access->relaxed = access->result.count && module_flag(gatherer->module, facts->id, ID_RELAXED);
    access->read_as_f16 = (uint8_t)(demand.as_half >> access->sparse);
    access->read_as_is = (uint8_t)(demand.as_is >> access->sparse);
    access->result.half_loss =
        demand.as_half && gatherer->module->floats.rounded & 16 ? HALF_ROUNDED
        : demand.as_half && access->sparse && demand.read & 1   ? HALF_SPARSE
                                                                : demand.half_loss;
    if (facts->use != SITE_USED || !gatherer->module->has_specs)
        return;
    struct site_demand generic = demand_in(gatherer, &gatherer->analysis->generic);
    facts->specialized_d16 |= demand.as_is != generic.as_is;
    /* A plain gather's dmask picks a channel instead. */
    if (access->action != ACCESS_GATHER || access->operand[ROLE_OFFSETS].count)
        facts->specialized |= demand.read != generic.read;
}

static void read_repeat(const struct gatherer *gatherer)
{
    struct facts *facts = gatherer->facts;
    const struct site *site = gatherer->site,
                      *original = &gatherer->graph->sites.at[gatherer->found->original];
    if (gatherer->merged && original != site) {
        facts->merged_into = original->source;
        facts->specialized |= gatherer->found->merge_rests_on_spec;
    }
    /* A helper that is called twice is nothing to remark on. */
    if (original->source != site->source && original->context.path == site->context.path &&
        facts->use == SITE_USED && access_filters(&facts->access) &&
        !graph_visit(gatherer->graph, site->context.visit).unrolled_depth) {
        facts->original_line = gatherer->module->sites.at[original->source].place.line;
        facts->original_id = site_inst(gatherer->graph, original)[2];
    }
}

static void read_advice(const struct gatherer *gatherer)
{
    struct facts *facts = gatherer->facts;
    const struct view *view = &gatherer->analysis->chosen;
    uint32_t loop = view->counted->cfg.blocks.at[gatherer->site->block].loop;
    facts->footprint = gatherer->merged ? gatherer->found->footprint : NULL;
    if (facts->advice & ADVICE_LOOP_INVARIANT && view->loops[loop].most != COUNT_UNKNOWN) {
        uint64_t entries = view->blocks[loop].runs.if_once / (view->loops[loop].most + 1);
        facts->invariant_runs = facts->runs.if_once - count_min(entries, facts->runs.if_once);
    }
    if (facts->advice & ADVICE_WIDE_CONSTANTS)
        facts->access.operand[ROLE_COORDINATE].narrow = 0;
}

const uint32_t *facts_instances(const struct analysis *analysis, uint32_t index, uint32_t *count)
{
    *count = analysis->first_copy[index + 1] - analysis->first_copy[index];
    return analysis->copies + analysis->first_copy[index];
}

void facts_of_site(struct facts *facts, struct analysis *analysis, uint32_t index, bool merged,
                   struct arena *arena)
{
    const struct graph *graph = &analysis->graph;
    const struct site *site = &graph->sites.at[index];
    memset(facts, 0, offsetof(struct facts, access));
    facts->access = site->signature->access;
    facts->written_texel_count = site->signature->written_texel_count;
    facts->problem = site->signature->problem;
    facts->use = find_use(analysis, index);
    facts->limit = analysis->sites[index].limit;
    facts->advice = analysis->sites[index].advice;
    facts->operation = site->source;
    facts->site = index;
    facts->path = site->context.path;
    facts->merged_into = NO_OPERATION;
    struct gatherer gatherer = {facts, analysis, graph, graph->module, arena, merged, .site = site};
    gatherer.found = &analysis->sites[index];
    gatherer.inst = site_inst(graph, site);
    gatherer.view = facts->use == SITE_SPECIALIZED_OUT ? &analysis->variant : &analysis->chosen;
    read_names(&gatherer);
    read_counts(&gatherer);
    facts->images = list_resources(&gatherer, IMAGE_OPERAND);
    facts->samplers = list_resources(&gatherer, SAMPLER_OPERAND);
    if (facts->problem.kind || !read_access(&gatherer))
        return;
    read_result(&gatherer);
    read_descriptors(&gatherer);
    read_repeat(&gatherer);
    read_advice(&gatherer);
}
