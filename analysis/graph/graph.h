/*
 * What a driver compiles: the module with its calls inlined and its short loops unrolled, in SSA
 * form, one scalar at a time. Copies, shuffles, composites and local variables leave no trace.
 *
 * A block that no path leads to is none of the shader's, and neither is what lies in it.
 */
#ifndef ANALYSIS_GRAPH_GRAPH_H
#define ANALYSIS_GRAPH_GRAPH_H

#include "analysis/graph/cfg.h"
#include "analysis/graph/nodes.h"
#include "spirv/image.h"

enum { MAX_COMPONENTS = 1024 };

/* How a type lies in scalars, its components. */
struct layout {
    uint16_t count; /* 0 if it has none, or too many */
    uint8_t bits;   /* of a number, or of those in a vector or matrix; else 0 */
    bool is_folded; /* a long array: one element's components stand for all */
};

/* A site's operands start with its two descriptors. Each role's components follow. */
enum { IMAGE_OPERAND, SAMPLER_OPERAND, DESCRIPTOR_OPERANDS };

/* What the instruction's words and types say. All instances of an operation share one. */
struct signature {
    struct access access;   /* a store's texel is cut to its format */
    struct problem problem; /* with one, the site has only its descriptors */
    uint32_t mask;          /* of image operands */
    bool has_shape;
    uint8_t written_texel_count;
    uint8_t operand_count;
    uint8_t first_operand[ROLE_COUNT];
};

/* Where a copy of some code is, in the terms of the source. */
struct context {
    uint32_t path;      /* the inlined calls that lead to it, or NONE */
    uint32_t visit;     /* of the innermost loop around it, or NONE */
    uint32_t iteration; /* of that loop, if it is unrolled */
    /* Each iteration has its own copy of `x; break;`, but only one can run. They have one key. */
    uint32_t exclusive_key;
    bool is_callers_loop; /* whether that loop is in another function */
    bool under_branch;
};

/* One instance of an image operation. */
struct site {
    const struct signature *signature;
    uint32_t source; /* the module's site */
    uint32_t block;
    uint32_t first_operand;
    uint32_t first_result, result_count; /* nodes */
    uint32_t broken_operand;             /* an id, or 0 */
    bool is_effect;                      /* it runs whether or not its result is read */
    struct context context;
    uint32_t coordinate_blocks[3]; /* where each is computed; 0 for a constant or a plain load */
};

enum event_kind {
    EVENT_EFFECT,  /* `node` is stored or output, and so is needed whenever its block runs */
    EVENT_BARRIER, /* other invocations' writes may be seen after it */
    EVENT_DEMOTE,
    EVENT_DERIVATIVE, /* `node` takes it; `detail` is the block that computes its operand */
    /* It matters how often these run. */
    EVENT_CALL,          /* of an outlined function, which is the `detail` */
    EVENT_BUFFER_READ,   /* of what cannot change, at an address `node` that is no constant */
    EVENT_BUFFER_ACCESS, /* likewise any other load, a store or an atomic */
};

/* Something else that happens in a block, and that some pass needs to know. */
struct event {
    enum event_kind kind;
    uint32_t block, node, detail;
    uint32_t sites_before;
};

enum root_kind {
    ROOT_NONE,
    ROOT_ENTRY,    /* or a library's export: it runs once */
    ROOT_INDIRECT, /* named by something other than a call: it runs any number of times */
    ROOT_OUTLINED, /* it stands for all the calls of its function that were not inlined */
};

enum stage_trait {
    STAGE_WITH_DERIVATIVES = 1,
    STAGE_WITHOUT_DERIVATIVES = 2,
    STAGE_FRAGMENT = 4,
};

/* These have the same indices as the cfg's roots. Callers come first. */
struct root {
    enum root_kind kind;
    uint32_t function;
    unsigned stages; /* the traits of those that run it */
};

/* A longer path is told by that many calls at each end, lest the output grow quadratically. */
enum { PATH_END_CALLS = 16 };

/* An inlined call, with those that lead to it. Equal paths have the same index. */
struct call_path {
    uint32_t outer; /* or NONE */
    uint32_t call;  /* the module's */
    uint32_t length;
    uint32_t start; /* the path of its first PATH_END_CALLS calls */
};

/* One time that the walk came to a loop of the source. */
struct loop_visit {
    uint32_t outer;     /* or NONE */
    bool is_callers;    /* whether that one is in another function */
    bool repeats;       /* control can come back to its start */
    bool unrolled;      /* else it is a loop of the graph, if it repeats */
    bool too_large;     /* it, or a loop around it, is rolled for want of room */
    bool rests_on_spec; /* a specialization constant set the number of its copies */
    /* The loops that repeat, from this one outwards: all, its function's, and those unrolled. */
    uint32_t depth, function_depth, unrolled_depth;
};

struct graph {
    struct module *module;
    struct nodes *nodes;    /* a graph's views share them */
    struct layout *layouts; /* by id, and all zero for what is no type */
    uint32_t most_components;
    struct cfg cfg;

    VECTOR(struct site) sites; /* each comes after those that dominate it */
    index_vector operands;     /* of the sites */
    VECTOR(struct event) events;
    index_vector workgroups; /* three nodes for each entry point: its axes */

    VECTOR(struct root) roots;
    VECTOR(struct call_path) paths;
    VECTOR(struct loop_visit) visits;
    bool *called;      /* by function: a chain of calls leads to it from outside */
    unsigned stages;   /* of all the roots */
    bool is_coarse;    /* there was no room to follow variables */
    bool has_outlined; /* in this walk or an earlier one: the function's globals stay memory */
    bool is_limited;   /* it has, or some loop is kept rolled */
};

void graph_lay_out_types(struct graph *graph);

static inline struct layout graph_layout(const struct graph *graph, uint32_t type)
{
    return graph->layouts[type < graph->module->id_count ? type : 0];
}

static inline const struct node *graph_node(const struct graph *graph, uint32_t index)
{
    return node_at(graph->nodes, index);
}

static inline bool graph_is_constant(const struct graph *graph, uint32_t index)
{
    return graph_node(graph, index)->kind == NODE_CONSTANT;
}

static inline bool graph_equals(const struct graph *graph, uint32_t index, uint64_t value)
{
    return graph_is_constant(graph, index) && node_value(graph_node(graph, index)) == value;
}

/* 0 unless the node is constant. */
static inline uint64_t graph_value(const struct graph *graph, uint32_t index)
{
    return graph_is_constant(graph, index) ? node_value(graph_node(graph, index)) : 0;
}

/* The same value, without a NonUniform decoration. */
static inline uint32_t graph_plain(const struct graph *graph, uint32_t index)
{
    const struct node *node = graph_node(graph, index);
    return node->kind == NODE_NONUNIFORM ? node->operand[0] : index;
}

static inline bool graph_is_loop_phi(const struct graph *graph, const struct node *node)
{
    return node->kind == NODE_PHI && cfg_heads_loop(&graph->cfg, node->block);
}

static inline const uint32_t *site_inst(const struct graph *graph, const struct site *site)
{
    return graph->module->words + graph->module->sites.at[site->source].word;
}

static inline bool site_is_sound(const struct site *site)
{
    return !site->signature->problem.kind && !site->broken_operand;
}

static inline bool site_is_reached(const struct graph *graph, const struct site *site)
{
    return cfg_reaches(&graph->cfg, site->block);
}

static inline const uint32_t *site_operands(const struct graph *graph, const struct site *site)
{
    return graph->operands.at + site->first_operand;
}

/* NO_NODE if it has no such operand, or one that the opcode implies. */
static inline uint32_t site_operand(const struct graph *graph, const struct site *site,
                                    unsigned role, unsigned component)
{
    unsigned first = site->signature->first_operand[role];
    return first ? site_operands(graph, site)[first + component] : NO_NODE;
}

struct inputs {
    const uint32_t *at, *end;
};

/* All that a node is computed from, of which some may be NO_NODE. A texel's are its site's. */
static inline struct inputs graph_inputs(const struct graph *graph, const struct node *node)
{
    if (node->kind == NODE_PHI) {
        const uint32_t *values = graph->nodes->phi_lists.at + node->phi.values;
        return (struct inputs){values, values + node->phi.count};
    }
    if (node->kind != NODE_TEXEL)
        return (struct inputs){node->operand, node->operand + node_input_count(node)};
    const struct site *site = &graph->sites.at[node->texel.site];
    const uint32_t *operands = site_operands(graph, site);
    return (struct inputs){operands, operands + site->signature->operand_count};
}

/* No node may be made meanwhile. */
#define FOR_EACH_INPUT(input, graph, node)                                                         \
    for (struct inputs input = graph_inputs(graph, node); (input).at < (input).end; (input).at++)

/* The edge that brings one of a phi's inputs. */
static inline uint32_t phi_edge(const struct node *phi, struct inputs input)
{
    return input.at[(ptrdiff_t)phi->phi.edges - (ptrdiff_t)phi->phi.values];
}

/* All zero outside any loop. */
static inline struct loop_visit graph_visit(const struct graph *graph, uint32_t index)
{
    return index == NONE ? (struct loop_visit){0} : graph->visits.at[index];
}

static inline unsigned site_stages(const struct graph *graph, const struct site *site)
{
    uint32_t root = graph->cfg.blocks.at[site->block].root;
    return root == NONE || !graph->roots.at[root].stages ? graph->stages
                                                         : graph->roots.at[root].stages;
}

#endif
