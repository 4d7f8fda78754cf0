#include "cli/spv2mimg/console.h"

#include "cli/os/file.h"
#include "cli/os/system.h"
#include "cli/spv2mimg/message.h"

#include <stdio.h>

#define ERASE_LINE "\r\033[K"

/* In milliseconds. A short run shows nothing. */
enum { FIRST_DELAY = 500, INTERVAL = 100 };

bool wants_colour(const struct options *options, int fd)
{
    if (options->colour != COLOUR_AUTO)
        return options->colour == COLOUR_ALWAYS;
    return !os_variable("NO_COLOR")[0] && os_is_terminal(fd);
}

void console_begin(struct console *console, const struct project *project)
{
    *console = (struct console){.terminal = os_is_terminal(OS_STDERR), .side = ""};
    if (!console->terminal)
        return;
    console->due = os_milliseconds() + FIRST_DELAY;
    if (options_have_two_sides(project->options))
        console->side = project->side == OLD_SIDE ? "old side, " : "new side, ";
    console->total = project->permutations;
    for (size_t i = 0; i < project->count && console->total; i++)
        if (os_is_folder(project->arguments[i].path))
            console->total = 0;
}

void console_clear(struct console *console)
{
    if (console->shown)
        os_write(OS_STDERR, ERASE_LINE, strlen(ERASE_LINE));
    console->shown = false;
}

void console_make_way(struct console *console, const char *bytes, size_t size)
{
    console_clear(console);
    console->midline = bytes[size - 1] != '\n';
}

void console_progress(struct console *console, size_t inputs, unsigned percent)
{
    if (!console->terminal || console->midline || os_milliseconds() < console->due)
        return;
    char line[128], total[32] = "", indexed[32] = "";
    if (inputs < console->total)
        snprintf(total, sizeof total, " of %zu", console->total);
    if (percent)
        snprintf(indexed, sizeof indexed, ", indexing a file: %u%%", percent);
    int size = snprintf(line, sizeof line, ERASE_LINE PROGRAM ": %s%zu%s done%s", console->side,
                        inputs, total, indexed);
    os_write(OS_STDERR, line, (size_t)size);
    console->shown = true;
    console->due = os_milliseconds() + INTERVAL;
}
