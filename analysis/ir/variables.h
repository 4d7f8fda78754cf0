/*
 * Which variables the graph can follow, and where they are written. A variable escapes when a
 * pointer to it goes anywhere but to a load, a store, an access chain or a parameter that we
 * follow.
 */
#ifndef ANALYSIS_IR_VARIABLES_H
#define ANALYSIS_IR_VARIABLES_H

#include "analysis/ir/build.h"
#include "analysis/ir/place.h"

#define SEVERAL (NONE - 1)

enum variable_kind { VARIABLE_LOCAL, VARIABLE_PARAMETER, VARIABLE_PRIVATE, VARIABLE_OUTPUT };

struct variable {
    uint32_t function;   /* that uses it: NONE, one, or SEVERAL */
    uint32_t next;       /* of the same function */
    uint32_t group;      /* what is passed to a parameter escapes with it, and the other way */
    uint32_t last_write; /* or NONE */
    uint32_t written_in; /* the block of that write, or NONE */
    uint32_t home;       /* a block that fills it before any other access, on every path; or NONE */
    uint32_t passed_in;  /* the word of the last call that took it */
    uint32_t slot;       /* of its first component, among those of all variables */
    uint32_t first_phi;  /* a global's NODE_GLOBAL, or a parameter's NODE_OUTPUT */
    uint32_t initial;    /* in the lists, what an imported global starts with; or NONE */
    uint16_t count;
    uint16_t filled; /* how many of its first components that block has written */
    uint8_t kind;
    bool escapes : 1;
    bool partly_written : 1;
    bool written_elsewhere : 1; /* before that block */
    bool unpublished : 1;       /* see ssa_publish */
    bool crosses_blocks : 1;    /* some block reads what another has written */
};

struct write {
    uint32_t block, previous;
    uint16_t first, end;
};

/*
 * A global that a function, or one that it calls, uses. In a detailed graph it is passed like a
 * pointer parameter that every call has.
 */
struct import {
    uint32_t variable;
    uint32_t last_write; /* in this function, or NONE */
    uint32_t first_output;
};

struct phi_place {
    uint32_t word, block;
};

struct variables {
    VECTOR(struct phi_place) phis; /* each OpPhi, since it may name what comes later */
    VECTOR(struct variable) all;
    VECTOR(struct place) places;
    VECTOR(struct write) writes;
    uint32_t *first_of_function; /* the followed ones that it alone uses; its locals come last */
    uint32_t slot_count;

    bool imports_globals;
    VECTOR(struct import) imports;
    struct import_range {
        uint32_t first, end;
    } * imports_of_function;
};

/* Also defines the types and finds indirect roots. */
void variables_find(struct variables *variables, struct graph *graph, struct arena *scratch,
                    enum detail detail);

static inline bool is_imported(const struct variables *variables, const struct variable *variable)
{
    return variables->imports_globals && variable->kind >= VARIABLE_PRIVATE;
}

/* NULL unless the id points into a variable that does not escape. */
static inline struct place *variables_place(const struct variables *variables,
                                            const struct graph *graph, uint32_t id)
{
    if (id >= graph->module->id_count || graph->values[id].kind != DEFINES_PLACE)
        return NULL;
    struct place *place = &variables->places.at[graph->values[id].first];
    return variables->all.at[place->variable].escapes ? NULL : place;
}

/*
 * The words of an instruction that may be ids of operands: from first to the end, but for
 * `literal`. Those before `literal` surely are.
 */
struct operand_words {
    uint32_t first, literal;
};

static inline struct operand_words inst_operand_words(const uint32_t *inst)
{
    const struct grammar *grammar = grammar_of(inst_op(inst));
    if (grammar->family == FAMILY_UNKNOWN)
        return (struct operand_words){1, 0};
    uint32_t first = 1U + grammar->has_type + grammar->has_result;
    return (struct operand_words){
        first, grammar->leading_ids == UINT8_MAX ? NONE : first + grammar->leading_ids};
}

/* The OpFunctionParameter after `inst`, or NULL. */
static inline const uint32_t *next_parameter(const uint32_t *inst)
{
    do
        inst += inst_length(inst);
    while (inst_op(inst) != SpvOpFunctionParameter && inst_op(inst) != SpvOpLabel &&
           inst_op(inst) != SpvOpFunctionEnd);
    return inst_op(inst) == SpvOpFunctionParameter ? inst : NULL;
}

#define FOR_EACH_IMPORT(import, variables, function)                                               \
    for (struct import * (import) =                                                                \
             (variables)->imports.at + (variables)->imports_of_function[function].first;           \
         (import) < (variables)->imports.at + (variables)->imports_of_function[function].end;      \
         (import)++)

#define FOR_EACH_PARAMETER(inst, module, function)                                                 \
    for (const uint32_t *(inst) = next_parameter((module)->words + (function)->begin); (inst);     \
         (inst) = next_parameter(inst))

#endif
