#include "cli/os/side.h"

#include <errno.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/*
 * The files that exist, the newest first, so each comes before its folder. A signal handler cannot
 * take a mutex, so a flag guards them.
 */
static struct os_temporary *existing;
static atomic_flag busy = ATOMIC_FLAG_INIT;
static atomic_ulong serial_number;

static void acquire(void)
{
    while (atomic_flag_test_and_set(&busy))
        sched_yield();
}

static void lock(void)
{
    side_defer_interrupts();
    acquire();
}

static void unlock(void)
{
    atomic_flag_clear(&busy);
    side_allow_interrupts();
}

void remove_all_temporaries(void)
{
    acquire();
    for (const struct os_temporary *file = existing; file; file = file->next)
        side_remove(file->path);
}

enum creation { PRIVATE_FILE, OUTPUT_FILE, PRIVATE_FOLDER };

/* Takes over the path, which is NULL if memory has run out. */
static int create_at(struct os_temporary *file, char *path, enum creation what)
{
    *file = (struct os_temporary){.fd = -1};
    if (!path)
        return ENOMEM;
    lock();
    int error = what == PRIVATE_FOLDER ? side_create_folder(path)
                                       : side_create(path, what == PRIVATE_FILE, &file->fd);
    if (!error) {
        file->path = path;
        file->next = existing;
        file->link = &existing;
        if (existing)
            existing->link = &file->next;
        existing = file;
    }
    unlock();
    if (error)
        free(path);
    return error;
}

static int create(struct os_temporary *file, const char *folder, size_t folder_size,
                  const char *suffix, enum creation what)
{
    int error;
    do {
        char name[64];
        snprintf(name, sizeof name, ".spv2mimg-%ld-%lu", (long)getpid(), serial_number++);
        error = create_at(file, join_path(folder, folder_size, name, suffix), what);
    } while (error == EEXIST);
    return error;
}

int os_temporary_create(struct os_temporary *file, const char *suffix)
{
    const char *folder = os_temporary_folder();
    return create(file, folder, strlen(folder), suffix, PRIVATE_FILE);
}

int os_temporary_folder_create(struct os_temporary *folder)
{
    const char *parent = os_temporary_folder();
    return create(folder, parent, strlen(parent), "", PRIVATE_FOLDER);
}

int os_temporary_add(struct os_temporary *folder, const char *path, const void *bytes, size_t size)
{
    struct os_temporary *file = malloc(sizeof *file);
    if (!file)
        return ENOMEM;
    int error = create_at(file, strdup(path), bytes ? PRIVATE_FILE : PRIVATE_FOLDER);
    file->member = folder->member;
    folder->member = file;
    if (!error)
        error = os_write(file->fd, bytes, size);
    return error ? error : os_temporary_close(file);
}

int create_beside_destination(struct os_output *output)
{
    const char *path = output->destination;
    return create(&output->file, path, folder_size_of(path), "", OUTPUT_FILE);
}

int os_temporary_close(struct os_temporary *file)
{
    int error = file->fd < 0 ? 0 : os_close(file->fd);
    file->fd = -1;
    return error;
}

static void forget(struct os_temporary *file)
{
    lock();
    *file->link = file->next;
    if (file->next)
        file->next->link = file->link;
    unlock();
    free(file->path);
    file->path = NULL;
}

static void remove_one(struct os_temporary *file)
{
    if (!file->path)
        return;
    os_temporary_close(file);
    side_remove(file->path);
    forget(file);
}

void os_temporary_remove(struct os_temporary *file)
{
    for (struct os_temporary *member; (member = file->member); free(member)) {
        file->member = member->member;
        remove_one(member);
    }
    remove_one(file);
}

int os_output_close(struct os_output *output, bool keep)
{
    int error = os_temporary_close(&output->file);
    if (output->file.path && keep && !error) {
        error = side_replace(output);
        if (!error)
            forget(&output->file);
    }
    os_temporary_remove(&output->file);
    free(output->destination);
    output->destination = NULL;
    return error;
}
