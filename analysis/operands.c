#include "analysis/operands.h"

#include "spirv/image_checks.h"
#include "support/number.h"

/* How far to look behind an operand for its conversion, or for its callers' arguments. */
enum { MAX_LOOK_BACK = 32 };

/* The ways in which a 32-bit operand may be made from 16 bits, for the hardware to do instead. */
enum extension { FROM_HALF = 1, FROM_PACKED_HALF = 2, FROM_UNSIGNED = 4, FROM_SIGNED = 8 };

/* An address takes either kind of integer: a negative one is out of bounds both ways. */
static unsigned extensions_for(const struct graph *graph, const struct access *access,
                               unsigned role)
{
    const struct operand *operand = &access->operand[role];
    if (!graph->is_detailed)
        return operand->is_float ? FROM_HALF : FROM_UNSIGNED;
    if (operand->is_float)
        return FROM_HALF | FROM_PACKED_HALF;
    if (role != ROLE_VALUE)
        return FROM_UNSIGNED | FROM_SIGNED;
    return access->has_signed_texels ? FROM_SIGNED : FROM_UNSIGNED;
}

static unsigned extension_of(const struct graph *graph, const struct node *node)
{
    if (node_comes_from(node, FROM_FORMULA)) {
        const struct node *source = graph_node(graph, node->component.source);
        return source->kind == NODE_OPAQUE && source->op == GLSL_OP(UnpackHalf2x16)
                   ? FROM_PACKED_HALF
                   : 0;
    }
    if (node->kind != NODE_COMPUTE || node->bits != 32 || node->input_bits != 16)
        return 0;
    if (node->op == SpvOpFConvert)
        return FROM_HALF;
    return node->op == SpvOpUConvert ? FROM_UNSIGNED : node->op == SpvOpSConvert ? FROM_SIGNED : 0;
}

/* Of a truncation that is sign-extended again, a driver makes one 32-bit instruction. */
static bool is_round_trip(const struct solution *solution, uint32_t component)
{
    const struct node *wide = graph_node(solution->graph, solution_source(solution, component));
    if (!node_computes(wide, SpvOpSConvert))
        return false;
    const struct node *narrow =
        graph_node(solution->graph, solution_source(solution, wide->operand[0]));
    return (node_computes(narrow, SpvOpSConvert) || node_computes(narrow, SpvOpUConvert)) &&
           narrow->input_bits == 32;
}

/* Whether it is widened from 16 bits, for every caller that can run. */
static bool is_widened(const struct solution *solution, uint32_t component, unsigned extensions)
{
    const struct graph *graph = solution->graph;
    uint32_t nodes[MAX_LOOK_BACK] = {component};
    unsigned count = 1;
    bool found = false;
    for (unsigned i = 0; i < count; i++) {
        const struct node *node = graph_node(graph, solution_source(solution, nodes[i]));
        if (node->kind == NODE_RESULT)
            node = graph_node(graph, node->result.output);
        if (extension_of(graph, node) & extensions) {
            found = true;
            continue;
        }
        if (!node_is_phi(node) || node->kind == NODE_PHI)
            return false;
        unsigned seen = count;
        FOR_EACH_PHI_INPUT(input, graph, node) {
            if (seen++ == MAX_LOOK_BACK)
                return false;
            if (solution_reaches(solution, input->phi_input.predicate))
                nodes[count++] = input->phi_input.value;
        }
    }
    return found;
}

static bool is_narrow_constant(const struct operand *operand, uint64_t value, unsigned extensions)
{
    if (operand->is_float)
        return number_is_normal_half(value, operand->bits);
    int64_t whole = number_signed(value, operand->bits);
    return (extensions & FROM_UNSIGNED && value <= UINT16_MAX) ||
           (extensions & FROM_SIGNED && whole >= INT16_MIN && whole <= INT16_MAX);
}

/* Whether it is an argument that some caller, but not every one, passes as zero. */
static bool is_sometimes_zero(const struct solution *solution, uint32_t component)
{
    const struct graph *graph = solution->graph;
    const struct node *node = graph_node(graph, solution_source(solution, component));
    unsigned count = 0;
    if (node->kind == NODE_COMPUTE && node->op >= SpvOpConvertFToU && node->op <= SpvOpFConvert)
        node = graph_node(graph, solution_source(solution, node->operand[0]));
    if (node->kind != NODE_PARAMETER)
        return false;
    FOR_EACH_PHI_INPUT(input, graph, node) {
        if (solution_reaches(solution, input->phi_input.predicate) &&
            solution_equals(solution, input->phi_input.value, 0))
            return true;
        if (++count == MAX_LOOK_BACK)
            break;
    }
    return false;
}

static bool picks_instruction(const struct graph *graph, unsigned role, uint64_t value)
{
    return role == ROLE_COMPONENT || role == ROLE_BIAS || role == ROLE_LOD ||
           (role >= ROLE_OFFSET && role < ROLE_SAMPLE) ||
           (role == ROLE_VALUE && graph->is_detailed && !value);
}

struct reading {
    struct facts *facts;
    const struct graph *graph;
    const struct solution *solution, *generic;
    struct arena *arena;
};

static void read_component(const struct reading *reading, unsigned role, unsigned i, uint32_t node)
{
    struct facts *facts = reading->facts;
    const struct graph *graph = reading->graph;
    const struct solution *solution = reading->solution;
    struct operand *operand = &facts->access.operand[role];
    bool *specialized_width =
        role == ROLE_VALUE ? &facts->specialized_d16 : &facts->specialized_a16;
    unsigned extensions = extensions_for(graph, &facts->access, role);
    uint8_t bit = (uint8_t)(1U << i);
    uint64_t value = facts->values[role][i] = solution_value(solution, node);
    if (solution_is_constant(solution, node)) {
        bool rests_on_spec = !solution_is_constant(reading->generic, node);
        operand->constant |= bit;
        if (graph->is_detailed && is_narrow_constant(operand, value, extensions))
            operand->narrow |= bit;
        facts->specialized |= rests_on_spec && picks_instruction(graph, role, value);
        *specialized_width |= rests_on_spec && operand->bits > 16;
    } else if (graph->is_detailed && solution->state[node] == STATE_NONE &&
               solution_source(solution, node) == UNDEFINED_NODE) {
        operand->undefined |= bit;
        operand->narrow |= bit;
    } else if (graph->has_widening && is_widened(solution, node, extensions)) {
        operand->widened |= bit;
        *specialized_width |= graph->has_specs && !is_widened(reading->generic, node, extensions);
    }
    if (!(operand->constant & bit) && role != ROLE_VALUE && picks_instruction(graph, role, 0) &&
        is_sometimes_zero(solution, node))
        facts->callers_differ = arena_format(
            reading->arena, "%s is zero for some, so it does not fold", image_role_name(role));
}

static uint16_t find_equal_components(const struct solution *solution,
                                      const struct graph_site *site)
{
    unsigned count = site->signature->access.operand[ROLE_VALUE].count, equal = 0;
    for (unsigned i = 0; i < count; i++)
        for (unsigned j = 0; j < count; j++)
            if (solution_same_value(solution, site_operand(solution->graph, site, ROLE_VALUE, i),
                                    site_operand(solution->graph, site, ROLE_VALUE, j)))
                equal |= 1U << (4 * i + j);
    return (uint16_t)equal;
}

void read_operands(struct facts *facts, const struct program *program,
                   const struct solution *solution, const struct graph_site *site,
                   struct arena *arena)
{
    const struct graph *graph = &program->graph;
    struct reading reading = {facts, graph, solution, &program->generic.solution, arena};
    for (unsigned role = 0; role < ROLE_COUNT; role++) {
        if (!site->signature->first_operand[role])
            continue;
        struct operand *operand = &facts->access.operand[role];
        operand->value = facts->values[role];
        bool only_round_trips = true; /* 16-bit arithmetic on a vector keeps all of it 16-bit */
        for (unsigned i = 0; i < operand->count; i++) {
            uint32_t node = site_operand(graph, site, role, i);
            read_component(&reading, role, i, node);
            if (operand->widened >> i & 1)
                only_round_trips &= is_round_trip(solution, node);
        }
        if (only_round_trips)
            operand->widened = 0;
    }
    if (graph->is_detailed && facts->access.action == ACCESS_STORE)
        facts->access.equal_components = find_equal_components(solution, site);
}
