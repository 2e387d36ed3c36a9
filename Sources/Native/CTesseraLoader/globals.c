/* Saves and restores a library's variables, which stands in for a new process under a debugger. */
#define _GNU_SOURCE
#include <link.h>
#include <stdlib.h>
#include <string.h>

#include "loader.h"

typedef struct saved_globals {
  uint8_t *start;
  size_t length;
  uint8_t bytes[];
} saved_globals;

typedef struct search {
  uintptr_t address, start, end;
} search;

/* The variables are the last writable segment, less its start if the loader has made that read-only. */
static int find_globals(struct dl_phdr_info *library, size_t size, void *context) {
  (void)size;
  search *s = context;
  uintptr_t read_only_end = 0;
  bool holds_address = false;
  for (const ElfW(Phdr) *part = library->dlpi_phdr; part < library->dlpi_phdr + library->dlpi_phnum; part++) {
    const uintptr_t start = library->dlpi_addr + part->p_vaddr;
    if (part->p_type == PT_GNU_RELRO) read_only_end = start + part->p_memsz;
    if (part->p_type != PT_LOAD) continue;
    holds_address |= s->address - start < part->p_memsz;
    if (part->p_flags & PF_W) *s = (search){s->address, start, start + part->p_memsz};
  }
  if (read_only_end > s->start) s->start = read_only_end < s->end ? read_only_end : s->end;
  return holds_address;
}

void *tessera_save_globals(const void *address) {
  search s = {.address = (uintptr_t)address};
  saved_globals *saved = dl_iterate_phdr(find_globals, &s) ? malloc(sizeof *saved + s.end - s.start) : NULL;
  if (!saved) return NULL;
  saved->start = (uint8_t *)s.start; /* NOLINT(performance-no-int-to-ptr) */
  saved->length = s.end - s.start;
  memcpy(saved->bytes, saved->start, saved->length);
  return saved;
}

void tessera_restore_globals(const void *saved) {
  const saved_globals *globals = saved;
  memcpy(globals->start, globals->bytes, globals->length);
}
