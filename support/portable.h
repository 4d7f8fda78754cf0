/* What standard C11 cannot say, for the compilers that can. */
#ifndef SUPPORT_PORTABLE_H
#define SUPPORT_PORTABLE_H

/* Has the compiler check a printf format, given its position and that of the first argument. */
#if defined(__MINGW32__)
#define PRINTF_LIKE(format_at, first) __attribute__((format(gnu_printf, format_at, first)))
#elif defined(__GNUC__)
#define PRINTF_LIKE(format_at, first) __attribute__((format(printf, format_at, first)))
#else
#define PRINTF_LIKE(format_at, first)
#endif

/*
 * The first keeps the rare path of a hot function out of it, so that the rest saves no registers.
 * The second is for the body of a hot loop that has another caller too, and the third for a hot
 * function whose callees are public.
 */
#if defined(__GNUC__)
#define OUT_OF_LINE __attribute__((noinline))
#define ALWAYS_INLINE __attribute__((always_inline)) inline
#define INLINES_ALL __attribute__((flatten))
#else
#define OUT_OF_LINE
#define ALWAYS_INLINE inline
#define INLINES_ALL
#endif

#endif
