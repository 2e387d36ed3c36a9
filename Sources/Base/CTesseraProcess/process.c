#define _GNU_SOURCE
#include "process.h"

#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <unistd.h>

static void write_file(const char *path, const char *text) {
  const int file = open(path, O_WRONLY | O_CLOEXEC);
  (void)!write(file, text, strlen(text));
  close(file);
}

/* pcscd's own paths are compiled in. As root it would replace a system pcscd's pid file and take its USB readers, and
 * without root it stops if it cannot make /run/pcscd. So where the kernel allows, it gets empty folders of its own. */
static void hide_system_files(const char *user_map, const char *group_map) {
  if (geteuid() == 0) {
    if (unshare(CLONE_NEWNS) != 0) return;
  } else {
    if (access("/run/pcscd", F_OK) == 0 || unshare(CLONE_NEWUSER | CLONE_NEWNS) != 0) return;
    write_file("/proc/self/setgroups", "deny");
    write_file("/proc/self/uid_map", user_map);
    write_file("/proc/self/gid_map", group_map);
  }
  if (mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) != 0) return;
  (void)mount("tmpfs", "/run", "tmpfs", 0, NULL);
  (void)mount("tmpfs", "/usr/lib/pcsc/drivers", "tmpfs", 0, NULL);
}

pid_t tessera_start_pcscd(const char *program, const char *configuration, const char *option, int listener,
                          const char *log) {
  char user_map[32];
  char group_map[32];
  (void)snprintf(user_map, sizeof user_map, "%u %u 1", geteuid(), geteuid());
  (void)snprintf(group_map, sizeof group_map, "%u %u 1", getegid(), getegid());
  const pid_t parent = getpid();
  const pid_t child = fork();
  if (child != 0) return child;

  sigset_t none;
  sigemptyset(&none);
  setsid();
  const int kept = fcntl(listener, F_DUPFD_CLOEXEC, 10);
  const int output = open(log, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
  const int input = open("/dev/null", O_RDONLY | O_CLOEXEC);
  if (dup2(input, 0) < 0 || dup2(output, 1) < 0 || dup2(output, 2) < 0 || dup2(kept, 3) < 0) _exit(127);
  hide_system_files(user_map, group_map);
  if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent) _exit(127);
  sigprocmask(SIG_SETMASK, &none, NULL);
  /* Socket activation: descriptor 3, and the daemon's own id, which the shell fills in. */
  execl("/bin/sh", "sh", "-c", "LISTEN_FDS=1 LISTEN_PID=$$ exec \"$0\" --foreground --config \"$@\"", program,
        configuration, option, (char *)NULL);
  _exit(127);
}

int tessera_start_command(pid_t *child, char *const *arguments, char *const *environment, char *const *files) {
  posix_spawnattr_t attributes;
  posix_spawn_file_actions_t actions;
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | (files[0] ? POSIX_SPAWN_SETPGROUP : 0));
  posix_spawn_file_actions_init(&actions);
  if (files[0]) {
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, files[0], O_WRONLY | O_CREAT, 0600);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, files[1], O_WRONLY | O_CREAT, 0600);
  }
  const int result = posix_spawnp(child, arguments[0], &actions, &attributes, arguments, environment);
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  return result;
}
