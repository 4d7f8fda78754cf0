/* What the readers of containers find. */
#ifndef CLI_CONTAINERS_MEMBER_H
#define CLI_CONTAINERS_MEMBER_H

#include "report/text.h"

#include <spv2mimg.h>

enum member_kind {
    MEMBER_MODULE,   /* a module, as it is */
    MEMBER_ARCHIVED, /* an archive's entry for a module, with one way to use it */
    MEMBER_NOTE,     /* no shader: only a message, which may be empty, and progress */
};

typedef char value_text[32];

/* It shares nothing with its container, so any thread can load it at any time. */
struct member {
    enum member_kind kind;
    struct text name;    /* within its file; "" for a file that is only a module */
    struct text message; /* of a shader: why it cannot be loaded */
    uint64_t offset;
    size_t size;
    unsigned percent; /* of the file that has been indexed */

    /* What an archive's pipelines say */
    size_t pipelines;
    uint32_t stage; /* VkShaderStageFlagBits */
    struct text entry;
    struct spv2mimg_spec *specs; /* sorted by id */
    value_text *values;
    size_t spec_count;
};

/* Start from {0}. */
struct members {
    struct member **items;
    size_t count, capacity;
    bool failed; /* memory ran out */
};

/* NULL without memory. */
struct member *members_add(struct members *members, enum member_kind kind, uint64_t offset);
/* By name, and then by offset. */
void members_sort(struct members *members);
bool same_name(struct member *a, struct member *b);
/* Takes NULL. */
void member_free(struct member *member);

#endif
