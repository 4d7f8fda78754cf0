#include "cli/spv2mimg/message.h"

#include "report/report.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

int write_all(int fd, const char *bytes, size_t size)
{
    while (size > 0) {
        ssize_t written = write(fd, bytes, size);
        if (written < 0 && errno != EINTR)
            return errno;
        if (written > 0) {
            bytes += written;
            size -= (size_t)written;
        }
    }
    return 0;
}

bool print_messages(struct text *messages)
{
    static const char no_memory[] = PROGRAM ": error: " NO_MEMORY "\n";
    if (messages->failed)
        write_all(STDERR_FILENO, no_memory, strlen(no_memory));
    else
        write_all(STDERR_FILENO, messages->bytes, messages->size);
    text_free(messages);
    return !messages->failed;
}

bool complain(const char *place, const char *format, ...)
{
    char cause[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);

    struct text message = {0};
    text_plain(&message, place);
    report_severity(&message, true);
    text_plain(&message, cause);
    text_char(&message, '\n');
    print_messages(&message);
    return false;
}
