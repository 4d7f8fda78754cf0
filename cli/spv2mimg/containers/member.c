#include "cli/spv2mimg/containers/member.h"

#include "report/array.h"

struct member *members_add(struct members *members, enum member_kind kind, uint64_t offset)
{
    struct member **items =
        array_grow(members->items, members->count, &members->capacity, sizeof *items);
    struct member *member = items ? malloc(sizeof *member) : NULL;
    if (items)
        members->items = items;
    if (member) {
        *member = (struct member){kind, .offset = offset};
        items[members->count++] = member;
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
    text_free(&member->name);
    text_free(&member->message);
    text_free(&member->entry);
    free(member->specs);
    free(member->values);
    free(member);
}
