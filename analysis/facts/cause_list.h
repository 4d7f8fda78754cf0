#ifndef ANALYSIS_FACTS_CAUSE_LIST_H
#define ANALYSIS_FACTS_CAUSE_LIST_H

#include "support/arena.h"

enum { MAX_CAUSES = 16 };

/* The names of what sets a count, sorted, each once. Lists are shared, so none ever changes. */
struct cause_list {
    const char *const *at;
    uint32_t count;
};

/* Keeps the first MAX_CAUSES. */
struct cause_list cause_list_unite(struct cause_list a, struct cause_list b, struct arena *arena);

#endif
