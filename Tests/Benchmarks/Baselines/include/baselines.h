/* What each figure is measured against, with nothing of Tessera in it. Each does its work `count` times, and aborts if
 * that goes wrong. */
#ifndef BASELINES_H
#define BASELINES_H

#include <stddef.h>

/* Calls bare_copy of a library through a pointer, on 32 bytes. */
void baseline_call(const char *library, long count);
/* Sends 32 bytes to another process over a socket pair, and reads them back. */
void baseline_round_trip(long count);
/* Replaces one row of 32 bytes, with a card image's journal and syncing, or else with a write-ahead log. */
void baseline_commit(const char *path, int uses_log, long count);
/* An ECDSA signature of 32 bytes on P-256, with a key and a context that are ready. */
void baseline_sign(long count);
/* Runs a program to its end, with its output in a file. */
void baseline_run(const char *const *arguments, const char *output, long count);

/* How many times this thread has asked for heap memory. */
long allocation_count(void);

#endif
