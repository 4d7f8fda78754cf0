/* The mimg program: its command line. */
#include "job.h"

#include "cli/input/read_file.h"
#include "cli/os/file.h"
#include "cli/os/system.h"

#include <errno.h>
#include <stdio.h>

enum { EXIT_FINE = 0, EXIT_TROUBLE = 2, GO_ON = -1 };

static const char usage[] =
    "Usage: mimg encode [OPTION]... [FILE]\n"
    "       mimg decode [OPTION]... [FILE]\n"
    "       mimg scan [OPTION]... [FILE]\n"
    "Encode, decode or find AMD GPU image and texel-buffer instructions, GFX6 to GFX12.\n"
    "Each command prints the lines of `llvm-mc -show-encoding`. Without FILE, or with -,\n"
    "it reads standard input.\n"
    "\n"
    "  encode               reads assembly, one instruction a line\n"
    "  decode               reads hex bytes (0x08,0x0f,...) or dwords (f0800f08 00400000)\n"
    "  scan                 reads a whole shader: raw code, an ELF, a bundle or program with\n"
    "                       ELFs in it, a hex dump, a disassembler's listing or a log\n"
    "\n"
    "  -t, --target TARGET  the processor: gfx1100, navi31, rdna3 (default: an ELF's own,\n"
    "                       or gfx1030); of several ELFs, the ones to read\n"
    "      --fields         also show each bit field and each register's role\n"
    "      --json           with scan: print JSON\n"
    "      --list-targets   list the targets that have image instructions\n"
    "  -h, --help           show this help\n"
    "      --version        show the version\n"
    "\n"
    "Exit status: 0 if all is well, 2 if the input or the command is wrong.\n";

static const char default_target[] = "gfx1030";

struct options {
    const char *command, *path, *target;
    bool fields, json;
};

static int misuse_with_guess(const char *cause, const char *argument, const char *guess)
{
    fprintf(stderr, "mimg: error: %s", cause);
    if (argument)
        fprintf(stderr, " '%s'", quote(slice_of(argument)).text);
    if (guess)
        fprintf(stderr, "; did you mean '%s'?", guess);
    fputs("\nTry 'mimg --help', or 'mimg --list-targets'.\n", stderr);
    return EXIT_TROUBLE;
}

static int misuse(const char *cause, const char *argument)
{
    return misuse_with_guess(cause, argument, NULL);
}

static int list_targets(void)
{
    const struct mimg_target *target;
    for (size_t i = 0; (target = mimg_target_at(i)); i++)
        if (target->features & MIMG_HAS_IMAGES)
            puts(target->name);
    return EXIT_FINE;
}

static int show(const char *text)
{
    fputs(text, stdout);
    return EXIT_FINE;
}

static bool is(const char *argument, const char *option)
{
    return strcmp(argument, option) == 0;
}

/* Reads the option at *argument, and moves on to its value if that is the next argument. */
static int read_option(char ***argument, struct options *options)
{
    const char *option = **argument;
    if (is(option, "-h") || is(option, "--help"))
        return show(usage);
    if (is(option, "--version"))
        return show("mimg " MIMG_VERSION "\n");
    if (is(option, "--list-targets"))
        return list_targets();
    if (is(option, "--fields"))
        options->fields = true;
    else if (is(option, "--json"))
        options->json = true;
    else if (is(option, "-t") || is(option, "--target"))
        options->target = *++*argument;
    else if (strncmp(option, "--target=", strlen("--target=")) == 0)
        options->target = option + strlen("--target=");
    else if (option[1] == 't')
        options->target = option + strlen("-t");
    else
        return misuse("unknown option", option);
    return options->target ? GO_ON : misuse("a target must follow", option);
}

static int read_arguments(char **argument, struct options *options)
{
    int status = GO_ON;
    for (bool only_operands = false; status == GO_ON && *argument; argument++) {
        if (!only_operands && is(*argument, "--"))
            only_operands = true;
        else if (!only_operands && **argument == '-' && !is(*argument, "-"))
            status = read_option(&argument, options);
        else if (!options->command)
            options->command = *argument;
        else if (!options->path)
            options->path = *argument;
        else
            status = misuse("only one file is read, so not", *argument);
    }
    return status;
}

static void write_stream(void *stream, const char *bytes, size_t size)
{
    fwrite(bytes, 1, size, stream); /* main asks ferror */
    fflush(stream);
}

static void run_command(struct job *job, const char *command, int file)
{
    static struct lines lines; /* too large for a stack */
    if (is(command, "scan")) {
        struct text input = {0};
        int error = read_file(file, false, MAX_SCAN_BYTES, &input);
        if (error == EFBIG)
            refuse(job, "the input is larger than %d MiB", MAX_SCAN_BYTES >> 20);
        else if (error)
            refuse(job, "cannot read: %s", error == ENOMEM ? "out of memory" : strerror(error));
        else
            scan_input(job, &input, MAX_SCAN_BYTES);
        text_free(&input);
    } else {
        start_lines(&lines, file);
        (is(command, "encode") ? encode_lines : decode_lines)(job, &lines);
    }
}

static int run_job(const struct options *options, const struct mimg_target *target)
{
    bool from_stdin = !options->path || is(options->path, "-");
    struct job job = {
        .target = target,
        .path = from_stdin ? "<stdin>" : options->path,
        .target_was_given = options->target != default_target,
        .fields = options->fields,
        .roles = options->fields || is(options->command, "scan"),
        .json = options->json,
        .shares_output = os_stderr_is_stdout(),
        .output = {.drain = write_stream, .owner = stdout},
        .messages = {.drain = write_stream, .owner = stderr},
    };
    int file = OS_STDIN, error = from_stdin ? 0 : os_open(options->path, &file);
    if (error) {
        refuse(&job, "cannot open: %s", strerror(error));
    } else {
        run_command(&job, options->command, file);
        os_close(file);
    }
    flush_output(&job);
    text_free(&job.output);
    text_free(&job.messages);
    if (job.output.failed || job.messages.failed) {
        fputs("mimg: error: out of memory\n", stderr);
        return EXIT_TROUBLE;
    }
    return job.failed ? EXIT_TROUBLE : EXIT_FINE;
}

static int run(const struct options *options)
{
    const char *command = options->command;
    if (!command)
        return misuse("the command is missing: encode, decode or scan", NULL);
    if (!is(command, "encode") && !is(command, "decode") && !is(command, "scan"))
        return misuse("unknown command", command);
    if (options->json && !is(command, "scan"))
        return misuse("--json goes with scan, not with", command);
    if (options->json && options->fields)
        return misuse("--json and --fields cannot be combined", NULL);
    const struct mimg_target *target = mimg_lookup_target(options->target);
    if (mimg_is_later_generation(options->target))
        return misuse("generations after GFX12 are not supported yet:", options->target);
    if (!target)
        return misuse_with_guess("unknown target", options->target,
                                 mimg_suggest_target(options->target));
    if (!(target->features & MIMG_HAS_IMAGES))
        return misuse("there are no image instructions on", options->target);
    return run_job(options, target);
}

int main(int argc, char **argv)
{
    struct options options = {.target = default_target};
    int error = os_start(&argc, &argv);
    if (error) {
        fprintf(stderr, "mimg: error: cannot start: %s\n", strerror(error));
        return EXIT_TROUBLE;
    }
    int status = read_arguments(argv + (argc > 0), &options);
    if (status == GO_ON)
        status = run(&options);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        fprintf(stderr, "mimg: error: cannot write the output: %s\n", strerror(errno));
        return EXIT_TROUBLE;
    }
    return status;
}
