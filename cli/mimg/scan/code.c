#include "code.h"

#include "report/array.h"

void start_block(struct code *code, struct block block)
{
    if (code_failed(code))
        return;
    text_spaces(&code->bytes, (WORD_BYTES - code->bytes.size % WORD_BYTES) % WORD_BYTES);
    block.start = code->bytes.size;
    block.size = 0;
    code->out_of_memory = code->bytes.failed ||
                          !ARRAY_PUSH(code->blocks, code->block_count, code->block_capacity, block);
}

void start_line(struct code *code, size_t line)
{
    struct line_start start = {code->bytes.size, line};
    if (!code_failed(code))
        code->out_of_memory =
            !ARRAY_PUSH(code->lines, code->line_count, code->line_capacity, start);
}

uint8_t *extend_block(struct code *code, size_t size)
{
    code->too_large |= size > code->limit || code->bytes.size > code->limit - size;
    if (code_failed(code))
        return NULL;
    char *room = text_room(&code->bytes, size);
    if (!room) {
        code->out_of_memory = true;
        return NULL;
    }
    code->bytes.size += size;
    code->blocks[code->block_count - 1].size += size;
    return (uint8_t *)room;
}

void add_bytes(struct code *code, struct slice bytes)
{
    uint8_t *room = extend_block(code, length_of(bytes));
    if (room)
        memcpy(room, bytes.at, length_of(bytes));
}

bool finish_code(struct job *job, struct code *code)
{
    if (code->too_large)
        return refuse(job, "the code is larger than %d MiB", MAX_SCAN_BYTES >> 20);
    if (code->out_of_memory)
        return refuse(job, "out of memory");
    for (size_t at = 0; at + WORD_BYTES <= code->bytes.size; at += WORD_BYTES) {
        uint32_t word = (uint32_t)little_endian(code->bytes.bytes + at, WORD_BYTES);
        memcpy(code->bytes.bytes + at, &word, WORD_BYTES);
    }
    return true;
}

const uint32_t *words_of(const struct code *code, const struct block *block)
{
    return (const uint32_t *)(const void *)(code->bytes.bytes + block->start);
}

size_t line_of(const struct code *code, size_t byte)
{
    size_t low = 0, high = code->line_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (code->lines[middle].byte <= byte)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? code->lines[low - 1].line : 0;
}

void free_code(struct code *code)
{
    text_free(&code->bytes);
    free(code->blocks);
    free(code->lines);
    *code = (struct code){.limit = code->limit};
}
