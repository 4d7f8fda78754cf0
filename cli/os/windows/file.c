#include "cli/os/windows/file.h"
#include "cli/os/side.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <shlwapi.h>
#include <stdlib.h>
#include <string.h>

HANDLE handle_of(int fd)
{
    return (HANDLE)_get_osfhandle(fd); /* NOLINT(performance-no-int-to-ptr) */
}

/* Sharing everything lets a file be renamed or removed while it is open, as on POSIX. */
int open_file(const char *path, DWORD access, DWORD creation, int *fd)
{
    *fd = -1;
    wchar_t *wide = widen(path);
    if (!wide)
        return ENOMEM;
    DWORD sharing = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
    DWORD folders_too = access ? 0 : FILE_FLAG_BACKUP_SEMANTICS;
    HANDLE handle = CreateFileW(wide, access, sharing, NULL, creation, folders_too, NULL);
    int error = handle == INVALID_HANDLE_VALUE ? last_error() : 0;
    free(wide);
    if (!error && (*fd = _open_osfhandle((intptr_t)handle, _O_BINARY | _O_NOINHERIT)) < 0) {
        error = errno;
        CloseHandle(handle);
    }
    return error;
}

int os_open(const char *path, int *fd)
{
    return open_file(path, GENERIC_READ, OPEN_EXISTING, fd);
}

int os_status_of(int fd, struct os_status *status)
{
    BY_HANDLE_FILE_INFORMATION file;
    *status = (struct os_status){.kind = OS_SPECIAL};
    if (GetFileType(handle_of(fd)) != FILE_TYPE_DISK)
        return 0;
    if (!GetFileInformationByHandle(handle_of(fd), &file))
        return last_error();
    *status = (struct os_status){
        file.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? OS_FOLDER : OS_REGULAR,
        {file.dwVolumeSerialNumber, (uint64_t)file.nFileIndexHigh << 32 | file.nFileIndexLow},
        (uint64_t)file.nFileSizeHigh << 32 | file.nFileSizeLow,
    };
    return 0;
}

int os_status(const char *path, struct os_status *status)
{
    int fd, error = open_file(path, 0, OPEN_EXISTING, &fd);
    if (!error) {
        error = os_status_of(fd, status);
        os_close(fd);
    }
    return error;
}

bool os_is_terminal(int fd)
{
    DWORD mode;
    return GetConsoleMode(handle_of(fd), &mode) &&
           SetConsoleMode(handle_of(fd), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

/* Pipes have no identity here, so two of them count as two places. */
bool os_stderr_is_stdout(void)
{
    struct os_status out, err;
    if (os_is_terminal(OS_STDOUT))
        return os_is_terminal(OS_STDERR);
    return os_status_of(OS_STDOUT, &out) == 0 && os_status_of(OS_STDERR, &err) == 0 &&
           out.kind == OS_REGULAR && os_same_file(out.id, err.id);
}

static enum os_kind kind_of(DWORD attributes)
{
    if (attributes & FILE_ATTRIBUTE_REPARSE_POINT)
        return OS_UNSURE;
    return attributes & FILE_ATTRIBUTE_DIRECTORY ? OS_FOLDER : OS_REGULAR;
}

static int visit_entries(const wchar_t *pattern, os_visitor *visit, void *context)
{
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(pattern, &entry);
    if (search == INVALID_HANDLE_VALUE) /* an empty drive has not even "." */
        return GetLastError() == ERROR_FILE_NOT_FOUND ? 0 : last_error();
    int error = 0;
    do {
        char *name = narrow(entry.cFileName);
        if (name)
            visit(context, name, kind_of(entry.dwFileAttributes));
        else
            error = ENOMEM;
        free(name);
    } while (FindNextFileW(search, &entry));
    if (GetLastError() != ERROR_NO_MORE_FILES)
        error = last_error();
    FindClose(search);
    return error;
}

int os_list_folder(const char *path, os_visitor *visit, void *context)
{
    char *pattern = join_path(path, strlen(path), "*", "");
    wchar_t *wide = pattern ? widen(pattern) : NULL;
    int error = wide ? visit_entries(wide, visit, context) : ENOMEM;
    free(wide);
    free(pattern);
    return error;
}

int os_make_folder(const char *path)
{
    wchar_t *wide = widen(path);
    if (!wide)
        return ENOMEM;
    int error = CreateDirectoryW(wide, NULL) ? 0 : last_error();
    free(wide);
    return error;
}

char *os_use_slashes(char *path)
{
    for (char *backslash = path; (backslash = strchr(backslash, '\\'));)
        *backslash = '/';
    return path;
}

static bool has_drive(const char *path)
{
    return isalpha((unsigned char)path[0]) && path[1] == ':';
}

bool os_is_absolute(const char *path)
{
    return path[0] == '/' || has_drive(path);
}

char *os_rooted_path(const char *path)
{
    wchar_t *wide = widen(path), *full = wide ? _wfullpath(NULL, wide, 0) : NULL;
    char *rooted = full ? narrow(full) : NULL;
    if (rooted && has_drive(os_use_slashes(rooted))) {
        rooted[1] = (char)toupper((unsigned char)rooted[0]);
        rooted[0] = '/';
    }
    free(full);
    free(wide);
    return rooted;
}

/* The system's matcher takes ';' for "or". No name holds a '|', so that can stand in for it. */
static wchar_t *widen_for_matching(const char *text)
{
    wchar_t *wide = widen(text);
    for (wchar_t *semicolon = wide; semicolon && (semicolon = wcschr(semicolon, L';'));)
        *semicolon = L'|';
    return wide;
}

bool os_matches(const char *glob, const char *text)
{
    wchar_t *wide_glob = widen_for_matching(glob), *wide_text = widen_for_matching(text);
    bool matches = wide_glob && wide_text && PathMatchSpecW(wide_text, wide_glob);
    free(wide_glob);
    free(wide_text);
    return matches;
}

/* The long-path prefix //?/ is no wildcard. */
bool os_is_unexpanded(const char *argument)
{
    return strpbrk(argument + (strncmp(argument, "//?/", 4) == 0 ? 4 : 0), "*?");
}
