/* Reads a file line by line, in memory of a fixed size. */
#include "job.h"

#include "cli/input/read_file.h"
#include "cli/os/file.h"

enum { READ_BYTES = 1 << 16 };

void start_lines(struct lines *lines, int file)
{
    lines->file = file;
    lines->number = 0;
    lines->at_eof = false;
    lines->unread = (struct slice){lines->buffer, lines->buffer};
}

/* Moves the unfinished line to the front of the buffer, and reads on. */
static void refill(struct job *job, struct lines *lines)
{
    size_t kept = length_of(lines->unread), room = sizeof lines->buffer - kept;
    memmove(lines->buffer, lines->unread.at, kept);
    flush_output(job); /* someone may be typing */
    size_t count = 0;
    int error =
        os_read(lines->file, lines->buffer + kept, room < READ_BYTES ? room : READ_BYTES, &count);
    if (error)
        refuse(job, "cannot read: %s", strerror(error));
    lines->at_eof = count == 0;
    lines->unread = (struct slice){lines->buffer, lines->buffer + kept + count};
}

/* A line ends in LF, CRLF or CR. False if more input is needed to tell where. */
static bool split_line(struct lines *lines, struct slice *line)
{
    const char *start = lines->unread.at, *limit = lines->unread.end;
    const char *feed = memchr(start, '\n', length_of(lines->unread));
    const char *end = memchr(start, '\r', (size_t)((feed ? feed : limit) - start));
    if (!feed && (!end || end + 1 == limit) && !lines->at_eof)
        return false;
    if (!end)
        end = feed ? feed : limit;
    *line = (struct slice){start, end};
    if (end + 1 == feed)
        end = feed;
    lines->unread.at = end < limit ? end + 1 : limit;
    return true;
}

bool next_line(struct job *job, struct lines *lines, struct slice *line)
{
    while (!split_line(lines, line)) {
        if (length_of(lines->unread) == sizeof lines->buffer) {
            report(job, lines->number + 1, SEVERITY_ERROR,
                   "the line is longer than %d bytes; the rest of the file is not read",
                   MAX_LINE_BYTES);
            return false;
        }
        refill(job, lines);
    }
    if (line->at == lines->unread.end && lines->at_eof)
        return false;
    struct text text = {lines->buffer + (line->at - lines->buffer), .size = length_of(*line)};
    if (lines->number++ == 0 && is_utf16(&text))
        return refuse(job, IN_UTF16);
    tidy_text(&text);
    line->end = line->at + text.size;
    if (text_begins(*line, "```")) /* the fence around a paste from a bug report */
        line->at = line->end;
    return true;
}
