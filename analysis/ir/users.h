/*
 * Who must hear when a node changes. The graph has no such edges: a pass notes only those that it
 * still needs after a first look, which are few.
 */
#ifndef ANALYSIS_IR_USERS_H
#define ANALYSIS_IR_USERS_H

#include "analysis/ir/graph.h"

struct user {
    uint32_t node, next;
};

struct users {
    struct arena *arena;
    uint32_t *latest; /* by node, an index into all; the lists end at item 0 */
    VECTOR(struct user) all;
};

static inline struct users users_start(const struct graph *graph, struct arena *arena)
{
    struct users users = {arena, ARENA_ZEROED(arena, uint32_t, graph->nodes.count), {0}};
    VECTOR_RESERVE(arena, users.all, graph->nodes.count / 2);
    VECTOR_PUSH(arena, users.all, (struct user){0});
    return users;
}

static inline void users_add(struct users *users, uint32_t input, uint32_t user)
{
    VECTOR_PUSH(users->arena, users->all, (struct user){user, users->latest[input]});
    users->latest[input] = users->all.count - 1;
}

#define FOR_EACH_USER(user, users, input)                                                          \
    for (const struct user *(user) = (users)->all.at + (users)->latest[input];                     \
         (user) != (users)->all.at; (user) = (users)->all.at + (user)->next)

/* Appends the users of a node. */
static inline void users_queue(const struct users *users, uint32_t input, index_vector *work)
{
    for (uint32_t u = users->latest[input]; u; u = users->all.at[u].next)
        VECTOR_PUSH(users->arena, *work, users->all.at[u].node);
}

#endif
