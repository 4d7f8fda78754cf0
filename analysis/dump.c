#include "analysis/dump.h"

#include <inttypes.h>
#include <string.h>

#include "analysis/program.h"

enum { COMMENT_COLUMN = 48 };

struct dumper {
    struct arena *arena;
    VECTOR(char) text;
    uint32_t line_start;
    const struct program *program;
    const struct graph *graph;
};

static const char *const kinds[] = {
    [NODE_UNDEFINED] = "undefined",
    [NODE_UNKNOWN] = "unknown",
    [NODE_CONSTANT] = "constant",
    [NODE_SPEC] = "spec",
    [NODE_VARIABLE] = "variable",
    [NODE_COMPONENT] = "component",
    [NODE_NONUNIFORM] = "nonuniform",
    [NODE_RESULT] = "result",
    [NODE_PHI] = "phi",
    [NODE_GLOBAL] = "global",
    [NODE_PARAMETER] = "parameter",
    [NODE_OUTPUT] = "output",
    [NODE_ACCESS_CHAIN] = "access_chain",
    [NODE_EDGE] = "edge",
    [NODE_COMPUTE] = "compute",
    [NODE_OPAQUE] = "opaque",
    [NODE_SELECT] = "select",
};

static const char *const origins[] = {
    [FROM_FORMULA] = "value",       [FROM_HANDLE] = "handle",
    [FROM_TEXEL] = "texel",         [FROM_TEXEL_POINTER] = "texel_pointer",
    [FROM_OTHER] = "unknown_value",
};

static void put(struct dumper *dumper, const char *format, ...) PRINTF_LIKE(2, 3);

static void put(struct dumper *dumper, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *piece = arena_vformat(dumper->arena, format, arguments);
    va_end(arguments);
    for (; *piece; piece++) {
        VECTOR_PUSH(dumper->arena, dumper->text, *piece);
        if (*piece == '\n')
            dumper->line_start = dumper->text.count;
    }
}

static void start_comment(struct dumper *dumper)
{
    uint32_t column = dumper->text.count - dumper->line_start;
    put(dumper, "%*s ;", column < COMMENT_COLUMN ? (int)(COMMENT_COLUMN - column) : 0, "");
}

static void put_count(struct dumper *dumper, uint64_t count)
{
    if (count == COUNT_UNKNOWN)
        put(dumper, " x?");
    else
        put(dumper, " x%" PRIu64, count);
}

/* Constants are written in place. */
static void put_operand(struct dumper *dumper, uint32_t index)
{
    const struct node *node = graph_node(dumper->graph, index);
    if (node->kind == NODE_CONSTANT)
        put(dumper, node_constant(node) < 256 ? " %" PRIu64 : " 0x%" PRIx64, node_constant(node));
    else if (node->kind <= NODE_UNKNOWN)
        put(dumper, " %s", kinds[node->kind]);
    else
        put(dumper, " n%u", index);
}

static void put_op(struct dumper *dumper, uint32_t op)
{
    static const char *const own_names[] = {"DotTerm", "Barrier", "Demote", "Reduction"};
    if (op >= OP_GLSL)
        put(dumper, " GLSL.%u", op - OP_GLSL);
    else if (op >= OP_OWN)
        put(dumper, " %s", own_names[op - OP_OWN]);
    else if (op != SpvOpNop)
        put(dumper, " %s", grammar_name(op) + (*grammar_name(op) ? strlen("Op") : 0));
}

static bool is_predicate(const struct graph *graph, const struct node *node)
{
    return node->kind == NODE_EDGE ||
           (node->kind == NODE_PHI &&
            node == graph_node(graph, graph->cfg.blocks.at[node->phi.block].predicate));
}

static void put_ways_in(struct dumper *dumper, const struct node *node)
{
    put(dumper, " entry to b%u", node->phi.block);
    const char *separator = ":";
    FOR_EACH_PHI_INPUT(input, dumper->graph, node) {
        put(dumper, "%s", separator);
        separator = " or";
        if (input->phi_input.predicate == UNKNOWN_NODE)
            put(dumper, " always");
        else
            put_operand(dumper, input->phi_input.predicate);
    }
}

static void put_phi(struct dumper *dumper, const struct node *node)
{
    put(dumper, " %s", kinds[node->kind]);
    if (node->kind == NODE_PHI)
        put(dumper, " b%u", node->phi.block);
    const char *separator = ":";
    FOR_EACH_PHI_INPUT(input, dumper->graph, node) {
        put(dumper, "%s", separator);
        separator = ",";
        put_operand(dumper, input->phi_input.value);
        put(dumper, " if");
        put_operand(dumper, input->phi_input.predicate);
    }
}

static void put_definition(struct dumper *dumper, const struct node *node)
{
    const struct module *module = dumper->graph->module;
    if (node_is_phi(node)) {
        if (is_predicate(dumper->graph, node))
            put_ways_in(dumper, node);
        else
            put_phi(dumper, node);
        return;
    }
    if (node->kind == NODE_COMPONENT)
        put(dumper, " %s[%u]", origins[node->component.origin], node->component.index);
    else if (node->kind != NODE_COMPUTE)
        put(dumper, " %s", kinds[node->kind]);
    if (node->kind == NODE_COMPUTE || node->kind == NODE_OPAQUE)
        put_op(dumper, node->op);
    for (unsigned i = 0; i < node_input_count(node) && node->inputs[i]; i++)
        put_operand(dumper, node->inputs[i]);
    if (node->kind == NODE_EDGE)
        put(dumper, node->edge.taken_if ? " is true" : " is false");
    if (node->kind == NODE_VARIABLE) {
        const char *name = module_text(module, module_note(module, node->variable.id)->name);
        put(dumper, " %%%u %s", node->variable.id, name ? name : "");
    }
}

static void put_node(struct dumper *dumper, uint32_t index)
{
    const struct view *view = &dumper->program->chosen;
    const struct node *node = graph_node(dumper->graph, index);
    if (node->kind <= NODE_CONSTANT || node->kind == NODE_PHI_INPUT)
        return;
    put(dumper, "  n%u =", index);
    put_definition(dumper, node);
    if (is_predicate(dumper->graph, node)) {
        start_comment(dumper);
        put(dumper, solution_reaches(&view->solution, index) ? " reached" : " not reached");
    } else if (solution_is_constant(&view->solution, index)) {
        start_comment(dumper);
        put(dumper, " = 0x%" PRIx64, solution_value(&view->solution, index));
    } else if (!solution_reaches(&view->solution, index)) {
        start_comment(dumper);
        put(dumper, " no value");
    } else if (view->demand && !(view->demand[index] & DEMAND_ANY)) {
        start_comment(dumper);
        put(dumper, " not demanded");
    }
    put(dumper, "\n");
}

static void put_block(struct dumper *dumper, uint32_t block)
{
    const struct cfg *cfg = &dumper->graph->cfg;
    put(dumper, "  b%u if", block);
    put_operand(dumper, cfg->blocks.at[block].predicate);
    FOR_EACH_OUT_EDGE(e, cfg, block) {
        put(dumper, "%s b%u", e == cfg->blocks.at[block].first_out ? ", then" : " or",
            cfg->edges.at[e].to);
    }
    start_comment(dumper);
    put_count(dumper, dumper->program->chosen.executions.blocks[block].runs.most);
    put(dumper, "\n");
}

static void put_function(struct dumper *dumper, uint32_t index)
{
    const struct graph *graph = dumper->graph;
    const struct graph_function *function = &graph->functions.at[index];
    const struct cfg_function *blocks = &graph->cfg.functions.at[index];
    const char *name =
        module_text(graph->module, graph->module->functions.at[function->source].name);
    put(dumper, "function %s", name ? name : "without a name");
    start_comment(dumper);
    put_count(dumper, dumper->program->chosen.executions.functions[index].runs.most);
    put(dumper, "\n");
    for (uint32_t n = function->predicate; n < function->end_node; n++)
        put_node(dumper, n);
    for (uint32_t i = 0; i < blocks->reached_blocks; i++)
        put_block(dumper, graph->cfg.order[blocks->first_block + i]);
}

static void put_site(struct dumper *dumper, uint32_t index)
{
    const struct graph_site *site = &dumper->graph->sites.at[index];
    const struct repeat *repeats = dumper->program->repeats;
    put(dumper, "site %u in b%u:", index, site->block);
    put(dumper, " %s n%u", grammar_name(inst_op(site_inst(dumper->graph, site))), site->inputs);
    if (repeats && repeats[index].original != NONE) {
        start_comment(dumper);
        put(dumper, " repeats site %u", repeats[index].original);
    }
    put(dumper, "\n");
}

static void put_program(struct dumper *dumper, const struct program *program, const char *title)
{
    const struct graph *graph = dumper->graph = &program->graph;
    dumper->program = program;
    put(dumper, "; %s: %u nodes\nglobals\n", title, graph->nodes.count);
    for (uint32_t n = 0; n < graph->global_count; n++)
        put_node(dumper, n);
    for (uint32_t f = 0; f < graph->functions.count; f++)
        put_function(dumper, f);
    for (uint32_t s = 0; s < graph->sites.count; s++)
        put_site(dumper, s);
    put(dumper, "effects");
    for (uint32_t e = 0; e < graph->effects.count; e++)
        put_operand(dumper, graph->effects.at[e].value);
    put(dumper, "\n");
}

const char *analysis_dump(const struct analysis *analysis, struct arena *arena)
{
    struct dumper dumper = {.arena = arena};
    put_program(&dumper, &analysis->written, "as written");
    if (analysis->expanded && analysis->expanded != &analysis->written)
        put_program(&dumper, analysis->expanded, "expanded");
    VECTOR_PUSH(arena, dumper.text, '\0');
    return dumper.text.at;
}
