#include "cli/spv2mimg/read_file.h"

#include "cli/spv2mimg/heap.h"

#include <errno.h>
#include <spv2mimg.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FIRST_READ = 64 << 10 };

int read_file(int fd, bool regular, struct text *contents)
{
    contents->size = 0;
    contents->failed = false;
    for (size_t wanted = FIRST_READ;;) {
        char *room = text_room(contents, wanted);
        if (!room)
            return ENOMEM;
        ssize_t got = read(fd, room, wanted);
        if (got < 0 && errno == EINTR)
            continue;
        if (got < 0)
            return errno;
        contents->size += (size_t)got;
        if (contents->size > SPV2MIMG_MAX_MODULE_SIZE)
            return EFBIG;
        if (got == 0 || (regular && (size_t)got < wanted))
            return 0;

        /* Few files get here, so only these pay for learning their size. */
        struct stat status;
        if (regular && fstat(fd, &status) == 0 && (uint64_t)status.st_size > contents->size) {
            if ((uint64_t)status.st_size > SPV2MIMG_MAX_MODULE_SIZE)
                return EFBIG;
            heap_expect_module((size_t)status.st_size);
            wanted = (size_t)status.st_size - contents->size + 1;
        }
    }
}
