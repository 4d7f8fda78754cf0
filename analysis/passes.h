/* The order of the passes over one graph. Each needs those above it to have run. */
#ifndef ANALYSIS_PASSES_H
#define ANALYSIS_PASSES_H

#include "analysis/facts.h"
#include "analysis/program.h"

/* Constants, reachability, counts and stages. */
void run_control_passes(struct program *program, const struct analysis_options *options,
                        struct arena *scratch);

void find_branches_around_samples(struct program *program, struct arena *scratch);

/* The variables behind each descriptor, and whether it is the same in all lanes. */
void run_resource_passes(struct program *program, struct arena *scratch);

/* The resource passes, then demanded components and repeats. */
void run_data_passes(struct program *program, const struct analysis_options *options,
                     struct arena *scratch);

/* What kept the passes from a site's best answer. */
enum limit site_limit(const struct program *program, uint32_t site);

#endif
