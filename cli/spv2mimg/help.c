#include "cli/spv2mimg/options.h"

static const char help[] =
    "Usage: spv2mimg [OPTION]... INPUT...\n"
    "Show what each image operation of a shader becomes on an AMD GPU.\n"
    "\n"
    "INPUT is a SPIR-V module, .spvasm, GLSL or HLSL source, a folder of them, or -.\n"
    "\n"
    "Translation:\n"
    "  -t, --target LIST       gfx1100, navi21, rdna4, ...; comma-separated\n"
    "                          (default: gfx1030)\n"
    "      --list-targets      show LLVM's names of the targets\n"
    "  -O2                     inline, unroll and merge, as a driver does (default)\n"
    "  -O1                     one instruction for all callers of an operation\n"
    "  -O0                     map literally: no folding, full dmask\n"
    "      --spec ID=VALUE     set a specialization constant\n"
    "      --assume NAME=VALUE count with this value of a uniform or push constant\n"
    "  -e, --entry NAME        take this entry point or HLSL function; repeatable\n"
    "      --weight W          invocations for each pixel, for rankings\n"
    "      --budget N          fail if the longest path has more instructions\n"
    "      --relaxed-precision allow d16 for RelaxedPrecision results\n"
    "\n"
    "Output:\n"
    "      --emit FORMAT       listing (default), asm, bin, json, csv, stats, table\n"
    "                          or html; for a comparison, json, markdown or html\n"
    "      --top N             show N rows in each ranking\n"
    "      --routines          add each operation's whole routine to the JSON\n"
    "  -o, --output FILE       write one output\n"
    "      --out-dir DIR       write one output for each input, mirroring the tree\n"
    "      --color WHEN        auto (default), always or never\n"
    "  -j, --jobs N            use N threads (default: all cores)\n"
    "\n"
    "Input:\n"
    "      --inputs FILE       a shader a line, with its own -D, -I, -e, -S, --spec\n"
    "      --include GLOB      in folders, take only the shaders that match\n"
    "      --exclude GLOB      leave out the files and folders that match\n"
    "      --lang glsl|hlsl    the language of sources whose name does not say\n"
    "  -S, --stage STAGE       the stage of such sources: vert, frag, comp, ...\n"
    "  -I DIR                  search DIR for #include files\n"
    "  -D NAME[=VALUE]         define a macro\n"
    "  -X, --compiler-option WORD\n"
    "                          pass one more word to the compiler\n"
    "      --compiler TEMPLATE instead of glslang: 'glslc -g {input} -o {output}';\n"
    "                          also {entry}, {stage} and {profile}\n"
    "      --compiler-timeout SECONDS\n"
    "                          limit the time to compile a file (default: 60)\n"
    "      --validate          check each module with spirv-val\n"
    "\n"
    "Comparison:\n"
    "      --save-baseline FILE\n"
    "                          record the inputs' instructions and counts\n"
    "      --baseline FILE     compare the inputs with such a record\n"
    "      --diff OLD NEW      compare two shaders, or two folders\n"
    "      --fail-on any|worse which changes give status 1 (default: any)\n"
    "      --allow-new         report a shader that the baseline lacks, and pass it\n"
    "      --tolerance PERCENT let a shader's totals rise this much\n"
    "\n"
    "  -h, --help              show this help\n"
    "      --version           show the version\n"
    "\n"
    "Exit status: 0 fine, 1 a comparison failed, 2 trouble.\n";

void write_information(const struct options *options, struct text *out)
{
    if (options->action == SHOW_HELP) {
        text_put(out, help);
    } else if (options->action == SHOW_VERSION) {
        text_put(out, "spv2mimg " SPV2MIMG_VERSION "\n");
    } else {
        const struct mimg_target *target;
        for (size_t i = 0; (target = mimg_target_at(i)); i++)
            if (target->features & MIMG_HAS_IMAGES)
                text_format(out, "%s\n", target->name);
    }
}
