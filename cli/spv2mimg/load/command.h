/* The command line of another program. */
#ifndef CLI_LOAD_COMMAND_H
#define CLI_LOAD_COMMAND_H

#include "cli/spv2mimg/inputs/project.h"

/* It is a buffer in which the words follow each other, each with its NUL. */

/* Ends the word that the buffer ends in with these characters. */
void command_add(struct text *command, const char *end);
/* The input's -I, -D and -X, which every compiler spells alike. */
void command_add_options(struct text *command, const struct project *project,
                         const struct shader_options *chosen);
/* The words as an array that ends in NULL, in new memory; NULL without any. */
const char **command_arguments(const struct text *command);

#endif
