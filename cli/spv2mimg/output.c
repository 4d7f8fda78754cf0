#include "cli/spv2mimg/output.h"

#include "cli/spv2mimg/console.h"
#include "cli/spv2mimg/message.h"

#include <errno.h>

int output_open(struct output *output, const char *path)
{
    *output = (struct output){.fd = OS_STDOUT};
    if (path && strcmp(path, "-") != 0) {
        output->path = path;
        output->error = os_output_open(&output->file, path);
        output->fd = output->file.file.fd;
        output->exists = output->file.replaces;
    }
    return output->error;
}

/* Returns why the path is incomplete. An existing folder, such as a drive, may give any error. */
static int make_folders(char *path)
{
    int error = 0;
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        int made = os_make_folder(path);
        *slash = '/';
        if (made != ENOENT || !error)
            error = made == EEXIST ? 0 : made;
    }
    return error;
}

int output_open_with_folders(struct output *output, char *path)
{
    if (output_open(output, path) != ENOENT)
        return output->error;
    output_close(output, false);
    int error = make_folders(path);
    if (output_open(output, path) != 0 && error)
        output->error = error;
    return output->error;
}

void output_write(void *owner, const char *bytes, size_t size)
{
    struct output *output = owner;
    if (!output->error)
        output->error = os_write(output->fd, bytes, size);
}

int output_close(struct output *output, bool keep)
{
    int error = output->path ? os_output_close(&output->file, keep && !output->error) : 0;
    if (!output->error)
        output->error = error;
    return output->error;
}

bool close_output(struct output *output, bool keep)
{
    int error = output_close(output, keep);
    return !error || complain(output->path ? output->path : PROGRAM, "cannot write%s: %s",
                              output->path ? "" : " to standard output", strerror(error));
}

struct text text_for(const struct options *options, struct output *output)
{
    return (struct text){
        .colour = wants_colour(options, output->fd), .drain = output_write, .owner = output};
}

void finish_text(struct text *text, struct output *output)
{
    text_flush(text);
    text_free(text);
    if (text->failed && !output->error)
        output->error = ENOMEM;
}
