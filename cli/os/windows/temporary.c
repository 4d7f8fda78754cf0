#include "cli/os/side.h"
#include "cli/os/windows/file.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static pthread_once_t once = PTHREAD_ONCE_INIT;
static const char *temporary_folder;

/* The next handler ends the process. */
static BOOL WINAPI on_interrupt(DWORD event)
{
    (void)event;
    remove_all_temporaries();
    return FALSE;
}

static void prepare(void)
{
    wchar_t wide[MAX_PATH + 1];
    char *folder = GetTempPathW(MAX_PATH + 1, wide) ? narrow(wide) : NULL;
    temporary_folder = folder ? os_use_slashes(folder) : ".";
    SetConsoleCtrlHandler(on_interrupt, TRUE);
}

/* The handler has a thread of its own, so it cannot interrupt the one that it waits for. */
void side_defer_interrupts(void)
{
    pthread_once(&once, prepare);
}

void side_allow_interrupts(void)
{
}

const char *os_temporary_folder(void)
{
    pthread_once(&once, prepare);
    return temporary_folder;
}

int side_create(const char *path, bool owner_only, int *fd)
{
    (void)owner_only; /* each user has a temporary folder */
    return open_file(path, GENERIC_READ | GENERIC_WRITE, CREATE_NEW, fd);
}

int side_create_folder(const char *path)
{
    return os_make_folder(path);
}

void side_remove(const char *path)
{
    wchar_t *wide = widen(path);
    if (wide && !DeleteFileW(wide))
        RemoveDirectoryW(wide);
    free(wide);
}

int os_output_open(struct os_output *output, const char *path)
{
    *output = (struct os_output){.file.fd = -1};
    struct os_status old = {.kind = OS_REGULAR};
    int fd, error = open_file(path, GENERIC_WRITE, OPEN_EXISTING, &fd);
    if (error && error != ENOENT)
        return error;
    if (!error) {
        os_status_of(fd, &old);
        if (old.kind == OS_SPECIAL) {
            output->file.fd = fd;
            return 0;
        }
        os_close(fd);
    }
    output->replaces = old.size > 0;
    output->destination = strdup(path);
    return output->destination ? create_beside_destination(output) : ENOMEM;
}

int side_replace(const struct os_output *output)
{
    wchar_t *from = widen(output->file.path), *to = widen(output->destination);
    int error = from && to ? 0 : ENOMEM;
    if (!error && !MoveFileExW(from, to, MOVEFILE_REPLACE_EXISTING))
        error = last_error();
    free(from);
    free(to);
    return error;
}
