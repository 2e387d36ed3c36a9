#define _GNU_SOURCE
#include "process.h"

#include <errno.h>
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

/* posix_spawn can neither make a namespace nor tie a child to its parent's life, so this one forks. */
static int fork_pcscd(pid_t *child, char *const *arguments, char *const *environment, const int *descriptors, int count,
                      const sigset_t *mask) {
  char user_map[32];
  char group_map[32];
  (void)snprintf(user_map, sizeof user_map, "%u %u 1", geteuid(), geteuid());
  (void)snprintf(group_map, sizeof group_map, "%u %u 1", getegid(), getegid());
  const pid_t parent = getpid();
  *child = fork();
  if (*child != 0) return *child < 0 ? errno : 0;

  setsid();
  for (int i = 0; i < count; i++) {
    if (dup2(descriptors[i], i) < 0) _exit(127);
  }
  hide_system_files(user_map, group_map);
  if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent) _exit(127);
  sigprocmask(SIG_SETMASK, mask, NULL);
  execve(arguments[0], arguments, environment);
  _exit(127);
}

int tessera_spawn(pid_t *child, char *const *arguments, char *const *environment, const int *descriptors, int count,
                  bool leads_group, bool is_pcscd) {
  sigset_t none;
  sigemptyset(&none);
  if (is_pcscd) return fork_pcscd(child, arguments, environment, descriptors, count, &none);

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | (leads_group ? POSIX_SPAWN_SETPGROUP : 0));
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int i = 0; i < count; i++)
    posix_spawn_file_actions_adddup2(&actions, descriptors[i], i);
  const int error = posix_spawnp(child, arguments[0], &actions, &attributes, arguments, environment);
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  return error;
}
