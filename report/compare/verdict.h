/* Whether a shader's changes on one target are for the worse. docs/ci.md gives the rules. */
#ifndef REPORT_COMPARE_VERDICT_H
#define REPORT_COMPARE_VERDICT_H

#include "report/compare/changes.h"

enum fail_on { FAIL_ON_ANY, FAIL_ON_UNCLEAR, FAIL_ON_WORSE };

struct policy {
    enum fail_on fail_on;
    bool allow_new;   /* a new shader is not worse */
    double tolerance; /* the percentage by which totals may rise */
};

/* In rising order. ALLOWED is worse but for the policy. */
enum grade { NEUTRAL, BETTER, ALLOWED, WORSE };

struct verdict {
    enum grade grade;
    const char *reason; /* why it is WORSE or ALLOWED; else NULL */
    bool broken;        /* the reason is no cost: the shader does not work as it did */
};

struct verdict find_verdict(const struct changes *changes, bool is_new,
                            const struct policy *policy);
/* Whether the change would be worse in a shader that had nothing else. */
bool is_worse_alone(const struct change *change);
/* "worse" */
const char *grade_name(enum grade grade);

#endif
