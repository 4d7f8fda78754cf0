/* What the programs that test libspv2mimg's memory and threads share. */
#ifndef TESTS_LIBRARY_DIGEST_H
#define TESTS_LIBRARY_DIGEST_H

#include <spv2mimg.h>

struct module_file {
    const char *path;
    void *bytes;
    size_t size;
};

/* The digest of a translation in which memory ran out, and a call said so. */
enum { DIGEST_NO_MEMORY = 0 };

/* Exits on failure. The caller frees the bytes. */
struct module_file read_module_file(const char *path);
/* One that builds routines and has specialization constants set, so that all parts work. */
struct spv2mimg *create_translator(void);
/* A hash of the module's operations on an old and a new target. */
uint64_t digest_module(struct spv2mimg *translator, const struct module_file *file);

#endif
