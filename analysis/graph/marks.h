/* Which nodes are computed from some source, by data flow alone. It stops at texels. */
#ifndef ANALYSIS_GRAPH_MARKS_H
#define ANALYSIS_GRAPH_MARKS_H

#include "analysis/graph/graph.h"

/*
 * `marks` has the sources, by node, and gets all that comes from them. `stops` is NULL, or says of
 * a node that it passes nothing on.
 */
void spread_marks(const struct graph *graph, bool *marks, bool (*stops)(const struct node *));

bool site_is_marked(const struct graph *graph, const struct site *site, const bool *marks);

#endif
