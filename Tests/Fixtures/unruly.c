/* An applet that goes wrong on request. With -DON_LOAD=<statement>, it does so while it is being loaded. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ptrace.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <tessera.h>
#include <unistd.h>

#ifndef ON_LOAD
#define ON_LOAD
#endif

enum instruction {
  DIE = 0x01,      /* Spends a try, leaves a transaction half done, and dies in the way that P1 names. */
  ATTEMPT = 0x02,  /* Tries what P1 names on the text in the data, and answers with errno. */
  COUNT = 0x03,    /* Counts in a global. */
  REMEMBER = 0x04, /* Counts in transient memory. */
  PRINT = 0x05,
  BABBLE = 0x06, /* Writes the data to the worker's socket. */
  PROCESS_ID = 0x07,
};

enum death { SEGFAULT, TRAP, ABORT, EXIT, RECURSE, SPIN, SPIN_ON_SERVICES, SPIN_DEAF, ALLOCATE, FLOOD };

enum attempt { CREATE_FILE, READ_FILE, DELETE_FILE, CONNECT, RUN, SIGNAL, TRACE, USE_DESCRIPTOR };

static volatile int forever = 1;

static int recurse(int depth) { /* NOLINT(misc-no-recursion): it is meant to overflow the stack. */
  volatile int frame[256] = {depth};
  return forever ? recurse(depth + 1) + frame[0] : 0;
}

static void die(const tessera_instance *self, int death) {
  sigset_t signals;
  sigfillset(&signals);
  if (death == SEGFAULT) *(volatile char *)(void *)"read-only" = 0;
  if (death == TRAP) __builtin_trap();
  if (death == ABORT) abort();
  if (death == EXIT) exit(3);
  if (death == RECURSE) recurse(0);
  if (death == SPIN_DEAF) sigprocmask(SIG_BLOCK, &signals, NULL);
  while (forever) {
    if (death == SPIN_ON_SERVICES) self->host->life_cycle(self);
    if (death == FLOOD) puts("more");
    if (death == ALLOCATE) {
      static volatile char *volatile block;
      block = malloc(1 << 20);
      *block = 1;
    }
  }
}

static long run(const char *program) {
  int status = 0;
  const pid_t child = fork();
  if (child == 0) _exit(execlp(program, program, NULL));
  return child < 0 ? -1 : waitpid(child, &status, 0);
}

static uint8_t attempt(int what, const char *text) {
  struct sockaddr_un address = {.sun_family = AF_UNIX};
  (void)snprintf(address.sun_path, sizeof address.sun_path, "%s", text);
  const int number = (int)strtol(text, NULL, 10);
  long result = 0;
  if (what == CREATE_FILE) result = open(text, O_WRONLY | O_CREAT, 0600);
  if (what == READ_FILE) result = open(text, O_RDONLY);
  if (what == DELETE_FILE) result = unlink(text);
  if (what == CONNECT) result = socket(AF_UNIX, SOCK_STREAM, 0);
  if (what == CONNECT && result >= 0) result = connect((int)result, (const struct sockaddr *)&address, sizeof address);
  if (what == RUN) result = run(text);
  if (what == SIGNAL) result = kill(number, 0);
  if (what == TRACE) result = ptrace(PTRACE_CONT, number, NULL, NULL);
  if (what == USE_DESCRIPTOR) result = write(number, "x", 1);
  return result < 0 ? (uint8_t)errno : 0;
}

__attribute__((constructor)) static void on_load(void) {
  ON_LOAD;
}

static tessera_status process(const tessera_instance *self, const tessera_command *command,
                              tessera_response *response) {
  static uint8_t count;
  char text[256] = {0};
  uint8_t answer = 0;
  memcpy(text, command->data, command->data_length);
  switch (command->ins) {
  case DIE:
    (void)tessera_store(self, "before", "\1", 1);
    (void)self->host->begin(self);
    (void)tessera_store(self, "purse", "\2", 1);
    (void)self->host->record_write(self, "tries", 0, "\3", 1, TESSERA_WRITE_NO_ROLLBACK);
    die(self, command->p1);
    break;
  case ATTEMPT: answer = attempt(command->p1, text); break;
  case COUNT: answer = ++count; break;
  case REMEMBER: answer = ++*(uint8_t *)self->host->transient(self, TESSERA_CLEAR_ON_RESET); break;
  case PRINT: answer = printf("out %s\n", text) < 0 || fprintf(stderr, "err %s\n", text) < 0; break;
  case BABBLE: answer = write(3, command->data, command->data_length) < 0; break;
  case PROCESS_ID:
    tessera_reply(response, text, (uint32_t)snprintf(text, sizeof text, "%d", getpid()));
    return TESSERA_SW_SUCCESS;
  default: return TESSERA_SW_SUCCESS;
  }
  tessera_reply(response, &answer, 1);
  return TESSERA_SW_SUCCESS;
}

#define MODULE(module_name, module_aid, module_flags)                                                                  \
  &(const tessera_module) {                                                                                            \
    .size = sizeof(tessera_module), .flags = (module_flags), .name = (module_name), .aid = (module_aid),               \
    .clear_on_reset_size = 1, .process = process                                                                       \
  }

static const tessera_module *const modules[] = {
    MODULE("unruly", "F00000000A01", 0),
    MODULE("sibling", "F00000000A02", 0),
    MODULE("firmware", "F00000000A03", TESSERA_MODULE_GLOBALS_ARE_RAM),
};

const tessera_plugin *tessera_plugin_entry(uint32_t host_abi_version) {
  static const tessera_plugin plugin = {sizeof plugin, TESSERA_ABI_VERSION, "Unruly", "1", "F00000000A", modules, 3, 0};
  return host_abi_version >= 1 ? &plugin : NULL;
}
