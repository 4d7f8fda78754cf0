/*
 * A node's bucket lies in its youngest input. That has mostly just been made, so the bucket is
 * empty and in the cache, and the table never needs to grow. A bucket is a tree, in which each
 * further bit of the hash picks a child.
 */
#include "analysis/graph/nodes.h"

/* The budget pays for nodes as they get their room, and so bounds their memory. */
enum { STEPS_PER_NODE = 12, NODES_PER_LEAF_BUCKET = 4 };

OUT_OF_LINE static uint32_t make_room_after(struct nodes *nodes, uint32_t last)
{
    budget_spend(nodes->budget, nodes->all.capacity * STEPS_PER_NODE);
    VECTOR_RESERVE(nodes->module->arena, nodes->all, 1U);
    return last;
}

static inline uint32_t append(struct nodes *nodes, uint32_t header, uint32_t a, uint32_t b,
                              uint32_t c)
{
    uint32_t index = nodes->all.count++;
    nodes->all.at[index] = (struct node){{.header = header}, {{a, b, c}}, .block = nodes->block};
    return nodes->all.count == nodes->all.capacity ? make_room_after(nodes, index) : index;
}

static inline uint64_t hash_of(uint32_t header, uint32_t a, uint32_t b, uint32_t c)
{
    return ((uint64_t)a << 32 | header) * UINT64_C(0x9e3779b97f4a7c15) +
           ((uint64_t)c << 32 | b) * UINT64_C(0xc2b2ae3d27d4eb4f);
}

static inline uint32_t intern(struct nodes *nodes, uint32_t *link, uint32_t header, uint32_t a,
                              uint32_t b, uint32_t c)
{
    if ((union head){.header = header}.pinned) {
        if (nodes->walked)
            nodes->walked->blocks.at[nodes->block].is_needed = true;
        return append(nodes, header, a, b, c);
    }
    for (uint64_t hash = 0; *link; hash <<= 1) {
        struct node *node = &nodes->all.at[*link];
        if (!((node->header ^ header) | (node->operand[0] ^ a) | (node->operand[1] ^ b) |
              (node->operand[2] ^ c)))
            return *link;
        hash = hash ? hash : hash_of(header, a, b, c);
        nodes->budget->left--; /* the next spending sees it */
        link = &node->children[hash >> 63];
    }
    *link = nodes->all.count;
    return append(nodes, header, a, b, c);
}

struct nodes nodes_start(const struct module *module, struct budget *budget, uint32_t expected)
{
    struct nodes nodes = {.leaf_mask = 63, .module = module, .budget = budget};
    while (nodes.leaf_mask < expected / NODES_PER_LEAF_BUCKET)
        nodes.leaf_mask = 2 * nodes.leaf_mask + 1;
    budget_spend(budget, expected * STEPS_PER_NODE);
    nodes.leaves = ARENA_ZEROED(module->arena, uint32_t, nodes.leaf_mask + 1);
    VECTOR_RESERVE(module->arena, nodes.all, expected);
    VECTOR_RESERVE(module->arena, nodes.phi_lists, 1U);
    while (nodes.all.count < ZERO_NODE)
        append(&nodes, (union head){.kind = NODE_UNDEFINED}.header, 0, 0, 0);
    node_constant(&nodes, 0);
    node_constant(&nodes, 1);
    return nodes;
}

uint32_t node_leaf(struct nodes *nodes, union head what, uint32_t a, uint32_t b, uint32_t c)
{
    uint32_t bucket = (uint32_t)(hash_of(what.header, c, a, b) >> 40) & nodes->leaf_mask;
    return intern(nodes, &nodes->leaves[bucket], what.header, a, b, c);
}

#define INHERITED ((union head){.from_texel = true, .from_spec = true}.header)

uint32_t node_over(struct nodes *nodes, union head what, uint32_t a, uint32_t b, uint32_t c)
{
    struct node *all = nodes->all.at;
    uint32_t header = what.header | ((all[a].header | all[b].header | all[c].header) & INHERITED);
    uint32_t later = a > b ? a : b, next = nodes->all.count;
    uint32_t index = intern(nodes, &all[later > c ? later : c].bucket, header, a, b, c);
    /* One that the walk last computed on another path is computed here too. */
    const struct cfg *walked = index == next ? NULL : nodes->walked;
    if (walked && !walked->blocks.at[all[index].block].dominates_walk)
        all[index].block = nodes->block;
    return index;
}

/* No rule applies to most arithmetic on floats. One test finds that, since a branch costs more. */
INLINES_ALL uint32_t node_compute(struct nodes *nodes, union head what, uint32_t a, uint32_t b,
                                  uint32_t c)
{
    const struct node *all = nodes->all.at;
    unsigned traits = op_rules[what.op].traits;
    bool has_b = node_has_value(&all[b]), is_constant = node_has_value(&all[a]) & (has_b | !b);
    bool is_special = (union head){.header = all[a].header | all[b].header | all[c].header}.special;
    unsigned rules = GIVES_INTEGER | REWRITTEN | is_special * ASSUMES_FINITE | has_b * BY_CONSTANT;
    if ((traits & rules) + what.precise + (a == b) + is_constant)
        return node_simplify(nodes, what, a, b, c);
    uint32_t swap = (a ^ b) * ((traits & COMMUTES) / COMMUTES & (a > b));
    return node_over(nodes, what, a ^ swap, b ^ swap, c);
}

INLINES_ALL void node_compute_pairs(struct nodes *nodes, union head what, const uint32_t *a,
                                    const uint32_t *b, bool is_scalar, uint32_t *out, size_t count)
{
    for (size_t i = 0; i < count; i++, b += !is_scalar)
        out[i] = node_compute(nodes, what, a[i], *b, NO_NODE);
}

/* Only the first needs to be looked up. */
uint32_t node_components(struct nodes *nodes, union head what, uint32_t source, uint32_t count)
{
    struct node *whole = &nodes->all.at[source];
    what.kind = NODE_COMPONENT;
    uint32_t header = what.header | (whole->header & INHERITED), next = nodes->all.count;
    uint32_t first = intern(nodes, &whole->bucket, header, source, 0, count);
    for (uint32_t i = 1; first == next && i < count; i++)
        append(nodes, header, source, i, count);
    return first;
}

uint32_t node_spec(struct nodes *nodes, uint64_t value, uint32_t source)
{
    union head what = {.kind = NODE_SPEC, .from_spec = true};
    return node_leaf(nodes, what, (uint32_t)value, (uint32_t)(value >> 32), source);
}

uint32_t node_unknown(struct nodes *nodes)
{
    return node_leaf(nodes, (union head){.kind = NODE_UNKNOWN, .pinned = true}, 0, 0, 0);
}

uint32_t node_nonuniform(struct nodes *nodes, uint32_t value)
{
    const struct node *node = node_at(nodes, value);
    if (node_has_value(node) || node->kind == NODE_NONUNIFORM)
        return value;
    return node_over(nodes, (union head){.kind = NODE_NONUNIFORM}, value, NO_NODE, NO_NODE);
}

/* A texel or a specialization constant may choose among its inputs. */
uint32_t node_phi(struct nodes *nodes)
{
    union head phi = {.kind = NODE_PHI, .pinned = true, .from_texel = true};
    phi.from_spec = nodes->module->has_specs;
    return node_leaf(nodes, phi, 0, 0, 0);
}

void node_set_inputs(struct nodes *nodes, uint32_t phi, uint32_t edges, uint32_t count)
{
    budget_spend(nodes->budget, count);
    nodes->all.at[phi].phi.count = count;
    nodes->all.at[phi].phi.values = nodes->phi_lists.count - count;
    nodes->all.at[phi].phi.edges = edges;
}

uint32_t node_key(struct nodes *nodes, enum key_space space, uint32_t a, uint32_t b, uint32_t c)
{
    return node_leaf(nodes, (union head){.kind = NODE_KEY, .op = space % OP_LIMIT}, a, b, c);
}

/* A key is no node's input, so its bucket is free. */
uint32_t *key_value(struct nodes *nodes, enum key_space space, uint32_t a, uint32_t b, uint32_t c)
{
    uint32_t key = node_key(nodes, space, a, b, c);
    return &nodes->all.at[key].bucket;
}
