/* One thread's translators. Those of recent modules are kept, so equal ones are analysed once. */
#ifndef CLI_TRANSLATOR_H
#define CLI_TRANSLATOR_H

#include "report/report.h"

enum { KEPT_TRANSLATORS = 64, SEEN_MODULES = 1 << 12 };

struct translator {
    struct spv2mimg *library;
    struct text options; /* its strings, which also tell whether two have the same */
    struct text bytes;   /* a copy of the module, or nothing */
    const struct spv2mimg_module *module;
};

/* Start from {0}. */
struct translators {
    struct translator passing, kept[KEPT_TRANSLATORS];
    size_t oldest, count, kept_bytes;
    uint64_t last;               /* the hint of the latest */
    unsigned copies_due;         /* of passing modules */
    uint16_t seen[SEEN_MODULES]; /* a hint of the modules that have passed */
    struct text options;
};

/*
 * report_read, with a translator that has these options. The module is kept if it `may_recur`, or
 * seems to have recurred. NULL without memory.
 */
const struct spv2mimg_module *translators_read(struct translators *all, struct report *report,
                                               const struct spv2mimg_options *options,
                                               const struct text *bytes, bool may_recur);
void translators_free(struct translators *all);

#endif
