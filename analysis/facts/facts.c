/* Gathers what the passes have found about one instance. */
#include "analysis/facts.h"

#include "analysis/facts/parts.h"
#include "analysis/program.h"

struct gatherer {
    struct facts *facts;
    struct analysis *analysis;
    const struct graph *graph;
    const struct module *module;
    struct arena *arena;
    uint32_t index;
    const struct site *site;
    bool merged;
    const struct view *view; /* the one that its instruction is chosen in */
};

static bool fail(const struct gatherer *gatherer, enum problem_kind kind, const char *text)
{
    struct image_op op = {.module = gatherer->module,
                          .arena = gatherer->arena,
                          .inst = site_inst(gatherer->graph, gatherer->site)};
    image_fail(&op, kind, "%s", text);
    gatherer->facts->problem = op.problem;
    return false;
}

/* Place and counts */

static void read_names(const struct gatherer *gatherer)
{
    struct facts *facts = gatherer->facts;
    const struct signature *signature = gatherer->site->signature;
    const uint32_t *inst = site_inst(gatherer->graph, gatherer->site);
    const char *opcode = grammar_name(inst_op(inst));
    facts->opcode = *opcode ? opcode : arena_format(gatherer->arena, "Op%u", inst_op(inst));
    facts->operands = image_operand_names(signature->mask, gatherer->arena);
    facts->shape = signature->has_shape ? image_shape_name(&signature->access) : NULL;
    facts->id =
        inst_length(inst) > 2 && module_def(gatherer->module, inst[2]) == inst ? inst[2] : 0;
    facts->location = locate_operation(gatherer->analysis, gatherer->site->source);
}

static enum site_use find_use(const struct gatherer *gatherer)
{
    const struct analysis *analysis = gatherer->analysis;
    if (analysis->chosen.demand[gatherer->index].is_used)
        return SITE_USED;
    if (analysis->generic.demand[gatherer->index].is_used)
        return SITE_SPECIALIZED_OUT;
    if (site_is_reached(gatherer->graph, gatherer->site))
        return SITE_UNREAD;
    uint32_t function = gatherer->module->sites.at[gatherer->site->source].function;
    return gatherer->graph->called[function] ? SITE_RULED_OUT : SITE_UNCALLED;
}

static struct runs runs_in(const struct gatherer *gatherer, const struct view *view)
{
    return view->executions.blocks[gatherer->site->block].runs;
}

static void read_counts(const struct gatherer *gatherer)
{
    struct facts *facts = gatherer->facts;
    const struct analysis *analysis = gatherer->analysis;
    const struct view *view = gatherer->view;
    const struct site *site = gatherer->site;
    struct frequency frequency = view->executions.blocks[site->block];
    struct loop_visit visit = graph_visit(gatherer->graph, site->visit);
    facts->runs = runs_in(gatherer, &analysis->chosen);
    facts->variant_runs = runs_in(gatherer, &analysis->variant);
    facts->specialized = facts->use == SITE_SPECIALIZED_OUT ||
                         facts->runs.most != runs_in(gatherer, &analysis->generic).most;
    if (!cfg_reaches(&view->executions.graph->cfg, site->block))
        return;
    facts->specialized |= visit.rests_on_spec;
    facts->loop_depth = frequency.loop_depth + visit.unrolled_depth;
    facts->function_loop_depth = site->is_callers_loop ? 0 : visit.function_depth;
    facts->unknown_loops = frequency.unknown_loops;
    /* Unrolling turns a loop's breaks into branches around the later iterations. */
    facts->under_branch = view->executions.graph->cfg.blocks.at[site->block].under_branch &&
                          (site->under_branch || !visit.unrolled_depth);
    if (view->causes && frequency.runs.most == COUNT_UNKNOWN)
        facts->causes = view->causes[site->block];
}

/* Resources */

static struct resource_use describe_variable(const struct gatherer *gatherer, uint32_t variable)
{
    const struct module *module = gatherer->module;
    const struct note *note = module_note(module, variable);
    const char *name = module_text(module, note->name);
    return (struct resource_use){
        .name = name ? name : module_heap_name(module, variable),
        .id = variable,
        .has_set = note->set,
        .has_binding = note->binding,
        .set = note->set ? module->words[note->set] : 0,
        .binding = note->binding ? module->words[note->binding] : 0,
        .runs = gatherer->facts->runs,
        .variant_runs = gatherer->facts->variant_runs,
    };
}

/* A combined image and sampler counts as an image. */
static struct resource_list list_resources(const struct gatherer *gatherer, struct handle handle,
                                           bool samplers)
{
    struct resource_use *uses = ARENA_ARRAY(gatherer->arena, struct resource_use, handle.count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < handle.count; i++) {
        uint32_t variable = gatherer->analysis->resources.variables.at[handle.first + i];
        if (!samplers ||
            inst_op(module_variable_type(gatherer->module, variable)) != SpvOpTypeSampledImage)
            uses[count++] = describe_variable(gatherer, variable);
    }
    return sorted_resources(uses, count);
}

static void read_resources(const struct gatherer *gatherer)
{
    const struct resources *resources = &gatherer->analysis->resources;
    struct handle image = resources->sites[gatherer->index].image,
                  sampler = resources->sites[gatherer->index].sampler;
    gatherer->facts->images = list_resources(gatherer, image, false);
    if (sampler.count != 1 || image.count != 1 ||
        resources->variables.at[sampler.first] != resources->variables.at[image.first])
        gatherer->facts->samplers = list_resources(gatherer, sampler, true);
}

static void read_lanes(const struct gatherer *gatherer)
{
    struct facts *facts = gatherer->facts;
    if (!gatherer->analysis->lanes)
        return;
    struct site_lanes lanes = gatherer->analysis->lanes[gatherer->index];
    const uint32_t *inst = site_inst(gatherer->graph, gatherer->site);
    facts->access.nonuniform_image = lanes.image >= DESCRIPTOR_DECORATED;
    facts->access.nonuniform_sampler = lanes.sampler >= DESCRIPTOR_DECORATED;
    facts->misplaced_nonuniform =
        (lanes.image == DESCRIPTOR_DECORATED || lanes.sampler == DESCRIPTOR_DECORATED) &&
        !module_flag(gatherer->module, inst[inst_first_operand(inst)], ID_NONUNIFORM);
    if (descriptor_differs(lanes.image) && facts_are_compiled(facts))
        facts->advice |= ADVICE_IMAGE_DIFFERS;
    if (descriptor_differs(lanes.sampler) && facts_are_compiled(facts))
        facts->advice |= ADVICE_SAMPLER_DIFFERS;
}

static void read_coherence(const struct gatherer *gatherer)
{
    struct access *access = &gatherer->facts->access;
    const struct resource_list *images = &gatherer->facts->images;
    uint32_t coherent = 0;
    if (access->action != ACCESS_LOAD && access->action != ACCESS_STORE)
        return;
    for (uint32_t i = 0; i < images->count && gatherer->module->has_coherent; i++)
        coherent += module_flag(gatherer->module, images->at[i].id, ID_COHERENT);
    if (coherent && coherent < images->count && !access->coherent)
        gatherer->facts->callers_differ = "only some of the images are coherent";
    access->coherent |= coherent > 0;
}

/* The result */

static struct site_demand demand_in(const struct gatherer *gatherer, const struct view *view)
{
    return gatherer->merged ? merged_demand(gatherer->analysis, view, gatherer->index)
                            : view->demand[gatherer->index];
}

static enum half_loss loss_of_result(const struct gatherer *gatherer, struct site_demand demand)
{
    if (demand.as_half && gatherer->module->floats.rounded & 16)
        return HALF_ROUNDED;
    return demand.as_half && gatherer->facts->access.sparse && demand.read & 1 ? HALF_SPARSE
                                                                               : demand.half_loss;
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
    access->result.half_loss = (uint8_t)loss_of_result(gatherer, demand);
    if (facts->use != SITE_USED || !gatherer->module->has_specs)
        return;
    struct site_demand generic = demand_in(gatherer, &gatherer->analysis->generic);
    facts->specialized_d16 |= demand.as_is != generic.as_is;
    /* A plain gather's dmask picks a channel instead. */
    if (access->action != ACCESS_GATHER || access->operand[ROLE_OFFSETS].count)
        facts->specialized |= demand.read != generic.read;
}

/* The rest */

static bool check_operands(const struct gatherer *gatherer)
{
    struct facts *facts = gatherer->facts;
    const struct operand *component = &facts->access.operand[ROLE_COMPONENT];
    if (gatherer->site->broken_operand)
        return fail(
            gatherer, PROBLEM_MALFORMED,
            arena_format(gatherer->arena,
                         "%%%u is used before it is defined, or rests on a malformed instruction",
                         gatherer->site->broken_operand));
    read_operands(facts, gatherer->view->graph, gatherer->graph, gatherer->site);
    if (component->count && (!component->constant || component->value[0] > 3))
        return fail(gatherer, PROBLEM_MALFORMED, "its component must be a constant from 0 to 3");
    return true;
}

static bool read_stage(const struct gatherer *gatherer)
{
    struct access *access = &gatherer->facts->access;
    unsigned stages = site_stages(gatherer->graph, gatherer->site);
    access->has_derivatives = stages & STAGE_WITH_DERIVATIVES;
    access->implicit_gathers = stages & STAGE_FRAGMENT && gatherer->module->gather_bias_lod;
    if (access->action == ACCESS_QUERY_LOD && !access->has_derivatives)
        return fail(gatherer, PROBLEM_UNSUPPORTED,
                    "it needs derivatives, which this stage does not have");
    return true;
}

static void read_repeat(const struct gatherer *gatherer)
{
    struct facts *facts = gatherer->facts;
    const struct site *site = gatherer->site;
    uint32_t index = original_of(gatherer->analysis, gatherer->index);
    if (index == gatherer->index)
        return;
    const struct site *original = &gatherer->graph->sites.at[index];
    if (gatherer->merged) {
        facts->merged_into = original->source;
        facts->specialized |= gatherer->analysis->repeats[gatherer->index].rests_on_spec;
    }
    /* A helper that is called twice is nothing to remark on. */
    if (facts->use == SITE_USED && access_filters(&facts->access) && original->path == site->path &&
        original->source != site->source &&
        !graph_visit(gatherer->graph, site->visit).unrolled_depth) {
        facts->original_line = gatherer->module->sites.at[original->source].place.line;
        facts->original_id = site_inst(gatherer->graph, original)[2];
    }
}

static void read_advice(const struct gatherer *gatherer)
{
    struct facts *facts = gatherer->facts;
    const struct executions *counts = &gatherer->analysis->chosen.executions;
    const struct footprint *footprints = gatherer->analysis->footprints;
    if (gatherer->merged && footprints && footprints[gatherer->index].gathers)
        facts->footprint = &footprints[gatherer->index];
    uint32_t loop = counts->graph->cfg.blocks.at[gatherer->site->block].loop;
    if (facts->advice & ADVICE_LOOP_INVARIANT && counts->loops[loop].most != COUNT_UNKNOWN) {
        uint64_t entries = counts->blocks[loop].runs.if_once / (counts->loops[loop].most + 1);
        facts->invariant_runs = facts->runs.if_once - count_min(entries, facts->runs.if_once);
    }
}

uint32_t facts_instance_count(const struct analysis *analysis, uint32_t operation)
{
    return analysis->first_copy[operation + 1] - analysis->first_copy[operation];
}

void facts_of_instance(struct facts *facts, struct analysis *analysis, uint32_t operation,
                       uint32_t instance, bool merged, struct arena *arena)
{
    uint32_t index = analysis->copies[analysis->first_copy[operation] + instance];
    facts_of_site(facts, analysis, index, merged, arena);
}

void facts_of_site(struct facts *facts, struct analysis *analysis, uint32_t index, bool merged,
                   struct arena *arena)
{
    const struct site *site = &analysis->graph.sites.at[index];
    struct gatherer gatherer = {facts, analysis, &analysis->graph, &analysis->module, arena,
                                index, site,     merged,           &analysis->chosen};
    *facts = (struct facts){.access = site->signature->access,
                            .written_texel_count = site->signature->written_texel_count,
                            .problem = site->signature->problem,
                            .use = find_use(&gatherer),
                            .limit = analysis->limits ? analysis->limits[index] : LIMIT_NONE,
                            .operation = site->source,
                            .site = index,
                            .path = site->path,
                            .merged_into = NO_OPERATION,
                            .advice = analysis->advice[index]};
    if (facts->use == SITE_SPECIALIZED_OUT)
        gatherer.view = &analysis->variant;
    read_names(&gatherer);
    read_counts(&gatherer);
    read_resources(&gatherer);
    if (facts->problem.kind || !check_operands(&gatherer) || !read_stage(&gatherer))
        return;
    read_result(&gatherer);
    read_lanes(&gatherer);
    read_coherence(&gatherer);
    read_repeat(&gatherer);
    read_advice(&gatherer);
    if (facts->advice & ADVICE_WIDE_CONSTANTS)
        facts->access.operand[ROLE_COORDINATE].narrow = 0;
}
