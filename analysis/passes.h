/* The inside of analysis.h: a graph, what is found about it, and the passes that find that. */
#ifndef ANALYSIS_PASSES_H
#define ANALYSIS_PASSES_H

#include "analysis/facts.h"
#include "analysis/queries/queries.h"
#include "spirv/source.h"

/* How often a block runs in one invocation, at most. All zero if it cannot run. */
struct frequency {
    struct runs runs;
    uint32_t loop_depth, unknown_loops; /* of the graph's loops */
    bool is_past_bound; /* it is in an unrolled iteration that the loop's bound never allows */
};

/* How often a loop's back edge is taken, each time that the loop is entered. */
struct loop_trips {
    uint64_t least; /* before `test` can end the loop; without one, before any exit can */
    uint64_t most;  /* or COUNT_UNKNOWN */
    uint32_t test;  /* the block whose branch ends the loop after `most`, or NONE */
    uint32_t exits, first_exit; /* how many edges leave it, and the earliest block with one */
};

/* The masks have a bit for each of the first components of the result. */
struct site_demand {
    bool is_used; /* it can run, and has an effect or a component that is read */
    uint8_t read;
    uint8_t as_half, as_is; /* those with a use that converts them to f16, and with any other */
    uint8_t half_loss;      /* enum half_loss */
};

/*
 * The graph with values for its specialization constants or uniforms. It has the same blocks, edges
 * and sites, under the same indices, but takes fewer edges and names simpler nodes.
 */
struct view {
    const struct graph *graph;
    const struct site_demand *demand; /* by site */
    const struct graph *counted; /* with the assumed uniforms too, which the driver does not know */
    struct loop_trips *loops;    /* by header; NULL if that graph has no loops */
    struct frequency *blocks;
    struct cause_list *causes; /* by block, of all the loops around it; NULL if no site needs one */
};

enum descriptor_lanes {
    DESCRIPTOR_UNIFORM,
    DESCRIPTOR_DIFFERS,   /* but nothing says so, and a driver makes no loop */
    DESCRIPTOR_DECORATED, /* it comes from something with NonUniform */
    /* It needs no decoration: it is in a descriptor heap, or the shader has a loop of its own. */
    DESCRIPTOR_LOOPED,
    /* It differs again, since that loop ends before its use. spirv-opt does this to `x; break;`. */
    DESCRIPTOR_PAST_LOOP,
};

/* Where an image or a sampler comes from. */
struct descriptor {
    const uint32_t *variables; /* some may be UNTRACED */
    uint32_t count;
    bool is_indexed;  /* an index or a choice at run time picks it */
    bool is_unlisted; /* it is untraced, lest the output grow with the module's square */
    uint8_t lanes;    /* enum descriptor_lanes */
};

/* What the passes find about a site. */
struct findings {
    struct descriptor descriptors[DESCRIPTOR_OPERANDS];
    /* The first site since which its image is surely unchanged; NONE if it may always change. */
    uint32_t unchanged_since;
    uint32_t original;    /* the site that does its work: itself, unless it is merged */
    uint32_t next_repeat; /* a list from the original, which ends in 0 */
    bool merge_rests_on_spec;
    uint8_t limit;                     /* enum limit */
    uint16_t advice;                   /* enum advice */
    const struct footprint *footprint; /* of which it is the first tap, or NULL */
};

struct assumed_member {
    struct member member;
    uint64_t value;
};

struct analysis {
    const struct analysis_options *options;
    struct module module;
    struct sources sources;
    struct budget budget;
    struct nodes nodes;
    struct graph graph;
    VECTOR(struct assumed_member) assumed;

    /* They are all the same in a module without specialization constants. */
    struct view generic; /* the constants have any values: this is the graph itself */
    struct view chosen;  /* they have their own */
    struct view variant; /* they have their own, but rule out no branch */

    struct findings *sites;
    /* The instances of the module's i-th operation start at copies[first_copy[i]]. */
    uint32_t *copies, *first_copy;
    bool is_limited; /* some site has a limit */
};

/* Its scratch arena starts empty. */
typedef void analysis_pass(struct analysis *analysis, struct arena *scratch);

/* walk/. False, with the module's problem, if the control flow or the options are wrong. */
bool graph_build(struct analysis *analysis, struct arena *scratch);
/* The steps that inlining and unrolling may take. A step is a word of SPIR-V that is walked. */
uint64_t expansion_allowance(const struct module *module);

/* views/ */
analysis_pass find_assumed_members, make_views;
/* Reads a user's value for what has that type and name. A bad one is the module's problem. */
void read_option_value(struct module *module, uint32_t type, const char *text, uint64_t *value,
                       const char *name);
/* False, with the value untouched, unless the node loads an assumed member. */
bool assumed_value(const struct analysis *analysis, uint32_t node, uint64_t *value);

/* counts/. Among variants, a loop that a specialization constant empties counts once. */
void count_executions(struct view *view, bool among_variants, struct arena *scratch);
analysis_pass find_causes;

/* images/ and lanes/ */
/* By site. `demanded` is NULL, or gets all the nodes that matter. */
const struct site_demand *find_demand(const struct graph *graph, bool *demanded,
                                      struct arena *arena, struct arena *scratch);
analysis_pass trace_resources, find_waterfalls, find_image_writes, find_merges;
/* What a site and those that are merged into it demand. */
struct site_demand merged_demand(const struct analysis *analysis, const struct view *view,
                                 uint32_t site);

/* advice/: grounds for remarks. Each search starts its analyses only if it has a candidate. */
analysis_pass find_undefined_derivatives, find_needless_gradients, find_wide_constants,
    find_footprints, find_merged_invariants, find_loop_invariants, find_branches_in_loops;

/* Whether the site is sound, and has an instruction of its own in the chosen view. */
static inline bool site_is_issued(const struct analysis *analysis, uint32_t site)
{
    return site_is_sound(&analysis->graph.sites.at[site]) &&
           analysis->chosen.demand[site].is_used && analysis->sites[site].original == site;
}

/* facts/ */
analysis_pass list_copies, find_limits;
struct location locate(struct analysis *analysis, uint32_t word, uint32_t function,
                       struct debug_place place);
/* Completes facts->access.operand, as the view has them. `generic` tells what is specialized. */
void read_operands(struct facts *facts, const struct graph *view, const struct graph *generic,
                   const struct site *site);
/* Sorts in place, and adds up the uses of the same variable. */
struct resource_list sorted_resources(struct resource_use *uses, uint32_t count);
/* Keeps the first few. */
struct cause_list unite_causes(struct cause_list a, struct cause_list b, struct arena *arena);

#endif
