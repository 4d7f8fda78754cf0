/* The writers of a comparison, and the wording that they share. */
#ifndef REPORT_FORMATS_COMPARISON_H
#define REPORT_FORMATS_COMPARISON_H

#include "report/compare/compare.h"

/* In these, `top` is the number of rows in each list of shaders; 0 for the default. */

/* Writes nothing if nothing differs. `annotate`: with GitHub Actions' workflow commands. */
void write_comparison_text(struct text *out, const struct comparison *comparison, size_t top,
                           bool annotate);
void write_comparison_json(struct text *out, const struct comparison *comparison);
void write_comparison_markdown(struct text *out, const struct comparison *comparison, size_t top);
/* The workflow commands, worst first. */
void write_annotations(struct text *out, const struct comparison *comparison);
/* The errors and warnings for shaders that failed on a side. */
void write_failures(struct text *out, const struct comparison *comparison);

/* "new", "old" or "both" */
const char *failed_side(const struct failure *failure);
/* "it fails on the new side" */
const char *failure_summary(const struct failure *failure);
/* Replaces `line` with the note at *at, and moves past it. False at the end. */
bool next_note(const struct text *notes, size_t *at, struct text *line);
/* "blur.frag and 15 more", for that many permutations. */
void describe_stem(struct text *out, const char *name, size_t count);
/* A line for each file whose analysis was limited. */
void describe_limited(struct text *out, const struct comparison *comparison);
/* A line on the baseline's release, if it is another and something differs. */
void describe_upgrade(struct text *out, const struct comparison *comparison);
/* One shader's part of the text report. */
void describe_difference(struct text *out, const struct difference *difference);
/* "2 shaders changed, 0 added, 0 removed; 1 worse, 1 better" */
void describe_summary(struct text *out, const struct comparison *comparison);
/* "renamed a.frag to b.frag" */
void describe_renaming(struct text *out, const struct difference *difference);
/* "worse (more data dwords)", or nothing for a neutral one. */
void describe_verdict(struct text *out, const struct verdict *verdict);
/* "gfx1030, gfx1100": this target, and the later ones with the same change. */
void describe_targets(struct text *out, const struct difference *difference,
                      const struct target_difference *target);
/* The changes of the newest of those, whose instructions name the image's shape. */
const struct changes *changes_to_show(const struct difference *difference,
                                      const struct target_difference *target);
/* "main: albedo (set 0, binding 1)", then a line for the entry before and after. */
void describe_change(struct text *out, const struct change *change, const char *indent);
/* "57 -> 153 (+96)" */
void describe_step(struct text *out, struct amount before, struct amount after);
/* A line for each path that says more than the totals do, and for early-outs that came or went. */
void describe_paths(struct text *out, const struct changes *changes, const char *indent);
/* "added", "removed" or "changed", by which of the two there are. */
const char *status_name(const void *before, const void *after);

#endif
