#include <errno.h>
#include <sys/socket.h>

#include "messages.h"

/* About 30 microseconds of asking, which is what going to sleep and being woken can cost. */
enum { TRIES = 128, CREDIT_LIMIT = 16, RETRY_PERIOD = 64 };

ssize_t tessera_receive(int socket, void *bytes, size_t capacity, tessera_patience *patience) {
  if (patience->credit > 0 || patience->waits++ % RETRY_PERIOD == 0) {
    for (int i = 0; i < TRIES; i++) {
      const ssize_t count = recv(socket, bytes, capacity, MSG_DONTWAIT);
      if (count < 0 && errno == EAGAIN) continue;
      /* What is there at the first try says nothing: on one core, the other side may simply have run first. */
      if (i > 0) patience->credit = patience->credit > 0 ? patience->credit + (patience->credit < CREDIT_LIMIT) : 4;
      return count;
    }
    patience->credit = patience->credit > 2 ? patience->credit - 2 : 0;
  }
  return recv(socket, bytes, capacity, 0);
}
