/*
 * The module's data flow, one scalar at a time. A SPIR-V value is a list of nodes, its lanes, so
 * copies, shuffles, composites and local variables leave no trace: only arithmetic and merges do.
 *
 * Control flow is in the same graph. A gate is a node that has a value if a block or an edge can be
 * reached, and each input of a merge counts only while its gate does.
 */
#ifndef ANALYSIS_IR_GRAPH_H
#define ANALYSIS_IR_GRAPH_H

#include <string.h>

#include "analysis/ir/cfg.h"

enum node_kind {
    /* No input. */
    NODE_UNDEFINED, /* any value that suits us */
    NODE_UNKNOWN,
    NODE_CONSTANT,
    NODE_SPEC,     /* a specialization constant, with the value chosen for it */
    NODE_VARIABLE, /* a pointer to memory, or a kernel's image; detail: its id */
    /* One input. */
    NODE_LANE,       /* one scalar of something larger; op: enum lane_origin; detail: which */
    NODE_NONUNIFORM, /* its input, decorated */
    NODE_RESULT,     /* of one call of a shared function; input: the output; detail: the call */
    /* Merges. The one input is the latest join. */
    NODE_PHI,       /* detail: its block */
    NODE_CELL,      /* all that is ever stored in a global variable */
    NODE_PARAMETER, /* detail: its function */
    NODE_OUTPUT,    /* returned, or left behind a pointer parameter; detail: its function */
    /* Two inputs. */
    NODE_PART, /* pointer, index */
    NODE_EDGE, /* its block's gate, condition; op: the value that opens it; detail: the edge */
    /* Up to three inputs. */
    NODE_COMPUTE, /* op on its inputs */
    NODE_MIX,     /* depends on its inputs, in a way that we do not work out */
    NODE_SELECT,  /* condition, if true, if false */
    NODE_JOIN,    /* the join before it, value, gate; op: whether it comes by a back edge */
};

enum lane_origin {
    LANE_OF_FORMULA, /* the same input gives the same value: arithmetic, or read-only memory */
    LANE_OF_HANDLE,  /* an image or sampler, loaded through the input */
    LANE_OF_TEXEL,
    LANE_OF_TEXEL_POINTER, /* detail: the id of the OpImageTexelPointer */
    LANE_OF_OTHER,
};

/* A node's op is a core opcode, or this plus a GLSL.std.450 one. */
enum { OP_GLSL = 1024, OP_LIMIT = 2048 };

struct node {
    unsigned kind : 5, op : 11, bits : 7, input_bits : 7;
    unsigned varies : 1; /* surely no constant */
    uint32_t in[3];      /* what the kind leaves of them holds a constant's value, or a detail */
};

/* The nodes that every graph starts with. */
enum { NO_NODE, UNDEFINED_NODE, UNKNOWN_NODE, TRUE_NODE };

enum value_form {
    FORM_NONE,
    FORM_TYPE,         /* first: its type_bits; count: its lanes, or 0 if too many to follow */
    FORM_FOLDED_ARRAY, /* a type too: a long array, whose lanes stand for every element */
    FORM_PLACE,        /* a pointer into a variable that we follow; first: its place */
    FORM_FUNCTION,     /* first: its index */
    FORM_BROKEN,       /* it rests on a malformed instruction */
    FORM_RUN,          /* consecutive nodes */
    FORM_LIST,         /* first: an index into the graph's lanes */
};

/* What an id stands for. */
struct value {
    uint32_t first;
    uint16_t count;
    uint8_t form;
};

/* A value that has an effect whenever its gate is reached. */
struct sink {
    uint32_t value, gate;
};

enum root {
    ROOT_NONE,
    ROOT_ENTRY,
    ROOT_EXPORT,   /* of a library: it runs once, with arguments that we do not see */
    ROOT_INDIRECT, /* named by something other than a call: it runs any number of times */
};

struct graph_function {
    uint32_t gate; /* its first node, if it has a body */
    uint32_t first_parameter, parameter_count, first_output, output_count;
    uint32_t last_call; /* to it, or NONE */
    enum root root;
    bool shared; /* it has several callers, which each get result nodes of their own */
};

struct graph_call {
    uint32_t first_join;   /* one for each parameter node, in order */
    uint32_t first_result; /* one for each output node, if the callee is shared */
    uint32_t previous;     /* to the same function, or NONE */
};

struct graph_site {
    uint32_t inputs;         /* a mix of all that it reads; its result's lanes come right after */
    uint32_t broken_operand; /* an id, or 0 */
};

struct graph {
    struct module *module;
    const struct cfg *cfg;
    struct budget *budget;

    VECTOR(struct node) nodes;
    uint32_t global_count; /* these nodes come first; then each function's, callees first */
    index_vector lanes;
    VECTOR(struct sink) sinks;
    struct value *values; /* by id */
    uint32_t *block_gates, *edge_gates;
    struct graph_function *functions;
    struct graph_call *calls;
    struct graph_site *sites;
    index_vector site_order; /* a site comes after those that dominate it */
    bool has_specs;
    bool has_narrowing, has_widening; /* to and from 16 bits */
};

/* Takes module, cfg and budget, and sets up the rest. */
void graph_start(struct graph *graph);

/* Appends `count` nodes for the caller to fill in, and returns the index of the first. */
static inline uint32_t graph_extend(struct graph *graph, uint32_t count)
{
    budget_spend(graph->budget, count);
    VECTOR_RESERVE(graph->module->arena, graph->nodes, count);
    graph->nodes.count += count;
    return graph->nodes.count - count;
}

/* As `*to = node`, for which gcc puts the bit fields together in memory, and stalls on them. */
static inline void node_set(struct node *to, struct node node)
{
    uint32_t fields = (uint32_t)(node.kind | node.op << 5 | node.bits << 16 |
                                 node.input_bits << 23 | node.varies << 30);
    memcpy(to, &fields, sizeof fields);
    to->in[0] = node.in[0], to->in[1] = node.in[1], to->in[2] = node.in[2];
}

static inline uint32_t graph_add(struct graph *graph, struct node node)
{
    uint32_t index = graph_extend(graph, 1);
    node_set(&graph->nodes.at[index], node);
    return index;
}

/* What a NODE_COMPUTE does. Unlike a node's bit fields, it is quick to make and to pass. */
struct computation {
    uint16_t op;
    uint8_t bits, input_bits;
};

uint32_t graph_constant(struct graph *graph, enum node_kind kind, uint64_t value);
uint32_t graph_compute(struct graph *graph, struct computation what, uint32_t a, uint32_t b,
                       uint32_t c);
uint32_t graph_equals(struct graph *graph, uint32_t node, unsigned bits, uint64_t value);
uint32_t graph_select(struct graph *graph, uint32_t condition, uint32_t yes, uint32_t no);
/* These return the first of `count` consecutive nodes. */
uint32_t graph_lanes(struct graph *graph, uint32_t input, enum lane_origin origin, uint32_t count);
uint32_t graph_merges(struct graph *graph, enum node_kind kind, uint32_t detail, uint32_t count);
void graph_join(struct graph *graph, uint32_t merge, uint32_t value, uint32_t gate, bool back);
void graph_sink(struct graph *graph, uint32_t value, uint32_t gate);

/* Gathers any number of inputs into one NODE_MIX. Start from {0}. */
struct mixer {
    uint32_t in[3];
    unsigned count;
};

uint32_t mixer_finish(struct graph *graph, const struct mixer *mixer, uint32_t op);

static inline void mixer_add(struct graph *graph, struct mixer *mixer, uint32_t node)
{
    if (mixer->count == 3)
        *mixer = (struct mixer){{mixer_finish(graph, mixer, SpvOpNop)}, 1};
    mixer->in[mixer->count++] = node;
}

static inline unsigned node_input_count(const struct node *node)
{
    return node->kind >= NODE_COMPUTE ? 3 : node->kind >= NODE_PART ? 2 : node->kind >= NODE_LANE;
}

static inline bool node_is_merge(const struct node *node)
{
    return node->kind >= NODE_PHI && node->kind <= NODE_OUTPUT;
}

static inline uint32_t node_detail(const struct node *node)
{
    return node->in[2];
}

static inline uint64_t node_constant(const struct node *node)
{
    return (uint64_t)node->in[2] << 32 | node->in[1];
}

static inline bool node_narrows_to_half(const struct node *node)
{
    return node->kind == NODE_COMPUTE && node->op == SpvOpFConvert && node->bits == 16 &&
           node->input_bits == 32;
}

/* No lanes for an id that is not a value. */
static inline struct value graph_value(const struct graph *graph, uint32_t id)
{
    return id < graph->module->id_count && graph->values[id].form >= FORM_RUN ? graph->values[id]
                                                                              : (struct value){0};
}

static inline uint32_t value_lane(const struct graph *graph, struct value value, uint32_t lane)
{
    if (lane >= value.count)
        return UNKNOWN_NODE;
    return value.form == FORM_RUN ? value.first + lane : graph->lanes.at[value.first + lane];
}

static inline uint32_t graph_lane(const struct graph *graph, uint32_t id, uint32_t lane)
{
    return value_lane(graph, graph_value(graph, id), lane);
}

#define FOR_EACH_JOIN(join, graph, merge)                                                          \
    for (const struct node *(join) = &(graph)->nodes.at[(merge)->in[0]];                           \
         (join) != (graph)->nodes.at; (join) = &(graph)->nodes.at[(join)->in[0]])

#endif
