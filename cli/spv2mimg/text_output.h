/* Text on its way to an output. */
#ifndef CLI_TEXT_OUTPUT_H
#define CLI_TEXT_OUTPUT_H

#include "cli/spv2mimg/options.h"
#include "cli/spv2mimg/output.h"

/* A buffer that drains into the open output, in colour if that suits it. */
struct text text_for(const struct options *options, struct output *output);
/* Drains and frees the buffer. What it lost becomes the output's error. */
void finish_text(struct text *text, struct output *output);
/* output_close, which complains and returns false after an error. */
bool close_output(struct output *output, bool keep);

#endif
