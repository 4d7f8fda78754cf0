/*
 * The HTML report: the files of web/, followed by JSON in script elements, which web/data.js reads.
 * A page is page_head, then page_write_shader for each input, then page_end.
 */
#ifndef REPORT_PAGE_PAGE_H
#define REPORT_PAGE_PAGE_H

#include "report/compare/compare.h"
#include "report/formats/gathered.h"

extern const char page_head[];

/* Adds what shaders may share to report->gathered, for page_end to write. */
void page_write_shader(struct text *out, struct report *report);
/* Marks the shaders so far as the old side of a comparison. */
void page_end_old_side(struct text *out, struct gathered *gathered);
void page_write_comparison(struct text *out, const struct comparison *comparison);
void page_end(struct text *out, struct gathered *gathered);

#endif
