/* The one server needs glslang's library, which mingw-w64 lacks, so none is built for Windows. */
#include "cli/os/process.h"

#include <errno.h>

int os_server_start(struct os_server **server, const char *name, unsigned seconds)
{
    (void)server, (void)name, (void)seconds;
    return ENOSYS;
}

int os_server_send(struct os_server *server, const void *bytes, size_t size)
{
    (void)server, (void)bytes, (void)size;
    return ENOSYS;
}

int os_server_receive(struct os_server *server, void *bytes, size_t size)
{
    (void)server, (void)bytes, (void)size;
    return ENOSYS;
}

void os_server_stop(struct os_server *server)
{
    (void)server;
}
