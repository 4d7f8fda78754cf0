/* All that the analysis says about an image operation. Translation sees nothing else. */
#ifndef ANALYSIS_FACTS_H
#define ANALYSIS_FACTS_H

#include "analysis/analysis.h"
#include "spirv/access.h"
#include "support/count.h"

enum site_use {
    SITE_USED,
    SITE_SPECIALIZED_OUT,
    SITE_UNREAD,
    SITE_RULED_OUT,
    SITE_UNCALLED,
};

/* What there was no room to work out. */
enum limit {
    LIMIT_NONE,
    LIMIT_OPERAND,   /* an operand comes from a function or loop that is not expanded */
    LIMIT_LOOP,      /* it is in such a loop */
    LIMIT_RESOURCES, /* it has too many to list */
    LIMIT_FUNCTION,  /* it is in such a function */
    LIMIT_TANGLE,    /* or in one with a cycle that is no natural loop */
    LIMIT_VARIABLES, /* the module's variables are not followed */
};

/* What the author may want to change. */
enum advice {
    ADVICE_IMAGE_DIFFERS = 1 << 0, /* between lanes, without NonUniform */
    ADVICE_SAMPLER_DIFFERS = 1 << 1,
    ADVICE_DIVERGENT_DERIVATIVES = 1 << 2,
    ADVICE_DIVERGENT_GRADIENTS = 1 << 3, /* an operand comes from dFdx or the like that is so */
    ADVICE_AFTER_KILL = 1 << 4,
    ADVICE_NEEDLESS_GRADIENTS = 1 << 5,
    ADVICE_LOOP_INVARIANT = 1 << 6,
    ADVICE_MERGED_INVARIANT = 1 << 7, /* the same, in a loop that was unrolled */
    ADVICE_BRANCHED_IN_LOOP = 1 << 8, /* it is under a per-pixel branch inside a loop */
    /* No remark: RADV moves such constant coordinates out of a branch or loop, as 32 bits. */
    ADVICE_WIDE_CONSTANTS = 1 << 9,
};

/* Taps that fewer gathers would cover. */
struct footprint {
    index_vector taps; /* sites */
    uint32_t gathers;
    enum clamp { CLAMP_TO_EDGE = 1, CLAMP_TO_LIMIT = 2 /* maybe inside the image */ } clamp;
};

/* A place in the module. What is unknown is NULL or 0. */
struct location {
    const char *function, *file, *source;
    uint32_t line, word, function_id;
};

struct resource_use {
    const char *name;
    uint32_t id, set, binding;
    bool has_set, has_binding;
    struct runs runs, variant_runs;
};

/* Sorted by set, binding and id, so UNTRACED comes first. */
struct resource_list {
    struct resource_use *at;
    uint32_t count;
};

/* The names of what sets a count, sorted, each once. Lists are shared, so none ever changes. */
struct cause_list {
    const char *const *at;
    uint32_t count;
};

#define NO_OPERATION UINT32_MAX
#define UNTRACED 0U /* the id of a resource that cannot be traced to a variable */

struct facts {
    const char *opcode, *operands, *shape;
    uint32_t id;
    struct location location;
    struct problem problem;

    uint8_t written_texel_count; /* of a store, before it is cut to the format */
    struct resource_list images, samplers;

    enum site_use use;
    enum limit limit;
    bool specialized;
    bool specialized_a16, specialized_d16; /* it is, if the instruction has that flag, or g16 */
    struct runs runs, variant_runs;
    uint32_t loop_depth, unknown_loops;
    uint32_t function_loop_depth; /* of an instance, without its callers' loops */
    bool under_branch;
    struct cause_list causes; /* of the loops of unknown count */

    /* Of an instance. */
    uint32_t operation;
    uint32_t site;        /* for analysis/paths.h */
    uint32_t path;        /* equal for instances with the same calls */
    uint32_t merged_into; /* the operation that does its work, or NO_OPERATION */

    /* Grounds for remarks. */
    bool misplaced_nonuniform; /* the decoration is on the way to the operand, but not on it */
    unsigned advice;           /* enum advice */
    uint32_t original_line, original_id; /* of a sample that it repeats; both 0 without one */
    const char *callers_differ;          /* in what, or NULL */
    const struct footprint *footprint;   /* of an instance that is its first tap */
    uint64_t invariant_runs;             /* of an instance: the repeats among runs.if_once */

    /* These are large, and come last so that they need no clearing. */
    struct access access; /* complete unless there is a problem; its values point into `values` */
    uint64_t values[ROLE_COUNT][4];
};

static inline bool facts_are_compiled(const struct facts *facts)
{
    return facts->use == SITE_USED || facts->use == SITE_SPECIALIZED_OUT;
}

/*
 * An operation has an instance, a site, for each call path and unrolled iteration. Those with the
 * same path come in a row. Texts and lists go in `arena`. An instance is shown `merged`, or as if
 * none were.
 */
const uint32_t *facts_instances(const struct analysis *analysis, uint32_t index, uint32_t *count);
void facts_of_site(struct facts *facts, struct analysis *analysis, uint32_t index, bool merged,
                   struct arena *arena);

/* The calls that lead to an instance, outermost first. Of a long path, only both ends. */
uint32_t facts_calls(struct analysis *analysis, const struct facts *instance, struct arena *arena,
                     const struct location **calls);

/* Instances on their way to becoming one set of facts that holds for them all. Start from {0}. */
struct facts_union {
    struct facts facts;
    uint32_t count;
    VECTOR(struct resource_use) images, samplers;
};

/* `facts` is current after each, except for its resources. */
void facts_unite(struct facts_union *all, const struct facts *instance, struct arena *arena);
/* Completes the resources. */
void facts_finish(struct facts_union *all);
/* For the union of all of an operation's instances. Returns whether some may exclude others. */
bool facts_count_operation(struct facts *facts, const struct analysis *analysis, uint32_t operation,
                           struct arena *arena);

#endif
