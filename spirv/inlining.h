/* Calls as the source has them, as far as debug information remembers, also once inlined. */
#ifndef SPIRV_INLINING_H
#define SPIRV_INLINING_H

#include "spirv/module.h"

struct inlined_call {
    const char *caller;  /* or NULL */
    uint32_t file, line; /* as for a site */
};

/* Takes the word of a DebugScope, or 0. Gives up to `most` calls, innermost first. */
uint32_t inlined_calls(const struct module *module, uint32_t scope, struct inlined_call *calls,
                       uint32_t most);

/* The name of the source's function, for code that was inlined; otherwise NULL. */
const char *inlined_function(const struct module *module, uint32_t scope);

/* Users cannot tell apart the calls that one line makes to one function. */
uint32_t first_call_on_line(const struct module *module, uint32_t index);

#endif
