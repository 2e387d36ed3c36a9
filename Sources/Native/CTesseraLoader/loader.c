#define _GNU_SOURCE
#include "loader.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <sys/syscall.h>
#include <unistd.h>

_Thread_local tessera_call tessera_running_call;

void *tessera_open_library(const char *path) {
  /* Without RTLD_DEEPBIND, a plugin's own function called `select` or `read` would be libc's.
   * The sanitizers, which depend on that very interposition, refuse the flag. */
  const bool is_sanitized = dlsym(RTLD_DEFAULT, "__sanitizer_set_report_path") != NULL;
  return dlopen(path, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE | (is_sanitized ? 0 : RTLD_DEEPBIND));
}

static int holds(struct dl_phdr_info *library, size_t size, void *address) {
  (void)size;
  for (const ElfW(Phdr) *part = library->dlpi_phdr; part < library->dlpi_phdr + library->dlpi_phnum; part++) {
    if (part->p_type == PT_LOAD && (uintptr_t)address - library->dlpi_addr - part->p_vaddr < part->p_memsz) return 1;
  }
  return 0;
}

/* dladdr would also search the library's every symbol. */
bool tessera_is_in_library(const void *address) {
  return dl_iterate_phdr(holds, (void *)address) != 0;
}

bool tessera_copy_if_readable(void *target, const void *source, size_t length) {
  /* The kernel checks the address for us. The bare system call keeps sanitizers from checking it first. */
  int ends[2];
  if (pipe2(ends, O_CLOEXEC | O_NONBLOCK) != 0) return false;
  const bool is_copied =
      syscall(SYS_write, ends[1], source, length) == (long)length && read(ends[0], target, length) == (ssize_t)length;
  close(ends[0]);
  close(ends[1]);
  return is_copied;
}

const char *tessera_own_path(void) {
  static const char anchor = 0;
  Dl_info info;
  struct link_map *map = NULL;
  if (!dladdr1(&anchor, &info, (void **)&map, RTLD_DL_LINKMAP)) return NULL;
  return map->l_name[0] ? map->l_name : "/proc/self/exe";
}

const char *tessera_library_with(const char *symbol) {
  Dl_info info;
  const void *address = dlsym(RTLD_DEFAULT, symbol);
  return address && dladdr(address, &info) ? info.dli_fname : NULL;
}
