#include "analysis/facts.h"

#include <string.h>

#include "analysis/facts_union.h"
#include "analysis/locations.h"
#include "analysis/operands.h"
#include "analysis/passes.h"

struct gatherer {
    struct facts *facts;
    struct analysis *analysis;
    const struct program *program;
    const struct graph *graph;
    const struct module *module;
    struct arena *arena;
    uint32_t index;
    const struct graph_site *site;
    const struct view *view; /* the one that its instruction is chosen in */
};

/* Expansion leaves out what cannot run. The written program still has that. */
static const struct program *program_with(const struct analysis *analysis, uint32_t operation)
{
    const struct program *expanded = analysis->expanded;
    return expanded && expanded->first_copy[operation] < expanded->first_copy[operation + 1]
               ? expanded
               : &analysis->written;
}

static struct frequency frequency_in(const struct view *view, const struct graph_site *site)
{
    return frequency_of_block(&view->executions, &view->solution.graph->cfg, site->block);
}

static const struct graph_site *written_site(const struct analysis *analysis, uint32_t operation)
{
    return &analysis->written.graph.sites.at[analysis->written.copies[operation]];
}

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

static bool is_left_out(const struct gatherer *gatherer)
{
    return gatherer->analysis->expanded && gatherer->program != gatherer->analysis->expanded;
}

static enum site_use find_use(const struct gatherer *gatherer)
{
    const struct program *program = gatherer->program;
    if (!program->called[site_function(gatherer->graph, gatherer->site)])
        return SITE_UNCALLED;
    if (is_left_out(gatherer))
        return SITE_RULED_OUT;
    if (view_uses_site(&program->chosen, gatherer->site))
        return SITE_USED;
    if (view_uses_site(&program->generic, gatherer->site))
        return SITE_SPECIALIZED_OUT;
    return view_reaches_site(&program->generic, gatherer->site) ? SITE_UNREAD : SITE_RULED_OUT;
}

static bool count_rests_on_spec(const struct program *program, const struct graph_site *site)
{
    return frequency_in(&program->chosen, site).runs.most !=
           frequency_in(&program->generic, site).runs.most;
}

static void read_counts(const struct gatherer *gatherer)
{
    struct facts *facts = gatherer->facts;
    const struct program *program = gatherer->program, *written = &gatherer->analysis->written;
    if (is_left_out(gatherer))
        return;
    struct frequency frequency = frequency_in(gatherer->view, gatherer->site);
    facts->runs = frequency_in(&program->chosen, gatherer->site).runs;
    facts->variant_runs = frequency_in(&program->variant, gatherer->site).runs;
    facts->loop_depth = frequency.loop_depth;
    facts->unknown_loops = frequency.unknown_loops;
    facts->under_branch = frequency.under_branch;
    const struct cause_list *causes =
        facts->use == SITE_SPECIALIZED_OUT ? program->variant_causes : program->causes;
    if (causes && frequency.runs.most == COUNT_UNKNOWN)
        facts->causes = causes[gatherer->index];
    facts->specialized =
        facts->use == SITE_SPECIALIZED_OUT ||
        (gatherer->graph->has_specs && count_rests_on_spec(program, gatherer->site));
    if (program == written || !facts->variant_runs.most)
        return;
    /* Unrolling turns loops into rows of copies, and their breaks into branches. */
    const struct graph_site *source = written_site(gatherer->analysis, gatherer->site->source);
    const struct view *view =
        facts->use == SITE_SPECIALIZED_OUT ? &written->variant : &written->chosen;
    struct frequency nesting = frequency_in(view, source);
    facts->function_loop_depth = view->executions.blocks[source->block].loop_depth;
    facts->loop_depth =
        (uint32_t)count_min(facts->loop_depth + gatherer->site->unrolled_loops, nesting.loop_depth);
    facts->under_branch &= nesting.under_branch;
    facts->specialized |= written->graph.has_specs && count_rests_on_spec(written, source);
}

/* Resources */

static struct runs share_runs(const struct gatherer *gatherer, const struct view *view,
                              struct runs calls)
{
    const struct executions *executions = &view->executions;
    if (is_left_out(gatherer))
        return runs_of(0);
    calls =
        runs_combine(count_min, calls,
                     executions->functions[site_function(gatherer->graph, gatherer->site)].runs);
    return runs_combine(count_multiply, calls, executions->blocks[gatherer->site->block].runs);
}

static struct resource_use describe_share(const struct gatherer *gatherer,
                                          const struct share *share)
{
    const struct module *module = gatherer->module;
    const struct note *note = module_note(module, share->variable);
    const char *name = module_text(module, note->name);
    return (struct resource_use){
        .name = name ? name : module_heap_name(module, share->variable),
        .id = share->variable,
        .has_set = note->set,
        .has_binding = note->binding,
        .set = note->set ? module->words[note->set] : 0,
        .binding = note->binding ? module->words[note->binding] : 0,
        .runs = share_runs(gatherer, &gatherer->program->chosen, share->calls[CHOSEN]),
        .variant_runs = share_runs(gatherer, &gatherer->program->variant, share->calls[VARIANT]),
    };
}

/* A variable that only a dead call passes is left out, unless the operation is dead too. */
static struct resource_list list_resources(const struct gatherer *gatherer, struct handle handle,
                                           bool samplers)
{
    const struct resources *resources = &gatherer->program->resources;
    const struct resource_set *set = &resources->sets.at[handle.set];
    uint32_t size = set->count > resources->most_listed ? 0 : set->count, count = 0;
    struct resource_use *uses = ARENA_ARRAY(gatherer->arena, struct resource_use, size);
    for (uint32_t i = 0; i < size; i++) {
        const struct share *share = &resources->shares.at[set->first + i];
        if (samplers && inst_op(module_variable_type(gatherer->module, share->variable)) ==
                            SpvOpTypeSampledImage)
            continue;
        uses[count] = describe_share(gatherer, share);
        count += uses[count].variant_runs.most || !gatherer->facts->variant_runs.most;
    }
    return sorted_resources(uses, count);
}

static void read_resources(const struct gatherer *gatherer)
{
    struct facts *facts = gatherer->facts;
    struct site_handles handles = gatherer->program->resources.sites[gatherer->index];
    facts->images = list_resources(gatherer, handles.image, false);
    if (access_has_sampler(&facts->access) && handles.sampler.set != handles.image.set)
        facts->samplers = list_resources(gatherer, handles.sampler, true);
}

static void read_uniformity(const struct gatherer *gatherer)
{
    struct facts *facts = gatherer->facts;
    struct access *access = &facts->access;
    struct site_handles handles = gatherer->program->resources.sites[gatherer->index];
    const struct nonuniform_handles *nonuniform = gatherer->program->nonuniform;
    if (!nonuniform)
        return;
    /* For an atomic, this is the texel pointer. */
    const uint32_t *inst = site_inst(gatherer->graph, gatherer->site);
    bool decorated = module_flag(gatherer->module, inst[inst_first_operand(inst)], ID_NONUNIFORM);
    struct nonuniform_handles found = nonuniform[gatherer->index];
    bool has_sampler = access_has_sampler(access);
    bool image = handles.image.indexed && (decorated || found.image);
    bool sampler = has_sampler && handles.sampler.indexed && (decorated || found.sampler);
    access->nonuniform_image = image || found.heap_image;
    access->nonuniform_sampler = sampler || (has_sampler && found.heap_sampler);
    facts->misplaced_nonuniform =
        !decorated && ((image && !found.heap_image) || (sampler && !found.heap_sampler));
}

static void read_coherence(const struct gatherer *gatherer)
{
    struct access *access = &gatherer->facts->access;
    const struct resources *resources = &gatherer->program->resources;
    const struct resource_set *set =
        &resources->sets.at[resources->sites[gatherer->index].image.set];
    uint32_t coherent = 0;
    if (access->action != ACCESS_LOAD && access->action != ACCESS_STORE)
        return;
    for (uint32_t i = 0; i < set->count && gatherer->module->has_coherent; i++)
        coherent += module_flag(gatherer->module, resources->shares.at[set->first + i].variable,
                                ID_COHERENT);
    if (coherent && coherent < set->count && !access->coherent)
        gatherer->facts->callers_differ = "only some of the images are coherent";
    access->coherent |= coherent > 0;
}

/* The result */

static unsigned demanded(const struct gatherer *gatherer, const struct view *view,
                         enum demand demand)
{
    return components_with(gatherer->program, view, gatherer->index, demand);
}

static void read_result(const struct gatherer *gatherer)
{
    struct facts *facts = gatherer->facts;
    struct access *access = &facts->access;
    const struct view *view = gatherer->view, *generic = &gatherer->program->generic;
    unsigned components = demanded(gatherer, view, DEMAND_ANY),
             texel = components >> access->sparse;
    /* The status alone needs some component, since dmask cannot be zero. */
    access->read = (uint8_t)(texel ? texel : components ? 1 : operand_all(&access->result));
    access->result_unread = !access->result.count ||
                            (gatherer->analysis->options->level != LEVEL_LITERAL && !components);
    access->relaxed = access->result.count && module_flag(gatherer->module, facts->id, ID_RELAXED);
    if (gatherer->graph->has_narrowing) {
        unsigned as_is = demanded(gatherer, view, DEMAND_AS_IS);
        access->read_as_f16 =
            (uint8_t)(demanded(gatherer, view, DEMAND_AS_HALF) >> access->sparse & texel);
        access->read_as_is = (uint8_t)(as_is >> access->sparse & texel);
        facts->specialized_d16 |=
            facts->use == SITE_USED && as_is != demanded(gatherer, generic, DEMAND_AS_IS);
    }
    if (access->action == ACCESS_GATHER && !access->operand[ROLE_OFFSETS].count)
        return; /* its dmask picks a channel instead */
    facts->specialized |= gatherer->graph->has_specs && facts->use == SITE_USED &&
                          components != demanded(gatherer, generic, DEMAND_ANY);
    if (view->demand && view->demand[gatherer->site->inputs] & DEMAND_CALLERS_DIFFER)
        facts->callers_differ = "some read fewer components, but all of them get the same dmask";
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
    read_operands(facts, gatherer->program, &gatherer->view->solution, gatherer->site,
                  gatherer->arena);
    if (component->count && (!component->constant || component->value[0] > 3))
        return fail(gatherer, PROBLEM_MALFORMED, "its component must be a constant from 0 to 3");
    return true;
}

static bool read_stage(const struct gatherer *gatherer)
{
    struct facts *facts = gatherer->facts;
    struct access *access = &facts->access;
    unsigned stages = gatherer->program->stages[site_function(gatherer->graph, gatherer->site)];
    access->has_derivatives = stages & STAGE_WITH_DERIVATIVES;
    access->implicit_gathers = stages & STAGE_FRAGMENT && gatherer->module->gather_bias_lod;
    if (access_has_implicit_lod(access) && access->has_derivatives &&
        stages & STAGE_WITHOUT_DERIVATIVES)
        facts->callers_differ = "in the stages without derivatives it samples level 0 instead";
    if (access->action == ACCESS_QUERY_LOD && !access->has_derivatives)
        return fail(gatherer, PROBLEM_UNSUPPORTED,
                    "it needs derivatives, which this stage does not have");
    return true;
}

static void read_neighbours(const struct gatherer *gatherer)
{
    struct facts *facts = gatherer->facts;
    const struct repeat *repeats = gatherer->program->repeats;
    const struct graph_site *original =
        repeats && repeats[gatherer->index].original != NONE
            ? &gatherer->graph->sites.at[repeats[gatherer->index].original]
            : NULL;
    if (original && gatherer->graph->is_detailed) {
        facts->merged_into = original->source;
        facts->specialized |= repeats[gatherer->index].rests_on_spec;
    }
    if (facts->use != SITE_USED ||
        (facts->access.action != ACCESS_SAMPLE && facts->access.action != ACCESS_GATHER))
        return;
    const bool *branched = gatherer->analysis->written.branched_in_loop;
    facts->branched_in_loop =
        branched && branched[written_site(gatherer->analysis, gatherer->site->source)->block] &&
        (!gatherer->graph->is_detailed || facts->under_branch);
    /* A helper that is called twice is nothing to remark on. */
    if (original && view_uses_site(gatherer->view, original) &&
        original->path == gatherer->site->path && original->source != gatherer->site->source &&
        !gatherer->site->unrolled_loops) {
        facts->original_line = gatherer->module->sites.at[original->source].place.line;
        facts->original_id = site_inst(gatherer->graph, original)[2];
    }
}

static void read_advice(const struct gatherer *gatherer)
{
    struct facts *facts = gatherer->facts;
    const struct program *program = gatherer->program;
    if (!program->advice)
        return;
    facts->advice = program->advice[gatherer->index];
    if (facts->access.nonuniform_image)
        facts->advice &= ~(unsigned)ADVICE_IMAGE_DIFFERS;
    if (facts->access.nonuniform_sampler)
        facts->advice &= ~(unsigned)ADVICE_SAMPLER_DIFFERS;
    if (program->keeps_wide_constants && program->keeps_wide_constants[gatherer->index])
        facts->access.operand[ROLE_COORDINATE].narrow = 0;
}

static enum limit find_limit(const struct gatherer *gatherer)
{
    if (gatherer->analysis->fallback)
        return gatherer->analysis->fallback == FALLBACK_NO_VARIABLES ? LIMIT_VARIABLES
                                                                     : LIMIT_EXPANSION;
    return site_limit(gatherer->program, gatherer->index);
}

uint32_t facts_instance_count(const struct analysis *analysis, uint32_t operation)
{
    const struct program *program = program_with(analysis, operation);
    return program->first_copy[operation + 1] - program->first_copy[operation];
}

void facts_of_instance(struct facts *facts, struct analysis *analysis, uint32_t operation,
                       uint32_t instance, struct arena *arena)
{
    const struct program *program = program_with(analysis, operation);
    uint32_t index = program->copies[program->first_copy[operation] + instance];
    const struct graph_site *site = &program->graph.sites.at[index];
    struct gatherer gatherer = {facts, analysis, program, &program->graph, &analysis->module,
                                arena, index,    site,    &program->chosen};
    *facts = (struct facts){.access = site->signature->access,
                            .problem = site->signature->problem,
                            .use = find_use(&gatherer),
                            .limit = find_limit(&gatherer),
                            .operation = operation,
                            .site = index,
                            .path = site->path,
                            .merged_into = NO_OPERATION};
    if (facts->use == SITE_SPECIALIZED_OUT)
        gatherer.view = &program->variant;
    read_names(&gatherer);
    read_counts(&gatherer);
    read_resources(&gatherer);
    if (facts->problem.kind || !check_operands(&gatherer) || !read_stage(&gatherer))
        return;
    read_result(&gatherer);
    read_uniformity(&gatherer);
    read_coherence(&gatherer);
    read_neighbours(&gatherer);
    read_advice(&gatherer);
    if (is_left_out(&gatherer))
        facts->callers_differ = NULL;
}

/* The instances of one entry point add up, but different entry points do not. */
static struct runs runs_in_one_invocation(const struct program *program, const struct view *view,
                                          uint32_t operation)
{
    const struct graph *graph = &program->graph;
    struct runs most = {0}, in_root = {0}, in_summaries = {0};
    uint32_t root = NONE;
    for (uint32_t i = program->first_copy[operation]; i < program->first_copy[operation + 1]; i++) {
        const struct graph_site *site = &graph->sites.at[program->copies[i]];
        uint32_t function = site_function(graph, site);
        struct runs runs = frequency_in(view, site).runs;
        if (!graph->functions.at[function].root) {
            in_summaries = runs_combine(count_add, in_summaries, runs);
            continue;
        }
        in_root = function == root ? runs_combine(count_add, in_root, runs) : runs;
        most = runs_combine(count_max, most, in_root);
        root = function;
    }
    return runs_combine(count_add, most, in_summaries);
}

/* The source may be known to run it less often: only one copy of `x; break;` is ever reached. */
static struct runs bounded(struct runs copies, struct runs source)
{
    return source.most < copies.most ? source : copies;
}

static void bound_resources(struct resource_list list, const struct facts *facts)
{
    for (uint32_t i = 0; i < list.count; i++) {
        list.at[i].runs = bounded(list.at[i].runs, facts->runs);
        list.at[i].variant_runs = bounded(list.at[i].variant_runs, facts->variant_runs);
    }
}

void facts_bound_by_source(struct facts *facts, const struct analysis *analysis, uint32_t operation)
{
    const struct program *program = program_with(analysis, operation),
                         *written = &analysis->written;
    const struct graph_site *source = written_site(analysis, operation);
    if (program == written)
        return;
    if (program->graph.functions.count > 1) {
        facts->runs = runs_in_one_invocation(program, &program->chosen, operation);
        facts->variant_runs = runs_in_one_invocation(program, &program->variant, operation);
    }
    facts->runs = bounded(facts->runs, frequency_in(&written->chosen, source).runs);
    facts->variant_runs =
        bounded(facts->variant_runs, frequency_in(&written->variant, source).runs);
    bound_resources(facts->images, facts);
    bound_resources(facts->samplers, facts);
}
