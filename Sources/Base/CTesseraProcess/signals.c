#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

#include "process.h"

enum { PATIENCE_STEPS = 40, STEP_MICROSECONDS = 50000 };

static int signal_pipe[2] = {-1, -1};
/* The requests to stop that are still in the pipe, and the latest of them. */
static atomic_int unanswered;
static atomic_int latest;
static sem_t has_request;
static void (*give_up)(int signal_number);

static void on_signal(int number, siginfo_t *info, void *context) {
  (void)context;
  const int saved = errno;
  const unsigned char byte = (unsigned char)(number | (info->si_code == SI_KERNEL ? TESSERA_SIGNAL_FROM_TERMINAL : 0));
  if (number != SIGCHLD) {
    latest = number;
    unanswered++;
    sem_post(&has_request);
  }
  (void)!write(signal_pipe[1], &byte, 1);
  errno = saved;
}

static void *watch(void *unused) {
  for (;;) {
    if (sem_wait(&has_request) != 0) continue;
    /* Even a second request leaves the main thread one step in which to answer. */
    int steps = 0;
    do {
      usleep(STEP_MICROSECONDS);
    } while (unanswered == 1 && ++steps < PATIENCE_STEPS);
    if (unanswered > 0) break;
  }
  give_up(latest);
  _exit(128 + latest);
  return unused;
}

int tessera_signal_pipe(void (*tidy_up)(int signal_number)) {
  static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGCHLD};
  pthread_t watchdog = {0};
  if (signal_pipe[0] >= 0) return signal_pipe[0];
  if (pipe2(signal_pipe, O_CLOEXEC | O_NONBLOCK) != 0 || sem_init(&has_request, 0, 0) != 0) return -1;
  give_up = tidy_up;
  errno = pthread_create(&watchdog, NULL, watch, NULL);
  if (errno != 0) return -1;
  for (size_t i = 0; i < sizeof numbers / sizeof numbers[0]; i++) {
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_RESTART | SA_NOCLDSTOP};
    struct sigaction old;
    /* Under nohup, a hang-up stays ignored. */
    if (numbers[i] == SIGHUP && sigaction(SIGHUP, NULL, &old) == 0 && old.sa_handler == SIG_IGN) continue;
    sigaction(numbers[i], &action, NULL);
  }
  return signal_pipe[0];
}

int tessera_take_signal(void) {
  unsigned char byte = 0;
  if (read(signal_pipe[0], &byte, 1) != 1) return 0;
  if ((byte & ~TESSERA_SIGNAL_FROM_TERMINAL) != SIGCHLD) unanswered--;
  return byte;
}
