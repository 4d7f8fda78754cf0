#include "analysis/ir/node_map.h"

enum { FIRST_SIZE = 32 };

struct node_map node_map_start(struct arena *arena, struct budget *budget)
{
    return (struct node_map){arena, budget, ARENA_ZEROED(arena, struct node_map_entry, FIRST_SIZE),
                             0, FIRST_SIZE};
}

/* The entry with that key, or the empty one where it belongs. */
static struct node_map_entry *find(const struct node_map *map, uint32_t key)
{
    uint32_t hash = key * UINT32_C(0x9e3779b1);
    uint32_t at = (uint32_t)((uint64_t)hash * map->size >> 32);
    for (; map->entries[at].key && map->entries[at].key != key; at = (at + 1) & (map->size - 1))
        budget_spend(map->budget, 1);
    return &map->entries[at];
}

uint32_t node_map_get(const struct node_map *map, uint32_t node)
{
    return find(map, node + 1)->value;
}

static void grow(struct node_map *map)
{
    struct node_map old = *map;
    map->size *= 2;
    map->entries = ARENA_ZEROED(map->arena, struct node_map_entry, map->size);
    for (uint32_t i = 0; i < old.size; i++)
        if (old.entries[i].key)
            *find(map, old.entries[i].key) = old.entries[i];
}

void node_map_set(struct node_map *map, uint32_t node, uint32_t value)
{
    if (map->count >= map->size / 2)
        grow(map);
    struct node_map_entry *entry = find(map, node + 1);
    map->count += !entry->key;
    *entry = (struct node_map_entry){node + 1, value};
}
