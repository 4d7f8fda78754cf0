/* The operands of an image operation in the graph, by role. */
#ifndef ANALYSIS_IR_SITE_H
#define ANALYSIS_IR_SITE_H

#include "analysis/ir/graph.h"
#include "spirv/image.h"

/* A site's list starts with its two descriptors. Each role's components follow. */
enum {
    IMAGE_OPERAND,
    SAMPLER_OPERAND,
    DESCRIPTOR_OPERANDS,
    MAX_SITE_OPERANDS = 2 + 4 * ROLE_COUNT
};

/* What the instruction's words and types say. Sites that are alike may share one. */
struct signature {
    struct access access;
    struct problem problem; /* with one, the list holds only the descriptors */
    uint32_t mask;          /* of image operands */
    bool has_shape;
    uint8_t operand_count;
    uint8_t first_operand[ROLE_COUNT];
};

/*
 * An atomic cannot be decoded until its pointer is traced. Until then, it and each texel pointer
 * have a record in the lists: a few components of each of their first operands.
 */
enum {
    RECORD_OPERANDS = 6,
    RECORD_COMPONENTS = 4,
    RECORD_SIZE = RECORD_OPERANDS * RECORD_COMPONENTS
};

/* Gives the node of an id's component. */
typedef uint32_t operand_finder(const void *context, uint32_t id, uint32_t component);

/* Sets the site's signature and operands from the instruction, which image_decode has seen. */
void site_describe(struct graph *graph, struct graph_site *site, const struct image_op *op,
                   operand_finder *find, const void *context);

static inline const uint32_t *site_inst(const struct graph *graph, const struct graph_site *site)
{
    return graph->module->words + graph->module->sites.at[site->source].word;
}

static inline bool site_is_sound(const struct graph_site *site)
{
    return !site->signature->problem.kind && !site->broken_operand;
}

static inline uint32_t site_function(const struct graph *graph, const struct graph_site *site)
{
    return graph->cfg.blocks.at[site->block].function;
}

static inline uint32_t site_predicate(const struct graph *graph, const struct graph_site *site)
{
    return graph->cfg.blocks.at[site->block].predicate;
}

static inline uint32_t site_image(const struct graph *graph, const struct graph_site *site)
{
    return graph->lists.at[site->first_operand + IMAGE_OPERAND];
}

/* NO_NODE without one. */
static inline uint32_t site_sampler(const struct graph *graph, const struct graph_site *site)
{
    return graph->lists.at[site->first_operand + SAMPLER_OPERAND];
}

/* NO_NODE if it has no such operand, or one that the opcode implies. */
static inline uint32_t site_operand(const struct graph *graph, const struct graph_site *site,
                                    unsigned role, unsigned component)
{
    unsigned first = site->signature->first_operand[role];
    return first ? graph->lists.at[site->first_operand + first + component] : NO_NODE;
}

static inline uint32_t site_result(const struct graph_site *site, uint32_t component)
{
    return site->inputs + 1 + component;
}

#endif
