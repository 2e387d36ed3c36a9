#include "service_table.h"

#include <stdlib.h>

typedef uintptr_t word;
typedef word (*entry)(word, word, word, word, word, word, word, word);

typedef struct table {
  uint32_t size;
  uint32_t second_number;
  entry entries[];
} table;

static tessera_service_handler handle;

/* C has no closures, so each service number has a function of its own. The number is written in octal. */
#define DEFINE(octal)                                                                                                  \
  static word entry_##octal(word a, word b, word c, word d, word e, word f, word g, word h) {                          \
    const word arguments[TESSERA_ARGUMENT_LIMIT] = {a, b, c, d, e, f, g, h};                                           \
    return handle(0##octal, arguments);                                                                                \
  }
#define NAME(octal) entry_##octal,
#define EIGHT(each, start)                                                                                             \
  each(start##0) each(start##1) each(start##2) each(start##3) each(start##4) each(start##5) each(start##6)             \
      each(start##7)
#define SIXTY_FOUR(each, start)                                                                                        \
  EIGHT(each, start##0)                                                                                                \
  EIGHT(each, start##1)                                                                                                \
  EIGHT(each, start##2)                                                                                                \
  EIGHT(each, start##3) EIGHT(each, start##4) EIGHT(each, start##5) EIGHT(each, start##6) EIGHT(each, start##7)

SIXTY_FOUR(DEFINE, 0)
SIXTY_FOUR(DEFINE, 1)

static const entry entries[TESSERA_SERVICE_LIMIT] = {SIXTY_FOUR(NAME, 0) SIXTY_FOUR(NAME, 1)};

const void *tessera_service_table(tessera_table_shape shape, tessera_service_handler handler) {
  static table *made[TESSERA_SERVICE_LIMIT];
  if (shape.count == 0 || shape.first + shape.count > TESSERA_SERVICE_LIMIT) abort();
  if (made[shape.first]) return made[shape.first];

  const size_t size = sizeof(table) + shape.count * sizeof(entry);
  table *new_table = malloc(size);
  if (!new_table) abort();
  new_table->size = (uint32_t)size;
  new_table->second_number = shape.second_number;
  for (uint32_t i = 0; i < shape.count; i++)
    new_table->entries[i] = entries[shape.first + i];
  if (!handle) handle = handler;
  made[shape.first] = new_table;
  return new_table;
}
