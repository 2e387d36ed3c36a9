/* What a host and its worker say to each other, over a socket pair. Both are of one build, so this is no ABI.
 *
 * A worker holds none of a card's state: each service that its plugin calls is a message to the host, which answers
 * from the card. So whenever the worker dies, the card has exactly the writes that were made up to then.
 *
 * No message names a service. A worker sends a call's number and its argument words, and carries bytes to and from
 * the addresses that the host names.
 */
#ifndef TESSERA_MESSAGES_H
#define TESSERA_MESSAGES_H

#include <stdint.h>
#include <sys/types.h>

/* The worker's descriptors beyond the standard three. The host holds the other end of the lifeline until it dies. */
#define TESSERA_WORKER_SOCKET 3
#define TESSERA_WORKER_LIFELINE 4
/* Its socket, its output and its lifeline. */
#define TESSERA_WORKER_END_COUNT 3

/* The most bytes in a message's three parts together. */
#define TESSERA_MESSAGE_LIMIT 0x4000000

/* Added to a callback's module index if the worker's last callback may have been another instance's. */
#define TESSERA_NEW_TURN 0x80000000U

/* How well it has paid lately to wait for the other side without sleeping. It starts as zeros. */
typedef struct tessera_patience {
  int credit;
  unsigned waits;
} tessera_patience;

/* recv. While the other side answers at once, this asks a few times before it sleeps, since waking costs more than most
 * callbacks. On a busy machine or a single core that fails, and it then seldom tries. */
ssize_t tessera_receive(int socket, void *bytes, size_t capacity, tessera_patience *patience);

/* A message is this, and then its parts. */
typedef struct tessera_message {
  uint32_t type;
  uint32_t numbers[3];
  uint32_t lengths[3];
} tessera_message;

/* A run of the worker's memory. Its bytes follow it, and a part may have several in a row. */
typedef struct tessera_region {
  void *address;
  size_t length;
} tessera_region;

/* Counters of eight bytes each, at an offset in the plugin. */
typedef struct tessera_counter_run {
  uint32_t offset;
  uint32_t count;
} tessera_counter_run;

/* A constant of that many bytes with which the plugin has compared something; or, with a width of 0, a place that has
 * run. */
typedef struct tessera_discovery {
  uint32_t value;
  uint32_t width;
} tessera_discovery;

/* The comments give the numbers, then the parts. */
typedef enum tessera_message_type {
  /* Either side's answer. The host's to a call has the result; the regions to write. */
  tessera_message_answer,

  /* From the host, while it reads the descriptor. */
  tessera_message_peek,   /* length; the address. Answered with the bytes, or with none if they are unreadable. */
  tessera_message_locate, /* the address. Answered with whether it is in a library. */

  /* From the host: callbacks. The first two numbers are the module's index and the card's count of callbacks, and the
   * third part describes the host's table of services. */
  tessera_message_install,     /* privileges; AID, parameters. */
  tessera_message_uninstall,   /* nothing more. */
  tessera_message_select,      /* a tessera_selection. */
  tessera_message_deselect,    /* a tessera_selection. */
  tessera_message_process,     /* the offset of the data; a tessera_command, the raw bytes. */
  tessera_message_personalize, /* the same. */
  tessera_message_upgrade,     /* the old version. */
  tessera_message_hook,        /* its index; its kinds, the packed arguments. */

  /* From the worker, with no answer. */
  tessera_message_loaded,     /* the descriptor's address. */
  tessera_message_unopenable, /* dlopen's message. */
  tessera_message_entryless,
  tessera_message_unsandboxed, /* why. */
  tessera_message_returned,    /* status word, response length; the response, and each block that it was lent. */
  tessera_message_crashed, /* the signal, whether the stack overflowed, whether memory had run out; what it trespassed
                              on. */

  /* From the worker: a call of a service. */
  tessera_message_call, /* its number, whether the handle is the callback's; the argument words, some regions. */

  /* From the host, during a call. Each but the first ends it, and has the regions to write as its first part. */
  tessera_message_fetch, /* length, whether to stop after a zero; the address. Answered with the bytes. */
  tessera_message_block, /* the block's number; its contents, the first time. The result is its address. */
  tessera_message_table, /* a table's description. The result is its address. */

  /* From the host, between callbacks. */
  tessera_message_watch,   /* the filling, whether to follow coverage; the counter runs. Answered. */
  tessera_message_measure, /* Answered with the size of the heap. */
  tessera_message_exit,    /* It ends as a program does, so that a coverage build writes its counts. */

  /* From the worker, just before a callback returns. */
  tessera_message_discovered, /* the discoveries. */

  /* From the host. Each is answered with offsets in the plugin, of four bytes each. */
  tessera_message_backtrace, /* During a call. The plugin's calls that have led to it, innermost first. */
  tessera_message_entry,     /* Between callbacks: a module's index. Its `process`. */
} tessera_message_type;

#endif
