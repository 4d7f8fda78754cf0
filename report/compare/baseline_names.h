/* The shaders of a baseline's result, as patterns: "blur.frag[-DHALF={0,1} -DTAPS=9]", in quotes.
 */
#ifndef REPORT_COMPARE_BASELINE_NAMES_H
#define REPORT_COMPARE_BASELINE_NAMES_H

#include "report/text.h"

/* Writes a `shader` line for each of a few patterns that stand for exactly these names. */
void patterns_write(struct text *out, const char *const *names, size_t count);
/* How many names a pattern stands for, up to UINT32_MAX; 0 if its braces do not match. */
uint64_t pattern_count(const char *pattern);
/* Writes the index-th of them, still quoted. There must be one. */
void pattern_expand(struct text *out, const char *pattern, uint64_t index);
/* Undoes text_quoted in place. The closing quote must end the text. */
bool unquote(char *text);

#endif
