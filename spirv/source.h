/* The source text that a module carries, by file and line. A file is split when first asked for. */
#ifndef SPIRV_SOURCE_H
#define SPIRV_SOURCE_H

#include "spirv/module.h"

struct sources {
    struct source_file *by_note;
    bool listed;
    index_vector files;
};

/* Both take the id of an OpString, and return NULL for what the module does not hold. */
const char *source_string(const struct module *module, uint32_t file);
const char *sources_line(struct sources *sources, const struct module *module, uint32_t file,
                         uint32_t line);

struct source_text {
    const char *file;
    const char **lines;
    uint32_t line_count;
};

/* The index-th file that has a name and a text; false past the last. Its list goes in `arena`. */
bool sources_text(struct sources *sources, const struct module *module, size_t index,
                  struct arena *arena, struct source_text *text);

#endif
