/* Standard error, and the causes of failures on their way there. */
#ifndef CLI_MESSAGE_H
#define CLI_MESSAGE_H

#include "report/text.h"

/* As diff(1) has them. */
enum exit_status { EXIT_FINE, EXIT_DIFFERENT, EXIT_TROUBLE };

#define PROGRAM "spv2mimg"
#define NO_MEMORY "out of memory"

/* Prints `place: error: cause` at once, from the main thread. Returns false. */
bool complain(const char *place, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* The same as `path:line: error: cause`. Line 0 is the whole file. */
bool complain_at(const char *path, size_t line, const char *cause);
/* Prints `spv2mimg: note: ` and each line. Returns false without memory. */
bool print_note(const char *lines);
/* Prints the buffer and frees it. Returns false if it lost anything. */
bool print_messages(struct text *messages);

/* Adds to the cause of a failure, as text_format does, and is false. */
#define fail(cause, ...) (text_format(cause, __VA_ARGS__), false)

static inline const char *cause_of(struct text *cause)
{
    return cause->failed ? NO_MEMORY : text_string(cause);
}

#endif
