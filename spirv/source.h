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

/* The lines of the index-th file that has a name and a text, in `arena`; NULL past the last. */
const char **sources_text(struct sources *sources, const struct module *module, size_t index,
                          struct arena *arena, const char **name, uint32_t *count);

#endif
