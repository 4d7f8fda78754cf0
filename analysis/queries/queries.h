/* Questions about a node that several passes ask. Each looks back only as far as its answer. */
#ifndef ANALYSIS_QUERIES_QUERIES_H
#define ANALYSIS_QUERIES_QUERIES_H

#include "analysis/graph/graph.h"
#include "spirv/members.h"

/* search.c */

/* A breadth-first search back through the nodes. Start with the first two; it can be used again. */
struct search {
    const struct graph *graph;
    struct arena *scratch;
    index_vector found; /* each once, the nearest first, without constants */
    uint32_t *seen_in;  /* by node, the number of the last search that found it */
    uint32_t number;
};

void search_start(struct search *search, uint32_t node);
void search_add(struct search *search, uint32_t node);
void search_add_inputs(struct search *search, const struct node *node);

static inline bool search_has(const struct search *search, uint32_t node)
{
    return search->seen_in[node] == search->number;
}

/*
 * `marks` has some sources, by node, and gets all that is computed from them, up to texels. `stops`
 * is NULL, or says of a node that it passes nothing on.
 */
void spread_marks(const struct graph *graph, bool *marks, bool (*stops)(const struct node *));
bool site_is_marked(const struct graph *graph, const struct site *site, const bool *marks);

/* invariance.c: what a value that is computed in a loop changes with. */

enum { MAX_COUNTERS = 4 };

struct variation {
    uint32_t counters[MAX_COUNTERS]; /* phis of the loop's header, the nearest first */
    unsigned counter_count;
    bool has_other_cause; /* or the formula is too large to tell */
};

/* With `deeply`, also what those counters change with. */
struct variation variation_of(struct search *search, uint32_t node, uint32_t header, bool deeply);
bool is_loop_invariant(struct search *search, uint32_t node, uint32_t header);
/* What a header's phi gets from its back edges, or from the others; NO_NODE if that differs. */
uint32_t counter_input(const struct graph *graph, uint32_t phi, bool of_back_edges);

/* conditions.c: branch conditions, taken apart into comparisons. */

/* That a bool node has a value. */
struct goal {
    uint32_t node;
    bool value;
};

enum { MAX_GOALS = 32, MAX_GUARDS = 12 };

/* The parts of a goal, any of which is enough to meet it. */
struct goals {
    struct goal at[MAX_GOALS];
    unsigned count;
    bool is_complete; /* nothing else meets it */
};

void goals_find(struct goals *goals, const struct graph *graph, struct goal whole);

static inline struct goal edge_goal(const struct edge *edge)
{
    return (struct goal){edge->condition, edge->taken_if};
}

/* Goals that are all met at some point, the nearest first. What does not fit is left out. */
struct guards {
    struct goal at[MAX_GUARDS];
    unsigned count;
    const struct guards *farther; /* or NULL */
};

void guards_add(struct guards *guards, const struct graph *graph, struct goal known);
/* Those since a block or NONE, up to an edge, or without one a block. Returns its steps. */
unsigned guards_add_path(struct guards *guards, const struct graph *graph, uint32_t edge,
                         uint32_t block, uint32_t since);

/* loads.c: which scalar of which variable a node loads from memory. */

/* Returns the variable's id, or 0 if it is no such load. The member has no type if that is all. */
uint32_t loaded_member(const struct graph *graph, uint32_t node, struct member *member);

struct built_in {
    uint32_t name; /* or NONE */
    uint32_t axis;
};

/* Takes a NODE_COMPONENT. */
struct built_in loaded_built_in(const struct graph *graph, uint32_t node);

/* The most of any entry point. All zero unless each is known. */
struct workgroup {
    uint32_t size[3], invocations;
};

struct workgroup workgroup_of(const struct graph *graph);

/* halves.c: conversions to and from 16 bits, as a driver leaves them. */

/* What a conversion of a float reads, once the driver has dropped those before it. */
struct conversion {
    uint32_t source;
    unsigned bits;
    bool skips_half;
};

struct conversion conversion_of(const struct graph *graph, const struct node *node);

/* The ways in which a 32-bit operand may be made from 16 bits, for the hardware to do instead. */
enum extension { FROM_HALF = 1, FROM_UNSIGNED = 2, FROM_SIGNED = 4 };

/* Whether it is so made. If not, though it is written so, `*loss` says why. */
bool is_widened(const struct graph *graph, uint32_t node, unsigned ways, enum half_loss *loss);

#endif
