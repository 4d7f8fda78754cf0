/* Whether a module is what the source beside it gives. File times say nothing in a checkout. */
#ifndef CLI_LOAD_STALE_H
#define CLI_LOAD_STALE_H

#include "cli/spv2mimg/load/load.h"

enum freshness {
    FRESH,
    STALE,     /* with the checker's cause */
    UNCERTAIN, /* the two differ, which a -D at build time explains as well */
    UNCHECKED, /* the source does not compile here */
};

/* The input's module has been loaded. `checker` is another loader, which gets its source. */
enum freshness check_freshness(struct loader *checker, const struct loader *loader,
                               const struct input *input);

#endif
