/* Numbers as text, without printf, which is slow and follows the host's locale. */
#ifndef SUPPORT_DIGITS_H
#define SUPPORT_DIGITS_H

#include <stdint.h>

/* How many digits the value has. */
static inline unsigned digits_needed(uint64_t value, unsigned base)
{
    unsigned count = 1;
    for (; value >= base; value /= base)
        count++;
    return count;
}

/* Writes the value's last `count` digits, in lower case, before `end`. Returns the first. */
static inline char *digits_before(char *end, uint64_t value, unsigned base, unsigned count)
{
    for (; count > 0; count--, value /= base)
        *--end = "0123456789abcdef"[value % base];
    return end;
}

#endif
