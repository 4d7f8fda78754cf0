/*
 * How to talk to spv2mimg-glslang, on its standard input and output.
 *
 * It first writes a reply whose log is what `glslangValidator -dumpfullversion` of its version
 * prints. A request is a series of strings, each with its NUL: glslangValidator's arguments
 * without -o, then an empty string. A reply is the header below, the log and the module.
 */
#ifndef CLI_GLSLANG_PROTOCOL_H
#define CLI_GLSLANG_PROTOCOL_H

#include <stdint.h>

/* glslangValidator's exit statuses. What the server declines, glslangValidator must compile. */
enum { GLSLANG_COMPILED, GLSLANG_DECLINED, GLSLANG_COMPILE_ERROR, GLSLANG_LINK_ERROR };

struct glslang_reply {
    uint32_t status, log_size, module_size;
};

#endif
