/* Prints a module's graph, with what the passes found. architecture.md explains the text. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/passes.h"

enum { COMMENT_COLUMN = 48 };

struct dumper {
    struct arena *arena;
    int column;
    const struct analysis *analysis;
    const struct graph *graph;
    bool *is_named;         /* by node: the text refers to it */
    index_vector undefined; /* those that have no line yet */
};

#define put(dumper, ...) ((dumper)->column += printf(__VA_ARGS__))

static void end_line(struct dumper *dumper)
{
    putchar('\n');
    dumper->column = 0;
}

static void start_comment(struct dumper *dumper)
{
    printf("%*s ;", dumper->column < COMMENT_COLUMN ? COMMENT_COLUMN - dumper->column : 0, "");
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
    if (node->kind == NODE_CONSTANT) {
        put(dumper, node_value(node) < 256 ? " %" PRIu64 : " 0x%" PRIx64, node_value(node));
    } else if (index == UNDEFINED_NODE) {
        put(dumper, " undefined");
    } else if (index) {
        put(dumper, " n%u", index);
        if (!dumper->is_named[index])
            VECTOR_PUSH(dumper->arena, dumper->undefined, index);
        dumper->is_named[index] = true;
    }
}

static void put_op(struct dumper *dumper, uint32_t op)
{
    static const char *const own_names[] = {"DotTerm", "Barrier", "OutlinedCall", "TexelPointer"};
    if (op >= OP_GLSL)
        put(dumper, " GLSL.%u", op - OP_GLSL);
    else if (op >= OP_SUBGROUP)
        put(dumper, " Subgroup.%u", op - OP_SUBGROUP);
    else if (op >= OP_OWN)
        put(dumper, " %s", own_names[op - OP_OWN]);
    else if (op != SpvOpNop)
        put(dumper, " %s", grammar_name(op) + (*grammar_name(op) ? strlen("Op") : 0));
}

static void put_definition(struct dumper *dumper, const struct node *node)
{
    static const char *const kinds[] = {[NODE_UNKNOWN] = " unknown",
                                        [NODE_SPEC] = " specialized",
                                        [NODE_COMPUTE] = "",
                                        [NODE_NONUNIFORM] = " nonuniform",
                                        [NODE_OPAQUE] = " opaque",
                                        [NODE_SELECT] = " select",
                                        [NODE_ACCESS_CHAIN] = " access_chain"};
    static const char *const origins[] = {
        [FROM_FORMULA] = "part", [FROM_MEMORY] = "load", [FROM_HANDLE] = "handle"};
    const struct module *module = dumper->graph->module;
    if (node->kind == NODE_VARIABLE) {
        const char *name = module_name(module, node->variable.id);
        put(dumper, " variable %%%u %s", node->variable.id, name ? name : "");
    } else if (node->kind == NODE_TEXEL) {
        put(dumper, " texel[%u] of site %u", node->texel.index, node->texel.site);
    } else if (node->kind == NODE_PHI) {
        put(dumper, " phi in b%u:", node->block);
        FOR_EACH_INPUT(input, dumper->graph, node) {
            put_operand(dumper, *input.at);
            put(dumper, " from b%u", dumper->graph->cfg.edges.at[phi_edge(node, input)].from);
        }
    } else if (node->kind == NODE_COMPONENT) {
        put(dumper, " %s[%u]", origins[node->op], node->component.index);
    } else {
        put(dumper, "%s", kinds[node->kind]);
        put_op(dumper, node->op);
    }
    for (unsigned i = 0; i < node_input_count(node); i++)
        put_operand(dumper, node->operand[i]);
}

/* Those that the lines so far name, and those that they name in turn. */
static void put_nodes(struct dumper *dumper)
{
    for (uint32_t i = 0; i < dumper->undefined.count; i++) {
        put(dumper, "    n%u =", dumper->undefined.at[i]);
        put_definition(dumper, graph_node(dumper->graph, dumper->undefined.at[i]));
        end_line(dumper);
    }
    dumper->undefined.count = 0;
}

static void put_site(struct dumper *dumper, uint32_t index)
{
    const struct analysis *analysis = dumper->analysis;
    const struct site *site = &dumper->graph->sites.at[index];
    put(dumper, "  site %u in b%u: %s", index, site->block,
        grammar_name(inst_op(site_inst(dumper->graph, site))));
    for (unsigned i = 0; i < site->signature->operand_count; i++)
        put_operand(dumper, site_operands(dumper->graph, site)[i]);
    start_comment(dumper);
    if (analysis->sites[index].original != index)
        put(dumper, " repeats site %u,", analysis->sites[index].original);
    put(dumper, " read 0x%x", analysis->chosen.demand[index].read);
    end_line(dumper);
    put_nodes(dumper);
}

static void put_block(struct dumper *dumper, uint32_t block)
{
    const struct cfg *cfg = &dumper->graph->cfg;
    put(dumper, "  b%u", block);
    FOR_EACH_OUT_EDGE(e, cfg, block) {
        const struct edge *edge = &cfg->edges.at[e];
        put(dumper, ", to b%u%s", edge->to,
            !edge->condition ? ""
            : edge->taken_if ? " if"
                             : " unless");
        put_operand(dumper, edge->condition);
    }
    start_comment(dumper);
    put_count(dumper, dumper->analysis->chosen.blocks[block].runs.most);
    end_line(dumper);
    put_nodes(dumper);
}

static void put_graph(const struct analysis *analysis, struct arena *arena)
{
    const struct graph *graph = analysis->chosen.graph;
    struct dumper dumper = {.arena = arena,
                            .analysis = analysis,
                            .graph = graph,
                            .is_named = ARENA_ZEROED(arena, bool, graph->nodes->all.count)};
    puts("blocks");
    for (uint32_t rank = 0; rank < graph->cfg.reached; rank++)
        put_block(&dumper, graph->cfg.order[rank]);
    puts("sites");
    for (uint32_t s = 0; s < graph->sites.count; s++)
        if (site_is_reached(graph, &graph->sites.at[s]))
            put_site(&dumper, s);
    puts("effects");
    for (uint32_t e = 0; e < graph->events.count; e++) {
        const struct event *event = &graph->events.at[e];
        if (event->kind != EVENT_EFFECT || !cfg_reaches(&graph->cfg, event->block))
            continue;
        put(&dumper, "  in b%u:", event->block);
        put_operand(&dumper, event->node);
        end_line(&dumper);
        put_nodes(&dumper);
    }
}

static int dump(const void *bytes, size_t size)
{
    static struct arena arena, scratch;
    static jmp_buf on_failure;
    arena.on_failure = scratch.on_failure = &on_failure;
    if (setjmp(on_failure)) {
        fputs("dump-graph: out of memory\n", stderr);
        return EXIT_FAILURE;
    }
    struct analysis_options options = {0};
    struct analysis_result result = analyse(&arena, &scratch, bytes, size, &options);
    if (result.problem.kind)
        fprintf(stderr, "dump-graph: %s\n", result.problem.text);
    if (!result.analysis)
        return EXIT_FAILURE;
    put_graph(result.analysis, &scratch);
    return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    static uint32_t words[MODULE_MAX_SIZE / sizeof(uint32_t)];
    if (argc == 1)
        return dump(words, fread(words, 1, sizeof words, stdin));
    fprintf(stderr, "usage: %s <MODULE.spv\n", *argv);
    return EXIT_FAILURE;
}
