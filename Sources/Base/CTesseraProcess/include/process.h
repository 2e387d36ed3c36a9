/* What starting and stopping other programs needs that Swift cannot do safely: fork, and signal handlers. */
#ifndef TESSERA_PROCESS_H
#define TESSERA_PROCESS_H

#include <stdbool.h>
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

/* Returns 0 or an error number. `ChildProcess` says what the arguments mean. No descriptor may be below `count`. */
int tessera_spawn(pid_t *child, char *const *arguments, char *const *environment, const int *descriptors, int count,
                  bool leads_group, bool is_pcscd);

#endif
