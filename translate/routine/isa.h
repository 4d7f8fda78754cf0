/* The instructions that routines are made of, and how each generation spells and limits them. */
#ifndef TRANSLATE_ROUTINE_ISA_H
#define TRANSLATE_ROUTINE_ISA_H

#include "translate/spv2mimg_routine.h"

enum opcode {
#define OPCODE(id, mnemonic, traits) OP_##id,
#include "translate/routine/opcodes.def"
#undef OPCODE
};

enum instruction_trait {
    IS_VALU = 1 << 0,
    IS_SALU = 1 << 1,
    IS_WAIT = 1 << 2,
    HAS_SHORT_FORM = 1 << 3, /* VOP1 or VOP2: on every generation its first source may be literal */
    COMMUTES = 1 << 4,       /* its first two sources do */
    ON_HALVES = 1 << 5,      /* f16 in, f16 out */
    IS_TRANSCENDENTAL = 1 << 6,
    MAKES_MASK = 1 << 7,
    WRITES_SCC = 1 << 8,
    ENDS_FLIGHT = 1 << 9, /* waits for image instructions */
};

/* What sets a generation's ALUs apart. */
struct isa {
    uint8_t mask_dwords;    /* the wave size over 32 */
    uint8_t scalar_sources; /* SGPRs and literals that a vector instruction may read */
    bool long_literals;     /* VOP3 may hold a literal */
    bool add_carries;       /* an integer add writes a mask too */

    uint8_t sample_count_field[2]; /* first bit and width, in dword 3 of an image descriptor */
    bool buffer_size_in_bytes;

    /* Hazards. docs/reference/routines.md describes each. */
    uint8_t descriptor_wait_states;
    bool long_address_hazard, transcendental_hazard, scalar_write_hazard;
};

struct spelling {
    const char *mnemonic;
    const struct spv2mimg_argument *fixed[2]; /* a wait's arguments */
};

struct isa isa_of(const struct mimg_target *target);
struct spelling isa_spelling(const struct mimg_target *target, enum opcode opcode);
bool opcode_is(enum opcode opcode, enum instruction_trait trait);
/* Whether a 32-bit constant fits in a source field, with no dword of its own. */
bool is_inline_constant(uint32_t bits);

#endif
