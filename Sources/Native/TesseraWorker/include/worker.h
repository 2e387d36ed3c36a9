/* The small program that runs one plugin in a sandbox. messages.h has what it says to its host. */
#ifndef TESSERA_WORKER_H
#define TESSERA_WORKER_H

#include <messages.h>
#include <service_table.h>
#include <tessera.h>

/* The worker exports its symbols, and none of these may stand in for a function of the plugin's. */
#pragma GCC visibility push(hidden)

typedef struct part {
  const void *bytes;
  uint32_t length;
} part;

typedef struct message {
  uint32_t type;
  uint32_t numbers[3];
  part parts[3];
} message;

/* A buffer that grows, and holds the parts of the last message that was received into it. */
typedef struct storage {
  uint8_t *bytes;
  size_t capacity;
} storage;

/* link.c. The worker exits when its host has gone. */
void *reserve(storage *buffer, size_t length);
void send_message(message m);
message receive_message(storage *buffer);
part text_part(const char *text, size_t limit);

/* sandbox.c. Each returns null, or why it failed. `folders` is a list of those whose libraries the plugin may load.
 * With a password other than 0, the worker may fork. */
const char *enter_sandbox(const char *plugin, char *const *folders, uint64_t fork_password);
const char *close_sandbox(void);
/* Becomes a program that has the rights of a worker which is loading the plugin. It returns only if it fails. */
void run_confined(const char *plugin, char *const *command);

/* crashes.c. The second is a memcpy that returns false, instead of crashing, if the source cannot be read. */
void report_crashes(void);
bool try_to_copy(void *target, const void *source, size_t length);

/* services.c. A handle is good between the two calls. The second sends the callback's outcome. */
const tessera_instance *begin_callback(const tessera_module *module, uint32_t call_count, part host_table);
void end_callback(tessera_status status, const tessera_response *response);

/* forks.c. The second returns only in a copy. */
uint64_t choose_fork_password(void);
void serve_forks(void);

/* watch.c. The first two loans are numbered as the blocks are. */
typedef enum loan { LOAN_DESELECT_BLOCK, LOAN_RESET_BLOCK, LOAN_RAW, LOAN_DATA, LOAN_RESPONSE, LOAN_COUNT } loan;
void find_sanitizer(void);
bool is_sanitized(void);
void start_watching(uint8_t filling);
/* Whether loans must come from `lend`, which gives memory that is good until the next loan of that kind. */
bool is_guarding(void);
uint8_t *lend(loan kind, size_t length, size_t alignment);
uint8_t current_filling(void);
void fill_stack(void);
/* Ends the worker if the plugin has written just outside the loan. */
void check_margins(loan kind);
/* Returns false unless the address is near a loan. */
bool describe_trespass(const uint8_t *address, const char *verb, char *text, size_t capacity);
size_t heap_size(void);

/* coverage.c. `descriptor` is any address in the plugin. The discoveries are those since the last were taken. */
void follow_coverage(const void *descriptor, part counter_runs);
part take_discoveries(void);

/* places.c. The first takes any address in the plugin. The others answer the host with offsets in it. */
void find_plugin(const void *address);
void send_backtrace(void);
void send_entry(const tessera_module *module);

/* read_ahead.c. The first gives the regions to send with a call, which are good until the next. */
part read_ahead(uint32_t service, const uintptr_t *arguments);
void learn_from_fetch(uint32_t service, const uintptr_t *arguments, const char *address, uint32_t length);

#pragma GCC visibility pop

#endif
