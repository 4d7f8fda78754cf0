#include "analysis/graph/nodes.h"

/* The table has at least this many slots for each node, so that most searches see one slot. */
enum { SLOTS_PER_NODE = 2, MOST_TABLE_BITS = 29 };

/* The slot with that node, or the empty one where it belongs. The next spending sees the steps. */
static inline uint32_t *find_slot(const struct nodes *nodes, uint32_t header, uint32_t a,
                                  uint32_t b, uint32_t c)
{
    const uint64_t key[2] = {(uint64_t)a << 32 | header, (uint64_t)c << 32 | b};
    uint64_t hash = key[0] * UINT64_C(0x9e3779b97f4a7c15) + key[1] * UINT64_C(0xc2b2ae3d27d4eb4f);
    for (hash >>= 64 - MOST_TABLE_BITS;; hash++, nodes->budget->left--) {
        uint32_t *slot = &nodes->table[hash & (nodes->table_size - 1)];
        const struct node *node = node_at(nodes, *slot);
        if (!*slot || (((uint64_t)node->operand[0] << 32 | node->header) == key[0] &&
                       ((uint64_t)node->operand[2] << 32 | node->operand[1]) == key[1]))
            return slot;
    }
}

/* The budget pays for nodes as they get their room, and so bounds their memory. */
enum { STEPS_PER_NODE = 12 };

static void make_room(struct nodes *nodes, uint32_t more)
{
    struct arena *arena = nodes->module->arena;
    budget_spend(nodes->budget,
                 (nodes->all.capacity ? nodes->all.capacity : more) * STEPS_PER_NODE);
    VECTOR_RESERVE(arena, nodes->all, more);
    while (nodes->table_size / SLOTS_PER_NODE < nodes->all.capacity)
        nodes->table_size *= 2;
    nodes->table = ARENA_ZEROED(arena, uint32_t, nodes->table_size);
    for (uint32_t n = ZERO_NODE; n < nodes->all.count; n++) {
        const struct node *node = node_at(nodes, n);
        if (!node->pinned)
            *find_slot(nodes, node->header, node->operand[0], node->operand[1], node->operand[2]) =
                n;
    }
}

void nodes_start(struct nodes *nodes, const struct module *module, struct budget *budget,
                 uint32_t expected)
{
    *nodes = (struct nodes){.table_size = 256, .module = module, .budget = budget};
    while (nodes->table_size / SLOTS_PER_NODE < expected)
        nodes->table_size *= 2;
    make_room(nodes, nodes->table_size / SLOTS_PER_NODE);
    VECTOR_RESERVE(module->arena, nodes->phi_inputs, 1U);
    while (nodes->all.count < ZERO_NODE)
        nodes->all.at[nodes->all.count++] = (struct node){.kind = NODE_UNDEFINED};
    node_constant(nodes, 0);
    node_constant(nodes, 1);
}

OUT_OF_LINE static uint32_t make_room_after(struct nodes *nodes)
{
    make_room(nodes, 1);
    return nodes->all.count - 1;
}

uint32_t node_intern(struct nodes *nodes, uint32_t header, uint32_t a, uint32_t b, uint32_t c)
{
    uint32_t index = nodes->all.count;
    if (!(struct node){.header = header}.pinned) {
        uint32_t *slot = find_slot(nodes, header, a, b, c);
        if (*slot)
            return *slot;
        *slot = index;
    }
    nodes->all.at[index] =
        (struct node){.header = header, .operand = {a, b, c}, .block = nodes->block};
    return ++nodes->all.count == nodes->all.capacity ? make_room_after(nodes) : index;
}

uint32_t node_spec(struct nodes *nodes, uint64_t value, uint32_t source)
{
    return node_intern(nodes, (struct node){.kind = NODE_SPEC, .from_spec = true}.header,
                       (uint32_t)value, (uint32_t)(value >> 32), source);
}

uint32_t node_unknown(struct nodes *nodes)
{
    return node_intern(nodes, (struct node){.kind = NODE_UNKNOWN, .pinned = true}.header, 0, 0, 0);
}

uint32_t node_variable(struct nodes *nodes, uint32_t id)
{
    return node_intern(nodes, (struct node){.kind = NODE_VARIABLE}.header, id, 0, 0);
}

uint32_t node_nonuniform(struct nodes *nodes, uint32_t value)
{
    const struct node *node = node_at(nodes, value);
    if (node_has_value(node) || node->kind == NODE_NONUNIFORM)
        return value;
    return node_over(nodes, (struct node){.kind = NODE_NONUNIFORM}, value, NO_NODE, NO_NODE);
}

/* A texel or a specialization constant may choose among its inputs. */
uint32_t node_phi(struct nodes *nodes)
{
    struct node phi = {.kind = NODE_PHI,
                       .pinned = true,
                       .from_texel = true,
                       .from_spec = nodes->module->has_specs};
    return node_intern(nodes, phi.header, 0, 0, 0);
}

void node_set_inputs(struct nodes *nodes, uint32_t phi, uint32_t count)
{
    budget_spend(nodes->budget, count);
    nodes->all.at[phi].phi.first = nodes->phi_inputs.count - count;
    nodes->all.at[phi].phi.count = count;
}

uint32_t node_key(struct nodes *nodes, enum key_space space, uint32_t a, uint32_t b, uint32_t c)
{
    uint32_t before = nodes->all.count;
    uint32_t key =
        node_intern(nodes, (struct node){.kind = NODE_KEY, .op = space % OP_LIMIT}.header, a, b, c);
    if (key == before)
        *key_value(nodes, key) = 0;
    return key;
}
