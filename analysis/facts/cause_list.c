#include "analysis/facts/cause_list.h"

#include <string.h>

struct cause_list cause_list_unite(struct cause_list a, struct cause_list b, struct arena *arena)
{
    if (!b.count || a.at == b.at)
        return a;
    const char *names[MAX_CAUSES];
    uint32_t count = 0, in_a = 0, in_b = 0;
    while (count < MAX_CAUSES && (in_a < a.count || in_b < b.count)) {
        int order = in_a == a.count ? 1 : in_b == b.count ? -1 : strcmp(a.at[in_a], b.at[in_b]);
        names[count++] = order <= 0 ? a.at[in_a] : b.at[in_b];
        in_a += order <= 0;
        in_b += order >= 0;
    }
    if (in_a == count)
        return a;
    const char **copy = ARENA_ARRAY(arena, const char *, count);
    memcpy((void *)copy, (const void *)names, count * sizeof *names);
    return (struct cause_list){copy, count};
}
