/* Whether a shader's changes on one target are for the worse. */
#ifndef REPORT_COMPARE_VERDICT_H
#define REPORT_COMPARE_VERDICT_H

#include "report/compare/changes.h"

/* In rising order. ALLOWED is worse or unclear but for the policy or a budget. */
enum grade { NEUTRAL, BETTER, ALLOWED, UNCLEAR, WORSE, GRADE_COUNT };

enum fail_on { FAIL_ON_ANY, FAIL_ON_UNCLEAR, FAIL_ON_WORSE };

struct policy {
    enum fail_on fail_on;
    bool allow_new;   /* a new shader is not worse */
    double tolerance; /* the percentage by which totals may rise */
};

enum { REASON_CAP = 320 };

struct verdict {
    enum grade grade;
    bool broken;             /* the reason is no cost: the shader does not work as it did */
    const char *allowed_by;  /* "--budget"; NULL unless it is ALLOWED */
    char reason[REASON_CAP]; /* empty if it is NEUTRAL; it may hold users' text */
};

struct verdict find_verdict(const struct changes *changes, const struct pair *pair,
                            const struct policy *policy);
/* Whether the change would be worse in a shader that had nothing else. */
bool is_worse_alone(const struct change *change);
/* Whether a shader that differs with this grade fails the comparison. */
bool grade_fails(enum grade grade, const struct policy *policy);
/* "worse" */
const char *grade_name(enum grade grade);

#endif
