#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "loader.h"
#include "messages.h"

enum { SOCKET, OUTPUT, LIFELINE, CHANNEL_COUNT = TESSERA_WORKER_END_COUNT };
enum { FORK_PATIENCE = 10000 /* milliseconds */ };

static int spawn(char *const *arguments, char *const *environment, pid_t *child, const int *theirs) {
  posix_spawn_file_actions_t actions;
  posix_spawnattr_t attributes;
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, theirs[OUTPUT], STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, theirs[OUTPUT], STDERR_FILENO);
  posix_spawn_file_actions_adddup2(&actions, theirs[SOCKET], TESSERA_WORKER_SOCKET);
  posix_spawn_file_actions_adddup2(&actions, theirs[LIFELINE], TESSERA_WORKER_LIFELINE);
  const int result = posix_spawn(child, arguments[0], &actions, &attributes, arguments, environment);
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  return result;
}

/* The copy cannot arm its lifeline from inside the sandbox. Our descriptor stands for the same end of the pipe. */
static int ask_for_copy(int socket, pid_t *child, const int *theirs) {
  char byte = 0;
  _Alignas(struct cmsghdr) char control[CMSG_SPACE(CHANNEL_COUNT * sizeof(int))] = {0};
  struct iovec data = {&byte, 1};
  struct msghdr request = {.msg_iov = &data, .msg_iovlen = 1, .msg_control = control, .msg_controllen = sizeof control};
  struct cmsghdr *header = CMSG_FIRSTHDR(&request);
  *header = (struct cmsghdr){
      .cmsg_len = CMSG_LEN(CHANNEL_COUNT * sizeof(int)), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
  memcpy(CMSG_DATA(header), theirs, CHANNEL_COUNT * sizeof(int));
  struct pollfd answer = {.fd = socket, .events = POLLIN};
  if (sendmsg(socket, &request, MSG_NOSIGNAL) != 1 || TEMP_FAILURE_RETRY(poll(&answer, 1, FORK_PATIENCE)) != 1 ||
      recv(socket, child, sizeof *child, MSG_DONTWAIT) != sizeof *child) {
    return EPIPE;
  }
  /* The number comes from a process that has run the plugin, and we will send signals to it. */
  siginfo_t state;
  if (*child <= 0 || waitid(P_PID, (id_t)*child, &state, WEXITED | WNOHANG | WNOWAIT) != 0) return ECHILD;
  const int lifeline = theirs[LIFELINE];
  const bool is_armed = fcntl(lifeline, F_SETOWN, *child) == 0 && fcntl(lifeline, F_SETSIG, SIGKILL) == 0 &&
                        fcntl(lifeline, F_SETFL, O_ASYNC) == 0;
  return is_armed ? 0 : errno;
}

static int open_channels(int *ends, int *theirs) {
  int result = 0;
  for (int i = 0; i < CHANNEL_COUNT; i++) {
    int pair[2] = {-1, -1};
    const int failed = i == SOCKET ? socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, pair) : pipe2(pair, O_CLOEXEC);
    if (failed) result = errno;
    /* We write to the lifeline's pipe, and read from the output's. Their ends move clear of their final numbers. */
    ends[i] = pair[i == LIFELINE];
    theirs[i] = fcntl(pair[i != LIFELINE], F_DUPFD_CLOEXEC, TESSERA_WORKER_LIFELINE + 1);
    if (theirs[i] < 0 && result == 0) result = errno;
    close(pair[i != LIFELINE]);
  }
  return result;
}

static int close_channels(int result, const int *ends, const int *theirs) {
  for (int i = 0; i < CHANNEL_COUNT; i++) {
    close(theirs[i]);
    if (result != 0) close(ends[i]);
  }
  return result;
}

int tessera_start_worker(char *const *arguments, char *const *environment, pid_t *child, int *ends) {
  int theirs[CHANNEL_COUNT];
  const int result = open_channels(ends, theirs);
  return close_channels(result != 0 ? result : spawn(arguments, environment, child, theirs), ends, theirs);
}

int tessera_fork_worker(int socket, pid_t *child, int *ends) {
  int theirs[CHANNEL_COUNT];
  const int result = open_channels(ends, theirs);
  return close_channels(result != 0 ? result : ask_for_copy(socket, child, theirs), ends, theirs);
}
