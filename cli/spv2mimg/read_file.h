#ifndef CLI_READ_FILE_H
#define CLI_READ_FILE_H

#include "report/text.h"

/*
 * Replaces the buffer's contents with the rest of a file. Returns 0 or the errno, which is EFBIG
 * past SPV2MIMG_MAX_MODULE_SIZE. `regular` saves the read that finds the end.
 */
int read_file(int fd, bool regular, struct text *contents);

#endif
