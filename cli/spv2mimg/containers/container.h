/* Files that hold shaders among other things: see docs/reference/containers.md. */
#ifndef CLI_CONTAINERS_CONTAINER_H
#define CLI_CONTAINERS_CONTAINER_H

#include "cli/spv2mimg/containers/archive.h"

#define NO_MODULE "not SPIR-V: no module with its magic number starts anywhere in the file"

struct container {
    struct window file;
    struct archive *archive; /* NULL for any other file, which is searched */
    uint64_t indexed;        /* in bytes */
    struct members found;    /* `failed` tells that memory ran out */
    size_t taken;            /* of those */
    bool is_empty;           /* it is no archive, and holds no module */
};

/* For a regular file. The container must stay where it is until it is closed. */
void container_open(struct container *container, const char *path);
/*
 * The next member, which the caller frees, or NULL at the end. No call takes long: while a large
 * file is indexed, it gives notes of its progress.
 */
struct member *container_next(struct container *container);
void container_close(struct container *container);

/* Replaces `module` with a shader of the container at `path`, or else writes why to `cause`. */
bool member_load(struct member *member, const char *path, struct text *module, struct text *cause);
/* For what was read whole, such as a pipe. Leaves only its module, or else writes why not. */
bool unwrap_module(struct text *file, struct text *cause);

#endif
