/* Landlock limits which files can be read, and seccomp allows little but computing and talking to the host. */
#define _GNU_SOURCE
#include <dirent.h>
#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/landlock.h>
#include <seccomp.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "worker.h"

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* The right to execute matters only to run_confined: a worker's filter refuses the call. */
static void allow_reading(int ruleset, int folder, const char *path, bool may_be_folder) {
  struct stat status;
  const struct landlock_path_beneath_attr rule = {LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_EXECUTE,
                                                  openat(folder, path, O_PATH | O_CLOEXEC)};
  if (rule.parent_fd < 0) return;
  if (fstat(rule.parent_fd, &status) == 0 && (may_be_folder || S_ISREG(status.st_mode))) {
    syscall(SYS_landlock_add_rule, ruleset, LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
  }
  close(rule.parent_fd);
}

/* By its content: a name proves nothing, since it may be a link to any file. */
static bool is_library(int folder, const char *name) {
  struct stat status;
  Elf64_Ehdr header;
  if (fstatat(folder, name, &status, 0) != 0 || !S_ISREG(status.st_mode)) return false;
  const int file = openat(folder, name, O_RDONLY | O_CLOEXEC);
  if (file < 0) return false;
  const bool is_whole = read(file, &header, sizeof header) == sizeof header;
  close(file);
  return is_whole && memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 && header.e_type == ET_DYN;
}

/* Only the libraries, since such a folder may be the user's own. */
static void allow_libraries(int ruleset, const char *path) {
  DIR *folder = opendir(path);
  if (!folder) return;
  for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder)) {
    const char *suffix = strstr(entry->d_name, ".so");
    if (suffix && strspn(suffix + 3, ".0123456789") == strlen(suffix + 3) && is_library(dirfd(folder), entry->d_name)) {
      allow_reading(ruleset, dirfd(folder), entry->d_name, false);
    }
  }
  closedir(folder);
}

static const char *limit_files(const char *plugin, char *const *folders, const char *program) {
  static const char *const system_paths[] = {"/lib",       "/lib64",         "/usr/lib",
                                             "/usr/lib64", "/usr/local/lib", "/etc/ld.so.cache"};
  /* Every right of Landlock's first version. */
  const struct landlock_ruleset_attr rights = {.handled_access_fs = (LANDLOCK_ACCESS_FS_MAKE_SYM << 1) - 1};
  const int ruleset = (int)syscall(SYS_landlock_create_ruleset, &rights, sizeof rights, 0);
  if (ruleset < 0) return errno == ENOSYS || errno == EOPNOTSUPP ? NULL : "Landlock refused a rule set";
  for (size_t i = 0; i < COUNT(system_paths); i++)
    allow_reading(ruleset, AT_FDCWD, system_paths[i], true);
  allow_reading(ruleset, AT_FDCWD, plugin, false);
  if (program) allow_reading(ruleset, AT_FDCWD, program, false);
  for (; *folders; folders++)
    allow_libraries(ruleset, *folders);
  const long result = syscall(SYS_landlock_restrict_self, ruleset, 0);
  close(ruleset);
  return result == 0 ? NULL : "Landlock refused to restrict the worker";
}

static const char *load_filter(scmp_filter_ctx filter, int failures) {
  const bool is_loaded = filter && failures == 0 && seccomp_load(filter) == 0;
  seccomp_release(filter);
  return is_loaded ? NULL : "the kernel refused a seccomp filter";
}

static int allow_forks(scmp_filter_ctx filter, uint64_t password) {
  static const int guarded[] = {SCMP_SYS(recvmsg), SCMP_SYS(clone), SCMP_SYS(dup3)};
  /* A filter cannot know a copy's process id. So its signals become SIGSYS, and crashes.c sees whom they were for. */
  int failures =
      seccomp_rule_add(filter, SCMP_ACT_TRAP, SCMP_SYS(tgkill), 1, SCMP_A0(SCMP_CMP_NE, (scmp_datum_t)getpid(), 0));
  for (size_t i = 0; i < COUNT(guarded); i++)
    failures |= seccomp_rule_add(filter, SCMP_ACT_ALLOW, guarded[i], 1, SCMP_A5(SCMP_CMP_EQ, password, 0));
  return failures;
}

/* What it takes to start a program. */
static int allow_program(scmp_filter_ctx filter) {
  static const int allowed[] = {SCMP_SYS(execve), SCMP_SYS(arch_prctl), SCMP_SYS(set_tid_address),
                                SCMP_SYS(close),  SCMP_SYS(readlink),   SCMP_SYS(readlinkat)};
  int failures = 0;
  for (size_t i = 0; i < COUNT(allowed); i++)
    failures |= seccomp_rule_add(filter, SCMP_ACT_ALLOW, allowed[i], 0);
  return failures;
}

/* With a program, the process may become that. */
static const char *restrict_process(const char *plugin, char *const *folders, uint64_t fork_password,
                                    const char *program) {
  static const int allowed[] = {
      SCMP_SYS(read),           SCMP_SYS(pread64),      SCMP_SYS(write),         SCMP_SYS(writev),
      SCMP_SYS(lseek),          SCMP_SYS(pipe2),        SCMP_SYS(fstat),         SCMP_SYS(newfstatat),
      SCMP_SYS(mmap),           SCMP_SYS(mprotect),     SCMP_SYS(mremap),        SCMP_SYS(munmap),
      SCMP_SYS(madvise),        SCMP_SYS(brk),          SCMP_SYS(futex),         SCMP_SYS(rt_sigaction),
      SCMP_SYS(rt_sigprocmask), SCMP_SYS(rt_sigreturn), SCMP_SYS(sigaltstack),   SCMP_SYS(getpid),
      SCMP_SYS(gettid),         SCMP_SYS(getrandom),    SCMP_SYS(clock_gettime), SCMP_SYS(clock_nanosleep),
      SCMP_SYS(nanosleep),      SCMP_SYS(sched_yield),  SCMP_SYS(seccomp),       SCMP_SYS(restart_syscall),
      SCMP_SYS(exit),           SCMP_SYS(exit_group),   SCMP_SYS(recvfrom)};
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0) return "the kernel refused to give up privileges";
  const char *failure = limit_files(plugin, folders, program);
  if (failure) return failure;

  scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ERRNO(EPERM));
  int failures = 0;
  for (size_t i = 0; i < COUNT(allowed); i++)
    failures |= seccomp_rule_add(filter, SCMP_ACT_ALLOW, allowed[i], 0);
  /* It may read files while it loads, close all but its lifeline, and signal itself, as abort does. */
  failures |= seccomp_rule_add(filter, SCMP_ACT_ALLOW, SCMP_SYS(openat), 1,
                               SCMP_A2(SCMP_CMP_MASKED_EQ, O_ACCMODE | O_CREAT | O_TRUNC, O_RDONLY));
  failures |=
      seccomp_rule_add(filter, SCMP_ACT_ALLOW, SCMP_SYS(close), 1, SCMP_A0(SCMP_CMP_LT, TESSERA_WORKER_LIFELINE, 0));
  for (scmp_datum_t descriptor = TESSERA_WORKER_LIFELINE + 1; descriptor < 16; descriptor++) {
    failures |= seccomp_rule_add(filter, SCMP_ACT_ALLOW, SCMP_SYS(close), 1, SCMP_A0(SCMP_CMP_EQ, descriptor, 0));
  }
  failures |=
      seccomp_rule_add(filter, SCMP_ACT_ALLOW, SCMP_SYS(tgkill), 1, SCMP_A0(SCMP_CMP_EQ, (scmp_datum_t)getpid(), 0));
  if (fork_password) failures |= allow_forks(filter, fork_password);
  if (program) failures |= allow_program(filter);
  return load_filter(filter, failures);
}

const char *enter_sandbox(const char *plugin, char *const *folders, uint64_t fork_password) {
  return restrict_process(plugin, folders, fork_password, NULL);
}

void run_confined(const char *plugin, char *const *command) {
  char program[PATH_MAX];
  char own_libraries[PATH_MAX + sizeof "/../lib"];
  if (!realpath(command[0], program)) return;
  /* A program that is not the system's has its libraries beside its bin folder. */
  (void)snprintf(own_libraries, sizeof own_libraries, "%.*s/../lib", (int)(strrchr(program, '/') - program), program);
  if (restrict_process(plugin, (char *[]){own_libraries, NULL}, 0, program)) return;
  execve(program, command, (char *[]){NULL});
}

/* Once the plugin is loaded it needs no file at all, so this holds on a kernel without Landlock too. */
const char *close_sandbox(void) {
  scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
  /* The first filter set it for good, and forbids asking again. */
  int failures = seccomp_attr_set(filter, SCMP_FLTATR_CTL_NNP, 0);
  failures |= seccomp_rule_add(filter, SCMP_ACT_ERRNO(EPERM), SCMP_SYS(openat), 0);
  failures |= seccomp_rule_add(filter, SCMP_ACT_ERRNO(EPERM), SCMP_SYS(newfstatat), 0);
  return load_filter(filter, failures);
}
