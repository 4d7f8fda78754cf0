/* The places of the operations that merged instances point to. */
#ifndef REPORT_FORMATS_MERGES_H
#define REPORT_FORMATS_MERGES_H

#include "report/report.h"

/* Start from {report}. */
struct merges {
    struct report *report;
    size_t *offsets; /* into `places`, for each operation; 0 until it is looked up */
    struct text places, wanted;
    bool failed; /* memory ran out */
};

/* report_translate, which first looks up what the instances are merged into. */
const struct spv2mimg_operation *merges_translate(struct merges *merges, size_t target,
                                                  size_t index);
/* "blur.frag:12", for a merged instance of the operation that was translated last. */
const char *merges_place(const struct merges *merges, const struct spv2mimg_operation *instance);
/* Passes a lack of memory on to `out`. */
void merges_free(struct merges *merges, struct text *out);

#endif
