#include "cli/spv2mimg/containers/member.h"

#include "report/array.h"

struct member *members_add(struct members *members, enum member_kind kind, uint64_t offset)
{
    bool has_room = ARRAY_RESERVE(members->items, members->count, members->capacity);
    struct member *member = has_room ? malloc(sizeof *member) : NULL;
    if (member) {
        *member = (struct member){kind, .offset = offset};
        members->items[members->count++] = member;
    }
    members->failed |= !member;
    return member;
}

bool same_name(struct member *a, struct member *b)
{
    return strcmp(text_string(&a->name), text_string(&b->name)) == 0;
}

static int by_name(const void *left, const void *right)
{
    struct member *a = *(struct member *const *)left, *b = *(struct member *const *)right;
    int order = strcmp(text_string(&a->name), text_string(&b->name));
    return order ? order : THREE_WAY(a->offset, b->offset);
}

void members_sort(struct members *members)
{
    array_sort(members->items, members->count, sizeof *members->items, by_name);
}

void member_free(struct member *member)
{
    if (!member)
        return;
    TEXTS_FREE(&member->name, &member->message, &member->entry);
    free(member->specs);
    free(member->values);
    free(member);
}
