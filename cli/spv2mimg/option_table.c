#include "cli/spv2mimg/option_table.h"

const struct option_row option_table[OPTION_COUNT] = {
    [OPTION_TARGET] = {.letter = "-t",
                       "--target",
                       "LIST",
                       "Processors (gfx1100), chips (navi21) or architectures (rdna4), "
                       "comma-separated. Default: gfx1030.",
                       ON_SHARED_LINES,
                       "Translation"},
    [OPTION_LEVEL] = {.letter = "-O",
                      NULL,
                      "0|1|2",
                      "-O2, the default, inlines, unrolls and merges as a driver does. -O1 gives "
                      "one instruction for all callers of an operation. -O0 maps it literally."},
    [OPTION_SPEC] = {.name = "--spec",
                     "ID=VALUE",
                     "Set a specialization constant to true, false or a number.",
                     ON_ANY_LINE},
    [OPTION_ASSUME] = {.name = "--assume",
                       "NAME=VALUE",
                       "Count with this value of a uniform or push constant, named as in the "
                       "listing. It never changes an instruction.",
                       ON_ANY_LINE},
    [OPTION_ENTRY] = {.letter = "-e",
                      "--entry",
                      "NAME",
                      "Take this entry point or HLSL function. If repeated, each is a shader.",
                      ON_ANY_LINE},
    [OPTION_RELAXED_PRECISION] = {.name = "--relaxed-precision",
                                  NULL,
                                  "Allow d16 for RelaxedPrecision results.",
                                  ON_SHARED_LINES},
    [OPTION_WEIGHT] = {.name = "--weight",
                       "W",
                       "Invocations for each pixel. Rankings and comparisons multiply by it.",
                       ON_ANY_LINE},
    [OPTION_BUDGET] = {.name = "--budget",
                       "N",
                       "Give status 1 if the longest path has more image instructions. Within "
                       "it, a rise is allowed.",
                       ON_ANY_LINE},

    [OPTION_EMIT] = {.name = "--emit",
                     "listing|asm|bin|json|csv|stats|table|html|markdown",
                     "The format. Default: listing. A comparison takes json, markdown or html.",
                     .heading = "Output"},
    [OPTION_TOP] = {.name = "--top", "N", "Show N rows in each ranking."},
    [OPTION_ROUTINES] = {.name = "--routines", NULL, "Add each operation's routine to the JSON."},
    [OPTION_OUTPUT] = {.letter = "-o", "--output", "FILE", "Write one output."},
    [OPTION_OUT_DIR] = {.name = "--out-dir", "DIR", "Write one output for each input."},
    [OPTION_COLOR] = {.name = "--color",
                      "auto|always|never",
                      "Default: on a terminal, unless NO_COLOR is set."},
    [OPTION_JOBS] = {.letter = "-j",
                     "--jobs",
                     "N",
                     "Use up to N threads. Default: one for each core. The output is the same."},

    [OPTION_INPUTS] = {.name = "--inputs",
                       "FILE",
                       "Read a list of shaders and their options.",
                       .heading = "Input"},
    [OPTION_INCLUDE] = {.name = "--include",
                        "GLOB",
                        "In folders, take only the files that match. Those of other names are "
                        "searched for modules."},
    [OPTION_EXCLUDE] = {.name = "--exclude",
                        "GLOB",
                        "Leave out the files and folders that match.",
                        ON_SHARED_LINES},
    [OPTION_LANG] = {.name = "--lang",
                     "glsl|hlsl",
                     "The language of sources whose name does not say.",
                     ON_SHARED_LINES},
    [OPTION_STAGE] = {.letter = "-S",
                      "--stage",
                      "STAGE",
                      "Their stage: vert, frag, comp and so on.",
                      ON_ANY_LINE},
    [OPTION_INCLUDE_FOLDER] =
        {.letter = "-I", NULL, "DIR", "Search DIR for included files.", ON_ANY_LINE},
    [OPTION_DEFINE] = {.letter = "-D", NULL, "NAME[=VALUE]", "Define a macro.", ON_ANY_LINE},
    [OPTION_COMPILER_OPTION] = {.letter = "-X",
                                "--compiler-option",
                                "WORD",
                                "Pass one more word to the compiler."},
    [OPTION_COMPILER] = {.name = "--compiler",
                         "TEMPLATE",
                         "Compile with this in place of glslang: 'glslc -g {input} -o {output}'. "
                         "Also {entry}, {stage} and {profile}."},
    [OPTION_COMPILER_TIMEOUT] = {.name = "--compiler-timeout",
                                 "SECONDS",
                                 "Fail a file that takes longer to compile. Default: 60."},
    [OPTION_VALIDATE] = {.name = "--validate", NULL, "Check each module with spirv-val."},

    [OPTION_SINCE] = {.name = "--since",
                      "REV",
                      "Compare the working tree with git's merge base of REV and HEAD.",
                      .heading = "Comparison"},
    [OPTION_DIFF] = {.name = "--diff",
                     NULL,
                     "Compare the two inputs, OLD and NEW: shaders or folders."},
    [OPTION_SAVE_BASELINE] = {.name = "--save-baseline",
                              "FILE",
                              "Record the inputs' instructions and counts."},
    [OPTION_BASELINE] = {.name = "--baseline", "FILE", "Compare the inputs with such a record."},
    [OPTION_FAIL_ON] = {.name = "--fail-on",
                        "any|unclear|worse",
                        "The mildest change that gives status 1. Default: any."},
    [OPTION_ALLOW_NEW] = {.name = "--allow-new", NULL, "Do not count a new shader as worse."},
    [OPTION_TOLERANCE] = {.name = "--tolerance",
                          "PERCENT",
                          "Let a shader's totals rise this much."},

    [OPTION_LIST_TARGETS] = {.name = "--list-targets",
                             NULL,
                             "Show LLVM's names of the targets.",
                             .heading = "Information"},
    [OPTION_HELP] = {.letter = "-h", "--help", NULL, "Show the options."},
    [OPTION_VERSION] = {.name = "--version", NULL, "Show the version."},
};

int option_choice(enum option_id option, const char *value, struct text *cause)
{
    const char *choice = option_table[option].value;
    for (int index = 0; *choice; index++) {
        size_t size = strcspn(choice, "|");
        if (size == strlen(value) && memcmp(choice, value, size) == 0)
            return index;
        choice += size + (choice[size] == '|');
    }
    text_format(cause, "%s takes %s, not '%s'", option_name(option), option_table[option].value,
                value);
    return -1;
}
