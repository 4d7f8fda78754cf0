#include "cli/os/thread.h"

enum { STACK_SIZE = 1 << 20 };

bool os_thread_start(struct os_thread *thread, void *(*run)(void *), void *argument)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    bool started = pthread_create(&thread->handle, &attributes, run, argument) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

void os_thread_join(struct os_thread *thread)
{
    pthread_join(thread->handle, NULL);
}
