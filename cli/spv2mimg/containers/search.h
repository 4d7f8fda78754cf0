/* Finds the modules in a file of any kind, at any alignment. */
#ifndef CLI_CONTAINERS_SEARCH_H
#define CLI_CONTAINERS_SEARCH_H

#include "cli/spv2mimg/containers/member.h"
#include "cli/spv2mimg/containers/window.h"

/* Adds the modules that start from *at up to `end`, and moves *at past what it has searched. */
void search_part(struct window *file, uint64_t *at, uint64_t end, struct members *found);
/* Once all are found: makes their names unique, and leaves them in the order of the file. */
void search_finish(struct members *found);

#endif
