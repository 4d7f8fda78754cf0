/* Threads. mingw-w64 builds POSIX threads into the program, so both sides use them. */
#ifndef CLI_OS_THREAD_H
#define CLI_OS_THREAD_H

#include <pthread.h>
#include <stdbool.h>

struct os_thread {
    pthread_t handle;
};

bool os_thread_start(struct os_thread *thread, void *(*run)(void *), void *argument);
void os_thread_join(struct os_thread *thread);

/* A mutex with a condition. Start from OS_MONITOR. */
struct os_monitor {
    pthread_mutex_t mutex;
    pthread_cond_t changed;
};
/* clang-format off */
#define OS_MONITOR {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER}
/* clang-format on */

static inline void os_lock(struct os_monitor *monitor)
{
    pthread_mutex_lock(&monitor->mutex);
}

static inline void os_unlock(struct os_monitor *monitor)
{
    pthread_mutex_unlock(&monitor->mutex);
}

static inline void os_wait(struct os_monitor *monitor)
{
    pthread_cond_wait(&monitor->changed, &monitor->mutex);
}

static inline void os_wake_all(struct os_monitor *monitor)
{
    pthread_cond_broadcast(&monitor->changed);
}

#endif
