#include "support/number.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { HALF_SIGN = 0x8000, HALF_INFINITY = 0x7c00, HALF_NAN = 0x7e00, HALF_ONE_BIT = 0x400 };

static double half_to_double(uint32_t half)
{
    uint32_t exponent = half >> 10 & 0x1f, fraction = half % HALF_ONE_BIT;
    double magnitude;
    if (exponent == 0x1f)
        magnitude = fraction ? NAN : INFINITY;
    else if (exponent == 0)
        magnitude = fraction * 0x1p-24;
    else
        magnitude = (fraction + HALF_ONE_BIT) * 0x1p-25 * (1U << exponent);
    return half & HALF_SIGN ? -magnitude : magnitude;
}

static uint32_t double_to_half(double real)
{
    if (isnan(real))
        return HALF_NAN;
    uint32_t sign = signbit(real) ? HALF_SIGN : 0, exponent = 0;
    double units = (sign ? -real : real) * 0x1p24; /* of the smallest half */
    if (units >= 0x1p40)
        return sign | HALF_INFINITY;
    for (; units >= 2 * HALF_ONE_BIT; exponent++)
        units /= 2;
    uint32_t whole = (uint32_t)units;
    double rest = units - whole;
    whole += rest > 0.5 || (rest == 0.5 && whole % 2);
    /* The leading one, and a carry out of the fraction, both add to the exponent. */
    return sign | (exponent * HALF_ONE_BIT + whole);
}

double number_to_double(uint64_t value, unsigned bits)
{
    if (bits == 16)
        return half_to_double((uint32_t)value);
    if (bits == 32) {
        uint32_t word = (uint32_t)value;
        float single;
        memcpy(&single, &word, sizeof single);
        return single;
    }
    double real;
    memcpy(&real, &value, sizeof real);
    return real;
}

uint64_t number_from_double(double real, unsigned bits)
{
    if (bits == 16)
        return double_to_half(real);
    if (bits == 32) {
        float single = (float)real;
        uint32_t word;
        memcpy(&word, &single, sizeof word);
        return word;
    }
    uint64_t value;
    memcpy(&value, &real, sizeof value);
    return value;
}

bool number_is_normal_half(uint64_t value, unsigned bits)
{
    double real = number_to_double(value, bits);
    return half_to_double(double_to_half(real)) == real &&
           (real == 0 || real >= 0x1p-14 || real <= -0x1p-14);
}

static bool parse_bool(const char *text, uint64_t *value)
{
    *value = !strcmp(text, "true") || !strcmp(text, "1");
    return *value || !strcmp(text, "false") || !strcmp(text, "0");
}

/* strtod follows the host program's locale, so it is given that locale's decimal point. */
static bool parse_float(const char *text, unsigned bits, uint64_t *value)
{
    char half[16], local[256], *end;
    int point_size = snprintf(half, sizeof half, "%.1f", 0.5) - 2;
    size_t whole = strcspn(text, ".");
    bool has_point = text[whole] == '.';
    if (strlen(text) >= sizeof local - sizeof half || strchr(text, ','))
        return false;
    snprintf(local, sizeof local, "%.*s%.*s%s", (int)whole, text, has_point ? point_size : 0,
             half + 1, text + whole + has_point);
    *value = number_from_double(strtod(local, &end), bits);
    bool is_word = isalpha((unsigned char)text[*text == '-']); /* "inf" is no overflow */
    return !*end && (is_word || isfinite(number_to_double(*value, bits)));
}

/* Takes the signed and the unsigned range alike, as SPIR-V does. */
static bool parse_integer(const char *text, unsigned bits, uint64_t *value)
{
    bool negative = *text == '-';
    text += negative || *text == '+';
    if (!isdigit((unsigned char)*text))
        return false;
    char *end;
    errno = 0;
    uint64_t magnitude = strtoull(text, &end, text[1] == 'x' || text[1] == 'X' ? 16 : 10);
    *value = (negative ? -magnitude : magnitude) & number_mask(bits);
    return !*end && !errno &&
           magnitude <= (negative ? number_mask(bits) / 2 + 1 : number_mask(bits));
}

bool number_parse(const char *text, unsigned bits, bool is_float, uint64_t *value)
{
    if (!*text)
        return false;
    if (bits == 1)
        return parse_bool(text, value);
    return is_float ? parse_float(text, bits, value) : parse_integer(text, bits, value);
}
