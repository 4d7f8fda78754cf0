/* Takes the place of fossilize/ where its libraries are missing. No archive opens. */
#include "cli/spv2mimg/containers/archive.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters, readability-non-const-parameter) */

struct archive *archive_open(struct window *file, struct members *found)
{
    struct member *member = members_add(found, MEMBER_MODULE, 0);
    if (member)
        text_put(&member->message, "a Fossilize archive, which this build cannot read: it was "
                                   "made without zlib and cJSON");
    return NULL;
}

void archive_index(struct archive *archive, uint64_t *at, uint64_t end, struct members *found)
{
}

bool archive_list(struct archive *archive, struct members *found)
{
    return false;
}

void archive_close(struct archive *archive)
{
}

bool archive_load(struct window *file, uint64_t offset, struct text *module, struct text *cause)
{
    return false;
}

/* NOLINTEND(misc-unused-parameters, readability-non-const-parameter) */
