/* Makes nodes again with some of their leaves replaced, folding and sharing as the walk does. */
#ifndef ANALYSIS_GRAPH_REWRITE_H
#define ANALYSIS_GRAPH_REWRITE_H

#include "analysis/graph/nodes.h"

struct rewriter {
    struct nodes *nodes;
    struct arena *scratch;
    /* NULL, or the last word on each node that it makes. It may return the node itself. */
    uint32_t (*replace)(const void *context, uint32_t node);
    const void *context;
    uint32_t affected; /* the header flags of which a node needs one to change; 0: any may */
    uint32_t *result;  /* by node; NO_NODE until it is known. Set it for a leaf to replace that. */
    index_vector pending;
};

/* Takes the members up to `affected`, and forgets all results. */
void rewriter_start(struct rewriter *rewriter);
/* For a node that was there at the start. A phi stays as it is, unless its result is set. */
uint32_t rewrite(struct rewriter *rewriter, uint32_t node);

#endif
