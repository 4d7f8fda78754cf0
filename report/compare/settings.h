/* What a tally was made with. Two tallies can be compared only if all of this agrees. */
#ifndef REPORT_COMPARE_SETTINGS_H
#define REPORT_COMPARE_SETTINGS_H

#include "report/report.h"

enum baseline_level { LEVEL_LITERAL, LEVEL_SUMMARISED, LEVEL_EXPANDED }; /* -O0, -O1 and -O2 */

struct strings {
    const char *const *items;
    size_t count;
};

/*
 * -I is no part of it, because its folders differ from machine to machine. Nor are the lines of
 * --inputs, which are in the shaders' names.
 */
struct settings {
    struct targets targets;
    struct spv2mimg_options library; /* its lists must be sorted; its entry is not read */
    struct strings entries;
    const char *language, *stage, *compiler; /* NULL when not given */
    struct strings defines, compiler_options, includes, excludes;
};

enum baseline_level level_of(uint32_t flags);
/* The library's flags, changed to that level. */
uint32_t with_level(uint32_t flags, enum baseline_level level);

/* The index of the target with that name; the number of targets if there is none. */
size_t settings_find_target(const struct settings *settings, const char *name);
/* The first in order after `last`, which may be NULL. NULL after the last. */
const struct mimg_target *settings_next_target(const struct settings *settings,
                                               const struct mimg_target *last);
/* " gfx900,gfx1030", whatever their order. */
void settings_write_targets(struct text *out, const struct settings *settings);
/* The rest but the level, as options with a space before each. */
void settings_write_options(struct text *out, const struct settings *settings);

int order_targets(const struct mimg_target *a, const struct mimg_target *b);

#endif
