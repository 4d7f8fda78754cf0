/* Members of JSON objects. Each `key` is all the text that comes before the value. */
#ifndef REPORT_JSON_MEMBERS_H
#define REPORT_JSON_MEMBERS_H

#include "report/text.h"

/* The key of any member but an object's first. */
#define KEY(name) ", \"" name "\": "

static inline void json_string(struct text *out, const char *key, const char *value)
{
    text_put(out, key);
    text_json(out, value);
}

static inline void json_bool(struct text *out, const char *key, bool value)
{
    text_put(out, key);
    text_put(out, value ? "true" : "false");
}

/* UINT64_MAX, which is SPV2MIMG_UNKNOWN, is null. */
static inline void json_number(struct text *out, const char *key, uint64_t value)
{
    text_put(out, key);
    if (value == UINT64_MAX)
        text_put(out, "null");
    else
        text_number(out, value);
}

#endif
