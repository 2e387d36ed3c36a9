/* Tells the host where in the plugin a call comes from. The host finds the source lines. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <execinfo.h>

#include "worker.h"

enum { FRAME_LIMIT = 32 };

static const void *base;

static const void *library_of(const void *address) {
  Dl_info library;
  return dladdr(address, &library) ? library.dli_fbase : NULL;
}

void find_plugin(const void *address) {
  base = library_of(address);
}

/* Sends those of the addresses that are in the plugin, each less `step_back`. */
static void send_offsets(void *const *addresses, int count, uint32_t step_back) {
  uint32_t offsets[FRAME_LIMIT];
  uint32_t found = 0;
  for (int i = 0; i < count; i++) {
    if (library_of(addresses[i]) != base) continue;
    offsets[found++] = (uint32_t)((uintptr_t)addresses[i] - (uintptr_t)base) - step_back;
  }
  send_message((message){tessera_message_answer, {0}, {{offsets, found * (uint32_t)sizeof offsets[0]}}});
}

void send_backtrace(void) {
  void *frames[FRAME_LIMIT];
  /* A frame has the address after its call, which may be another line's. */
  send_offsets(frames, backtrace(frames, FRAME_LIMIT), 1);
}

void send_entry(const tessera_module *module) {
  void *process = NULL;
  memcpy(&process, &module->process, sizeof process);
  send_offsets(&process, 1, 0);
}
