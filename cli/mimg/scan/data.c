/*
 * Tells code from data after the end of a shader. Most words are some instruction, so what follows
 * an s_endpgm is code only if it leads, with no fault, to landmarks that all real code has.
 */
#include "code.h"

#include "report/array.h"

enum role { PLAIN, IMAGE, FAULT, PADDING, /* landmarks: */ WAIT, RETURN, BRANCH, JUMP, END };

/* clang-format off */
static const struct {
    uint32_t least, most;
    enum mimg_generation first, last;
    enum role role;
} roles[] = {
    {0x00000000, 0x00000000, MIMG_GFX6,  MIMG_GFX12, PADDING},
    {0xbf800000, 0xbf800000, MIMG_GFX6,  MIMG_GFX12, PADDING}, /* s_nop 0 */
    {0xbf9f0000, 0xbf9f0000, MIMG_GFX6,  MIMG_GFX12, PADDING}, /* s_code_end */
    {0xbf810000, 0xbf810000, MIMG_GFX6,  MIMG_GFX10, END},
    {0xbfb00000, 0xbfb00000, MIMG_GFX11, MIMG_GFX12, END},
    {0xbf820000, 0xbf82ffff, MIMG_GFX6,  MIMG_GFX10, JUMP},    /* s_branch */
    {0xbfa00000, 0xbfa0ffff, MIMG_GFX11, MIMG_GFX12, JUMP},
    {0xbf840000, 0xbf89ffff, MIMG_GFX6,  MIMG_GFX10, BRANCH},  /* s_cbranch_* */
    {0xbfa10000, 0xbfa6ffff, MIMG_GFX11, MIMG_GFX12, BRANCH},
    {0xbf8c0000, 0xbf8cffff, MIMG_GFX6,  MIMG_GFX10, WAIT},    /* s_waitcnt */
    {0xbf890000, 0xbf89ffff, MIMG_GFX11, MIMG_GFX11, WAIT},
    {0xbfc00000, 0xbfc9ffff, MIMG_GFX12, MIMG_GFX12, WAIT},    /* s_wait_*cnt */
    {0xbe802000, 0xbe8020ff, MIMG_GFX6,  MIMG_GFX7,  RETURN},  /* s_setpc_b64 */
    {0xbe801d00, 0xbe801dff, MIMG_GFX8,  MIMG_GFX9,  RETURN},
    {0xbe802000, 0xbe8020ff, MIMG_GFX10, MIMG_GFX10, RETURN},
    {0xbe804800, 0xbe8048ff, MIMG_GFX11, MIMG_GFX12, RETURN},
};
/* clang-format on */

_Static_assert(MIMG_LATEST_GENERATION == 12, "give the new generation its rows");

struct stretch {
    const struct mimg_target *target;
    const uint32_t *words;
    size_t count;
};

static enum role role_of_word(struct stretch code, size_t at)
{
    uint32_t word = code.words[at];
    if (word != 0 && word >> 25 != 0x5f) /* most are no scalar instruction of these kinds */
        return PLAIN;
    enum mimg_generation generation = code.target->generation;
    for (size_t i = 0; i < sizeof roles / sizeof *roles; i++)
        if (word >= roles[i].least && word <= roles[i].most && generation >= roles[i].first &&
            generation <= roles[i].last)
            return roles[i].role;
    return PLAIN;
}

/* A zero is an instruction too, but compilers write none and data has many. */
static enum role role_at(struct stretch code, size_t at, size_t *length)
{
    const uint32_t *words = code.words + at;
    struct mimg_walk walk = {0};
    struct mimg_inst inst;
    if (mimg_length(code.target, words, code.count - at, length) != MIMG_OK || *words == 0)
        return FAULT;
    enum mimg_status status = mimg_walk_next(code.target, words, *length, &walk, &inst);
    if (status == MIMG_END)
        return role_of_word(code, at);
    return status == MIMG_OK && !inst.broken_rule ? IMAGE : FAULT;
}

/*
 * Just past a shader: its s_endpgm, or the blocks after that which its branches reach. Past the end
 * if it has none. Any but the first may start with some data, so its branches count only after a
 * wait.
 */
static size_t pass_shader(struct stretch code, size_t start)
{
    bool is_code = start == 0, has_end = false;
    for (size_t at = start, length, reach = 0; at < code.count; at += length) {
        enum role role = role_of_word(code, at);
        int16_t distance = (int16_t)code.words[at];
        is_code |= role == WAIT;
        has_end |= role == END;
        if ((role == BRANCH || role == JUMP) && is_code && distance > 0 &&
            at + 1 + (size_t)distance > reach)
            reach = at + 1 + (size_t)distance;
        if ((role == END || role == JUMP) && has_end && at >= reach)
            return at + 1;
        mimg_length(code.target, code.words + at, code.count - at, &length);
    }
    return code.count + 1;
}

/*
 * One word of data in 5,000 is a landmark, so a fault is damage only after a second. Data may also
 * swallow the first word of a shader. The operands of a 64-bit encoding hardly ever read as an
 * image instruction, but a literal can: *doubt is then the instruction that has it.
 */
static bool reads_as_code(struct stretch code, size_t at, size_t *doubt)
{
    size_t landmarks = 0;
    for (size_t length, ignored; at < code.count && landmarks < 2; at += length) {
        enum role role = role_at(code, at, &length);
        if (role == FAULT || role == END)
            return role == END;
        if (role == PLAIN && !landmarks && length > 1 &&
            role_at(code, at + length - 1, &ignored) == IMAGE) {
            if (length == 2 && code.words[at] >> 30 == 3)
                return false;
            *doubt = at;
        }
        landmarks += role >= WAIT;
    }
    return landmarks > 0;
}

/*
 * Where code starts again, or the count. Of the words that lead with no fault to the next s_endpgm,
 * it is the first that passes the most image instructions: data may swallow the first of a shader.
 */
static size_t pass_data(struct stretch code, size_t start)
{
    enum { RING = 2 * MIMG_MAX_WORDS, NO_WAY = -1 };
    size_t end = start;
    while (end < code.count && role_of_word(code, end) != END)
        end++;
    if (end == code.count)
        return end;
    long images[RING] = {0}, most = 0;
    size_t best = end;
    for (size_t at = end, length; at-- > start;) {
        enum role role = role_at((struct stretch){code.target, code.words, end}, at, &length);
        long after = role == FAULT ? NO_WAY : images[(at + length) % RING];
        images[at % RING] = after == NO_WAY ? NO_WAY : after + (role == IMAGE);
        if (images[at % RING] >= most) {
            most = images[at % RING];
            best = at;
        }
    }
    return best;
}

static void add_part(struct code *code, struct block block, size_t from, size_t to, bool is_data)
{
    block.address += from - block.start;
    block.start = from;
    block.size = to - from;
    block.is_data = is_data;
    code->out_of_memory |=
        !ARRAY_PUSH(code->blocks, code->block_count, code->block_capacity, block);
}

/* Blocks that follow one another with no gap, as the lines of a listing do. */
struct chain {
    const struct block *next;
    size_t added, end; /* in the code's bytes */
};

/* Code keeps the borders of its blocks. */
static void add_up_to(struct code *code, struct chain *chain, size_t to, bool is_data)
{
    if (is_data)
        add_part(code, *chain->next, chain->added, to, true);
    while (chain->added < to) {
        size_t border = chain->next->start + chain->next->size, end = border < to ? border : to;
        if (!is_data)
            add_part(code, *chain->next, chain->added, end, false);
        chain->added = end;
        chain->next += end == border;
    }
}

static void split_chain(struct code *code, const struct mimg_target *target, struct chain chain)
{
    size_t start = chain.added, size = chain.end - start, at = 0;
    struct stretch words = {target, words_of(code, chain.next), size / WORD_BYTES};
    bool is_excerpt = chain.next->is_excerpt;
    while (!is_excerpt && (at = pass_shader(words, at)) <= words.count) {
        size_t end = at, doubt = 0;
        while (at < words.count && role_of_word(words, at) == PADDING)
            at++;
        bool is_code = at * WORD_BYTES == size || reads_as_code(words, at, &doubt);
        if (is_code && !doubt)
            continue;
        at = is_code ? doubt : pass_data(words, at);
        add_up_to(code, &chain, start + (is_code ? at : end) * WORD_BYTES, false);
        add_up_to(code, &chain, at < words.count ? start + at * WORD_BYTES : chain.end, true);
    }
    add_up_to(code, &chain, chain.end, false);
}

static bool continues(const struct block *a, const struct block *b)
{
    return b->start == a->start + a->size && b->address == a->address + a->size &&
           b->function.at == a->function.at && !a->is_excerpt && !b->is_excerpt;
}

void set_data_apart(struct code *code, const struct mimg_target *target)
{
    struct block *old = code->blocks;
    size_t count = code->block_count;
    code->blocks = NULL;
    code->block_count = code->block_capacity = 0;
    for (size_t first = 0, last = 0; first < count; first = ++last) {
        while (last + 1 < count && continues(&old[last], &old[last + 1]))
            last++;
        split_chain(
            code, target,
            (struct chain){&old[first], old[first].start, old[last].start + old[last].size});
    }
    free(old);
}
