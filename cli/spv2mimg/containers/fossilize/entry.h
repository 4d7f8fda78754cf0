/* One entry of an archive: its header, its bytes and their JSON. */
#ifndef CLI_CONTAINERS_FOSSILIZE_ENTRY_H
#define CLI_CONTAINERS_FOSSILIZE_ENTRY_H

#include "cli/spv2mimg/containers/window.h"

#include <cJSON.h>

enum { ENTRY_HEADER_SIZE = 56 };
enum { TAG_MODULE = 4, TAG_GRAPHICS = 6, TAG_COMPUTE = 7, TAG_RAY_TRACING = 9 };

struct entry {
    uint64_t offset, end; /* the end may lie past the file's */
    uint64_t tag, hash;
    uint32_t stored_size, format, checksum, size;
};

/* False if no whole header is there. */
bool entry_read(struct window *file, uint64_t offset, struct entry *entry);
/* Where the first entry after this offset starts, or else the file's size. */
uint64_t entry_find_after(struct window *file, uint64_t offset);
/* Replaces `bytes` with the entry's, and a NUL after them. Else it writes why to `cause`. */
bool entry_unpack(struct window *file, const struct entry *entry, struct text *bytes,
                  struct text *cause);

/* The value that `text` starts with. If that is NULL, it writes why to `cause`. */
cJSON *json_parse(const char *text, struct text *cause);
/* The object that an entry describes: its JSON is {"KIND": {"HASH": OBJECT}}. NULL for none. */
const cJSON *json_subject(const cJSON *root, const char *kind);
/* Members of an object, which may be NULL. They fail if one is missing or of another type. */
const char *json_string(const cJSON *object, const char *key);
bool json_number(const cJSON *object, const char *key, uint32_t *number);
/* Replaces the contents of `bytes`. */
bool json_base64(const cJSON *object, const char *key, struct text *bytes);

#endif
