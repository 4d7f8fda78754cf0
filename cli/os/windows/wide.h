/* Between our UTF-8 and errno, and Windows' UTF-16 and error codes. */
#ifndef CLI_OS_WINDOWS_WIDE_H
#define CLI_OS_WINDOWS_WIDE_H

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

/* Both give new memory, or NULL. */
wchar_t *widen(const char *text);
char *narrow(const wchar_t *text);
/* The errno that is nearest to GetLastError(). */
int last_error(void);

#endif
