/* What a scan finds, and the two ways to print it. */
#ifndef CLI_MIMG_SCAN_SCAN_H
#define CLI_MIMG_SCAN_SCAN_H

#include "code.h"

struct finding {
    struct input_place place;
    struct slice function;
    struct mimg_inst inst;
    const uint32_t *words;
    size_t count;
};

enum { KIND_COUNT = 7 };

struct totals {
    size_t instructions; /* of any kind */
    size_t images, buffers, errors;
    size_t kinds[KIND_COUNT]; /* of the image and texel-buffer instructions */
};

struct kind_name {
    const char *one, *many;
};

extern const struct kind_name kind_names[KIND_COUNT];

/* Of a whole input. Each ELF in it, or else all its code, is a part. */
struct scan {
    struct job *job;
    const struct scan_format *format;
    size_t parts;                     /* that are done */
    const struct mimg_target *target; /* theirs; NULL if they differ */
    struct totals earlier;            /* theirs */

    const struct code *code; /* of the part at hand */
    struct fitting_targets better_targets;
    struct totals totals;  /* before the finding that is being printed */
    struct slice function; /* of the finding before */
};

struct scan_format {
    void (*start_part)(const struct scan *scan);
    void (*finding)(const struct scan *scan, const struct finding *finding);
    void (*end_part)(const struct scan *scan); /* may be NULL */
    void (*end)(const struct scan *scan);      /* likewise */
};

extern const struct scan_format listing_format, json_format;

struct function_name {
    char text[MAX_NAME_BYTES + sizeof "..."];
};

/* As a C string, abridged. */
const char *spell_function(struct slice function, struct function_name *name);

#endif
