/* The rules that an image instruction must keep for its translation to be right. */
#ifndef SPIRV_IMAGE_CHECKS_H
#define SPIRV_IMAGE_CHECKS_H

#include "spirv/image.h"

/* These return false with the operation's problem. */
bool image_check_defined(struct image_op *op, uint32_t id, const char *name);
/* Takes the shape and the operands' ids, and sets the operands' and the result's types. */
bool image_check(struct image_op *op, bool explicit_lod);

#endif
