/* Any file as a container: it ends, and each shader in it loads as it was found or gives a cause.
 */
#define _GNU_SOURCE /* for memfd_create */
#include "cli/os/file.h"
#include "cli/spv2mimg/containers/container.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#define CHECK(condition) ((condition) ? (void)0 : abort())

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_shader(struct member *member, const char *path, const uint8_t *data, size_t size)
{
    struct text module = {0}, cause = {0};
    bool loaded = member_load(member, path, &module, &cause);
    CHECK(loaded == (cause.size == 0));
    if (loaded && member->kind == MEMBER_MODULE) {
        CHECK(module.size > 0 && member->offset + module.size <= size);
        CHECK(memcmp(module.bytes, data + member->offset, module.size) == 0);
    }
    for (size_t i = 0; i < member->spec_count; i++)
        CHECK(member->specs[i].value[0] &&
              (i == 0 || member->specs[i - 1].id <= member->specs[i].id));
    text_free(&module);
    text_free(&cause);
}

static void check_file(const uint8_t *data, size_t size)
{
    char path[64];
    int fd = memfd_create("container", 0);
    CHECK(fd >= 0 && os_write(fd, data, size) == 0);
    snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
    struct container container;
    container_open(&container, path);
    for (struct member *member; (member = container_next(&container)); member_free(member)) {
        CHECK(!container.is_empty);
        if (member->kind != MEMBER_NOTE)
            check_shader(member, path, data, size);
    }
    CHECK(!container.found.failed);
    container_close(&container);
    os_close(fd);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    check_file(data, size);
    struct text file = {0}, cause = {0};
    text_bytes(&file, data, size);
    CHECK(unwrap_module(&file, &cause) == (cause.size == 0) && file.size <= size);
    text_free(&file);
    text_free(&cause);
    return 0;
}
