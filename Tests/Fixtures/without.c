/* without seccomp|landlock COMMAND...: runs a command as on a kernel that lacks that feature. */
#define _GNU_SOURCE
#include <errno.h>
#include <seccomp.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

int main(int count, char **arguments) {
  if (count < 3) return 125;
  scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
  int failures = 0;
  if (strcmp(arguments[1], "landlock") == 0) {
    failures |= seccomp_rule_add(filter, SCMP_ACT_ERRNO(ENOSYS), SYS_landlock_create_ruleset, 0);
  } else {
    failures |= seccomp_rule_add(filter, SCMP_ACT_ERRNO(ENOSYS), SYS_seccomp, 0);
    failures |= seccomp_rule_add(filter, SCMP_ACT_ERRNO(EINVAL), SYS_prctl, 1, SCMP_A0(SCMP_CMP_EQ, PR_SET_SECCOMP, 0));
  }
  if (failures == 0 && seccomp_load(filter) == 0) execv(arguments[2], arguments + 2);
  return 125;
}
