/* Saves round trips. The worker notices which arguments of a service the host fetches through, and from then on sends
 * those bytes along with each call. A wrong guess changes nothing: the host fetches what it lacks, and ignores the
 * rest.
 */
#include "worker.h"

/* Memory can stop being readable only at a page boundary, and every page size is a multiple of this one. */
enum { GUESS_LIMIT = 8, LENGTH_LIMIT = 1024, LENGTH_STEP = 64, PAGE_SIZE = 4096, DIRECT = -1 };

/* The host is likely to want `length` bytes from an argument, or from a pointer in the struct that it points to. */
typedef struct guess {
  int argument;
  int field_offset; /* Or DIRECT. */
  uint32_t length;
} guess;

/* For each service. The unused ones have no length, and come last. */
static guess guesses[TESSERA_SERVICE_LIMIT][GUESS_LIMIT];

static char *pointer_in(const uintptr_t *arguments, int argument) {
  char *pointer = NULL;
  memcpy(&pointer, &arguments[argument], sizeof pointer);
  return pointer;
}

/* Null if there is no readable pointer there. */
static char *address_of(const guess *place, const uintptr_t *arguments) {
  char *start = pointer_in(arguments, place->argument);
  if (!start || place->field_offset == DIRECT) return start;
  char *field = NULL;
  return try_to_copy(&field, start + place->field_offset, sizeof field) ? field : NULL;
}

part read_ahead(uint32_t service, const uintptr_t *arguments) {
  static uint8_t regions[GUESS_LIMIT * (sizeof(tessera_region) + LENGTH_LIMIT)];
  uint8_t *end = regions;
  for (int i = 0; i < GUESS_LIMIT && guesses[service][i].length > 0; i++) {
    tessera_region region = {address_of(&guesses[service][i], arguments), guesses[service][i].length};
    const size_t rest_of_page = PAGE_SIZE - (uintptr_t)region.address % PAGE_SIZE;
    if (region.length > rest_of_page) region.length = rest_of_page;
    if (!region.address || !try_to_copy(end + sizeof region, region.address, region.length)) continue;
    memcpy(end, &region, sizeof region);
    end += sizeof region + region.length;
  }
  return (part){regions, (uint32_t)(end - regions)};
}

/* Adds a guess, or lengthens the one for that place. */
static void remember(guess *known, guess place) {
  for (int i = 0; i < GUESS_LIMIT; i++) {
    if (known[i].length > 0 && (known[i].argument != place.argument || known[i].field_offset != place.field_offset)) {
      continue;
    }
    if (place.length > known[i].length) known[i] = place;
    return;
  }
}

void learn_from_fetch(uint32_t service, const uintptr_t *arguments, const char *address, uint32_t length) {
  if (length > LENGTH_LIMIT) return;
  guess *known = guesses[service];
  const uint32_t rounded = (length + LENGTH_STEP - 1) / LENGTH_STEP * LENGTH_STEP;
  /* Both kinds of place are tried, since an argument word that the service does not take may hold it by chance. */
  for (int i = 0; i < GUESS_LIMIT && known[i].length > 0; i++) {
    if (known[i].field_offset != DIRECT || pointer_in(arguments, known[i].argument) == address) continue;
    for (uint32_t offset = 0; offset < known[i].length; offset += sizeof address) {
      const guess field = {known[i].argument, (int)offset, rounded};
      if (address_of(&field, arguments) == address) remember(known, field);
    }
  }
  for (int argument = 1; argument < TESSERA_ARGUMENT_LIMIT; argument++) {
    if (pointer_in(arguments, argument) != address) continue;
    remember(known, (guess){argument, DIRECT, rounded});
    return;
  }
}
