/* The client of spv2mimg-glslang, which saves each source glslang's start-up. */
#ifndef CLI_LOAD_SERVER_H
#define CLI_LOAD_SERVER_H

#include "cli/spv2mimg/load/tool.h"

/* One thread's. Start from {0}. */
struct server {
    struct os_server *process;
    bool unusable; /* it is missing, or is not the glslang in PATH */
};

/*
 * Does what running the tool, which is glslang, would do. Its add_arguments gets no product path.
 * Returns false if the tool itself must be run.
 */
bool server_compile(struct server *server, const struct tool *tool, struct os_ending *ending);
void server_stop(struct server *server);

#endif
