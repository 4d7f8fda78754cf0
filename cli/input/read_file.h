/* Whole files, and the one way in which both programs take text. */
#ifndef CLI_INPUT_READ_FILE_H
#define CLI_INPUT_READ_FILE_H

#include "report/text.h"

/*
 * Replaces the buffer's contents with the rest of an open file. `regular` saves the read that finds
 * the end. Returns 0 or the errno. Past the limit that is EFBIG, and the buffer has the start.
 */
int read_file(int fd, bool regular, size_t limit, struct text *contents);
/* The same by its path; "-" is standard input. */
int read_named(const char *path, bool regular, size_t limit, struct text *contents);
/* The same, with the limit of a module. On failure, writes why to `cause`. */
bool read_path(const char *path, bool regular, struct text *contents, struct text *cause);

/*
 * Makes what was read plain UTF-8, as all text is taken: without byte order marks, and with LF for
 * a lone CR. Returns whether that changed it.
 */
bool tidy_text(struct text *contents);

/* These go by the first bytes. */
bool is_text(const struct text *contents);
bool is_utf16(const struct text *contents);
#define IN_UTF16 "the file is in UTF-16; save it as UTF-8"
#define LFS_POINTER "version https://git-lfs.github.com/spec/"

#endif
