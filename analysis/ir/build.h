/* Makes a module's graph. */
#ifndef ANALYSIS_IR_BUILD_H
#define ANALYSIS_IR_BUILD_H

#include "analysis/ir/graph.h"

/* The value that the user gives a specialization constant. */
struct spec_choice {
    uint32_t id;
    const char *text;
    bool used;
};

struct build_options {
    struct spec_choice *specs;
    size_t spec_count;
    bool coarse; /* follow no variable and no large composite */
};

/*
 * Takes a started graph whose entry points and exports are marked as roots. An ill-formed
 * instruction becomes the module's problem, but the graph is still whole.
 */
void graph_build(struct graph *graph, struct arena *scratch, struct build_options options);

#endif
