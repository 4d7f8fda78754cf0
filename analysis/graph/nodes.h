/*
 * All the nodes of a module. Each is folded, put in its canonical form and looked up as it is made,
 * so equal values are the same node. This is the analysis's one hash table.
 */
#ifndef ANALYSIS_GRAPH_NODES_H
#define ANALYSIS_GRAPH_NODES_H

#include "analysis/graph/node.h"
#include "spirv/module.h"
#include "support/budget.h"

struct nodes {
    VECTOR(struct node) all;
    uint32_t *table; /* the nodes that are not pinned; NO_NODE in an empty slot */
    uint32_t table_size;
    uint32_t block; /* where new nodes are placed */
    VECTOR(struct phi_input) phi_inputs;
    const struct module *module;
    struct budget *budget;
};

void nodes_start(struct nodes *nodes, const struct module *module, struct budget *budget,
                 uint32_t expected);

/* The pointer holds until the next node is made. */
static inline const struct node *node_at(const struct nodes *nodes, uint32_t index)
{
    return &nodes->all.at[index];
}

/* The node with this header and these words, as they are. It is a new one if it is pinned. */
uint32_t node_intern(struct nodes *nodes, uint32_t header, uint32_t a, uint32_t b, uint32_t c);

static inline uint32_t inherited_flags(const struct nodes *nodes, uint32_t a, uint32_t b,
                                       uint32_t c)
{
    const struct node *all = nodes->all.at, flags = {.from_texel = true, .from_spec = true};
    return (all[a].header | all[b].header | all[c].header) & flags.header;
}

/* The same, for a kind whose three words are inputs. */
static inline uint32_t node_over(struct nodes *nodes, struct node what, uint32_t a, uint32_t b,
                                 uint32_t c)
{
    return node_intern(nodes, what.header | inherited_flags(nodes, a, b, c), a, b, c);
}

static inline uint32_t node_constant(struct nodes *nodes, uint64_t value)
{
    return node_intern(nodes, (struct node){.kind = NODE_CONSTANT}.header, (uint32_t)value,
                       (uint32_t)(value >> 32), 0);
}

uint32_t node_spec(struct nodes *nodes, uint64_t value, uint32_t source);
uint32_t node_unknown(struct nodes *nodes);
uint32_t node_variable(struct nodes *nodes, uint32_t id);
uint32_t node_nonuniform(struct nodes *nodes, uint32_t value);

static inline uint32_t node_component(struct nodes *nodes, enum component_origin origin,
                                      bool pinned, uint32_t source, uint32_t index)
{
    struct node what = {.kind = NODE_COMPONENT, .op = origin % OP_LIMIT, .pinned = pinned};
    return node_intern(nodes, what.header | inherited_flags(nodes, source, NO_NODE, NO_NODE),
                       source, index, 0);
}

/* A phi is pinned, and has no inputs until node_set_inputs gives it the last `count` phi_inputs. */
uint32_t node_phi(struct nodes *nodes);
void node_set_inputs(struct nodes *nodes, uint32_t phi, uint32_t count);

/* simplify.c. These fold what they can. `what` comes from computation(). */
uint32_t node_compute(struct nodes *nodes, struct node what, uint32_t a, uint32_t b, uint32_t c);
uint32_t node_select(struct nodes *nodes, uint32_t condition, uint32_t yes, uint32_t no);
uint32_t node_equals(struct nodes *nodes, uint32_t node, unsigned bits, uint64_t value);
/* An integer as `base + *constant`. Returns the base, or NO_NODE if it is all constant. */
uint32_t node_split_sum(const struct nodes *nodes, uint32_t node, uint64_t *constant);

/* Gathers any number of nodes under one NODE_OPAQUE. Start from {0}. */
struct dependence {
    uint32_t on[3];
    unsigned count;
};

static inline uint32_t dependence_node(struct nodes *nodes, const struct dependence *dependence,
                                       uint32_t op, bool pinned)
{
    return node_over(nodes,
                     (struct node){.kind = NODE_OPAQUE, .op = op % OP_LIMIT, .pinned = pinned},
                     dependence->on[0], dependence->on[1], dependence->on[2]);
}

static inline void dependence_add(struct nodes *nodes, struct dependence *dependence, uint32_t node)
{
    if (dependence->count == 3)
        *dependence = (struct dependence){{dependence_node(nodes, dependence, SpvOpNop, false)}, 1};
    dependence->on[dependence->count++] = node;
}

/* The table also serves as a map from three numbers to one. Each user has a key space. */
enum key_space { KEY_TUPLE, KEY_CALL_PATH, KEY_LOOP_MEMORY, KEY_MERGE, KEY_IMAGE, KEY_TAP };

uint32_t node_key(struct nodes *nodes, enum key_space space, uint32_t a, uint32_t b, uint32_t c);

/* What a key maps to: 0 at first. The pointer holds until the next node is made. */
static inline uint32_t *key_value(struct nodes *nodes, uint32_t key)
{
    return &nodes->all.at[key].block;
}

/* No node may be made meanwhile. */
#define FOR_EACH_PHI_INPUT(input, nodes, phi_node)                                                 \
    for (const struct phi_input *(input) = (nodes)->phi_inputs.at + (phi_node)->phi.first;         \
         (input) < (nodes)->phi_inputs.at + (phi_node)->phi.first + (phi_node)->phi.count;         \
         (input)++)

#endif
