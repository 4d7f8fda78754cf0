/* The fields of a baseline's lines. A reader returns false if they are not as they are written. */
#ifndef REPORT_COMPARE_BASELINE_FIELDS_H
#define REPORT_COMPARE_BASELINE_FIELDS_H

#include "report/compare/tally.h"

#define BLANKS " \t"

/* These move the text past what they read. */
bool skip_prefix(char **text, const char *prefix);
bool read_count(char **text, uint64_t most, uint64_t *count);
/* Ends the word in place. It is empty at the end of the line. */
char *next_word(char **text);

bool is_slot(char *word);
/* The key, then what amount_write wrote. */
bool read_amount(char *word, const char *key, struct amount *amount);
/* What entry_write wrote after the weight. The entry's variant is in the scratch text. */
bool read_variant(char *line, struct entry *entry, struct text *scratch);

/* " instructions=2 address=4 data=8 waterfalls=0 depth=1" */
void write_measures(struct text *out, const struct cost *cost);
bool read_measures(char *line, struct cost *cost);

#endif
