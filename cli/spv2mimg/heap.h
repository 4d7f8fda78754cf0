#ifndef CLI_HEAP_H
#define CLI_HEAP_H

#include <stddef.h>

/* Readies the C library's heap for a module of that size. It only ever saves time. */
void heap_expect_module(size_t size);

#endif
