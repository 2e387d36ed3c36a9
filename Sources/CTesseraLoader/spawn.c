#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/socket.h>
#include <unistd.h>

#include "loader.h"
#include "messages.h"

enum { SOCKET, OUTPUT, LIFELINE, CHANNEL_COUNT };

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

int tessera_start_worker(char *const *arguments, char *const *environment, pid_t *child, int *ends) {
  int theirs[CHANNEL_COUNT];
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
  if (result == 0) result = spawn(arguments, environment, child, theirs);
  for (int i = 0; i < CHANNEL_COUNT; i++) {
    close(theirs[i]);
    if (result != 0) close(ends[i]);
  }
  return result;
}
