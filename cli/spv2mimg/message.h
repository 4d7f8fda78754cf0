/* Standard error. */
#ifndef CLI_MESSAGE_H
#define CLI_MESSAGE_H

#include "report/text.h"

/* As diff(1) has them. */
enum exit_status { EXIT_FINE, EXIT_DIFFERENT, EXIT_TROUBLE };

#define PROGRAM "spv2mimg"
#define NO_MEMORY "out of memory"

/* Prints `place: error: cause` at once, from the main thread. Returns false. */
bool complain(const char *place, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Prints the buffer and frees it. Returns false if it lost anything. */
bool print_messages(struct text *messages);
/* Returns 0 or the errno. */
int write_all(int fd, const char *bytes, size_t size);

#endif
