/*
 * An operation's place, as its author knows it. This fills in what the compilers leave out or
 * garble: spirv-as records no lines, and glslang 12 overwrites the bytes after a non-ASCII one.
 */
#ifndef REPORT_ORIGIN_H
#define REPORT_ORIGIN_H

#include <spv2mimg.h>

/* A minified shader is one long line, which must not be repeated whole for each operation. */
enum { ORIGIN_TEXT_CAP = 240 };

struct origin {
    /* The caller sets these for a module that it made from text, and leaves the rest zero. */
    const char *text;
    const char *name;      /* of a source: what glslang took for its file's name */
    const uint32_t *words; /* of assembly: the module, in this machine's byte order */
    size_t word_count;

    /* A position in the text. For assembly, the opcode of the instruction at `word`. */
    const char *token, *line_start;
    uint32_t line;
    size_t word;

    struct spv2mimg_operation placed;
    char function[ORIGIN_TEXT_CAP], source[ORIGIN_TEXT_CAP];
};

/*
 * A copy of the operation, valid until the next call. It has a file exactly if it has a line, its
 * source has no indentation, and its function no signature. Quick in module order.
 */
const struct spv2mimg_operation *
origin_place(struct origin *origin, const struct spv2mimg_operation *op, const char *path);

#endif
