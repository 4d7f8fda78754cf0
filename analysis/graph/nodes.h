/*
 * All the nodes of a module. Each is folded, put in its canonical form and looked up as it is made,
 * so equal values are the same node. This is the analysis's one hash table.
 */
#ifndef ANALYSIS_GRAPH_NODES_H
#define ANALYSIS_GRAPH_NODES_H

#include "analysis/graph/cfg.h"
#include "analysis/graph/ops.h"

struct nodes {
    VECTOR(struct node) all;
    uint32_t *leaves, leaf_mask; /* the buckets of those without inputs */
    uint32_t block;              /* where new nodes are placed */
    const struct cfg *walked;    /* the one that the walk is making, or NULL */
    index_vector phi_lists;      /* of values, and of the edges that bring them */
    const struct module *module;
    struct budget *budget;
};

struct nodes nodes_start(const struct module *module, struct budget *budget, uint32_t expected);

/* The pointer holds until the next node is made. */
static inline const struct node *node_at(const struct nodes *nodes, uint32_t index)
{
    return &nodes->all.at[index];
}

/* Each gives the node with this header and these words, as they are; a new one if it is pinned. */
uint32_t node_leaf(struct nodes *nodes, union head what, uint32_t a, uint32_t b, uint32_t c);
uint32_t node_over(struct nodes *nodes, union head what, uint32_t a, uint32_t b, uint32_t c);
/* The first of `count` NODE_COMPONENT in a row. `what` has their origin, and may be pinned. */
uint32_t node_components(struct nodes *nodes, union head what, uint32_t source, uint32_t count);

uint32_t node_spec(struct nodes *nodes, uint64_t value, uint32_t source);
uint32_t node_unknown(struct nodes *nodes);
uint32_t node_nonuniform(struct nodes *nodes, uint32_t value);

/* A phi has no inputs until node_set_inputs gives it the last `count` values of phi_lists. */
uint32_t node_phi(struct nodes *nodes);
void node_set_inputs(struct nodes *nodes, uint32_t phi, uint32_t edges, uint32_t count);

/* It folds what it can. `what` comes from computation(). */
uint32_t node_compute(struct nodes *nodes, union head what, uint32_t a, uint32_t b, uint32_t c);
/* The same for each of a vector's components, and those of another or else a scalar. */
void node_compute_pairs(struct nodes *nodes, union head what, const uint32_t *a, const uint32_t *b,
                        bool is_scalar, uint32_t *out, size_t count);

/* simplify.c. The first is the rest of node_compute. */
uint32_t node_simplify(struct nodes *nodes, union head what, uint32_t a, uint32_t b, uint32_t c);
uint32_t node_constant(struct nodes *nodes, uint64_t value);
uint32_t node_binary(struct nodes *nodes, uint32_t op, unsigned bits, uint32_t a, uint32_t b);
uint32_t node_select(struct nodes *nodes, uint32_t condition, uint32_t yes, uint32_t no);
uint32_t node_equals(struct nodes *nodes, uint32_t node, unsigned bits, uint64_t value);
/* An integer as `base + *constant`. Returns the base, or NO_NODE if it is all constant. */
uint32_t node_split_sum(const struct nodes *nodes, uint32_t node, uint64_t *constant);

/* What two ways both bring, or NO_NODE. An undefined value can be any constant. */
static inline uint32_t node_common(const struct nodes *nodes, uint32_t a, uint32_t b)
{
    uint32_t other = a == UNDEFINED_NODE ? b : b == UNDEFINED_NODE ? a : NO_NODE;
    return a == b ? a : node_at(nodes, other)->kind == NODE_CONSTANT ? other : NO_NODE;
}

static inline uint32_t node_opaque(struct nodes *nodes, uint32_t op, bool pinned, uint32_t a,
                                   uint32_t b)
{
    union head what = {.kind = NODE_OPAQUE, .op = op % OP_LIMIT, .pinned = pinned};
    return node_over(nodes, what, a, b, NO_NODE);
}

/* The table also serves as a map from three numbers to one. Each user has a key space. */
enum key_space { KEY_TUPLE, KEY_CALL_PATH, KEY_LOOP, KEY_CHANGE, KEY_MERGE, KEY_IMAGE, KEY_TAP };

uint32_t node_key(struct nodes *nodes, enum key_space space, uint32_t a, uint32_t b, uint32_t c);
/* What they map to: 0 at first. The pointer holds until the next node is made. */
uint32_t *key_value(struct nodes *nodes, enum key_space space, uint32_t a, uint32_t b, uint32_t c);

/* rewrite.c: makes nodes again with some of their leaves replaced. Start with the first five. */
struct rewriter {
    struct nodes *nodes;
    struct arena *scratch;
    uint32_t affected; /* the header flags of which a node needs one to change; 0: any may */
    /* NULL, or the last word on each node that it makes. It may return the node itself. */
    uint32_t (*replace)(const void *context, uint32_t node);
    const void *context;
    uint32_t *result; /* by node; NO_NODE until it is known. Set it for a leaf to replace that. */
    index_vector pending;
};

/* Forgets all results. */
void rewriter_start(struct rewriter *rewriter);
/* For a node that was there at the start. A phi stays as it is, unless its result is set. */
uint32_t rewrite(struct rewriter *rewriter, uint32_t node);

#endif
