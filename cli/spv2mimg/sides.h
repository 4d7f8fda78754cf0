/* The projects of a run: its own, and with --diff or --since the old side's. */
#ifndef CLI_SIDES_H
#define CLI_SIDES_H

#include "cli/spv2mimg/inputs/project.h"
#include "report/compare/tally.h"

/* Start from {0}. It must stay where it is. */
struct sides {
    struct project of[SIDE_COUNT];
    struct roots roots;
    struct snapshot snapshot;
    struct mirror mirror;
    struct text named_from;
};

/* These complain and return false on failure. Free the sides either way. */

/* Reads the lists, which settles the options' targets. */
bool sides_open(struct sides *sides, struct options *options);
/* Tells a comparison which files git saw renamed. Without memory, the tally fails. */
void sides_mark_renames(struct sides *sides, struct tally *tally);
/* After the walks: checks that git gave all of the old side, and adds a line for each note. */
bool sides_close(struct sides *sides, struct text *notes);
void sides_free(struct sides *sides);

#endif
