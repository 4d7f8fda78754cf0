/* What the page needs of a shader besides its `modules`. web/types.d.ts describes it. */
#ifndef REPORT_PAGE_SUMMARY_H
#define REPORT_PAGE_SUMMARY_H

#include "report/page/store.h"
#include "report/report.h"

/* Also adds the shader's sources and encodings to the store. */
void page_write_summary(struct text *json, struct report *report, struct page_store *store);

#endif
