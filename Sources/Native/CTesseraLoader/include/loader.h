/* What loading and calling plugins needs that Swift cannot say: a thread-local, and the GNU parts of dlfcn.h. */
#ifndef TESSERA_LOADER_H
#define TESSERA_LOADER_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

/* The callback that is running on a thread: the handle that it was given, and the services behind that handle. */
typedef struct tessera_call {
  const void *handle;
  const void *services;
} tessera_call;

extern _Thread_local tessera_call tessera_running_call;

static inline tessera_call tessera_call_get(void) {
  return tessera_running_call;
}

static inline void tessera_call_set(tessera_call call) {
  tessera_running_call = call;
}

/* dlopen, with every symbol resolved now, none shared with other libraries, and the library's own ones first. */
void *tessera_open_library(const char *path);

/* Whether the address lies in a loaded library or the program. */
bool tessera_is_in_library(const void *address);

/* memcpy that returns false, instead of crashing, if the source cannot be read. At most 4,096 bytes. */
bool tessera_copy_if_readable(void *target, const void *source, size_t length);

/* The path of the library or program that holds this function, or null. */
const char *tessera_own_path(void);

/* The path of the loaded library that defines a symbol, or null. */
const char *tessera_library_with(const char *symbol);

/* From Swift's runtime. With no buffer, it returns a string that the caller frees, or null for no name of Swift's. */
char *swift_demangle(const char *name, size_t length, char *buffer, size_t *capacity, unsigned flags);

/* Makes both ends of a worker's socket, its output and its lifeline. Returns 0 or an error number. The caller closes
 * them, also after an error. */
int tessera_open_channels(int *ours, int *theirs);

/* Asks the forking worker at the other end of `socket` for a copy with those ends. Returns 0 or an error number. */
int tessera_fork_worker(int socket, pid_t *child, const int *theirs);

/* Copies the variables of the library that holds `address`, and returns null if that fails. The second puts them back.
 */
void *tessera_save_globals(const void *address);
void tessera_restore_globals(const void *saved);

#endif
