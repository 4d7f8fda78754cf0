/* Whole files, of up to SPV2MIMG_MAX_MODULE_SIZE. */
#ifndef CLI_READ_FILE_H
#define CLI_READ_FILE_H

#include "report/text.h"

/*
 * Replaces the buffer's contents with the file's; "-" is standard input. `regular` saves the read
 * that finds the end. On failure, writes why to `cause`.
 */
bool read_path(const char *path, bool regular, struct text *contents, struct text *cause);
/* The same for the rest of an open file. Returns 0 or the errno, which is EFBIG past the limit. */
int read_file(int fd, bool regular, struct text *contents);

/*
 * Makes what was read plain UTF-8, as all text is taken: without byte order marks, and with LF for
 * a lone CR. Returns whether that changed it.
 */
bool tidy_text(struct text *contents);
#define LFS_POINTER "version https://git-lfs.github.com/spec/"

/* These go by the first bytes. */
enum { SNIFFED_BYTES = 512 };
bool is_text(const struct text *contents);
bool is_utf16(struct text *contents);

#endif
