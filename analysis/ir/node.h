/* A node of the graph: one scalar, or one fact about control flow. */
#ifndef ANALYSIS_IR_NODE_H
#define ANALYSIS_IR_NODE_H

#include <spirv/unified1/GLSL.std.450.h>

#include "spirv/grammar.h"

/* In the order of their input counts. The member of struct node that each kind uses is named. */
enum node_kind {
    /* No input. */
    NODE_UNDEFINED, /* any value that suits us */
    NODE_UNKNOWN,
    NODE_CONSTANT, /* constant */
    NODE_SPEC,     /* constant: the value chosen for a specialization constant */
    NODE_VARIABLE, /* variable: a pointer to memory, or a kernel's image */
    /* One input. */
    NODE_COMPONENT,  /* component: one scalar of something larger */
    NODE_NONUNIFORM, /* nonuniform: its input, decorated */
    NODE_RESULT,     /* result: an output of a shared function, for one call */
    /* Phis. Their one input is the head of a list of NODE_PHI_INPUT. */
    NODE_PHI,       /* phi, with block */
    NODE_GLOBAL,    /* phi: all that is ever stored in a global variable */
    NODE_PARAMETER, /* phi, with function */
    NODE_OUTPUT,    /* phi, with function: returned, or left behind a pointer parameter */
    /* Two inputs. */
    NODE_ACCESS_CHAIN, /* access_chain */
    NODE_EDGE,         /* edge: the predicate of one way out of a branch */
    /* Up to three inputs. */
    NODE_COMPUTE,   /* operand: `op` on them */
    NODE_OPAQUE,    /* operand: depends on them, in a way that we do not work out */
    NODE_SELECT,    /* select */
    NODE_PHI_INPUT, /* phi_input */
};

enum component_origin {
    FROM_FORMULA, /* the same source gives the same value: arithmetic, or read-only memory */
    FROM_HANDLE,  /* an image or sampler, loaded through the source */
    FROM_TEXEL,
    FROM_TEXEL_POINTER, /* its index is one of the graph's texel pointers */
    FROM_OTHER,
};

/* A node's op is a core opcode, one of these, or GLSL_OP of a GLSL.std.450 name. */
enum {
    OP_OWN = 500,
    OP_DOT_TERM = OP_OWN, /* a * b + c, in a sum whose order and rounding the driver chooses */
    OP_BARRIER,           /* an instruction that may write memory, or let others' writes be seen */
    OP_DEMOTE,            /* a discard that goes on as a helper lane */
    OP_REDUCTION,         /* a subgroup operation that gives every lane the same total */
    OP_GLSL = 512,
    OP_LIMIT = 1024,
};

#define GLSL_OP(name) (OP_GLSL + GLSLstd450##name)

struct node {
    unsigned kind : 5;
    /* Of NODE_COMPUTE: what it does, and its result's and first operand's width. */
    unsigned op : 10, bits : 7, input_bits : 7;
    unsigned simplifies : 1; /* identities such as x * 0 = 0 may be applied to it */
    unsigned back_edge : 1;  /* of NODE_PHI_INPUT: it comes from the loop's last iteration */
    unsigned varies : 1;     /* surely no constant */
    union {
        uint32_t inputs[3];  /* of any kind, up to node_input_count */
        uint32_t operand[3]; /* NO_NODE past the last */
        struct {
            uint32_t low, high;
        } constant;
        struct {
            uint32_t id;
        } variable;
        struct {
            uint32_t source, index, origin;
        } component;
        struct {
            uint32_t value;
        } nonuniform;
        struct {
            uint32_t output, call;
        } result;
        struct {
            uint32_t last_input;
            union {
                uint32_t block, function;
            };
        } phi;
        struct {
            uint32_t base, index;
        } access_chain;
        struct {
            uint32_t predicate, condition; /* of its block, and of the branch */
            unsigned index : 31, taken_if : 1;
        } edge;
        struct {
            uint32_t condition, if_true, if_false;
        } select;
        struct {
            uint32_t previous, value, predicate; /* it counts only if the predicate is reached */
        } phi_input;
    };
};

_Static_assert(sizeof(struct node) == 16, "most of the analysis's memory is nodes");

/* The nodes that every graph starts with. */
enum { NO_NODE, UNDEFINED_NODE, UNKNOWN_NODE, TRUE_NODE, FIRST_FREE_NODE };

static inline unsigned node_input_count(const struct node *node)
{
    if (node->kind >= NODE_COMPUTE)
        return 3;
    return node->kind >= NODE_ACCESS_CHAIN ? 2 : node->kind >= NODE_COMPONENT;
}

/* What a component, an access chain or a decoration is taken from. */
static inline uint32_t node_base(const struct node *node)
{
    return node->inputs[0];
}

static inline bool node_is_phi(const struct node *node)
{
    return node->kind >= NODE_PHI && node->kind <= NODE_OUTPUT;
}

static inline bool node_computes(const struct node *node, uint32_t op)
{
    return node->kind == NODE_COMPUTE && node->op == op;
}

static inline bool node_comes_from(const struct node *node, enum component_origin origin)
{
    return node->kind == NODE_COMPONENT && node->component.origin == (uint32_t)origin;
}

static inline uint64_t node_constant(const struct node *node)
{
    return (uint64_t)node->constant.high << 32 | node->constant.low;
}

static inline bool node_narrows_to_half(const struct node *node)
{
    return node_computes(node, SpvOpFConvert) && node->bits == 16 && node->input_bits == 32;
}

#endif
