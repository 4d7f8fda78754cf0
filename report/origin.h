/*
 * The places of operations and calls, as their author knows them. This fills in what the compilers
 * leave out: spirv-as records no lines, and some compilers no text.
 */
#ifndef REPORT_ORIGIN_H
#define REPORT_ORIGIN_H

#include <spv2mimg.h>

/* A minified shader is one long line, which must not be repeated whole for each operation. */
enum { ORIGIN_TEXT_CAP = 240 };

struct origin {
    /* The caller sets these for a module that it made from text, and leaves the rest zero. */
    const char *text;
    const char *name;      /* of a source: what the module calls it */
    const uint32_t *words; /* of assembly: the module, in this machine's byte order */
    size_t word_count;

    const char **lines; /* where each line of the text starts */
    size_t line_count;
    struct opcode_place *opcodes; /* of assembly: one for each instruction */
    size_t opcode_count;

    struct spv2mimg_operation operation;
    struct spv2mimg_call call;
    char function[ORIGIN_TEXT_CAP], source[ORIGIN_TEXT_CAP];
    char caller[ORIGIN_TEXT_CAP], call_source[ORIGIN_TEXT_CAP];
};

/* Indexes the text, if there is one. Returns false without memory. Free the origin either way. */
bool origin_index(struct origin *origin);
void origin_free(struct origin *origin);

/* The name to show for a file that the module names. `path` is the input's. */
const char *origin_file(const struct origin *origin, const char *file, const char *path);

/*
 * Each returns a copy, valid until its own next call. The copy has a file exactly if it has a line,
 * its source has no indentation, and its function no signature.
 */
const struct spv2mimg_operation *
origin_place(struct origin *origin, const struct spv2mimg_operation *op, const char *path);
const struct spv2mimg_call *origin_call(struct origin *origin, const struct spv2mimg_call *call,
                                        const char *path);

#endif
