/* Why a module, or one of its operations, cannot be translated. */
#ifndef SPIRV_PROBLEM_H
#define SPIRV_PROBLEM_H

enum { MODULE_MAX_SIZE = 64 << 20, MODULE_MAX_BOUND = 1 << 24 };

enum problem_kind {
    PROBLEM_NONE,
    PROBLEM_NOT_SPIRV,
    PROBLEM_MALFORMED,
    PROBLEM_UNSUPPORTED,
    PROBLEM_TOO_LARGE,
    PROBLEM_NO_ENTRY,
    PROBLEM_BAD_SPEC,
};

struct problem {
    enum problem_kind kind;
    const char *text;
};

#endif
