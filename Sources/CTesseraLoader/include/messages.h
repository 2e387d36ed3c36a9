/* What a host and its worker say to each other, over a socket pair. Both are of one build, so this is no ABI.
 *
 * A worker holds none of a card's state: each service that its plugin calls is a message to the host, which answers
 * from the card. So whenever the worker dies, the card has exactly the writes that were made up to then.
 */
#ifndef TESSERA_MESSAGES_H
#define TESSERA_MESSAGES_H

#include <stdint.h>
#include <sys/types.h>

/* The worker's descriptors beyond the standard three. The host holds the other end of the lifeline until it dies. */
#define TESSERA_WORKER_SOCKET 3
#define TESSERA_WORKER_LIFELINE 4

/* The most bytes in a message's three parts together. */
#define TESSERA_MESSAGE_LIMIT 0x4000000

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

/* The comments give the numbers, then the parts. A service's answer has its result first. */
typedef enum tessera_message_type {
  /* From the host. A callback has the module's index and the card's count of callbacks first. */
  tessera_message_answer,
  tessera_message_peek,        /* length; the address. Answered with the bytes, or with none if they are unreadable. */
  tessera_message_locate,      /* the address. Answered with whether it is in a library. */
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
  tessera_message_returned,    /* status word, response length; the response, and each transient block that it used. */
  tessera_message_crashed,     /* the signal, whether the stack overflowed, whether memory had run out. */
  tessera_message_log,         /* the text. */
  tessera_message_explain,     /* the text. */
  tessera_message_misused,     /* the result that the plugin got; why. */

  /* From the worker: services. */
  tessera_message_length, /* the key. */
  tessera_message_read,   /* offset, capacity; the key. */
  tessera_message_write,  /* offset, flags; the key, the bytes. */
  tessera_message_resize, /* length; the key. */
  tessera_message_delete, /* the key. */
  tessera_message_next,   /* the key. */
  tessera_message_begin,
  tessera_message_commit,
  tessera_message_abort,
  tessera_message_transient, /* the kind. */
  tessera_message_random,    /* the length. */
  tessera_message_crypto,    /* operation, algorithm, capacity; key, input, parameter. */
  tessera_message_aid,
  tessera_message_uid,
  tessera_message_state,
  tessera_message_transition, /* the new state. */
  tessera_message_offered,    /* the extension's name. */
  tessera_message_invoke,     /* the function; the extension's name, the input. */
} tessera_message_type;

#endif
