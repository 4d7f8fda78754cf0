#ifndef CLI_OS_HEAP_H
#define CLI_OS_HEAP_H

#include <stddef.h>

/* Readies the C library's heap for a module of that size. It only ever saves time. */
void os_expect_module(size_t size);
/* Call it before the second thread starts. */
void os_expect_threads(void);

#endif
