/* The reader's part for names, decorations, modes and source text. */
#ifndef SPIRV_ANNOTATIONS_H
#define SPIRV_ANNOTATIONS_H

#include "spirv/module.h"

/* Takes any instruction outside the functions, and passes over those that annotate nothing. */
void read_annotation(struct module *module, const uint32_t *inst);
/* Reads what annotations say by way of ids, once those are defined. */
void finish_annotations(struct module *module);

#endif
