/* tessera-worker PLUGIN MEMORY-LIMIT sandboxed|open [LIBRARY-FOLDER...]: loads the plugin, and runs its callbacks. */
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

enum { RESPONSE_CAPACITY = 65536, SCRATCH_LENGTH = 256 };

/* When the lifeline's other end closes, the kernel kills this process, whatever it is doing. PR_SET_PDEATHSIG would
 * not do: it follows the thread that started the worker, and a pool's threads come and go. */
static bool hold_lifeline(void) {
  struct pollfd line = {.fd = TESSERA_WORKER_LIFELINE, .events = POLLIN};
  return fcntl(line.fd, F_SETOWN, getpid()) == 0 && fcntl(line.fd, F_SETSIG, SIGKILL) == 0 &&
         fcntl(line.fd, F_SETFL, O_ASYNC) == 0 && poll(&line, 1, 0) == 0;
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
  return (call->type == tessera_message_process ? module->process : module->personalize)(self, &command, response);
}

/* The host calls only those callbacks that the module has. */
static void run_callback(const tessera_module *module, const message *call) {
  static uint8_t data[RESPONSE_CAPACITY];
  static uint32_t last_module;
  static size_t used;
  /* As in the host's ReplyBuffer: no earlier reply stays, and nothing at all that another module wrote. */
  memset(data, 0, call->numbers[0] != last_module || used > sizeof data ? sizeof data : used);
  last_module = call->numbers[0];
  tessera_response response = {.size = sizeof response, .capacity = sizeof data, .data = data};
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
  used = response.length > SCRATCH_LENGTH ? response.length : SCRATCH_LENGTH;
  response.data = data;
  response.capacity = sizeof data;
  end_callback(status, &response);
}

int main(int count, char **arguments) {
  if (count < 4 || !hold_lifeline()) {
    (void)fputs("tessera-worker is started by Tessera, to run a plugin in isolation\n", stderr);
    return 2;
  }
  setsid(); /* Ctrl-C is for the host. */
  closefrom(TESSERA_WORKER_LIFELINE + 1);
  (void)setvbuf(stdout, NULL, _IONBF, 0);
  report_crashes();
  const rlim_t limit = strtoull(arguments[2], NULL, 10);
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  if (limit > 0) setrlimit(RLIMIT_AS, &(struct rlimit){limit, limit});

  const bool is_sandboxed = strcmp(arguments[3], "open") != 0;
  const char *failure = is_sandboxed ? enter_sandbox(arguments[1], arguments + 4) : NULL;
  if (failure) give_up(tessera_message_unsandboxed, failure);
  const tessera_plugin *plugin = load(arguments[1]);
  failure = is_sandboxed ? close_sandbox() : NULL;
  if (failure) give_up(tessera_message_unsandboxed, failure);
  send_message((message){tessera_message_loaded, {0}, {{&plugin, sizeof(void *)}}});

  for (storage buffer = {0};;) {
    const message request = receive_message(&buffer);
    if (request.type == tessera_message_peek || request.type == tessera_message_locate) {
      inspect(&request);
    } else {
      run_callback(plugin->modules[request.numbers[0]], &request);
    }
  }
}
