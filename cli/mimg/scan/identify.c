/* Tells an ELF, a dump in text and raw code apart, by their content. */
#include "code.h"

#include "cli/input/read_file.h"

static const char elf_magic[] = "\177ELF", bundle_magic[] = "__CLANG_OFFLOAD_BUNDLE__";

/* Files that people may take for machine code. Read as raw code, they would give nonsense. */
static const struct {
    const char *magic, *advice;
} other_kinds[] = {
    {"\x03\x02\x23\x07", "this is a SPIR-V module, not machine code; give it to spv2mimg"},
    {"DXBC", "this is DirectX bytecode, not machine code"},
    {"BC\xc0\xde", "this is LLVM bitcode, not machine code; compile it with llc"},
    {"PK\x03\x04", "this is a zip archive; unpack it first"},
    {"\x1f\x8b\x08\x08", "this is compressed with gzip; unpack it first"},
    {LFS_POINTER, "this is a Git LFS pointer; run 'git lfs pull'"},
};

enum { SAMPLED_BYTES = 4096, ESCAPE = '\033' };

static struct slice contents(const struct text *text)
{
    return text->size ? (struct slice){text->bytes, text->bytes + text->size} : slice_of("");
}

static bool is_control(char c)
{
    return (unsigned char)c < ' ' && !isspace((unsigned char)c) && c != ESCAPE;
}

/* A log may hold a stray control character, but a quarter of machine code is such bytes. */
static bool is_mostly_text(struct slice file)
{
    enum { BYTES_PER_CONTROL = 32 };
    size_t size = length_of(file) < SAMPLED_BYTES ? length_of(file) : SAMPLED_BYTES, controls = 0;
    for (size_t i = 0; i < size; i++)
        controls += is_control(file.at[i]);
    return controls <= size / BYTES_PER_CONTROL;
}

/* Mostly ASCII characters, each beside a zero. Code may start with the bytes of the mark. */
static bool looks_like_utf16(struct slice file)
{
    size_t units = 0, characters = 0;
    for (const char *at = file.at; at + 1 < file.end && units < SAMPLED_BYTES; at += 2, units++) {
        unsigned char c = (unsigned char)(at[0] | at[1]);
        characters += (!at[0] || !at[1]) && (isprint(c) || isspace(c));
    }
    return 4 * characters > 3 * units;
}

/* Also drops a terminal's colours, and makes the no-break spaces of web pages plain. */
static void clean_text(struct text *text)
{
    tidy_text(text);
    struct slice rest = contents(text);
    char *out = text->bytes;
    while (rest.at < rest.end) {
        if (drop_start(&rest, "\033[")) {
            while (rest.at < rest.end && (isdigit((unsigned char)*rest.at) || *rest.at == ';'))
                rest.at++;
            rest.at += rest.at < rest.end && isalpha((unsigned char)*rest.at);
        } else if (drop_start(&rest, "\xc2\xa0")) {
            *out++ = ' ';
        } else {
            *out++ = *rest.at++;
        }
    }
    text->size = (size_t)(out - text->bytes);
}

static const char *reason_to_refuse(struct slice file)
{
    if (length_of(file) == 0)
        return "the input is empty";
    for (size_t i = 0; i < sizeof other_kinds / sizeof *other_kinds; i++)
        if (text_begins(file, other_kinds[i].magic))
            return other_kinds[i].advice;
    return looks_like_utf16(file) ? IN_UTF16 : NULL;
}

/* "CCOB", and then a version and a method of 16 bits each. */
static void refuse_compressed_bundle(struct job *job, struct slice file)
{
    enum { HEADER_SIZE = 8, MOST_VERSIONS = 15, ZSTD = 1 };
    for (struct slice rest = file;
         rest.at = find_text(rest, "CCOB"), length_of(rest) >= HEADER_SIZE; rest.at++) {
        if (little_endian(rest.at + 4, 2) - 1 < MOST_VERSIONS &&
            little_endian(rest.at + 6, 2) <= ZSTD) {
            refuse(job,
                   "the offload bundle at offset 0x%zx is compressed; unpack it with "
                   "clang-offload-bundler, or build with --no-offload-compress",
                   (size_t)(rest.at - file.at));
            return;
        }
    }
}

static bool is_container(struct slice file)
{
    return text_begins(file, elf_magic) || text_begins(file, bundle_magic) ||
           text_begins(file, "!<arch>\n");
}

/* NOLINTNEXTLINE(misc-no-recursion): once at most, since a container is no dump */
bool read_input(struct job *job, struct text *input, struct code *code, bool *has_elf)
{
    struct slice file = contents(input);
    const char *reason = reason_to_refuse(file);
    if (reason)
        return refuse(job, "%s", reason);
    refuse_compressed_bundle(job, file);
    *has_elf = length_of(find_elf(file)) > 0;
    if (*has_elf || job->failed)
        return *has_elf;
    if (text_begins(file, elf_magic))
        return read_elf(job, file, code); /* which tells what is wrong */
    if (is_container(file) || (!is_mostly_text(file) && find_text(file, bundle_magic) < file.end))
        return refuse(job, "this bundle or archive holds no AMDGPU ELF, so no machine code");
    if (!is_mostly_text(file)) {
        start_block(code, (struct block){0});
        add_bytes(code, file);
        return true;
    }
    clean_text(input);
    if (!read_dump(job, contents(input), code))
        return false;
    if (code_failed(code) || !is_container(contents(&code->bytes)))
        return true;

    /* A dump of a whole file: its bytes take the place of the input. */
    text_free(input);
    *input = code->bytes;
    code->bytes = (struct text){0};
    free_code(code);
    return read_input(job, input, code, has_elf);
}
