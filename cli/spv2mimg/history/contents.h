/* The old contents of changed files. Starting git takes long, hence the batches. */
#ifndef CLI_HISTORY_CONTENTS_H
#define CLI_HISTORY_CONTENTS_H

#include "cli/spv2mimg/history/changes.h"

/* These two take the entries from `first` on, which are of one repository. They may do nothing. */

/* Drops those that were only touched, as all are in a copy of a checkout. */
void contents_drop_unchanged(struct changed_files *files, size_t first);
/* Reads the old contents of those that have a shader's name. */
void contents_read_ahead(struct changed_files *files, size_t first);

/* Makes file->copy. On failure, writes why to `cause`. */
bool contents_copy(struct changed_file *file, struct text *cause);

#endif
