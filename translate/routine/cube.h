/* From a direction to a place on a cube's face. */
#ifndef TRANSLATE_ROUTINE_CUBE_H
#define TRANSLATE_ROUTINE_CUBE_H

#include "translate/routine/address.h"

/*
 * Replaces the direction in s, t and r, and the rounded layer if there is one, by s, t and face.
 * Gradients of three components become two.
 */
void project_on_cube(struct code *code, struct slots *slots);

#endif
