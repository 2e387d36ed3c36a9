/* A worker that has loaded its plugin, and only makes copies of itself. That is many times quicker than a new process.
 *
 * The sandbox is in force before the plugin loads, so it must let this worker fork. It allows the three system calls
 * only with a random password in an argument that they do not use. Each copy forgets the password. */
#define _GNU_SOURCE
#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "worker.h"

static volatile uint64_t password;

uint64_t choose_fork_password(void) {
  uint64_t chosen = 0;
  if (getrandom(&chosen, sizeof chosen, 0) != sizeof chosen) _exit(1);
  return password = chosen | 1;
}

static long privileged(long number, long first, long second, long third) {
  return syscall(number, first, second, third, 0L, 0L, password);
}

/* The host sends one byte, with the copy's ends of its socket, its output and its lifeline. */
static void receive_ends(int ends[TESSERA_WORKER_END_COUNT]) {
  char byte = 0;
  _Alignas(struct cmsghdr) char control[CMSG_SPACE(TESSERA_WORKER_END_COUNT * sizeof(int))] = {0};
  struct iovec data = {&byte, 1};
  struct msghdr request = {.msg_iov = &data, .msg_iovlen = 1, .msg_control = control, .msg_controllen = sizeof control};
  long count = -1;
  do {
    count = privileged(SYS_recvmsg, TESSERA_WORKER_SOCKET, (long)&request, 0);
  } while (count < 0 && errno == EINTR);
  const struct cmsghdr *header = CMSG_FIRSTHDR(&request);
  if (count != 1 || !header || header->cmsg_len != CMSG_LEN(TESSERA_WORKER_END_COUNT * sizeof(int))) _exit(0);
  memcpy(ends, CMSG_DATA(header), TESSERA_WORKER_END_COUNT * sizeof(int));
}

void serve_forks(void) {
  for (;;) {
    int ends[TESSERA_WORKER_END_COUNT];
    receive_ends(ends);
    /* The copy is the host's child, so that the host learns how it ends. */
    const pid_t child = (pid_t)privileged(SYS_clone, CLONE_PARENT | SIGCHLD, 0, 0);
    if (child == 0) {
      privileged(SYS_dup3, ends[0], TESSERA_WORKER_SOCKET, 0);
      privileged(SYS_dup3, ends[1], STDOUT_FILENO, 0);
      privileged(SYS_dup3, ends[1], STDERR_FILENO, 0);
      privileged(SYS_dup3, ends[2], TESSERA_WORKER_LIFELINE, 0);
      password = 0;
    }
    for (int i = 0; i < TESSERA_WORKER_END_COUNT; i++)
      close(ends[i]);
    if (child == 0) return;
    if (write(TESSERA_WORKER_SOCKET, &child, sizeof child) != sizeof child) _exit(0);
  }
}
