/* Between descriptors and Windows' handles. */
#ifndef CLI_OS_WINDOWS_FILE_H
#define CLI_OS_WINDOWS_FILE_H

#include "cli/os/windows/wide.h"

HANDLE handle_of(int fd);
/* CreateFileW, giving a descriptor. Without any access, it also opens a folder. */
int open_file(const char *path, DWORD access, DWORD creation, int *fd);

#endif
