#ifndef CLI_HEAP_H
#define CLI_HEAP_H

#include <stddef.h>

/* Readies the C library's heap for a module of that size. It only ever saves time. */
void heap_expect_module(size_t size);
/* Call it before the second thread starts. */
void heap_expect_threads(void);

#endif
