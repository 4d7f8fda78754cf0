/* What formats keep of each module until the end of an output. Each thread gathers its own. */
#ifndef REPORT_FORMATS_GATHERED_H
#define REPORT_FORMATS_GATHERED_H

#include "report/formats/stats.h"
#include "report/page/store.h"

/* Start from {0}. */
struct gathered {
    struct stats stats;
    struct page_store page;
};

/* Moves `from` into `into`. Returns false if memory ran out, now or while they were gathered. */
bool gathered_merge(struct gathered *into, struct gathered *from);
void gathered_free(struct gathered *gathered);

#endif
