/*
 * Temporary copies of sources that glslang cannot take as they are. The copies are tidy, have plain
 * names, and include each other by those. They keep every line in its place.
 */
#ifndef CLI_LOAD_COPIES_H
#define CLI_LOAD_COPIES_H

#include "cli/spv2mimg/load/sources.h"

/* Sets each file's alias. On failure, writes why to `cause`. Remove the folder either way. */
bool copies_create(struct os_temporary *folder, struct sources *sources, struct text *cause);
/* Gives the files their own names back in a compiler's messages. */
void copies_rename(const struct os_temporary *folder, const struct sources *sources,
                   struct text *log);

/* Replaces each `from`, which is not empty, in the text. */
void replace_all(struct text *text, const char *from, const char *to);

#endif
