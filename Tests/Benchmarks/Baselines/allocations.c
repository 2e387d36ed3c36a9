/* Counts allocations by standing in for glibc's allocator, which keeps its own entry points under other names. */
#include <errno.h>
#include <stddef.h>

#include "baselines.h"

void *glibc_malloc(size_t size) __asm__("__libc_malloc");
void *glibc_calloc(size_t count, size_t size) __asm__("__libc_calloc");
void *glibc_realloc(void *block, size_t size) __asm__("__libc_realloc");
void *glibc_memalign(size_t alignment, size_t size) __asm__("__libc_memalign");

static _Thread_local long allocations;

long allocation_count(void) {
  return allocations;
}

void *malloc(size_t size) {
  allocations++;
  return glibc_malloc(size);
}

void *calloc(size_t count, size_t size) {
  allocations++;
  return glibc_calloc(count, size);
}

void *realloc(void *block, size_t size) {
  allocations++;
  return glibc_realloc(block, size);
}

void *aligned_alloc(size_t alignment, size_t size) {
  allocations++;
  return glibc_memalign(alignment, size);
}

int posix_memalign(void **block, size_t alignment, size_t size) {
  *block = aligned_alloc(alignment, size);
  return *block ? 0 : ENOMEM;
}
