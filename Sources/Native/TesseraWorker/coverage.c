/* Finds which places of an instrumented plugin have run for the first time, and which constants it has compared with.
 * A place is an offset in the plugin: of an instruction, or of a counter. */
#define _GNU_SOURCE
#include <dlfcn.h>

#include "worker.h"

enum { SEEN_BITS = 1 << 23, NEWS_LIMIT = 4096, COUNTER_RUN_LIMIT = 1 << 16 };

static uintptr_t base;
static bool is_wanted;
static uint8_t seen[SEEN_BITS / 8];
static tessera_discovery news[NEWS_LIMIT];
static uint32_t news_count;

/* What gcov and LLVM's profiles count in. Only the host can find them, in the file's symbols. */
static tessera_counter_run counter_runs[COUNTER_RUN_LIMIT];
static size_t counter_run_count;
/* What clang's -fsanitize=fuzzer-no-link counts in, and the address and flags of each counter's instruction. */
static const uint8_t *byte_counters, *byte_counters_end;
static const uintptr_t *counted_places;

static void discover(uint64_t key, uint32_t value, uint32_t width) {
  const uint32_t bit = key % SEEN_BITS;
  if (!is_wanted || news_count == NEWS_LIMIT || seen[bit / 8] >> bit % 8 & 1) return;
  seen[bit / 8] |= (uint8_t)(1 << bit % 8);
  news[news_count++] = (tessera_discovery){value, width};
}

static void reach(uintptr_t address) {
  discover(address - base, (uint32_t)(address - base), 0);
}

static void compare(uint32_t constant, uint32_t width) {
  if (constant > UINT8_MAX) discover(constant * 0x9E3779B97F4A7C15U >> 32, constant, width);
}

void follow_coverage(const void *descriptor, part runs) {
  Dl_info library;
  if (!dladdr(descriptor, &library)) return;
  base = (uintptr_t)library.dli_fbase;
  is_wanted = true;
  const size_t length = runs.length < sizeof counter_runs ? runs.length : sizeof counter_runs;
  memcpy(counter_runs, runs.bytes, length);
  counter_run_count = length / sizeof counter_runs[0];
}

part take_discoveries(void) {
  if (!is_wanted) return (part){0};
  for (const tessera_counter_run *run = counter_runs; run < counter_runs + counter_run_count; run++) {
    const uint64_t *counters = (const uint64_t *)(base + run->offset); /* NOLINT(performance-no-int-to-ptr) */
    for (uint32_t i = 0; i < run->count; i++) {
      if (counters[i] != 0) reach((uintptr_t)&counters[i]);
    }
  }
  for (const uint8_t *counter = byte_counters; counter < byte_counters_end; counter++) {
    if (*counter != 0) reach(counted_places ? counted_places[2 * (counter - byte_counters)] : (uintptr_t)counter);
  }
  const part taken = {news, news_count * (uint32_t)sizeof news[0]};
  news_count = 0;
  return taken;
}

/* The compilers call these by name. Package.swift exports them. */
/* NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp) */
#define CALLBACK __attribute__((visibility("default"), used)) void

CALLBACK __sanitizer_cov_trace_pc(void) {
  reach((uintptr_t)__builtin_return_address(0));
}

CALLBACK __sanitizer_cov_trace_pc_guard(const uint32_t *guard) {
  (void)guard;
  reach((uintptr_t)__builtin_return_address(0));
}

CALLBACK __sanitizer_cov_8bit_counters_init(const uint8_t *start, const uint8_t *end) {
  byte_counters = start;
  byte_counters_end = end;
}

CALLBACK __sanitizer_cov_pcs_init(const uintptr_t *start, const uintptr_t *end) {
  (void)end;
  counted_places = start;
}

CALLBACK __sanitizer_cov_trace_const_cmp2(uint16_t constant, uint16_t other) {
  (void)other;
  compare(constant, sizeof constant);
}

CALLBACK __sanitizer_cov_trace_const_cmp4(uint32_t constant, uint32_t other) {
  (void)other;
  compare(constant, constant > UINT16_MAX ? sizeof constant : sizeof(uint16_t));
}

CALLBACK __sanitizer_cov_trace_const_cmp8(uint64_t constant, uint64_t other) {
  if (constant <= UINT32_MAX) __sanitizer_cov_trace_const_cmp4((uint32_t)constant, (uint32_t)other);
}

/* The list has its length and the value's width, and then the cases. */
CALLBACK __sanitizer_cov_trace_switch(uint64_t value, const uint64_t *list) {
  for (uint64_t i = 0; i < list[0]; i++)
    __sanitizer_cov_trace_const_cmp8(list[2 + i], value);
}

/* These tell nothing that is of use here, and a plugin would not load without them. */
#define IGNORED(name) CALLBACK __sanitizer_cov_trace_##name(void)
IGNORED(pc_guard_init) {}
IGNORED(pc_indir) {}
IGNORED(const_cmp1) {}
IGNORED(cmp1) {}
IGNORED(cmp2) {}
IGNORED(cmp4) {}
IGNORED(cmp8) {}
IGNORED(cmpf) {}
IGNORED(cmpd) {}
IGNORED(div4) {}
IGNORED(div8) {}
IGNORED(gep) {}
__attribute__((visibility("default"), used)) _Thread_local uintptr_t __sancov_lowest_stack;
/* NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp) */
