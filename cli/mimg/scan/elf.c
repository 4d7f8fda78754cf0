/* An AMDGPU ELF: its target from the header, and its code sections, split at the symbols. */
#include "code.h"

#include "report/array.h"

#include <inttypes.h>

/* ELF64, from the System V ABI. */
enum { HEADER_SIZE = 64, SECTION_SIZE = 64, SYMBOL_SIZE = 24 };
enum { MACHINE = 18, PROCESSOR = 48 }; /* in the header; the second is the low byte of e_flags */
#define FIELD(record, offset, size) little_endian((record) + (offset), size)

enum { ELFCLASS64 = 2, ELFDATA2LSB = 1, ET_REL = 1, EM_AMDGPU = 224 };
enum { SHT_PROGBITS = 1, SHT_SYMTAB = 2, SHT_DYNSYM = 11, SHF_EXECINSTR = 4 };
enum { STT_NOTYPE = 0, STT_OBJECT = 1, STT_FUNC = 2, STT_AMDGPU_HSA_KERNEL = 10 };

/* In code objects up to version 2, a kernel starts with its amd_kernel_code_t. */
enum { KERNEL_HEADER_SIZE = 256 };

struct section {
    uint64_t type, flags, address, offset, size, link;
};

struct symbol {
    struct slice name;
    uint64_t type, section, offset, size; /* the offset is from its section's start */
    size_t index;
};

struct elf {
    struct job *job;
    struct slice file;
    bool relocatable;
    const char *sections;
    size_t section_count;
    struct symbol *symbols; /* of code sections, by section and offset */
    size_t symbol_count, symbol_capacity;
};

static bool lies_within(struct slice whole, uint64_t offset, uint64_t size)
{
    return offset <= length_of(whole) && size <= length_of(whole) - offset;
}

static bool refuse_missing(const struct elf *elf, const char *part)
{
    return refuse(elf->job, "the ELF is cut short or damaged: %s runs past its %zu bytes", part,
                  length_of(elf->file));
}

static const char *find_header(struct slice rest)
{
    for (; rest.at = find_text(rest, "\177ELF"), length_of(rest) >= MACHINE + 2; rest.at++)
        if (FIELD(rest.at, MACHINE, 2) == EM_AMDGPU)
            return rest.at;
    return rest.end;
}

struct slice find_elf(struct slice rest)
{
    rest.at = find_header(rest);
    /* The section table comes last, so a header before it is only data of this ELF. */
    if (length_of(rest) < HEADER_SIZE ||
        FIELD(rest.at, 40, 8) + FIELD(rest.at, 60, 2) * SECTION_SIZE == length_of(rest))
        return rest;
    return (struct slice){rest.at, find_header((struct slice){rest.at + 1, rest.end})};
}

const struct mimg_target *elf_target(struct slice elf)
{
    return length_of(elf) < HEADER_SIZE ? NULL
                                        : mimg_elf_target((uint32_t)FIELD(elf.at, PROCESSOR, 1));
}

static bool read_target(const struct elf *elf, struct code *code)
{
    enum { NONE = 0, GFX1310 = 0x50, GFX13_GENERIC = 0x63 };
    struct job *job = elf->job;
    unsigned number = (unsigned)FIELD(elf->file.at, PROCESSOR, 1);
    code->target = elf_target(elf->file);
    if (code->target)
        return true;
    if (number == GFX1310 || number == GFX13_GENERIC)
        return refuse(job, "the ELF is for %s, and generations after GFX12 are not supported yet",
                      number == GFX1310 ? "gfx1310" : "gfx13-generic");
    if (number != NONE && !job->target_was_given)
        return refuse(job,
                      "the ELF is for an unknown processor (EF_AMDGPU_MACH 0x%x); if one "
                      "that is known has the same encodings, give it with -t",
                      number);
    report(job, 0, SEVERITY_WARNING,
           "the ELF names no known target (EF_AMDGPU_MACH 0x%x); reading it as %s", number,
           job->target->name);
    return true;
}

static bool read_header(struct elf *elf, struct code *code)
{
    const char *header = elf->file.at;
    if (!lies_within(elf->file, 0, HEADER_SIZE))
        return refuse_missing(elf, "the header");
    uint64_t machine = FIELD(header, MACHINE, 2), table = FIELD(header, 40, 8);
    if (machine != EM_AMDGPU)
        return refuse(elf->job,
                      "the ELF is for machine %" PRIu64
                      ", not for an AMD GPU (%d), and holds none that is",
                      machine, EM_AMDGPU);
    if (header[4] != ELFCLASS64 || header[5] != ELFDATA2LSB)
        return refuse(elf->job, "the ELF is not 64-bit little-endian, as those of GFX6 on are");

    elf->relocatable = FIELD(header, 16, 2) == ET_REL;
    elf->section_count = (size_t)FIELD(header, 60, 2);
    if (elf->section_count == 0)
        return refuse(elf->job, "the ELF has no section table, or over 65279 sections");
    if (FIELD(header, 58, 2) != SECTION_SIZE)
        return refuse(elf->job, "the ELF is damaged: its section headers have the wrong size");
    if (!lies_within(elf->file, table, elf->section_count * SECTION_SIZE))
        return refuse_missing(elf, "the section table");
    elf->sections = header + table;
    return read_target(elf, code);
}

/* Past the table, a section of no type. */
static struct section section_at(const struct elf *elf, uint64_t index)
{
    if (index >= elf->section_count)
        return (struct section){0};
    const char *record = elf->sections + index * SECTION_SIZE;
    return (struct section){
        .type = FIELD(record, 4, 4),
        .flags = FIELD(record, 8, 8),
        .address = FIELD(record, 16, 8),
        .offset = FIELD(record, 24, 8),
        .size = FIELD(record, 32, 8),
        .link = FIELD(record, 40, 4),
    };
}

static bool holds_code(struct section section)
{
    return section.type == SHT_PROGBITS && (section.flags & SHF_EXECINSTR);
}

static bool find_bytes(const struct elf *elf, struct section section, const char *part,
                       struct slice *bytes)
{
    if (!lies_within(elf->file, section.offset, section.size))
        return refuse_missing(elf, part);
    bytes->at = elf->file.at + section.offset;
    bytes->end = bytes->at + section.size;
    return true;
}

/* A stripped file still has its dynamic symbols. Without either table, an empty section. */
static struct section find_symbol_table(const struct elf *elf)
{
    struct section found = {0};
    for (size_t i = 0; i < elf->section_count && found.type != SHT_SYMTAB; i++) {
        struct section section = section_at(elf, i);
        if (section.type == SHT_SYMTAB || section.type == SHT_DYNSYM)
            found = section;
    }
    return found;
}

/* Needs an offset within the names. The output shows only the start of a very long one. */
static struct slice name_at(struct slice names, uint64_t offset)
{
    struct slice name = {names.at + offset, names.at + offset};
    while (name.end < names.end && *name.end && length_of(name) <= MAX_NAME_BYTES)
        name.end++;
    return name;
}

static bool read_symbol(struct elf *elf, const char *record, struct slice names)
{
    struct symbol symbol = {
        .type = FIELD(record, 4, 1) & 0xf,
        .section = FIELD(record, 6, 2),
        .offset = FIELD(record, 8, 8),
        .size = FIELD(record, 16, 8),
        .index = elf->symbol_count,
    };
    struct section section = section_at(elf, symbol.section);
    if (!holds_code(section) || (symbol.type > STT_FUNC && symbol.type != STT_AMDGPU_HSA_KERNEL))
        return true;
    if (!elf->relocatable)
        symbol.offset -= section.address;
    if (symbol.offset > section.size || symbol.size > section.size - symbol.offset)
        return refuse(elf->job, "the ELF is damaged: a symbol lies outside its section");
    if (!lies_within(names, FIELD(record, 0, 4), 1))
        return refuse(elf->job, "the ELF is damaged: a symbol's name is not in the string table");
    symbol.name = name_at(names, FIELD(record, 0, 4));
    return ARRAY_PUSH(elf->symbols, elf->symbol_count, elf->symbol_capacity, symbol) ||
           refuse(elf->job, "out of memory");
}

/* At one address, a function comes before a label. */
static int by_place(const void *left, const void *right)
{
    const struct symbol *a = left, *b = right;
    if (a->section != b->section)
        return THREE_WAY(a->section, b->section);
    if (a->offset != b->offset)
        return THREE_WAY(a->offset, b->offset);
    return a->type != b->type ? THREE_WAY(b->type, a->type) : THREE_WAY(a->index, b->index);
}

static bool read_symbols(struct elf *elf)
{
    struct section table = find_symbol_table(elf);
    struct slice records = {0}, names = {0};
    if (table.size == 0)
        return true;
    if (!find_bytes(elf, table, "the symbol table", &records) ||
        !find_bytes(elf, section_at(elf, table.link), "the string table", &names))
        return false;
    for (; length_of(records) >= SYMBOL_SIZE; records.at += SYMBOL_SIZE)
        if (!read_symbol(elf, records.at, names))
            return false;
    array_sort(elf->symbols, elf->symbol_count, sizeof *elf->symbols, by_place);
    return true;
}

struct splitter {
    struct code *code;
    struct slice bytes;
    uint64_t address; /* of the section */
    uint64_t done;    /* the bytes before this offset are added or skipped */
};

static void add_up_to(struct splitter *splitter, uint64_t end, struct slice function)
{
    if (end <= splitter->done)
        return;
    start_block(splitter->code, (struct block){.address = splitter->address + splitter->done,
                                               .function = function});
    add_bytes(splitter->code,
              (struct slice){splitter->bytes.at + splitter->done, splitter->bytes.at + end});
    splitter->done = end;
}

/* A symbol without a size reaches to the next one. What no symbol covers is code with no name. */
static void split_section(struct splitter *splitter, const struct symbol *symbols, size_t count)
{
    const struct slice unnamed = {0};
    uint64_t section_size = length_of(splitter->bytes);
    for (size_t i = 0, next = 0; i < count; i = next) {
        const struct symbol *symbol = &symbols[i];
        while (next < count && symbols[next].offset == symbol->offset)
            next++;
        if (symbol->offset < splitter->done)
            continue; /* a label within a function */
        uint64_t end = next < count ? symbols[next].offset : section_size;
        if (symbol->size)
            end = symbol->offset + symbol->size;
        add_up_to(splitter, symbol->offset, unnamed);
        if (symbol->type == STT_OBJECT)
            splitter->done = end;
        if (symbol->type == STT_AMDGPU_HSA_KERNEL && end - symbol->offset >= KERNEL_HEADER_SIZE)
            splitter->done += KERNEL_HEADER_SIZE;
        add_up_to(splitter, end, symbol->name);
    }
    add_up_to(splitter, section_size, unnamed);
}

static bool read_sections(const struct elf *elf, struct code *code)
{
    size_t end = 0;
    for (size_t i = 0; i < elf->section_count; i++) {
        struct section section = section_at(elf, i);
        struct splitter splitter = {.code = code, .address = section.address};
        if (!holds_code(section))
            continue;
        if (!find_bytes(elf, section, "a code section", &splitter.bytes))
            return false;
        size_t first = end;
        while (end < elf->symbol_count && elf->symbols[end].section == i)
            end++;
        split_section(&splitter, first < end ? &elf->symbols[first] : NULL, end - first);
    }
    return code->block_count > 0 || code_failed(code) || refuse(elf->job, "the ELF holds no code");
}

bool read_elf(struct job *job, struct slice file, struct code *code)
{
    struct elf elf = {.job = job, .file = file};
    bool read = read_header(&elf, code) && read_symbols(&elf) && read_sections(&elf, code);
    free(elf.symbols);
    return read;
}
