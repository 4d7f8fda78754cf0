/* A target byte, a command byte, then a file: the mimg program's readers of ELF, dumps and hex. */
#include "cli/mimg/job.h"
#include "mimg_properties.h"

enum command { SCAN, SCAN_JSON, SCAN_FIELDS, DECODE, ENCODE, COMMAND_COUNT };

/* Small, as a few lines of a dump can describe this much. */
enum { CODE_LIMIT = 1 << 14 };

static void check_printable(void *owner, const char *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        CHECK((unsigned char)bytes[i] >= ' ' || bytes[i] == '\n');
    *(size_t *)owner += size;
}

static void run(struct job *job, enum command command, const char *file, size_t size)
{
    static struct lines lines;
    if (command >= DECODE) {
        start_lines(&lines, -1);
        lines.at_eof = true;
        /* At the buffer's end, where the sanitizer sees a read past it. */
        CHECK(size <= sizeof lines.buffer);
        char *end = lines.buffer + sizeof lines.buffer;
        lines.unread = (struct slice){memcpy(end - size, file, size), end};
        (command == DECODE ? decode_lines : encode_lines)(job, &lines);
        return;
    }
    /* With no spare room, so that the sanitizer sees a read past the end. */
    struct text input = {.bytes = malloc(size), .size = size, .capacity = size};
    CHECK(input.bytes != NULL);
    memcpy(input.bytes, file, size);
    scan_input(job, &input, CODE_LIMIT);
    text_free(&input);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size <= 2 || !(choose_target(data[0])->features & MIMG_HAS_IMAGES))
        return 0;
    enum command command = data[1] % COMMAND_COUNT;
    size_t output_size = 0, messages_size = 0;
    struct job job = {
        .target = choose_target(data[0]),
        .path = "file",
        .target_was_given = data[1] / COMMAND_COUNT % 2,
        .fields = command == SCAN_FIELDS,
        .roles = true,
        .json = command == SCAN_JSON,
        .output = {.drain = check_printable, .owner = &output_size},
        .messages = {.drain = check_printable, .owner = &messages_size},
    };
    run(&job, command, (const char *)data + 2, size - 2);
    flush_output(&job);
    text_free(&job.output);
    text_free(&job.messages);
    CHECK(!job.failed || messages_size > 0);
    CHECK(job.failed || output_size > 0 || command >= DECODE);
    return 0;
}
