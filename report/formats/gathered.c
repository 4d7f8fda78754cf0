#include "report/formats/gathered.h"

bool gathered_merge(struct gathered *into, struct gathered *from)
{
    stats_merge(&into->stats, &from->stats);
    page_store_merge(&into->page, &from->page);
    return !into->stats.failed && !into->page.failed;
}

void gathered_free(struct gathered *gathered)
{
    stats_free(&gathered->stats);
    page_store_free(&gathered->page);
}
