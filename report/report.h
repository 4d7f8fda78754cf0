/* One module on its way to an output format. Nothing in report/ opens a file or exits. */
#ifndef REPORT_REPORT_H
#define REPORT_REPORT_H

#include "report/origin.h"
#include "report/text.h"

#include <spv2mimg.h>

struct targets {
    const struct mimg_target **items;
    size_t count;
};

struct gathered;

struct report {
    /* The caller sets these, and leaves the rest zero. */
    struct spv2mimg *translator;
    struct targets targets;
    const char *path;
    const char *permutation; /* "-DTAPS=9", where one file gives several modules; else NULL */
    size_t ordinal;          /* of the input, which keeps labels apart */
    struct text *messages;   /* errors and warnings */
    struct gathered *gathered;
    struct origin origin;                /* see there */
    const struct spv2mimg_module *known; /* what the translator read from equal bytes, or NULL */
    const char *name;                    /* in a comparison; NULL if nothing is compared */
    uint64_t file_hash; /* of the input file's bytes, which tells whether it was edited */
    double weight;      /* --weight; 0 without one: read it with report_weight */
    uint64_t budget;
    size_t pipelines; /* of its archive, which use the shader */
    size_t top;       /* rows in each ranking; 0 for the default */
    bool has_budget, from_archive;
    bool routines;         /* the translator builds them */
    bool expanded;         /* it has SPV2MIMG_EXPAND */
    bool records_refusals; /* an operation that a target lacks is no trouble */
    bool has_two_sides;    /* the old side is compiled too: --diff and --since */

    const char *error; /* why the module, or part of it, could not be read */
    size_t operation_count;
    bool limited;      /* some analysis passed its budget */
    bool failed;       /* the input is unreadable or damaged, or memory ran out */
    bool refused;      /* a target lacks an operation, and that is trouble */
    bool lacks_tool;   /* the failure is the machine's, so it is no old breakage */
    bool lacks_memory; /* likewise, for one operation */
    bool over_budget;
    uint32_t workgroup_size[3];

    /* What the outputs have seen, which usually spares report_finish a pass. */
    size_t targets_seen;
    bool has_diagnostics;
};

static inline double report_weight(const struct report *report)
{
    return report->weight > 0 ? report->weight : 1;
}

/* Reads a module, whose bytes must outlive the report, and checks its budget. */
const struct spv2mimg_module *report_read(struct report *report, const void *bytes, size_t size);
/* Instead of report_read, for an input that gave no module. The cause may have several lines. */
void report_fail(struct report *report, const char *cause);
/* spv2mimg_translate and origin_place, for the target with that index. */
const struct spv2mimg_operation *report_translate(struct report *report, size_t target,
                                                  size_t index);
/* What to count for an operation: its instances, or the operation itself if it has none. */
static inline size_t instance_count(const struct spv2mimg_operation *op)
{
    return op->instance_count ? op->instance_count : 1;
}

static inline const struct spv2mimg_operation *instance_at(const struct spv2mimg_operation *op,
                                                           size_t index)
{
    return op->instance_count ? op->instances[index] : op;
}

/* Outermost first. */
struct call_path {
    const struct spv2mimg_call *const *calls;
    size_t count;
};

/* An instance's calls, without the one by which glslang wraps an HLSL entry point. */
struct call_path calls_in_source(const struct spv2mimg_operation *instance);
/* Equal for instances that have the same calls. */
uint64_t hash_calls(const struct spv2mimg_operation *instance);
/* origin_call, for one of an instance's calls. An instance's own place is its operation's. */
const struct spv2mimg_call *report_call(struct report *report, const struct spv2mimg_call *call);
/* spv2mimg_find_cost. NULL if there is none: below -O2, or after an error. */
const struct spv2mimg_cost *report_cost(struct report *report, size_t target);
/* Ends a report, after its outputs: writes its operations' messages, and frees it. */
void report_finish(struct report *report);

/* Writes a cause. A compiler's diagnostics follow its first line, each after the indent. */
void report_lines(struct text *out, const char *lines, const char *indent);
/* The ": error: " or ": warning: " between a message's place and its cause. */
void report_severity(struct text *out, bool error);

/* An output is format_begin, then format_write for each module, then format_end. */
struct format {
    const char *name, *suffix;
    bool one_target;         /* an output holds only one */
    bool routines;           /* it needs SPV2MIMG_ROUTINES */
    bool records_refusals;   /* as in struct report */
    const char *head, *tail; /* of the whole output */
    const char *separator;   /* between two writes */
    /* NULL, or what comes before the first module. */
    void (*write_heading)(struct text *out, const struct report *report);
    /* One of these two is set. */
    void (*write_target)(struct text *out, struct report *report, size_t target);
    void (*write_all)(struct text *out, struct report *report);
    /* NULL if it gathers nothing. */
    void (*write_gathered)(struct text *out, struct gathered *gathered);
};

/* NULL for an unknown name. */
const struct format *format_find(const char *name);
/* NULL past the last. The first is the default. */
const struct format *format_at(size_t index);

void format_begin(const struct format *format, struct text *out);
/* `first`: of this output. Only a one_target format reads `target`; the others write all. */
void format_write(const struct format *format, struct text *out, struct report *report,
                  size_t target, bool first);
void format_end(const struct format *format, struct text *out, struct gathered *gathered);

#endif
