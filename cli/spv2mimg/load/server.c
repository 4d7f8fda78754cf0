#include "cli/spv2mimg/load/server.h"

#include "cli/glslang/protocol.h"
#include "cli/input/read_file.h"
#include "cli/spv2mimg/words.h"

#include <errno.h>
#include <spv2mimg.h>
#include <stdlib.h>

#define SERVER_NAME "spv2mimg-glslang"

static int receive_text(struct os_server *process, struct text *text, size_t size)
{
    text->size = 0;
    text->failed = false;
    char *room = size <= SPV2MIMG_MAX_MODULE_SIZE ? text_room(text, size) : NULL;
    int error = room ? os_server_receive(process, room, size) : ENOMEM;
    text->size = error ? 0 : size;
    return error;
}

static int receive_reply(struct os_server *process, const struct tool *tool, uint32_t *status)
{
    struct glslang_reply reply;
    int error = os_server_receive(process, &reply, sizeof reply);
    if (error)
        return error;
    if (reply.status > GLSLANG_LINK_ERROR)
        return EPROTO; /* glslang printed something, as it does when in trouble */
    *status = reply.status;
    error = receive_text(process, tool->log, reply.log_size);
    return error ? error : receive_text(process, tool->product, reply.module_size);
}

/* Starting */

/* A script may add options, which the server would not know of. */
static bool is_binary_program(const char *name)
{
    char *path = NULL;
    struct text start = {0};
    bool is_binary = os_find_program(name, &path) == 0 &&
                     read_named(path, true, 0, &start) == EFBIG &&
                     !starts_with(text_string(&start), "#!");
    free(path);
    text_free(&start);
    return is_binary;
}

static bool has_same_version(struct os_server *process, const struct tool *tool)
{
    struct text version = {0}, cause = {0};
    struct tool query = {tool->name, .seconds = tool->seconds, add_words, WORDS("-dumpfullversion"),
                         .log = &version};
    uint32_t status;
    bool same = tool_run(&query, &cause) && receive_reply(process, tool, &status) == 0 &&
                strcmp(text_string(&version), text_string(tool->log)) == 0;
    TEXTS_FREE(&version, &cause);
    return same;
}

static bool start(struct server *server, const struct tool *tool)
{
    bool started = is_binary_program(tool->name) &&
                   os_server_start(&server->process, SERVER_NAME, tool->seconds) == 0 &&
                   has_same_version(server->process, tool);
    if (!started)
        server_stop(server);
    return started;
}

/* Requests */

static int send_request(struct os_server *process, const struct tool *tool)
{
    struct text request = {0};
    tool->add_arguments(&request, NULL, tool->context);
    add_packed(&request, "");
    int error = request.failed ? ENOMEM : os_server_send(process, request.bytes, request.size);
    text_free(&request);
    return error;
}

bool server_compile(struct server *server, const struct tool *tool, struct os_ending *ending)
{
    if (!server->process && !server->unusable)
        server->unusable = !start(server, tool);
    if (server->unusable)
        return false;

    uint32_t status = GLSLANG_DECLINED;
    int error = send_request(server->process, tool);
    if (!error)
        error = receive_reply(server->process, tool, &status);
    *ending = (struct os_ending){error == ETIMEDOUT ? OS_TIMED_OUT : OS_EXITED, status};
    if (!error)
        return status != GLSLANG_DECLINED;

    /* An earlier file may be to blame for a crash, so this one gets a process of its own. */
    server_stop(server);
    tool->log->size = 0;
    return error == ETIMEDOUT;
}

void server_stop(struct server *server)
{
    os_server_stop(server->process);
    server->process = NULL;
}
