/* Reads a file: line by line in memory of a fixed size, or whole. */
#include "job.h"

#include "cli/os/file.h"

enum { READ_BYTES = 1 << 16 };

static bool read_some(struct job *job, int file, char *bytes, size_t size, size_t *count)
{
    int error = os_read(file, bytes, size, count);
    if (!error)
        return true;
    *count = 0;
    return refuse(job, "cannot read: %s", strerror(error));
}

bool read_whole_file(struct job *job, int file, size_t limit, struct text *contents)
{
    struct os_status status;
    bool too_large =
        os_status_of(file, &status) == 0 && status.kind == OS_REGULAR && status.size > limit;
    while (!too_large) {
        size_t count;
        char *room = text_room(contents, READ_BYTES);
        if (!room)
            return refuse(job, "out of memory");
        if (!read_some(job, file, room, READ_BYTES, &count))
            return false;
        if (count == 0)
            return true;
        contents->size += count;
        too_large = contents->size > limit;
    }
    return refuse(job, "the input is larger than %zu MiB", limit >> 20);
}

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
    read_some(job, lines->file, lines->buffer + kept, room < READ_BYTES ? room : READ_BYTES,
              &count);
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
    if (lines->number++ == 0 &&
        (text_begins(*line, "\xff\xfe") || text_begins(*line, "\xfe\xff"))) {
        report(job, 0, SEVERITY_ERROR, "the file is in UTF-16; save it as UTF-8");
        return false;
    }
    drop_start(line, BYTE_ORDER_MARK);
    if (text_begins(*line, "```")) /* the fence around a paste from a bug report */
        line->at = line->end;
    return true;
}
