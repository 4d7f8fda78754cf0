#include "analysis/facts.h"

#include <string.h>

#include "analysis/demand.h"
#include "spirv/image_checks.h"

/* How far to look behind an operand for its conversion, or for its callers' arguments. */
enum { MAX_LOOK_BACK = 32 };

struct gatherer {
    struct facts *facts;
    const struct analysis *analysis;
    const struct graph *graph;
    uint32_t index;
    const struct site *site;
    const struct view *view; /* the one that its instruction is chosen in */
};

static struct frequency frequency_in(const struct view *view, const struct site *site)
{
    return frequency_within(view->executions.functions[site->function],
                            view->executions.blocks[site->block]);
}

struct runs facts_share_runs(const struct analysis *analysis, uint32_t index,
                             const struct share *share, unsigned counting)
{
    const struct site *site = &analysis->graph.module->sites.at[index];
    const struct executions *executions =
        counting == CHOSEN ? &analysis->chosen.executions : &analysis->variant.executions;
    struct runs calls =
        runs_combine(count_min, share->calls[counting], executions->functions[site->function].runs);
    return runs_combine(count_multiply, calls, executions->blocks[site->block].runs);
}

static bool is_reached(const struct gatherer *gatherer, const struct view *view)
{
    return solution_reaches(&view->solution, gatherer->graph->block_gates[gatherer->site->block]);
}

/* A bit for each of the first lanes of the result that has this use. */
static unsigned lanes_with(const struct gatherer *gatherer, const struct view *view, enum use use)
{
    uint32_t first = gatherer->graph->sites[gatherer->index].inputs + 1;
    unsigned lanes = 0;
    for (uint32_t i = 0; view->uses && i < site_lanes(gatherer->graph, gatherer->index) && i < 8;
         i++)
        lanes |= view->uses[first + i] & use ? 1U << i : 0;
    return lanes;
}

static bool is_used(const struct gatherer *gatherer, const struct view *view)
{
    uint32_t inputs = gatherer->graph->sites[gatherer->index].inputs;
    return is_reached(gatherer, view) && (!view->uses || view->uses[inputs] & USE_ANY);
}

static enum site_use find_use(const struct gatherer *gatherer)
{
    const struct analysis *analysis = gatherer->analysis;
    if (is_used(gatherer, &analysis->chosen))
        return SITE_USED;
    if (is_used(gatherer, &analysis->generic))
        return SITE_SPECIALIZED_OUT;
    if (!analysis->called[gatherer->site->function])
        return SITE_UNCALLED;
    return is_reached(gatherer, &analysis->generic) ? SITE_UNREAD : SITE_RULED_OUT;
}

static bool widens(const struct node *node, const struct operand *operand)
{
    return node->kind == NODE_COMPUTE && node->bits == 32 && node->input_bits == 16 &&
           node->op == (operand->is_float ? SpvOpFConvert : SpvOpUConvert);
}

/* Whether it is widened from 16 bits, for every caller. */
static bool is_widened(const struct solution *solution, uint32_t lane,
                       const struct operand *operand)
{
    const struct graph *graph = solution->graph;
    uint32_t nodes[MAX_LOOK_BACK] = {lane};
    unsigned count = 1;
    bool found = false;
    for (unsigned i = 0; i < count; i++) {
        const struct node *node = &graph->nodes.at[solution_source(solution, nodes[i])];
        node = node->kind == NODE_RESULT ? &graph->nodes.at[node->in[0]] : node;
        found |= widens(node, operand);
        if (widens(node, operand))
            continue;
        if (!node_is_merge(node) || node->kind == NODE_PHI)
            return false;
        FOR_EACH_JOIN(join, graph, node) {
            if (count == MAX_LOOK_BACK)
                return false;
            nodes[count++] = solution_reaches(solution, join->in[2]) ? join->in[1] : nodes[0];
        }
    }
    return found;
}

/* Whether it is an argument that some caller, but not every one, passes as zero. */
static bool is_sometimes_zero(const struct solution *solution, uint32_t lane)
{
    const struct graph *graph = solution->graph;
    const struct node *node = &graph->nodes.at[solution_source(solution, lane)];
    unsigned count = 0;
    if (node->kind == NODE_COMPUTE && node->op >= SpvOpConvertFToU && node->op <= SpvOpFConvert)
        node = &graph->nodes.at[solution_source(solution, node->in[0])];
    if (node->kind != NODE_PARAMETER)
        return false;
    FOR_EACH_JOIN(join, graph, node) {
        if (solution_reaches(solution, join->in[2]) && solution_equals(solution, join->in[1], 0))
            return true;
        if (++count == MAX_LOOK_BACK)
            break;
    }
    return false;
}

static bool picks_instruction(unsigned role)
{
    return role == ROLE_COMPONENT || role == ROLE_BIAS || role == ROLE_LOD ||
           (role >= ROLE_OFFSET && role < ROLE_SAMPLE);
}

static void read_operand(const struct gatherer *gatherer, unsigned role)
{
    struct facts *facts = gatherer->facts;
    const struct solution *solution = &gatherer->view->solution;
    struct operand *operand = &facts->op.access.operand[role];
    struct value value = graph_value(gatherer->graph, facts->op.operand[role]);
    const struct solution *generic = &gatherer->analysis->generic.solution;
    bool *specialized_width =
        role == ROLE_VALUE ? &facts->specialized_d16 : &facts->specialized_a16;
    for (unsigned i = 0; i < operand->count; i++) {
        uint32_t lane = value_lane(gatherer->graph, value, image_first_lane(&facts->op, role) + i);
        if (solution_is_constant(solution, lane)) {
            operand->constant |= (uint8_t)(1U << i);
            operand->value[i] = solution_value(solution, lane);
            facts->specialized |= picks_instruction(role) && !solution_is_constant(generic, lane);
            *specialized_width |= operand->bits > 16 && !solution_is_constant(generic, lane);
            continue;
        }
        if (gatherer->graph->has_widening && is_widened(solution, lane, operand)) {
            operand->widened |= (uint8_t)(1U << i);
            *specialized_width |= gatherer->graph->has_specs && !is_widened(generic, lane, operand);
        }
        if (picks_instruction(role) && is_sometimes_zero(solution, lane))
            facts->callers_differ = arena_format(
                facts->op.arena, "%s is zero for some, so it does not fold", image_role_name(role));
    }
}

static bool read_operands(const struct gatherer *gatherer)
{
    struct image_op *op = &gatherer->facts->op;
    const struct operand *component = &op->access.operand[ROLE_COMPONENT];
    uint32_t broken = gatherer->graph->sites[gatherer->index].broken_operand;
    if (broken)
        return image_fail(op, PROBLEM_MALFORMED,
                          "%%%u is used before it is defined, or rests on a malformed instruction",
                          broken);
    for (unsigned role = 0; role < ROLE_COUNT; role++)
        if (op->operand[role])
            read_operand(gatherer, role);
    if (component->count && (!component->constant || component->value[0] > 3))
        return image_fail(op, PROBLEM_MALFORMED, "its component must be a constant from 0 to 3");
    return true;
}

static void read_result(const struct gatherer *gatherer)
{
    struct facts *facts = gatherer->facts;
    struct access *access = &facts->op.access;
    const struct view *view = gatherer->view;
    unsigned lanes = lanes_with(gatherer, view, USE_ANY), texel = lanes >> access->sparse;
    /* The status alone needs some component, since dmask cannot be zero. */
    access->read = (uint8_t)(texel ? texel : lanes ? 1 : operand_all(&access->result));
    access->read_as_f16 =
        (uint8_t)(lanes_with(gatherer, view, USE_AS_HALF) >> access->sparse & texel);
    access->read_as_is = (uint8_t)(lanes_with(gatherer, view, USE_AS_IS) >> access->sparse & texel);
    access->result_unread = !access->result.count || (view->uses && !lanes);
    access->relaxed =
        access->result.count && module_flag(gatherer->graph->module, facts->op.inst[2], ID_RELAXED);

    facts->specialized_d16 |= facts->use == SITE_USED && gatherer->graph->has_narrowing &&
                              lanes_with(gatherer, view, USE_AS_IS) !=
                                  lanes_with(gatherer, &gatherer->analysis->generic, USE_AS_IS);

    bool has_dmask = access->action != ACCESS_GATHER || access->operand[ROLE_OFFSETS].count;
    facts->specialized |= has_dmask && facts->use == SITE_USED &&
                          lanes != lanes_with(gatherer, &gatherer->analysis->generic, USE_ANY);
    if (has_dmask && view->uses &&
        view->uses[gatherer->graph->sites[gatherer->index].inputs] & USE_CALLERS_DIFFER)
        facts->callers_differ = "some read fewer components, but all of them get the same dmask";
}

static bool read_stage(const struct gatherer *gatherer)
{
    struct facts *facts = gatherer->facts;
    struct access *access = &facts->op.access;
    unsigned stages = gatherer->analysis->stages[gatherer->site->function];
    access->has_derivatives = stages & STAGE_WITH_DERIVATIVES;
    access->implicit_gathers = stages & STAGE_FRAGMENT && gatherer->graph->module->gather_bias_lod;
    bool implicit = access->action == ACCESS_SAMPLE && !access->operand[ROLE_LOD].count &&
                    !access->operand[ROLE_DDX].count;
    if (implicit && access->has_derivatives && stages & STAGE_WITHOUT_DERIVATIVES)
        facts->callers_differ = "in the stages without derivatives it samples level 0 instead";
    if (access->action == ACCESS_QUERY_LOD && !access->has_derivatives)
        return image_fail(&facts->op, PROBLEM_UNSUPPORTED,
                          "it needs derivatives, which this stage does not have");
    return true;
}

static void read_descriptors(const struct gatherer *gatherer)
{
    struct facts *facts = gatherer->facts;
    struct access *access = &facts->op.access;
    const struct module *module = gatherer->graph->module;
    const struct resources *resources = &gatherer->analysis->resources;
    struct site_handles handles = resources->sites[gatherer->index];
    const struct nonuniform_handles *nonuniform = gatherer->analysis->divergence.nonuniform;
    /* For an atomic, this is the texel pointer. */
    bool decorated =
        module_flag(module, facts->op.inst[inst_first_operand(facts->op.inst)], ID_NONUNIFORM);
    access->nonuniform_image =
        handles.image.indexed && (decorated || (nonuniform && nonuniform[gatherer->index].image));
    access->nonuniform_sampler = access_has_sampler(access) && handles.sampler.indexed &&
                                 (decorated || (nonuniform && nonuniform[gatherer->index].sampler));
    facts->misplaced_nonuniform =
        (access->nonuniform_image || access->nonuniform_sampler) && !decorated;

    const struct resource_set *set = &resources->sets.at[handles.image.set];
    uint32_t coherent = 0;
    for (uint32_t i = 0; i < set->count; i++)
        coherent += module_flag(module, resources->shares.at[set->first + i].variable, ID_COHERENT);
    if (access->action != ACCESS_LOAD && access->action != ACCESS_STORE)
        return;
    if (coherent && coherent < set->count && !access->coherent)
        facts->callers_differ = "only some of the images are coherent";
    access->coherent |= coherent > 0;
}

static void read_neighbours(const struct gatherer *gatherer)
{
    struct facts *facts = gatherer->facts;
    const struct analysis *analysis = gatherer->analysis;
    const bool *branched = analysis->divergence.branched_in_loop;
    enum access_action action = facts->op.access.action;
    if (facts->use != SITE_USED || (action != ACCESS_SAMPLE && action != ACCESS_GATHER))
        return;
    facts->branched_in_loop = branched && branched[gatherer->site->block];
    uint32_t original = analysis->originals ? analysis->originals[gatherer->index] : NONE;
    const uint8_t *uses = gatherer->view->uses;
    if (original != NONE && (!uses || uses[gatherer->graph->sites[original].inputs] & USE_ANY))
        facts->original = original;
}

void facts_gather(struct facts *facts, const struct analysis *analysis, uint32_t index,
                  struct arena *arena)
{
    const struct module *module = analysis->graph.module;
    const struct site *site = &module->sites.at[index];
    struct gatherer gatherer = {facts, analysis, &analysis->graph, index, site, &analysis->chosen};
    memset(facts, 0, sizeof *facts);
    facts->use = find_use(&gatherer);
    if (facts->use == SITE_SPECIALIZED_OUT)
        gatherer.view = &analysis->variant;
    facts->frequency = frequency_in(gatherer.view, site);
    facts->frequency.runs = frequency_in(&analysis->chosen, site).runs;
    facts->variant_runs = frequency_in(&analysis->variant, site).runs;
    facts->specialized =
        facts->use == SITE_SPECIALIZED_OUT ||
        facts->frequency.runs.most != frequency_in(&analysis->generic, site).runs.most;
    facts->original = NONE;

    facts->op.module = module;
    facts->op.arena = arena;
    facts->op.inst = module->words + site->word;
    facts->op.texel_pointer = texel_pointer_of(&analysis->variant.solution, facts->op.inst);
    if (!image_decode(&facts->op) || !read_operands(&gatherer) || !read_stage(&gatherer))
        return;
    read_result(&gatherer);
    read_descriptors(&gatherer);
    read_neighbours(&gatherer);
}
