#include "cli/os/system.h"

#include "cli/os/file.h"
#include "cli/os/windows/wide.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <shellapi.h>
#include <stdlib.h>

enum { DESCRIPTOR_LIMIT = 2048 }; /* msvcrt's */

static UINT usual_code_page;

static void restore_code_page(void)
{
    SetConsoleOutputCP(usual_code_page);
}

/* The arguments stay until the process ends, as main's do. */
int os_start(int *argc, char ***argv)
{
    for (int fd = OS_STDIN; fd <= OS_STDERR; fd++)
        _setmode(fd, _O_BINARY);
    usual_code_page = GetConsoleOutputCP();
    if (SetConsoleOutputCP(CP_UTF8))
        atexit(restore_code_page);

    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), argc);
    *argv = wide ? calloc((size_t)*argc + 1, sizeof **argv) : NULL;
    bool converted = *argv;
    for (int i = 0; converted && i < *argc; i++)
        converted = ((*argv)[i] = narrow(wide[i])) != NULL;
    LocalFree(wide);
    return converted ? 0 : ENOMEM;
}

int64_t os_milliseconds(void)
{
    return (int64_t)GetTickCount64();
}

size_t os_core_count(void)
{
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    return system.dwNumberOfProcessors;
}

size_t os_open_file_limit(void)
{
    return DESCRIPTOR_LIMIT;
}

void os_unset_variable(const char *name)
{
    SetEnvironmentVariableA(name, NULL);
}
