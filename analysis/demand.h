/*
 * Which nodes can change what the shader does: a backward slice from the sinks. A function with
 * several callers is summarised first, after Horwitz, Reps and Binkley, so that what one caller
 * reads of its result is not asked of another's arguments.
 */
#ifndef ANALYSIS_DEMAND_H
#define ANALYSIS_DEMAND_H

#include "analysis/propagate.h"

enum use {
    USE_ANY = 1,
    USE_BY_EVERY_CALLER =
        2, /* not just by way of its function's outputs, which a caller may ignore */
    /* These two are set only in a graph that narrows something to f16. */
    USE_AS_HALF = 4,
    USE_AS_IS = 8,
    USE_CALLERS_DIFFER = 16, /* on a site's inputs: its callers read different lanes of it */
};

/* Returns each node's enum use. */
const uint8_t *uses_find(const struct solution *solution, struct arena *scratch);

/* How many lanes a site's result has. They follow the node of its inputs. */
static inline uint32_t site_lanes(const struct graph *graph, uint32_t site)
{
    const uint32_t *inst = graph->module->words + graph->module->sites.at[site].word;
    return grammar_of(inst_op(inst))->has_type ? graph_value(graph, inst[2]).count : 0;
}

#endif
