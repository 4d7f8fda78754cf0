/* Scalars as SPIR-V stores them: the low `bits` bits of a uint64_t, the rest zero. */
#ifndef SUPPORT_NUMBER_H
#define SUPPORT_NUMBER_H

#include <stdbool.h>
#include <stdint.h>

static inline uint64_t number_mask(unsigned bits)
{
    return bits >= 64 ? UINT64_MAX : (UINT64_C(1) << bits) - 1;
}

static inline uint64_t number_sign(unsigned bits)
{
    return number_mask(bits) ^ number_mask(bits) >> 1;
}

static inline int64_t number_signed(uint64_t value, unsigned bits)
{
    uint64_t sign = number_sign(bits);
    return (int64_t)((value ^ sign) - sign);
}

static inline bool number_is_float_width(unsigned bits)
{
    return bits == 16 || bits == 32 || bits == 64;
}

/* A double holds each float exactly; the way back rounds to even. */
double number_to_double(uint64_t value, unsigned bits);
uint64_t number_from_double(double real, unsigned bits);

static inline uint64_t number_magnitude(uint64_t value, unsigned bits)
{
    return value & ~number_sign(bits);
}

static inline uint64_t number_fraction_mask(unsigned bits)
{
    return number_mask(bits == 16 ? 10 : bits == 32 ? 23 : 52);
}

static inline bool number_is_denormal(uint64_t value, unsigned bits)
{
    uint64_t magnitude = value & number_mask(bits - 1);
    return magnitude && magnitude <= number_fraction_mask(bits);
}

/* Whether an f16 holds the float as it is. The hardware may flush a subnormal one. */
bool number_is_normal_half(uint64_t value, unsigned bits);

/* Reads all of text as a bool (1 bit), an integer or a float. False if it is none, or too large. */
bool number_parse(const char *text, unsigned bits, bool is_float, uint64_t *value);

#endif
