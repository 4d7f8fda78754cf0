/*
 * libFuzzer's custom mutator for SPIR-V. Changing bytes mostly breaks the word counts, and the
 * reader then refuses the module; these edits keep them, and so reach the analysis.
 */
#ifndef TESTS_FUZZ_MODULE_MUTATOR_H
#define TESTS_FUZZ_MODULE_MUTATOR_H

#include <spirv/unified1/spirv.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum { GENERATOR_WORD = 2, HEADER_WORDS = 5, LONGEST_MOVED = 64 };

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t cap);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t cap, unsigned seed);

struct mutant {
    uint32_t *words;
    size_t count, cap;
    uint64_t random;
};

static uint32_t below(struct mutant *m, size_t limit)
{
    m->random = m->random * UINT64_C(6364136223846793005) + 1;
    return (uint32_t)((m->random >> 32) % limit);
}

static size_t length_at(const struct mutant *m, size_t at)
{
    return m->words[at] >> SpvWordCountShift;
}

static uint32_t opcode_at(const struct mutant *m, size_t at)
{
    return m->words[at] & SpvOpCodeMask;
}

/* Where a random instruction starts, of that opcode unless it is OpNop; 0 without one. */
static size_t pick_instruction(struct mutant *m, uint32_t opcode)
{
    size_t picked = 0, seen = 0;
    for (size_t at = HEADER_WORDS; at < m->count; at += length_at(m, at)) {
        if (length_at(m, at) == 0 || length_at(m, at) > m->count - at)
            break;
        if ((opcode == SpvOpNop || opcode == opcode_at(m, at)) && below(m, ++seen) == 0)
            picked = at;
    }
    return picked;
}

static bool splice(struct mutant *m, size_t at, size_t removed, const uint32_t *added, size_t count)
{
    if (m->count - removed + count > m->cap)
        return false;
    memmove(m->words + at + count, m->words + at + removed,
            (m->count - at - removed) * sizeof *added);
    memcpy(m->words + at, added, count * sizeof *added);
    m->count += count - removed;
    return true;
}

static void change_operand(struct mutant *m, size_t at)
{
    static const uint32_t edges[] = {0, 1, 16, 32, 64, INT32_MAX, 1U << 31, UINT32_MAX};
    if (length_at(m, at) < 2)
        return;
    size_t index = 1 + below(m, length_at(m, at) - 1);
    size_t like = pick_instruction(m, opcode_at(m, at));
    uint32_t *word = &m->words[at + index];
    switch (below(m, 8)) {
    case 0: /* often the id of something near */
    case 1:
        *word += below(m, 17) - 8;
        break;
    case 2:
        *word ^= 1U << below(m, 32);
        break;
    case 3:
        *word = edges[below(m, sizeof edges / sizeof *edges)];
        break;
    case 4:
        *word = m->words[below(m, m->count)];
        break;
    case 5:
        LLVMFuzzerMutate((uint8_t *)word, sizeof *word, sizeof *word);
        break;
    default: /* often an id of the right type */
        *word = m->words[like + (index < length_at(m, like) ? index : 1) % length_at(m, like)];
    }
}

static void change_opcode(struct mutant *m, size_t at)
{
    uint32_t opcode = opcode_at(m, at) + below(m, 33) - 16; /* relatives are neighbours */
    if (below(m, 2))
        opcode =
            below(m, 2) ? opcode_at(m, pick_instruction(m, SpvOpNop)) : below(m, SpvOpPtrDiff + 1);
    m->words[at] = (m->words[at] & ~(uint32_t)SpvOpCodeMask) | (opcode & SpvOpCodeMask);
}

static void change_length(struct mutant *m, size_t at)
{
    size_t length = length_at(m, at);
    uint32_t added = m->words[below(m, m->count)];
    if (length > 1 && below(m, 2) && splice(m, at + length - 1, 1, &added, 0))
        m->words[at] -= 1U << SpvWordCountShift;
    else if (splice(m, at + length, 0, &added, 1))
        m->words[at] += 1U << SpvWordCountShift;
}

/* Deletes, moves or copies it. */
static void displace(struct mutant *m, size_t at)
{
    uint32_t copy[LONGEST_MOVED];
    size_t length = length_at(m, at);
    uint32_t choice = length > LONGEST_MOVED ? 0 : below(m, 3);
    if (choice > 0)
        memcpy(copy, m->words + at, length * sizeof *copy);
    if (choice < 2)
        splice(m, at, length, copy, 0);
    size_t to = pick_instruction(m, SpvOpNop);
    if (choice > 0 && to)
        splice(m, to, 0, copy, length);
}

/* NOLINTNEXTLINE(misc-definitions-in-headers): one harness includes this. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t cap, unsigned seed)
{
    struct mutant m = {(void *)data, size / sizeof *m.words, cap / sizeof *m.words, seed};
    size_t at = pick_instruction(&m, SpvOpNop);
    uint32_t choice = below(&m, 16);
    if (!at || choice == 0)
        return LLVMFuzzerMutate(data, size, cap);
    if (choice == 1)
        m.words[GENERATOR_WORD] = below(&m, UINT32_MAX);
    else if (choice == 2)
        change_length(&m, at);
    else if (choice < 5)
        displace(&m, at);
    else if (choice < 8)
        change_opcode(&m, at);
    else
        change_operand(&m, at);
    return m.count * sizeof *m.words;
}

#endif
