/* The mimg program: its command line. */
#include "job.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { EXIT_FINE = 0, EXIT_TROUBLE = 2, GO_ON = -1 };

static const char usage[] =
    "Usage: mimg encode [OPTION]... [FILE]\n"
    "       mimg decode [OPTION]... [FILE]\n"
    "Encode or decode AMD GPU image and texel-buffer instructions, GFX6 to GFX12.\n"
    "Both commands print the lines of `llvm-mc -show-encoding`. Without FILE, or with -,\n"
    "they read standard input.\n"
    "\n"
    "  encode               reads assembly, one instruction a line\n"
    "  decode               reads hex bytes (0x08,0x0f,...) or dwords (f0800f08 00400000)\n"
    "\n"
    "  -t, --target TARGET  LLVM's name of the processor (default: gfx1030)\n"
    "      --fields         also show each bit field and each register's role\n"
    "      --list-targets   list the targets that have image instructions\n"
    "  -h, --help           show this help\n"
    "      --version        show the version\n"
    "\n"
    "Exit status: 0 if all is well, 2 if a line or the command is wrong.\n";

struct options {
    const char *command, *path, *target;
    bool fields;
};

static int misuse(const char *cause, const char *argument)
{
    if (argument)
        fprintf(stderr, "mimg: error: %s '%s'\n", cause,
                quote((struct slice){argument, argument + strlen(argument)}).text);
    else
        fprintf(stderr, "mimg: error: %s\n", cause);
    fputs("Try 'mimg --help', or 'mimg --list-targets'.\n", stderr);
    return EXIT_TROUBLE;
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

static bool stderr_is_stdout(void)
{
    struct stat out, err;
    return fstat(STDOUT_FILENO, &out) == 0 && fstat(STDERR_FILENO, &err) == 0 &&
           out.st_dev == err.st_dev && out.st_ino == err.st_ino;
}

static int run(const struct options *options)
{
    /* Too large for a stack. Only the pages that are used cost anything. */
    static struct job job;
    static struct lines lines;

    if (!options->command)
        return misuse("the command is missing: encode or decode", NULL);
    if (!is(options->command, "encode") && !is(options->command, "decode"))
        return misuse("unknown command", options->command);
    job.target = mimg_find_target(options->target);
    if (!job.target)
        return misuse("unknown target", options->target);
    if (!(job.target->features & MIMG_HAS_IMAGES))
        return misuse("there are no image instructions on", options->target);

    bool from_stdin = !options->path || is(options->path, "-");
    int file = from_stdin ? STDIN_FILENO : open(options->path, O_RDONLY);
    job.path = from_stdin ? "<stdin>" : options->path;
    job.fields = options->fields;
    job.shares_output = stderr_is_stdout();
    if (file < 0) {
        report(&job, 0, SEVERITY_ERROR, "cannot open: %s", strerror(errno));
        return EXIT_TROUBLE;
    }
    start_lines(&lines, file);
    (is(options->command, "encode") ? encode_lines : decode_lines)(&job, &lines);
    flush_output(&job);
    close(file);
    return job.failed ? EXIT_TROUBLE : EXIT_FINE;
}

int main(int argc, char **argv)
{
    struct options options = {.target = "gfx1030"};
    setvbuf(stderr, NULL, _IOFBF, BUFSIZ); /* a large input may warn on many lines */
    int status = read_arguments(argv + (argc > 0), &options);
    if (status == GO_ON)
        status = run(&options);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        fprintf(stderr, "mimg: error: cannot write the output: %s\n", strerror(errno));
        return EXIT_TROUBLE;
    }
    return status;
}
