/* When each variable holds something that is still needed. */
#ifndef TRANSLATE_ROUTINE_LIVENESS_H
#define TRANSLATE_ROUTINE_LIVENESS_H

#include "translate/routine/code.h"

/* Both ends count. liveness.c explains the time scale. */
struct life {
    uint32_t born, dies;
};

/* One for each variable. A variable that nothing touches dies before it is born. */
const struct life *find_lives(const struct code *code);

#endif
