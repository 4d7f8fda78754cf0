#include "cli/spv2mimg/console.h"

#include "cli/spv2mimg/message.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#define ERASE_LINE "\r\033[K"

/* In milliseconds. A short run shows nothing. */
enum { FIRST_DELAY = 500, INTERVAL = 100 };

static int64_t now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (int64_t)time.tv_sec * 1000 + time.tv_nsec / 1000000;
}

static bool takes_escapes(int fd)
{
    const char *kind = getenv("TERM");
    return isatty(fd) && !(kind && strcmp(kind, "dumb") == 0);
}

bool wants_colour(const struct options *options, int fd)
{
    if (options->colour != COLOUR_AUTO)
        return options->colour == COLOUR_ALWAYS;
    const char *veto = getenv("NO_COLOR");
    return !(veto && veto[0]) && takes_escapes(fd);
}

void console_begin(struct console *console)
{
    *console = (struct console){.terminal = takes_escapes(STDERR_FILENO)};
    if (console->terminal)
        console->due = now() + FIRST_DELAY;
}

void console_clear(struct console *console)
{
    if (console->shown)
        write_all(STDERR_FILENO, ERASE_LINE, strlen(ERASE_LINE));
    console->shown = false;
}

void console_make_way(struct console *console, const char *bytes, size_t size)
{
    console_clear(console);
    console->midline = bytes[size - 1] != '\n';
}

void console_progress(struct console *console, size_t inputs)
{
    if (!console->terminal || console->midline || now() < console->due)
        return;
    char line[64];
    int size = snprintf(line, sizeof line, ERASE_LINE PROGRAM ": %zu done", inputs);
    write_all(STDERR_FILENO, line, (size_t)size);
    console->shown = true;
    console->due = now() + INTERVAL;
}
