/* Tells the host why the plugin died, and prints a backtrace. */
#define _GNU_SOURCE
#include <errno.h>
#include <execinfo.h>
#include <setjmp.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

#include "worker.h"

enum { FRAME_LIMIT = 24, STACK_LIMIT = 8 << 20, STACK_SLACK = 1 << 20 };

static uintptr_t stack_end;
static sigjmp_buf failed_copy;
static volatile sig_atomic_t is_trying_to_copy;

bool try_to_copy(void *target, const void *source, size_t length) {
  /* Saving the signal mask would cost a system call each time, so a failure unblocks its signal by hand. */
  const int signal_number = sigsetjmp(failed_copy, 0);
  if (signal_number == 0) {
    is_trying_to_copy = 1;
    atomic_signal_fence(memory_order_seq_cst);
    memcpy(target, source, length);
    atomic_signal_fence(memory_order_seq_cst);
  } else {
    sigset_t raised;
    sigemptyset(&raised);
    sigaddset(&raised, signal_number);
    sigprocmask(SIG_UNBLOCK, &raised, NULL);
  }
  is_trying_to_copy = 0;
  return signal_number == 0;
}

/* The sandbox of a forked worker turns tgkill into SIGSYS. Returns the signal that the worker has sent itself; for any
 * other target it makes the call fail, and returns 0. */
static int signal_to_self(ucontext_t *context) {
#if defined(__x86_64__)
  greg_t *registers = context->uc_mcontext.gregs;
  if ((pid_t)registers[REG_RDI] == getpid() && registers[REG_RDX] != 0) return (int)registers[REG_RDX];
  registers[REG_RAX] = -EPERM;
#else
  unsigned long long *registers = context->uc_mcontext.regs;
  if ((pid_t)registers[0] == getpid() && registers[2] != 0) return (int)registers[2];
  registers[0] = (unsigned long long)-EPERM;
#endif
  return 0;
}

static void on_signal(int number, siginfo_t *info, void *context) {
  if (number == SIGSYS && info->si_code > 0 && info->si_syscall == SYS_tgkill) number = signal_to_self(context);
  if (number == 0) return;
  if (is_trying_to_copy && (number == SIGSEGV || number == SIGBUS)) siglongjmp(failed_copy, number);
  const uintptr_t address = (uintptr_t)info->si_addr;
  const bool is_overflow = number == SIGSEGV && address < stack_end + STACK_SLACK && address > stack_end - STACK_SLACK;
  struct {
    tessera_message header;
    char trespass[128];
  } report = {{tessera_message_crashed, {(uint32_t)number, is_overflow, errno == ENOMEM}, {0}}, ""};
  if (number == SIGSEGV && describe_trespass(info->si_addr, "touched", report.trespass, sizeof report.trespass)) {
    report.header.lengths[0] = (uint32_t)strlen(report.trespass);
  }
  void *frames[FRAME_LIMIT];
  (void)!write(TESSERA_WORKER_SOCKET, &report, sizeof report.header + report.header.lengths[0]);
  /* The first two are this handler and the kernel's return from it. */
  const int depth = backtrace(frames, FRAME_LIMIT);
  if (depth > 2) backtrace_symbols_fd(frames + 2, depth - 2, STDERR_FILENO);
  _exit(1);
}

void report_crashes(void) {
  /* SIGXCPU is how the host asks a worker that is past its deadline where it is. */
  static const int numbers[] = {SIGSEGV, SIGBUS, SIGILL, SIGTRAP, SIGFPE, SIGABRT, SIGSYS, SIGXCPU};
  static char spare_stack[1 << 16];
  struct rlimit stack = {0};
  void *frame = NULL;
  getrlimit(RLIMIT_STACK, &stack);
  /* A stack with no end would run into the memory limit, and its overflow would look like any bad access. */
  if (stack.rlim_cur > STACK_LIMIT) stack.rlim_cur = STACK_LIMIT;
  setrlimit(RLIMIT_STACK, &stack);
  stack_end = (uintptr_t)__builtin_frame_address(0) - stack.rlim_cur;
  backtrace(&frame, 1); /* Its first call loads a library, which the sandbox will forbid. */
  sigaltstack(&(stack_t){.ss_sp = spare_stack, .ss_size = sizeof spare_stack}, NULL);
  const struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK};
  for (size_t i = 0; i < sizeof numbers / sizeof numbers[0]; i++)
    sigaction(numbers[i], &action, NULL);
}
