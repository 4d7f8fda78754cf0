#ifndef CLI_OS_HEAP_H
#define CLI_OS_HEAP_H

#include <stddef.h>

/* These ready the C library's heap. They only ever save time. */
void os_expect_many_modules(void); /* before the second thread starts */
void *os_prepare_heap(void);       /* for many modules; free the result after the last */
void os_expect_module(size_t size);

#endif
