/* The tables of services that a plugin calls, in the host or in a worker.
 *
 * No C code knows what any service does. Each entry of a table only passes its number and its argument words to one
 * handler, and Swift defines the rest. This relies on what the calling conventions of x86-64 and arm64 have in common:
 * an integer or a pointer takes one word, and a function may be given fewer arguments than it reads.
 */
#ifndef TESSERA_SERVICE_TABLE_H
#define TESSERA_SERVICE_TABLE_H

#include <stdint.h>

/* Of all tables together. */
#define TESSERA_SERVICE_LIMIT 128
/* Of one service, with the handle. Of a word that holds a narrower number, the other bits mean nothing. */
#define TESSERA_ARGUMENT_LIMIT 8

/* A table is its size, a second number, and then `count` functions, which are the services from number `first` on. */
typedef struct tessera_table_shape {
  uint32_t second_number;
  uint32_t first;
  uint32_t count;
} tessera_table_shape;

typedef uintptr_t (*tessera_service_handler)(uint32_t service, const uintptr_t *arguments);

/* The table of that shape, which is made the first time and never freed. One thread at a time may call this, and
 * every call gives the same handler. */
const void *tessera_service_table(tessera_table_shape shape, tessera_service_handler handler);

#endif
