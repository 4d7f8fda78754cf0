/*
 * A cap on work, in proportion to the module's size. Some steps of the analysis are linear for real
 * shaders, but not for every module that can be written; the cap makes them so.
 */
#ifndef SUPPORT_BUDGET_H
#define SUPPORT_BUDGET_H

#include <setjmp.h>
#include <stdint.h>

struct budget {
    int64_t left;
    jmp_buf on_exhaustion;
};

static inline _Noreturn void budget_exhaust(struct budget *budget)
{
    longjmp(budget->on_exhaustion, 1);
}

static inline void budget_spend(struct budget *budget, uint32_t steps)
{
    budget->left -= steps;
    if (budget->left < 0)
        budget_exhaust(budget);
}

#endif
