/* Paths as text, with '/' between their parts. Nothing here asks the file system. */
#ifndef REPORT_PATH_H
#define REPORT_PATH_H

#include "report/text.h"

/*
 * Adds a path to the normalised one in `out`, which may be empty; an absolute path replaces it.
 * The result has no "." part, no doubled or closing slash, and ".." only at the start of a relative
 * path. The root is "/", and the current folder "".
 */
void path_append(struct text *out, const char *path);

#endif
