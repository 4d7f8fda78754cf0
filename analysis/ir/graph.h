/*
 * The module's data flow in SSA form, one scalar at a time. A SPIR-V value is a list of nodes, its
 * components, so copies, shuffles, composites and local variables leave no trace.
 *
 * Reachability is in the same graph. Each block and edge has a predicate: a node that has a value
 * only if it can be reached. A phi's input counts only while its predicate does.
 */
#ifndef ANALYSIS_IR_GRAPH_H
#define ANALYSIS_IR_GRAPH_H

#include "analysis/ir/cfg.h"
#include "analysis/ir/node.h"

enum definition_kind {
    DEFINES_NOTHING,
    DEFINES_TYPE,         /* first: its type_bits; count: its components, or 0 if too many */
    DEFINES_FOLDED_ARRAY, /* a type too: a long array, whose components stand for every element */
    DEFINES_PLACE,        /* a pointer into a variable that we follow; first: its place */
    DEFINES_FUNCTION,     /* first: its index */
    DEFINES_BROKEN,       /* it rests on a malformed instruction */
    DEFINES_RUN,          /* consecutive nodes */
    DEFINES_LIST,         /* first: an index into the graph's lists */
};

/* What an id stands for. */
struct value {
    uint32_t first;
    uint16_t count;
    uint8_t kind;
};

/* A value that is stored, branched on or otherwise needed whenever the predicate is reached. */
struct effect {
    uint32_t value, predicate;
};

/* A point in the order in which the graph was built: how many of each there were. */
struct position {
    uint32_t node, effect, site;
};

struct span {
    struct position begin, end;
};

enum root {
    ROOT_NONE,
    ROOT_ENTRY,
    ROOT_EXPORT,   /* of a library: it runs once, with arguments that we do not see */
    ROOT_INDIRECT, /* named by something other than a call: it runs any number of times */
};

/* These two have the same indices as their halves in the cfg. */
struct graph_function {
    uint32_t source;    /* the module's function */
    uint32_t predicate; /* its first node, if it has a body */
    uint32_t end_node;  /* one past its last */
    uint32_t first_parameter, parameter_count, first_output, output_count;
    struct span interface; /* what comes before its first block */
    uint32_t last_call;    /* to it, or NONE */
    enum root root;
    bool is_summary; /* in an expanded graph, it stands for several call paths */
    bool shared;     /* it has several callers, which each get result nodes of their own */
};

struct graph_call {
    uint32_t first_argument;  /* a phi input for each parameter node, in order */
    uint32_t first_result;    /* a node for each output node */
    uint32_t previous;        /* to the same function, or NONE */
    struct position position; /* not in an expanded graph */
};

/* An image operation, or in an expanded graph one copy of it. See site.h. */
struct graph_site {
    uint32_t source; /* the module's site */
    uint32_t block;
    uint32_t inputs; /* an opaque node over all that it reads; its result's nodes follow */
    uint32_t result_count;
    uint32_t first_operand;  /* in the lists */
    uint32_t record;         /* of an atomic; otherwise NONE */
    uint32_t broken_operand; /* an id, or 0 */
    uint32_t path;           /* the inlined calls that lead to it, or NONE */
    uint32_t unrolled_loops; /* around it */
    uint32_t iteration;      /* of the innermost of them */
    const struct signature *signature;
};

struct texel_pointer {
    uint32_t word, record;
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

struct graph {
    struct module *module;
    struct budget *budget;
    struct cfg cfg;

    VECTOR(struct node) nodes;
    uint32_t global_count; /* these nodes come before those of any function */
    index_vector lists;    /* of nodes */
    VECTOR(struct effect) effects;
    VECTOR(struct graph_function) functions;
    VECTOR(struct graph_call) calls;
    VECTOR(struct graph_site) sites; /* each comes after those that dominate it */
    VECTOR(struct texel_pointer) texel_pointers;
    VECTOR(struct call_path) paths;

    struct value *values; /* by id; NULL in an expanded graph */
    struct span *spans;   /* by block; only in a detailed graph that is not expanded */
    bool is_detailed;     /* see DETAIL_FULL */
    bool has_specs;
    bool has_summaries;               /* it is expanded, but for some function or loop */
    bool has_narrowing, has_widening; /* to and from 16 bits */
};

/* Takes module and budget, and adds the nodes that every graph starts with. */
void graph_start(struct graph *graph, uint32_t expected_nodes);

static inline const struct node *graph_node(const struct graph *graph, uint32_t index)
{
    return &graph->nodes.at[index];
}

static inline struct position graph_position(const struct graph *graph)
{
    return (struct position){graph->nodes.count, graph->effects.count, graph->sites.count};
}

/* Appends `count` nodes for the caller to fill in, and returns the index of the first. */
static inline uint32_t graph_extend(struct graph *graph, uint32_t count)
{
    budget_spend(graph->budget, count);
    VECTOR_RESERVE(graph->module->arena, graph->nodes, count);
    graph->nodes.count += count;
    return graph->nodes.count - count;
}

/*
 * Appends a node for the caller to complete where it is, which the benchmark shows to be quicker
 * than copying one in. The pointer holds until the next node is added.
 */
static inline struct node *graph_new(struct graph *graph, enum node_kind kind)
{
    uint32_t index = graph_extend(graph, 1);
    graph->nodes.at[index] = (struct node){.kind = kind & 31};
    return &graph->nodes.at[index];
}

static inline uint32_t graph_last(const struct graph *graph)
{
    return graph->nodes.count - 1;
}

/* What a NODE_COMPUTE does. */
struct computation {
    uint16_t op;
    uint8_t bits, input_bits;
    bool simplifies;
};

uint32_t graph_variable(struct graph *graph, uint32_t id);
uint32_t graph_result(struct graph *graph, uint32_t output, uint32_t call);
uint32_t graph_constant(struct graph *graph, enum node_kind kind, uint64_t value);
uint32_t graph_compute(struct graph *graph, struct computation what, uint32_t a, uint32_t b,
                       uint32_t c);
uint32_t graph_equals(struct graph *graph, uint32_t node, unsigned bits, uint64_t value);
uint32_t graph_select(struct graph *graph, uint32_t condition, uint32_t yes, uint32_t no);
uint32_t graph_edge(struct graph *graph, uint32_t edge, uint32_t predicate, uint32_t condition,
                    bool taken_if);
/* These two return the first of `count` consecutive nodes. `owner` is a block or a function. */
uint32_t graph_components(struct graph *graph, uint32_t source, enum component_origin origin,
                          uint32_t count);
uint32_t graph_phis(struct graph *graph, enum node_kind kind, uint32_t owner, uint32_t count);
void graph_add_phi_input(struct graph *graph, uint32_t phi, uint32_t value, uint32_t predicate,
                         bool back_edge);
/* Lets the phi that is a block's predicate be reached when the other predicate is. */
void graph_add_way_in(struct graph *graph, uint32_t phi, uint32_t predicate);
void graph_effect(struct graph *graph, uint32_t value, uint32_t predicate);
/* Appends nodes to the lists, and returns where they start. */
uint32_t graph_list(struct graph *graph, const uint32_t *nodes, uint32_t count);

/* Gathers any number of nodes under one NODE_OPAQUE. Start from {0}. */
struct dependence {
    uint32_t on[3];
    unsigned count;
};

uint32_t dependence_node(struct graph *graph, const struct dependence *dependence, uint32_t op);

static inline void dependence_add(struct graph *graph, struct dependence *dependence, uint32_t node)
{
    if (dependence->count == 3)
        *dependence = (struct dependence){{dependence_node(graph, dependence, SpvOpNop)}, 1};
    dependence->on[dependence->count++] = node;
}

/* No components for an id that is not a value. */
static inline struct value graph_value(const struct graph *graph, uint32_t id)
{
    bool is_value = id < graph->module->id_count && graph->values[id].kind >= DEFINES_RUN;
    return is_value ? graph->values[id] : (struct value){0};
}

static inline uint32_t value_component(const struct graph *graph, struct value value, uint32_t i)
{
    if (i >= value.count)
        return UNKNOWN_NODE;
    return value.kind == DEFINES_RUN ? value.first + i : graph->lists.at[value.first + i];
}

static inline uint32_t graph_component(const struct graph *graph, uint32_t id, uint32_t i)
{
    return value_component(graph, graph_value(graph, id), i);
}

/* The NODE_EDGE of one way out of a branch or a switch; NULL for a jump. */
static inline const struct node *graph_branch_edge(const struct graph *graph, uint32_t edge)
{
    const struct node *node = graph_node(graph, graph->cfg.edges.at[edge].predicate);
    return node->kind == NODE_EDGE && node->edge.index == edge ? node : NULL;
}

/* Gives the inputs of a phi that has just two, neither of them from a back edge. */
static inline bool phi_has_two_forward_inputs(const struct graph *graph, const struct node *phi,
                                              const struct node *inputs[2])
{
    inputs[0] = graph_node(graph, phi->phi.last_input);
    inputs[1] = graph_node(graph, inputs[0]->phi_input.previous);
    return inputs[0]->phi_input.previous && !inputs[1]->phi_input.previous &&
           !inputs[0]->back_edge && !inputs[1]->back_edge;
}

/* Latest first. The graph must not grow meanwhile. */
#define FOR_EACH_PHI_INPUT(input, graph, phi_node)                                                 \
    for (const struct node *(input) = graph_node(graph, (phi_node)->phi.last_input);               \
         (input) != (graph)->nodes.at; (input) = graph_node(graph, (input)->phi_input.previous))

#endif
