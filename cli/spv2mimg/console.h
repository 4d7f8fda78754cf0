/* Standard error while inputs are converted: messages, and on a terminal a progress line. */
#ifndef CLI_CONSOLE_H
#define CLI_CONSOLE_H

#include "cli/spv2mimg/inputs/project.h"

/* One thread at a time may use it. */
struct console {
    bool terminal;
    bool shown;       /* the progress line is on the screen */
    bool midline;     /* something else is on its line */
    const char *side; /* "old side, ", or "" */
    size_t total;     /* of inputs; 0 if it is not known */
    int64_t due;      /* when to show it next, in milliseconds */
};

void console_begin(struct console *console, const struct project *project);
/* Call this before these bytes go to standard error, or to the same terminal. */
void console_make_way(struct console *console, const char *bytes, size_t size);
/* `percent` is of a container that is being indexed, or 0. */
void console_progress(struct console *console, size_t inputs, unsigned percent);
void console_clear(struct console *console);

bool wants_colour(const struct options *options, int fd);

#endif
