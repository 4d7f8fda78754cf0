/* The register convention: where operands and descriptors arrive, and where the result goes. */
#ifndef TRANSLATE_ROUTINE_CONVENTION_H
#define TRANSLATE_ROUTINE_CONVENTION_H

#include "translate/routine/builder.h"

struct type {
    uint8_t bits;
    bool is_float, is_signed;
};

#define F32 ((struct type){32, true, false})
#define I32 ((struct type){32, false, true})

/* A scalar in a register or two, or a constant. Of 16 bits, the rest of the register is unknown. */
struct number {
    struct type type;
    struct machine_value low, high;
};

struct descriptor {
    struct machine_value uniform; /* the SGPRs that instructions name */
    struct machine_value lanes;   /* the VGPRs that it arrives in, if it differs between lanes */
};

struct inputs {
    struct number operand[ROLE_COUNT][4];
    struct machine_value frag_coord[2], view_index;
    struct descriptor image, sampler;
    struct machine_value return_address;
};

void declare_inputs(struct code *code, struct inputs *inputs);
/* The low dword of the number in another type, of at most 32 bits. */
struct machine_value build_conversion(struct code *code, struct number number, struct type to);
/* One dword, from wherever the descriptor arrives. */
struct machine_value descriptor_dword(struct descriptor descriptor, unsigned dword);

/* The type in which the result is handed over. */
struct type output_type(const struct plan *plan);
/* The components of the result that are outputs. */
unsigned output_components(const struct access *access);
/*
 * Moves the sparse status, or a component, to its register. Going from the status down to x lets
 * packed or narrowed data spread out in place.
 */
void output_status(struct code *code, struct machine_value status);
void output_component(struct code *code, unsigned component, struct machine_value low,
                      struct machine_value high);

#endif
