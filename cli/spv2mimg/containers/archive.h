/* Fossilize archives: fossilize/, or no_archives.c in a build without zlib and cJSON. */
#ifndef CLI_CONTAINERS_ARCHIVE_H
#define CLI_CONTAINERS_ARCHIVE_H

#include "cli/spv2mimg/containers/member.h"
#include "cli/spv2mimg/containers/window.h"

#define ARCHIVE_MAGIC "\201FOSSILIZEDB"

struct archive;

/* NULL if it cannot be read; `found` then has the cause. */
struct archive *archive_open(struct window *file, struct members *found);
/* Indexes the entries that start from *at up to `end`, and moves *at on. It adds only problems. */
void archive_index(struct archive *archive, uint64_t *at, uint64_t end, struct members *found);
/* Once all is indexed: adds the shaders of the next module. False if none is left. */
bool archive_list(struct archive *archive, struct members *found);
void archive_close(struct archive *archive);

/* Replaces `module` with that of the entry at this offset, or else writes why to `cause`. */
bool archive_load(struct window *file, uint64_t offset, struct text *module, struct text *cause);

#endif
