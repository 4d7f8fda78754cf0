/* The parts of a shader's data. web/types.d.ts describes each. */
#ifndef REPORT_PAGE_PARTS_H
#define REPORT_PAGE_PARTS_H

#include "report/formats/gathered.h"
#include "report/formats/json.h"

/* Also adds the shader's encodings to the shared items. */
void page_write_summary(struct text *json, struct report *report);
/* Also adds the files that have an operation or a call to `files`, as keys. */
void page_write_profile(struct text *json, struct report *report, size_t target,
                        struct page_store *files);
/* Also adds their text to the shared items. */
void page_write_sources(struct text *json, struct report *report, const struct page_store *files);
void page_write_rankings(struct text *json, struct stats *stats);

#endif
