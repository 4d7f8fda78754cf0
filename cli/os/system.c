#include "cli/os/system.h"

#include <stdlib.h>

const char *os_variable(const char *name)
{
    const char *value = getenv(name);
    return value ? value : "";
}
