/* How the working tree differs from a commit, submodules included. */
#ifndef CLI_HISTORY_CHANGES_H
#define CLI_HISTORY_CHANGES_H

#include "cli/os/temporary.h"
#include "cli/spv2mimg/words.h"

/* What a path was. Of two entries for one path, the earlier kind holds. */
enum file_state {
    WAS_FILE, /* with other contents, or deleted since */
    WAS_LINK, /* likewise */
    WAS_LOST, /* a submodule whose old commit is not at hand */
    WAS_ABSENT,
    UNTRACKED, /* a file or a whole folder, which may be added later */
    IGNORED,
};

struct changed_file {
    /* The key: the nearest folder that exists, and the path from there. */
    struct os_file_id folder;
    const char *below;

    enum file_state state;
    const char *repository, *path, *object; /* a prefix such as "../", and git's names within it */
    const char *store;                      /* where that repository is now */
    struct os_temporary copy;               /* of the old file, once it has been asked for */
    struct text contents;                   /* of the old file, if read ahead; in `blocks` */
    bool is_link_now, is_submodule_now, may_be_unchanged;
    const char *renamed_from; /* on both entries of a rename: the old one's `path`; else NULL */
};

/* Another key, for a file that is still there and may be reached through a link. */
struct changed_identity {
    struct os_file_id id;
    struct changed_file *file;
};

/* Start from {0}. Both arrays are sorted. */
struct changed_files {
    struct changed_file *items;
    size_t count, capacity;
    struct changed_identity *identities;
    size_t identity_count;
    bool has_renames;
    struct words blocks;
};

/* On failure, writes why to `cause`. Free them either way. */
bool changed_files_read(struct changed_files *files, const char *root, const char *commit,
                        struct text *cause);
/* The index of the first whose key is not less. */
size_t changed_files_from(const struct changed_files *files, struct os_file_id folder,
                          const char *below);
/* These return NULL if there is none. */
struct changed_file *changed_file_at(const struct changed_files *files, struct os_file_id folder,
                                     const char *below);
struct changed_file *changed_file_with(const struct changed_files *files, struct os_file_id id);
void changed_files_free(struct changed_files *files);

#endif
