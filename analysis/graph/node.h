/* A node of the graph: one scalar. */
#ifndef ANALYSIS_GRAPH_NODE_H
#define ANALYSIS_GRAPH_NODE_H

#include <spirv/unified1/GLSL.std.450.h>

#include "spirv/grammar.h"

/* In the order of their input counts. The member of struct node that each kind uses is named. */
enum node_kind {
    /* No input. */
    NODE_UNDEFINED, /* any value that suits us */
    NODE_UNKNOWN,
    NODE_VARIABLE, /* variable: a pointer to memory, or a kernel's image */
    NODE_KEY,      /* no value: see node_key */
    NODE_TEXEL,    /* texel: a component of an image operation's result */
    NODE_PHI,      /* phi: its inputs are in a list of their own */
    NODE_CONSTANT, /* constant */
    NODE_SPEC,     /* constant: what the chosen specialization makes it */
    /* One input. */
    NODE_COMPONENT,  /* component: one scalar of something larger; `op` is its origin */
    NODE_NONUNIFORM, /* operand: its input, decorated */
    /* Up to three inputs. */
    NODE_ACCESS_CHAIN, /* access_chain */
    NODE_COMPUTE,      /* operand: `op` on them */
    NODE_OPAQUE,       /* operand: depends on them, in a way that we do not work out */
    NODE_SELECT,       /* select */
};

enum component_origin {
    FROM_FORMULA,
    FROM_MEMORY, /* loaded through the source */
    FROM_HANDLE, /* likewise, but an image or a sampler */
};

/* A node's op is a core opcode, one of these, or GLSL_OP of a GLSL.std.450 name. */
enum {
    OP_OWN = SpvOpPtrDiff + 1,
    OP_DOT_TERM = OP_OWN, /* a * b + c, in a sum whose order and rounding the driver chooses */
    OP_BARRIER,           /* an instruction that may write memory, or let others' writes be seen */
    OP_OUTLINED_CALL,     /* a call that there was no room to inline */
    OP_TEXEL_POINTER,     /* its second input is its number among the walk's */
    OP_SUBGROUP,          /* this plus an enum subgroup_kind */
    OP_GLSL = OP_SUBGROUP + 8,
    OP_LIMIT = 512,
};

#define GLSL_OP(name) (OP_GLSL + GLSLstd450##name)

/* What a subgroup operation gives the lanes of a wave. */
enum subgroup_kind {
    SUBGROUP_ANYTHING,
    SUBGROUP_POSITION,  /* each a result of its own, whatever the operands are */
    SUBGROUP_AGREEMENT, /* all the same result: a vote, a ballot or a reduction */
    SUBGROUP_BROADCAST, /* all the operand of one lane */
    SUBGROUP_PICK,      /* each the first operand of the lane that its second operand names */
    SUBGROUP_QUAD_PICK, /* likewise, within its quad */
    SUBGROUP_QUAD_VOTE, /* all in a quad the same result */
    SUBGROUP_SWAP,      /* each some other lane's operand */
    SUBGROUP_KINDS,
};

_Static_assert(OP_SUBGROUP + SUBGROUP_KINDS <= OP_GLSL && GLSL_OP(Count) <= OP_LIMIT, "ops fit");

/* A node's first word. It is a type of its own too, to be passed in a register. */
#define NODE_HEAD                                                                                  \
    struct {                                                                                       \
        unsigned kind : 4;                                                                         \
        /* What it does; and of NODE_COMPUTE, its result's and first operand's width. */           \
        unsigned op : 9, bits : 7, input_bits : 7;                                                 \
        unsigned precise : 1; /* identities such as x * 0 = 0 may not be applied to it */          \
        unsigned pinned : 1;  /* it has a new value each time that its block runs */               \
        unsigned special : 1; /* an identity, or a rule for floats, may start from it */           \
        /* Whether it may be computed from one. Nodes inherit these from their inputs. */          \
        unsigned from_texel : 1, from_spec : 1;                                                    \
    };                                                                                             \
    uint32_t header /* all of the above, to hash and compare */

union head {
    NODE_HEAD;
};

struct node {
    union {
        NODE_HEAD;
    };
    union {
        uint32_t operand[3]; /* the inputs of any kind; NO_NODE past the last */
        struct {
            uint32_t low, high;
            uint32_t source; /* tells apart specialized values that happen to be equal */
        } constant;
        struct {
            uint32_t id;
        } variable;
        struct {
            uint32_t site, index;
        } texel;
        struct {
            uint32_t count, values, edges; /* the last two are where its lists start */
        } phi;
        struct {
            uint32_t source, index, count;
        } component;
        struct {
            uint32_t base, index;
        } access_chain;
        struct {
            uint32_t condition, if_true, if_false;
        } select;
    };
    /* Where it is computed. For one that is not pinned, that holds only during the walk. */
    uint32_t block;
    uint32_t bucket, children[2]; /* see nodes.c */
};

/* The nodes that every graph starts with. */
enum { NO_NODE, UNDEFINED_NODE, ZERO_NODE, ONE_NODE };

static inline unsigned node_input_count(const struct node *node)
{
    return node->kind >= NODE_ACCESS_CHAIN ? 3 : node->kind >= NODE_COMPONENT;
}

static inline bool node_is(const struct node *node, enum node_kind kind, uint32_t op)
{
    const union head both = {.kind = 15, .op = OP_LIMIT - 1},
                     wanted = {.kind = kind, .op = op % OP_LIMIT};
    return (node->header & both.header) == wanted.header;
}

static inline bool node_computes(const struct node *node, uint32_t op)
{
    return node_is(node, NODE_COMPUTE, op);
}

static inline bool node_is_subgroup(const struct node *node, enum subgroup_kind kind)
{
    return node_is(node, NODE_OPAQUE, OP_SUBGROUP + (unsigned)kind);
}

/* Whether it is a constant, at least under the chosen specialization. */
static inline bool node_has_value(const struct node *node)
{
    return node->kind == NODE_CONSTANT || node->kind == NODE_SPEC;
}

static inline uint64_t node_value(const struct node *node)
{
    return (uint64_t)node->constant.high << 32 | node->constant.low;
}

/* A NODE_COMPUTE without operands, for node_compute. gcc is slow at filling in bit fields. */
static inline union head computation(uint32_t op, unsigned bits, unsigned input_bits)
{
    return (union head){.header = (union head){.kind = NODE_COMPUTE}.header +
                                  op * (union head){.op = 1}.header +
                                  bits * (union head){.bits = 1}.header +
                                  input_bits * (union head){.input_bits = 1}.header};
}

#endif
