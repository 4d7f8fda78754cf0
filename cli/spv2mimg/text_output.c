#include "cli/spv2mimg/text_output.h"

#include "cli/spv2mimg/console.h"
#include "cli/spv2mimg/message.h"

#include <errno.h>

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

bool close_output(struct output *output, bool keep)
{
    int error = output_close(output, keep);
    return !error || complain(output->path ? output->path : PROGRAM, "cannot write%s: %s",
                              output->path ? "" : " to standard output", strerror(error));
}
