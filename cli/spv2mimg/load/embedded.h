/* Modules as builds store them: in a C array, or as hex words. */
#ifndef CLI_LOAD_EMBEDDED_H
#define CLI_LOAD_EMBEDDED_H

#include "report/text.h"

enum embedded { EMBEDDED_NONE, EMBEDDED_READ, EMBEDDED_FAILED };

/*
 * Looks for a list of words or bytes that starts with SPIR-V's magic number, and replaces `module`
 * with its bytes. If that fails, it writes why to `cause`.
 */
enum embedded read_embedded(const char *text, struct text *module, struct text *cause);

#endif
