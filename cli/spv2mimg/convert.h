/* One input, from its file to its outputs and its part of the totals. */
#ifndef CLI_CONVERT_H
#define CLI_CONVERT_H

#include "cli/spv2mimg/load/load.h"
#include "cli/spv2mimg/output.h"
#include "cli/spv2mimg/translator.h"
#include "report/compare/tally.h"
#include "report/formats/gathered.h"

/* An output below --out-dir. It waits, since a later input may read the file that it replaces. */
struct replacement {
    struct replacement *next;
    struct output output;
    char path[];
};

/* What is left of the inputs when their output is written. Start from {0}. */
struct outcome {
    size_t converted, without_operations, failed, refused; /* each input is in one */
    size_t over_budget;
    bool *values_used; /* by any input: each --spec, then each --assume; NULL: none is */
    struct gathered gathered;
    struct tally tally;
    struct coverage coverage;
    struct replacement *replacements;
    struct text notes; /* lines, for the end of the run */
    bool no_memory;    /* some of the above, or of the output, was lost */
};

/* Moves `from` into `into`. */
void outcome_merge(struct outcome *into, struct outcome *from, const struct options *options);
void outcome_free(struct outcome *outcome);
/* Of each --spec and --assume on the command line that no input had a use for. */
void warn_of_unused_values(struct text *out, const struct shader_options *given,
                           const struct outcome *outcome);

/* One thread's state. */
struct converter {
    const struct project *project;
    bool records_reads; /* in the coverage */
    struct shader_options chosen;
    struct translators translators;
    struct loader loader, checker;    /* the second is for the source beside a module */
    struct text held;                 /* messages that a comparison may tell in its own way */
    struct text file_path, file_text; /* for --out-dir */
    struct outcome outcome;
};

void converter_begin(struct converter *converter, const struct project *project);
void convert(struct converter *converter, const struct input *input, struct text *out,
             struct text *messages);
/* Frees all but the outcome. */
void converter_free(struct converter *converter);

#endif
