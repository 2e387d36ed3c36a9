#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "loader.h"
#include "messages.h"

enum { SOCKET, OUTPUT, LIFELINE, CHANNEL_COUNT = TESSERA_WORKER_END_COUNT };
enum { FORK_PATIENCE = 10000 /* milliseconds */ };

int tessera_open_channels(int *ours, int *theirs) {
  int error = 0;
  for (int i = 0; i < CHANNEL_COUNT; i++) {
    int pair[2] = {-1, -1};
    const int failed = i == SOCKET ? socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, pair) : pipe2(pair, O_CLOEXEC);
    if (failed) error = errno;
    /* We write to the lifeline's pipe, and read from the output's. */
    ours[i] = pair[i == LIFELINE];
    theirs[i] = pair[i != LIFELINE];
  }
  return error;
}

/* The copy cannot arm its lifeline from inside the sandbox. Our descriptor stands for the same end of the pipe. */
int tessera_fork_worker(int socket, pid_t *child, const int *theirs) {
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
