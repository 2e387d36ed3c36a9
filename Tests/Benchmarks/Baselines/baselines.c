#define _GNU_SOURCE
#include "baselines.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <openssl/ec.h>
#include <openssl/evp.h>
#include <spawn.h>
#include <sqlite3.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static void require(bool holds) {
  if (!holds) abort();
}

void baseline_call(const char *library, long count) {
  static void (*volatile copy)(uint8_t *, const uint8_t *, size_t);
  if (!copy) {
    const void *symbol = dlsym(dlopen(library, RTLD_NOW), "bare_copy");
    require(symbol != NULL);
    memcpy((void *)&copy, &symbol, sizeof symbol);
  }
  const uint8_t source[32] = {1};
  uint8_t target[32] = {0};
  for (long i = 0; i < count; i++)
    copy(target, source, sizeof source);
  require(target[0] == 1);
}

void baseline_round_trip(long count) {
  static int ends[2];
  uint8_t bytes[32] = {0};
  if (!ends[0]) {
    require(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0);
    if (fork() == 0) {
      dup2(ends[1], STDIN_FILENO);
      closefrom(STDOUT_FILENO);
      while (read(STDIN_FILENO, bytes, sizeof bytes) > 0 && write(STDIN_FILENO, bytes, sizeof bytes) > 0) {
      }
      _exit(0);
    }
  }
  for (long i = 0; i < count; i++)
    require(write(ends[0], bytes, sizeof bytes) == sizeof bytes && read(ends[0], bytes, sizeof bytes) == sizeof bytes);
}

void baseline_commit(const char *path, int uses_log, long count) {
  static sqlite3_stmt *statements[2];
  sqlite3_stmt **statement = &statements[uses_log != 0];
  if (!*statement) {
    sqlite3 *database = NULL;
    require(sqlite3_open(path, &database) == SQLITE_OK);
    const char *settings =
        uses_log ? "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL" : "PRAGMA synchronous = EXTRA";
    require(sqlite3_exec(database, settings, NULL, NULL, NULL) == SQLITE_OK);
    require(sqlite3_exec(database, "CREATE TABLE t (key INTEGER PRIMARY KEY, value)", NULL, NULL, NULL) == SQLITE_OK);
    require(sqlite3_prepare_v2(database, "REPLACE INTO t VALUES (1, randomblob(32))", -1, statement, NULL) ==
            SQLITE_OK);
  }
  for (long i = 0; i < count; i++)
    require(sqlite3_step(*statement) == SQLITE_DONE && sqlite3_reset(*statement) == SQLITE_OK);
}

void baseline_sign(long count) {
  static EVP_PKEY_CTX *context;
  if (!context) {
    context = EVP_PKEY_CTX_new(EVP_EC_gen("P-256"), NULL);
    require(context && EVP_PKEY_sign_init(context) == 1);
  }
  const uint8_t digest[32] = {1};
  uint8_t signature[80];
  for (long i = 0; i < count; i++) {
    size_t length = sizeof signature;
    require(EVP_PKEY_sign(context, signature, &length, digest, sizeof digest) == 1);
  }
}

void baseline_run(const char *const *arguments, const char *output, long count) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output, O_WRONLY | O_CREAT | O_APPEND, 0600);
  for (long i = 0; i < count; i++) {
    pid_t child = 0;
    int status = -1;
    require(posix_spawn(&child, arguments[0], &actions, NULL, (char *const *)arguments, environ) == 0);
    require(waitpid(child, &status, 0) == child && status == 0);
  }
  posix_spawn_file_actions_destroy(&actions);
}
