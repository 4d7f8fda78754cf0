/* Members of JSON objects. Each `key` is all the text that comes before the value. */
#ifndef REPORT_FORMATS_JSON_H
#define REPORT_FORMATS_JSON_H

#include "report/cost.h"
#include "report/json_members.h"
#include "report/report.h"

static inline void json_real(struct text *out, const char *key, double value)
{
    text_put(out, key);
    text_real(out, value);
}

static inline uint64_t known_if(bool known, uint64_t value)
{
    return known ? value : SPV2MIMG_UNKNOWN;
}

/* {"known": 2, "open": 9, "nesting": 1} */
void json_amount(struct text *out, const char *key, struct amount amount);
/* A number, or null if it is unknown. */
void json_count(struct text *out, const char *key, struct amount amount);
/* An object with each measure that the cost has: as an amount, or else as a count. */
void json_cost(struct text *out, const char *key, const struct cost *cost, bool as_amounts);

/* The array of a module's operations, on the target with that index. */
void json_operations(struct text *out, struct report *report, size_t target, bool with_calls);

#endif
