/* The graph as text, for debugging. tools/dump_graph.c prints it, and gdb can call it. */
#ifndef ANALYSIS_DUMP_H
#define ANALYSIS_DUMP_H

#include "analysis/analysis.h"

/* The module as it is written and, if that is another graph, as it is expanded. */
const char *analysis_dump(const struct analysis *analysis, struct arena *arena);

#endif
