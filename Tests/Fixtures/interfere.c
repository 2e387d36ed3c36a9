/* For LD_PRELOAD: stands in for a kill at an exact moment, and for file systems that tests cannot mount.
 *
 *   KILL_AT=N   The process is killed just before its Nth write, sync, link, renaming or removal of a file.
 *   NETWORK=1   flock is a lock on every byte, as on NFS and SMB, and there are no hard links or nameless files.
 *   SLOW_SYNC=1 A sync takes 20 ms, as on a hard disk.
 */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/syscall.h>
#include <unistd.h>

static void count_step(void) {
  static long steps;
  const char *at = getenv("KILL_AT");
  if (at && ++steps == strtol(at, NULL, 10)) (void)raise(SIGKILL);
}

ssize_t pwrite64(int descriptor, const void *bytes, size_t count, off64_t offset) {
  count_step();
  return syscall(SYS_pwrite64, descriptor, bytes, count, offset);
}

int fsync(int descriptor) {
  (void)descriptor;
  count_step();
  return getenv("SLOW_SYNC") ? usleep(20000) : 0;
}

int fdatasync(int descriptor) {
  return fsync(descriptor);
}

int unlink(const char *path) {
  count_step();
  return unlinkat(AT_FDCWD, path, 0);
}

int linkat(int from_folder, const char *from, int to_folder, const char *to, int flags) {
  count_step();
  if (!getenv("NETWORK")) return (int)syscall(SYS_linkat, from_folder, from, to_folder, to, flags);
  errno = EPERM;
  return -1;
}

int rename(const char *from, const char *to) {
  count_step();
  return renameat(AT_FDCWD, from, AT_FDCWD, to);
}

/* This takes the place of open. Where the caller passes no mode, the kernel ignores it. */
int open_with_mode(const char *path, int flags, mode_t mode) __asm__("open");
int open_with_mode(const char *path, int flags, mode_t mode) {
  if ((flags & O_TMPFILE) != O_TMPFILE || !getenv("NETWORK")) return openat(AT_FDCWD, path, flags, mode);
  errno = EOPNOTSUPP;
  return -1;
}

int flock(int descriptor, int operation) {
  if (!getenv("NETWORK")) return (int)syscall(SYS_flock, descriptor, operation);
  struct flock whole_file = {.l_type = F_UNLCK, .l_whence = SEEK_SET};
  if (operation & LOCK_SH) whole_file.l_type = F_RDLCK;
  if (operation & LOCK_EX) whole_file.l_type = F_WRLCK;
  return fcntl(descriptor, operation & LOCK_NB ? F_OFD_SETLK : F_OFD_SETLKW, &whole_file);
}
