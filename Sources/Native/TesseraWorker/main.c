/* tessera-worker PLUGIN MEMORY-LIMIT sandboxed|open single|forking [LIBRARY-FOLDER...]: loads the plugin, and runs its
 * callbacks.
 *
 * tessera-worker --confine PLUGIN PROGRAM [ARGUMENT...]: runs a program that may read the plugin, and little else. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <hook_call.h>
#include <loader.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "worker.h"

enum { RESPONSE_CAPACITY = 65536, SCRATCH_LENGTH = 256, WATCHED_SCRATCH_LENGTH = 4096, CONFINED_MEMORY = 1 << 30 };

/* When the lifeline's other end closes, the kernel kills this process, whatever it is doing. PR_SET_PDEATHSIG would
 * not do: it follows the thread that started the worker, and a pool's threads come and go. */
static bool hold_lifeline(void) {
  struct pollfd line = {.fd = TESSERA_WORKER_LIFELINE, .events = POLLIN};
  return fcntl(line.fd, F_SETOWN, getpid()) == 0 && fcntl(line.fd, F_SETSIG, SIGKILL) == 0 &&
         fcntl(line.fd, F_SETFL, O_ASYNC) == 0 && poll(&line, 1, 0) == 0;
}

/* With 0, memory has no limit. */
static void limit_resources(rlim_t memory) {
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  if (memory > 0) setrlimit(RLIMIT_AS, &(struct rlimit){memory, memory});
}

static void give_up(uint32_t type, const char *reason) {
  send_message((message){type, {0}, {text_part(reason, 4096)}});
  _exit(1);
}

static const tessera_plugin *load(const char *path) {
  void *library = tessera_open_library(path);
  if (!library) give_up(tessera_message_unopenable, dlerror());
  const void *symbol = dlsym(library, "tessera_plugin_entry");
  if (!symbol) give_up(tessera_message_entryless, "");
  find_plugin(symbol);
  const tessera_plugin *(*entry)(uint32_t) = NULL;
  memcpy(&entry, &symbol, sizeof entry);
  return entry(TESSERA_ABI_VERSION);
}

/* The host checks the descriptor, and reads it through these two requests. */
static void inspect(const message *request) {
  uint8_t bytes[4096];
  const void *address = NULL;
  memcpy(&address, request->parts[0].bytes, sizeof address);
  const uint32_t length = request->numbers[0] < sizeof bytes ? request->numbers[0] : sizeof bytes;
  const bool holds = request->type == tessera_message_locate ? tessera_is_in_library(address)
                                                             : tessera_copy_if_readable(bytes, address, length);
  send_message((message){tessera_message_answer, {holds}, {{bytes, holds ? length : 0}}});
}

static tessera_status send_command(const tessera_module *module, const tessera_instance *self, const message *call,
                                   tessera_response *response) {
  tessera_command command;
  memcpy(&command, call->parts[0].bytes, sizeof command);
  command.raw = call->parts[1].bytes;
  command.data = command.raw + call->numbers[2];
  if (is_guarding()) {
    /* The data gets a copy of its own, since in the command Le may follow it. */
    command.data = memcpy(lend(LOAN_DATA, command.data_length, 1), command.data, command.data_length);
    command.raw = memcpy(lend(LOAN_RAW, command.raw_length, 1), command.raw, command.raw_length);
  }
  fill_stack();
  return (call->type == tessera_message_process ? module->process : module->personalize)(self, &command, response);
}

/* As in the host's ReplyBuffer: no earlier reply stays, and nothing at all that another instance wrote. */
static uint8_t *cleared_response(bool is_new_turn, size_t used) {
  static uint8_t plain[RESPONSE_CAPACITY];
  static uint8_t last_filling;
  static const uint8_t *last_data = plain;
  uint8_t *data = is_guarding() ? lend(LOAN_RESPONSE, RESPONSE_CAPACITY, 1) : plain;
  const size_t scratch = is_guarding() ? WATCHED_SCRATCH_LENGTH : SCRATCH_LENGTH;
  const bool is_same = !is_new_turn && current_filling() == last_filling && data == last_data;
  memset(data, current_filling(),
         !is_same || used > RESPONSE_CAPACITY ? RESPONSE_CAPACITY : (used > scratch ? used : scratch));
  last_filling = current_filling();
  return (uint8_t *)(last_data = data);
}

/* The host calls only those callbacks that the module has. */
static void run_callback(const tessera_module *module, const message *call) {
  static size_t used;
  uint8_t *data = cleared_response(call->numbers[0] & TESSERA_NEW_TURN, used);
  tessera_response response = {.size = sizeof response, .capacity = RESPONSE_CAPACITY, .data = data};
  tessera_status status = TESSERA_SW_SUCCESS;
  tessera_selection selection = {0};
  const part *parts = call->parts;
  const tessera_install fields = {.size = sizeof fields,
                                  .privileges = call->numbers[2],
                                  .aid = parts[0].bytes,
                                  .parameters = parts[1].bytes,
                                  .aid_length = parts[0].length,
                                  .parameters_length = parts[1].length};
  if (parts[0].length == sizeof selection) memcpy(&selection, parts[0].bytes, sizeof selection);

  const tessera_instance *self = begin_callback(module, call->numbers[1], parts[2]);
  errno = 0; /* A crash is put down to memory only if an allocation has failed in this callback. */
  switch (call->type) {
  case tessera_message_install: status = module->install(self, &fields); break;
  case tessera_message_uninstall: module->uninstall(self); break;
  case tessera_message_select: status = module->select(self, &selection); break;
  case tessera_message_deselect: module->deselect(self, &selection); break;
  case tessera_message_upgrade: status = module->upgrade(self, call->numbers[2]); break;
  case tessera_message_hook:
    status = tessera_call_hook(module->hooks[call->numbers[2]], parts[0].bytes, parts[0].length, self, parts[1].bytes,
                               parts[1].length, &response);
    break;
  default: status = send_command(module, self, call, &response);
  }
  used = response.length;
  check_margins(LOAN_RESPONSE);
  response.data = data;
  response.capacity = RESPONSE_CAPACITY;
  end_callback(status, &response);
}

int main(int count, char **arguments) {
  if (count >= 4 && strcmp(arguments[1], "--confine") == 0) {
    closefrom(STDERR_FILENO + 1);
    limit_resources(CONFINED_MEMORY);
    run_confined(arguments[2], arguments + 3);
    return 1;
  }
  if (count < 5 || !hold_lifeline()) {
    (void)fputs("tessera-worker is started by Tessera, to run a plugin in isolation\n", stderr);
    return 2;
  }
  setsid(); /* Ctrl-C is for the host. */
  closefrom(TESSERA_WORKER_LIFELINE + 1);
  (void)setvbuf(stdout, NULL, _IONBF, 0);
  report_crashes();
  find_sanitizer();
  limit_resources(strtoull(arguments[2], NULL, 10));

  const bool is_sandboxed = strcmp(arguments[3], "open") != 0;
  const bool is_forking = strcmp(arguments[4], "forking") == 0;
  const char *failure =
      is_sandboxed ? enter_sandbox(arguments[1], arguments + 5, is_forking ? choose_fork_password() : 0) : NULL;
  if (failure) give_up(tessera_message_unsandboxed, failure);
  const tessera_plugin *plugin = load(arguments[1]);
  failure = is_sandboxed ? close_sandbox() : NULL;
  if (failure) give_up(tessera_message_unsandboxed, failure);
  send_message((message){tessera_message_loaded, {0}, {{&plugin, sizeof(void *)}}});
  if (is_forking) serve_forks();

  for (storage buffer = {0};;) {
    const message request = receive_message(&buffer);
    switch (request.type) {
    case tessera_message_peek:
    case tessera_message_locate: inspect(&request); break;
    case tessera_message_watch:
      start_watching((uint8_t)request.numbers[0]);
      if (request.numbers[1]) follow_coverage(plugin, request.parts[0]);
      send_message((message){tessera_message_answer, {0}, {{0}}});
      break;
    case tessera_message_measure:
      send_message((message){tessera_message_answer, {(uint32_t)heap_size()}, {{0}}});
      break;
    case tessera_message_entry: send_entry(plugin->modules[request.numbers[0]]); break;
    case tessera_message_exit: return 0;
    default: run_callback(plugin->modules[request.numbers[0] & ~TESSERA_NEW_TURN], &request);
    }
  }
}
