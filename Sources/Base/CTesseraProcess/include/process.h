/* What starting and stopping other programs needs that Swift cannot do safely: fork, and signal handlers. */
#ifndef TESSERA_PROCESS_H
#define TESSERA_PROCESS_H

#include <sys/types.h>

/* Added to a signal's number when the terminal sent it, and so sent it to the whole foreground job. */
#define TESSERA_SIGNAL_FROM_TERMINAL 0x80

/* Catches INT, TERM, HUP and CHLD from now on. Returns a descriptor that is readable while one waits, or -1.
 *
 * A plugin that hangs keeps its thread from taking them. So if one of the first three waits for two seconds, or another
 * joins it, a second thread calls `tidy_up` and ends the process. */
int tessera_signal_pipe(void (*tidy_up)(int signal_number));

/* The next signal that waits, or 0. */
int tessera_take_signal(void);

/* Starts pcscd on a listening socket, with its own configuration folder, and its output in `log`. Returns its id, or
 * -1. It has its own session, so Ctrl-C does not reach it, and it is killed when the calling thread ends. `option` is
 * one more argument, or null. */
pid_t tessera_start_pcscd(const char *program, const char *configuration, const char *option, int listener,
                          const char *log);

/* Starts a program from the PATH, with default signal handling. Returns 0 or an error number. Unless `files` starts
 * with null, it names those for standard output and error, and the program gets no input and a process group of its
 * own. */
int tessera_start_command(pid_t *child, char *const *arguments, char *const *environment, char *const *files);

#endif
