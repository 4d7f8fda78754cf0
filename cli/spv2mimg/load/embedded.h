/* Modules as builds store them: in a C array, as hex words, or padded with zeros. */
#ifndef CLI_LOAD_EMBEDDED_H
#define CLI_LOAD_EMBEDDED_H

#include "report/text.h"

enum embedded { EMBEDDED_NONE, EMBEDDED_READ, EMBEDDED_FAILED };

/*
 * Looks for a list of words or bytes that starts with SPIR-V's magic number, and replaces `module`
 * with its bytes. If that fails, it writes why to `cause`.
 */
enum embedded read_embedded(const char *text, struct text *module, struct text *cause);
/* The module's size without the zeros that follow its last instruction. */
size_t size_without_padding(const void *module, size_t size);

#endif
