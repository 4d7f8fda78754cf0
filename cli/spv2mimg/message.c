#include "cli/spv2mimg/message.h"

#include "cli/os/file.h"
#include "report/report.h"

#include <stdarg.h>
#include <stdio.h>

bool print_messages(struct text *messages)
{
    static const char no_memory[] = PROGRAM ": error: " NO_MEMORY "\n";
    if (messages->failed)
        os_write(OS_STDERR, no_memory, strlen(no_memory));
    else
        os_write(OS_STDERR, messages->bytes, messages->size);
    text_free(messages);
    return !messages->failed;
}

bool print_note(const char *lines)
{
    struct text message = {0};
    text_put(&message, PROGRAM ": note: ");
    report_lines(&message, lines, PROGRAM ": note: ");
    return print_messages(&message);
}

bool complain_at(const char *path, size_t line, const char *cause)
{
    struct text message = {0};
    text_plain(&message, path);
    if (line)
        text_format(&message, ":%zu", line);
    report_severity(&message, true);
    text_plain(&message, cause);
    text_char(&message, '\n');
    print_messages(&message);
    return false;
}

bool complain(const char *place, const char *format, ...)
{
    char cause[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    return complain_at(place, 0, cause);
}
