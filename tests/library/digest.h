/* What the programs that test libspv2mimg's memory and threads share. */
#ifndef TESTS_LIBRARY_DIGEST_H
#define TESTS_LIBRARY_DIGEST_H

#include <spv2mimg.h>

struct module_file {
    const char *path;
    void *bytes;
    size_t size;
};

struct digest {
    uint64_t hash;
    size_t source_count;
    bool ran_out; /* some call said that memory ran out */
};

/* Exits on failure. The caller frees the bytes. */
struct module_file read_module_file(const char *path);
/* One with routines, specialization constants and assumptions, so that all parts work. */
struct spv2mimg *create_translator(bool expand);
/* Of the module's sources, and of its operations and costs on an old and a new target. */
struct digest digest_module(struct spv2mimg *translator, const struct module_file *file);

#endif
