/* What is kept of an archive: where its modules are, and how its pipelines use them. */
#ifndef CLI_CONTAINERS_FOSSILIZE_INDEX_H
#define CLI_CONTAINERS_FOSSILIZE_INDEX_H

#include "cli/spv2mimg/containers/archive.h"

struct spec_value {
    uint64_t id, bits;
};

/* Many pipelines have the same. In `settings` the values follow, and then the entry point. */
struct settings_header {
    uint32_t stage, value_count;
};

/* An entry for a module, or a stage of a pipeline. */
struct mention {
    uint64_t module; /* its hash */
    union {
        uint64_t offset;   /* of the entry */
        uint64_t pipeline; /* its hash */
    };
    size_t settings; /* where they are in `settings`, or IS_ENTRY */
};

enum { IS_ENTRY = 0, RECENT_SETTINGS = 1 << 14 };

struct archive {
    struct window *file;
    struct mention *mentions;
    size_t count, capacity, listed;
    struct text settings;
    size_t recent[RECENT_SETTINGS]; /* places in `settings`, by hash, to share most equal ones */
    struct text bytes, data, cause; /* of the entry at hand */
};

#endif
