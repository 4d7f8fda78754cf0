/* A graph, with what the passes have found about it. This is the inside of analysis.h. */
#ifndef ANALYSIS_PROGRAM_H
#define ANALYSIS_PROGRAM_H

#include "analysis/analysis.h"
#include "analysis/demand.h"
#include "analysis/divergence.h"
#include "analysis/ir/site.h"
#include "analysis/loops/assumptions.h"
#include "analysis/loops/causes.h"
#include "analysis/resources.h"
#include "spirv/source.h"

/* The graph under one assumption about its specialization constants. */
struct view {
    struct solution solution;
    const uint8_t *demand;        /* by node, its enum demand; NULL if that pass has not run */
    struct executions executions; /* in a solution of their own, if uniforms are assumed */
};

enum stage_trait {
    STAGE_WITH_DERIVATIVES = 1,
    STAGE_WITHOUT_DERIVATIVES = 2,
    STAGE_FRAGMENT = 4,
};

/* A site that repeats another, and what its repeats ask of a site. */
struct repeat {
    uint32_t original;                  /* or NONE */
    uint32_t first_repeat, next_repeat; /* at -O2, the list of an original's; it ends in NONE */
    bool rests_on_spec;                 /* with other values, it would not be merged */
};

struct program {
    struct graph graph;
    const struct program *written;  /* the one that it was expanded from, or itself */
    struct assumed_members assumed; /* only in that one */

    /* They are all the same in a module without specialization constants. */
    struct view chosen;  /* the constants have their values */
    struct view generic; /* they have any */
    struct view variant; /* they have their values, but rule out no branch */

    bool *called;    /* by function: a chain of calls leads to it from a root */
    uint8_t *stages; /* by function: the traits of those that run it */
    struct resources resources;

    /* Each of these is NULL if it would say nothing. */
    const struct nonuniform_handles *nonuniform;      /* by site */
    const bool *branched_in_loop;                     /* by block */
    const struct repeat *repeats;                     /* by site */
    const struct cause_list *causes, *variant_causes; /* by site */
    const bool *rests_on_summary;                     /* by site: see TAINT_SUMMARY */
    const uint8_t *advice;                            /* by site: its enum advice */
    const bool *keeps_wide_constants;                 /* by site: see find_wide_constants */

    /* The sites of the module's i-th operation are copies[first_copy[i]] up to the next one's. */
    uint32_t *copies, *first_copy;
};

/* How much less than was asked for the analysis had to settle for. */
enum fallback { FALLBACK_NONE, FALLBACK_UNEXPANDED, FALLBACK_NO_VARIABLES };

struct analysis {
    const struct analysis_options *options;
    struct module module;
    struct sources sources;
    struct budget budget;
    enum fallback fallback;

    struct program written; /* one body for each function, as the module has it */
    /* At -O2, what a driver compiles. It is `written` if there is nothing to expand; else NULL. */
    struct program *expanded;
};

static inline bool view_reaches_site(const struct view *view, const struct graph_site *site)
{
    return solution_reaches(&view->solution, site_predicate(view->solution.graph, site));
}

/* Without the pass for demand, all that is reached counts. */
static inline bool view_uses_site(const struct view *view, const struct graph_site *site)
{
    return view_reaches_site(view, site) &&
           (!view->demand || view->demand[site->inputs] & DEMAND_ANY);
}

static inline bool view_may_skip_block(const struct view *view, uint32_t block)
{
    const struct frequency *frequency = &view->executions.blocks[block];
    return frequency->under_branch || frequency->loop_depth;
}

/* The site that does this one's work. It is the site itself, unless that is merged. */
static inline uint32_t original_of(const struct program *program, uint32_t site)
{
    return program->repeats && program->repeats[site].original != NONE
               ? program->repeats[site].original
               : site;
}

/* A bit for each of the first components of a result that it, or a merged repeat, demands so. */
unsigned components_with(const struct program *program, const struct view *view, uint32_t site,
                         enum demand demand);

#endif
