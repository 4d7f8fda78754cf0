#include "cli/spv2mimg/load/tool.h"

#include "cli/input/read_file.h"
#include "cli/os/temporary.h"
#include "cli/spv2mimg/message.h"
#include "cli/spv2mimg/words.h"

#include <errno.h>
#include <spv2mimg.h>
#include <stdlib.h>

/* Files stand in for pipes, since they cannot deadlock. */
struct files {
    struct os_temporary input, log, product;
};

bool check_temporary(int error, struct text *cause)
{
    const char *folder = os_temporary_folder();
    if (error == ENOMEM)
        return fail(cause, NO_MEMORY);
    if (error == ENOSPC || error == EFBIG)
        return fail(cause, "the temporary folder %s is full: %s", folder, strerror(error));
    return !error ||
           fail(cause, "cannot write a temporary file in %s: %s", folder, strerror(error));
}

void add_words(struct text *command, const char *product_path, const void *context)
{
    for (const char *const *word = context; *word; word++)
        add_packed(command, product_path && strcmp(*word, PRODUCT) == 0 ? product_path : *word);
}

static int create_files(const struct tool *tool, struct files *files)
{
    int error = os_temporary_create(&files->input, "");
    if (!error && tool->input)
        error = os_write(files->input.fd, tool->input->bytes, tool->input->size);
    if (!error && tool->input && !(error = os_temporary_close(&files->input)))
        error = os_open(files->input.path, &files->input.fd);
    if (!error)
        error = os_temporary_create(&files->log, "");
    if (error || !tool->product)
        return error;
    error = os_temporary_create(&files->product, ".spv"); /* some compilers go by the suffix */
    return error ? error : os_temporary_close(&files->product);
}

static bool run(const struct tool *tool, const struct files *files, struct os_ending *ending,
                struct text *cause)
{
    struct text command = {0};
    add_packed(&command, tool->name);
    tool->add_arguments(&command, files->product.path, tool->context);
    struct words arguments = {0};
    for (const char *word = command.bytes; !command.failed && word < command.bytes + command.size;)
        command.failed = !words_add(&arguments, next_packed(&word));
    int error = ENOMEM, output = tool->output ? tool->output : files->log.fd;
    if (!command.failed && words_add(&arguments, NULL))
        error = os_run(arguments.items, (int[]){files->input.fd, output, files->log.fd},
                       tool->seconds, ending);
    free(arguments.items);
    text_free(&command);

    if (error != ENOENT)
        return !error || fail(cause, "cannot run %s: %s", tool->name, strerror(error));
    text_format(cause, "%s was not found%s", tool->name, strchr(tool->name, '/') ? "" : " in PATH");
    return tool->package && fail(cause, "; install %s", tool->package);
}

static bool read_results(const struct tool *tool, const struct files *files, struct text *cause)
{
    int error = read_named(files->log.path, true, SPV2MIMG_MAX_MODULE_SIZE, tool->log);
    if (!error && tool->product)
        error = read_named(files->product.path, true, SPV2MIMG_MAX_MODULE_SIZE, tool->product);
    /* A compiler that fails may remove its product. */
    return !error || error == ENOENT ||
           fail(cause, "cannot read what %s wrote: %s", tool->name, strerror(error));
}

/* On a full disk, glslang cuts its module short and succeeds. So see whether more would fit. */
static int check_room(const struct tool *tool, const struct files *files)
{
    static const char block[4096];
    if (!tool->product)
        return 0;
    int error = os_write(files->log.fd, tool->product->bytes, tool->product->size);
    return error ? error : os_write(files->log.fd, block, sizeof block);
}

bool tool_succeeded(const struct tool *tool, struct os_ending ending, struct text *cause)
{
    if (ending.how == OS_TIMED_OUT)
        text_format(cause, "%s did not finish in %u s%s", tool->name, tool->seconds,
                    tool->output ? "" : "; --compiler-timeout sets that limit");
    else if (ending.how == OS_SIGNALLED)
        text_format(cause, "%s crashed with signal %u", tool->name, ending.code);
    else if (ending.how == OS_EXCEPTION)
        text_format(cause, "%s crashed with exception 0x%x", tool->name, ending.code);
    else if (ending.code != 0)
        text_format(cause, "%s failed with status %u", tool->name, ending.code);
    else if (tool->product && tool->product->size == 0)
        text_format(cause, "%s wrote no module", tool->name);
    else
        return true;

    if (tool->log->size > 0)
        text_format(cause, ":\n%s", text_string(tool->log));
    while (cause->size > 0 && strchr(" \r\n", cause->bytes[cause->size - 1]))
        cause->size--;
    return false;
}

bool tool_run(const struct tool *tool, struct text *cause)
{
    struct files files = {0};
    struct os_ending ending = {0};
    tool->log->size = 0;
    bool ran = check_temporary(create_files(tool, &files), cause) &&
               run(tool, &files, &ending, cause) && read_results(tool, &files, cause) &&
               check_temporary(check_room(tool, &files), cause);
    if (!ran && tool->cannot_run)
        *tool->cannot_run = true;
    os_temporary_remove(&files.input);
    os_temporary_remove(&files.log);
    os_temporary_remove(&files.product);
    return ran && tool_succeeded(tool, ending, cause);
}
