/* A number for each node, 0 at first. It is for passes that see too few nodes to pay for an array.
 */
#ifndef ANALYSIS_IR_NODE_MAP_H
#define ANALYSIS_IR_NODE_MAP_H

#include "support/arena.h"
#include "support/budget.h"

struct node_map {
    struct arena *arena;
    struct budget *budget; /* pays for collisions, which a module could be made to cause */
    struct node_map_entry {
        uint32_t key, value; /* the key is the node plus 1 */
    } * entries;
    uint32_t count, size;
};

struct node_map node_map_start(struct arena *arena, struct budget *budget);
uint32_t node_map_get(const struct node_map *map, uint32_t node);
void node_map_set(struct node_map *map, uint32_t node, uint32_t value);

#endif
