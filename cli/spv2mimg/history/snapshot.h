/*
 * The files as they were at the merge base. Nothing is checked out: an unchanged file is the
 * working tree's, and a changed one is copied from git when it is first asked for. So both sides
 * spell their paths alike, and what git does not hold serves both.
 */
#ifndef CLI_HISTORY_SNAPSHOT_H
#define CLI_HISTORY_SNAPSHOT_H

#include "cli/os/thread.h"
#include "cli/spv2mimg/history/changes.h"

/* Threads may share it. */
struct snapshot {
    struct text root, commit; /* the root is a prefix: "" or "../" */
    struct os_file_id root_id;
    struct changed_files changes;

    struct os_monitor monitor; /* guards the rest, and the copies */
    struct text plain_folder;  /* the last in which an unchanged file was found, as it was spelt */
    struct os_file_id plain_id;
    struct words unheld; /* the first few paths that served both sides */
    bool has_more_unheld;
    struct text cause; /* why the old side is incomplete, if it is */
};

/* On failure, writes why to its `cause`. Free it either way. */
bool snapshot_open(struct snapshot *snapshot, const char *revision);
void snapshot_free(struct snapshot *snapshot);

/* In these two, a NULL snapshot stands for the files as they are. They return 0 or the errno. */

/* Replaces `real_path` with the file to open, whose status it gives. */
int snapshot_find(struct snapshot *snapshot, const char *path, struct text *real_path,
                  struct os_status *status);
/* What is untracked in a tracked folder was not there, though it is found when it is named. */
int snapshot_list(struct snapshot *snapshot, const char *path, os_visitor *visit, void *context);

enum standing {
    UNCHANGED,
    CHANGED,  /* edited, added or deleted */
    NEW_FILE, /* untracked, in a tracked folder */
    UNHELD,   /* ignored, in an untracked folder, or outside the repository */
};

enum standing snapshot_standing(struct snapshot *snapshot, const char *path);
/* Adds a text that is equal for the two paths of a rename. False if git saw none. */
bool snapshot_rename_key(struct snapshot *snapshot, const char *path, struct text *out);
/* Replaces `out` with where a file or a folder was, if it is there only by a move. */
bool snapshot_old_path(struct snapshot *snapshot, const char *path, struct text *out);

#endif
