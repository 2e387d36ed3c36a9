/* While the card is watched, what the host lends a plugin ends at a page that cannot be touched, and memory that nobody
 * has written holds a filling of the host's choice. */
#define _GNU_SOURCE
#include <alloca.h>
#include <dlfcn.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "worker.h"

enum {
  /* A multiple of every page size, and more than a length of two bytes can pass. */
  GUARD_LENGTH = 128 << 10,
  /* How many bytes before a loan must stay as they are. */
  LEAD_LENGTH = 64,
  FILLED_STACK = 32 << 10,
};

static const char *const names[LOAN_COUNT] = {[LOAN_DESELECT_BLOCK] = "its clear-on-deselect block",
                                              [LOAN_RESET_BLOCK] = "its clear-on-reset block",
                                              [LOAN_RAW] = "the command",
                                              [LOAN_DATA] = "the command's data",
                                              [LOAN_RESPONSE] = "the response buffer"};

static struct {
  uint8_t *mapping, *guard;
  uint8_t *start;
  size_t length;
} loans[LOAN_COUNT];

static bool is_watching;
static uint8_t filling;

/* Null unless AddressSanitizer is in the process. */
static size_t (*sanitizer_heap_size)(void);

void find_sanitizer(void) {
  const void *symbol =
      dlsym(RTLD_DEFAULT, "__asan_init") ? dlsym(RTLD_DEFAULT, "__sanitizer_get_current_allocated_bytes") : NULL;
  memcpy(&sanitizer_heap_size, &symbol, sizeof symbol);
}

/* This sanitizer may look for its options only at its first report, when the sandbox hides the environment from it. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp) */
__attribute__((visibility("default"), used)) const char *__ubsan_default_options(void) {
  return "halt_on_error=1:symbolize=0:print_stacktrace=1";
}

bool is_sanitized(void) {
  return sanitizer_heap_size != NULL;
}

bool is_guarding(void) {
  return is_watching || is_sanitized();
}

uint8_t current_filling(void) {
  return filling;
}

void start_watching(uint8_t new_filling) {
  is_watching = true;
  filling = new_filling;
  /* The C library fills new blocks with the inverse of this. */
  mallopt(M_PERTURB, (uint8_t)~filling);
}

size_t heap_size(void) {
  if (is_sanitized()) return sanitizer_heap_size();
  const struct mallinfo2 use = mallinfo2();
  return use.uordblks + use.hblkhd;
}

uint8_t *lend(loan kind, size_t length, size_t alignment) {
  /* The sanitizer's own margins are exact, and its report has more to say. */
  if (is_sanitized()) {
    if (loans[kind].start && loans[kind].length == length) return loans[kind].start;
    free(loans[kind].start);
    loans[kind].length = length;
    return loans[kind].start = malloc(length);
  }
  const size_t room = (length + LEAD_LENGTH + alignment + GUARD_LENGTH) / GUARD_LENGTH * GUARD_LENGTH;
  if (room > (size_t)(loans[kind].guard - loans[kind].mapping)) {
    uint8_t *mapping = mmap(NULL, room + GUARD_LENGTH, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED || mprotect(mapping + room, GUARD_LENGTH, PROT_NONE) != 0) abort();
    loans[kind].mapping = mapping;
    loans[kind].guard = mapping + room;
  }
  uint8_t *start = loans[kind].guard - (length + alignment - 1) / alignment * alignment;
  memset(start - LEAD_LENGTH, filling, LEAD_LENGTH);
  memset(start + length, filling, (size_t)(loans[kind].guard - start) - length);
  loans[kind].length = length;
  return loans[kind].start = start;
}

/* It runs in a signal handler, just before the worker ends. */
bool describe_trespass(const uint8_t *address, const char *verb, char *text, size_t capacity) {
  for (int kind = 0; kind < LOAN_COUNT; kind++) {
    if (!loans[kind].guard || address < loans[kind].mapping || address >= loans[kind].guard + GUARD_LENGTH) continue;
    (void)snprintf(text, capacity, "%s byte %td of %s, which has %zu", verb, address - loans[kind].start, names[kind],
                   loans[kind].length);
    return true;
  }
  return false;
}

/* Alignment leaves a few bytes between a block and its guard page, and only a change shows that they were written. */
void check_margins(loan kind) {
  if (!loans[kind].guard) return;
  const uint8_t *start = loans[kind].start;
  for (const uint8_t *byte = start - LEAD_LENGTH; byte < loans[kind].guard; byte++) {
    if (byte == start) byte += loans[kind].length;
    if (byte == loans[kind].guard || *byte == filling) continue;
    char text[128];
    describe_trespass(byte, "wrote to", text, sizeof text);
    send_message((message){tessera_message_crashed, {0}, {text_part(text, sizeof text)}});
    _exit(1);
  }
}

__attribute__((noinline)) void fill_stack(void) {
  if (!is_watching || is_sanitized()) return;
  void *unused = memset(alloca(FILLED_STACK), filling, FILLED_STACK);
  /* Else the compiler would leave the filling out. */
  __asm__ volatile("" : : "r"(unused) : "memory");
}
