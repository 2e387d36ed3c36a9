/* Messages on the socket to the host. */
#define _GNU_SOURCE
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "worker.h"

void *reserve(storage *buffer, size_t length) {
  if (length >= buffer->capacity) {
    free(buffer->bytes);
    buffer->capacity = length + 4096;
    buffer->bytes = malloc(buffer->capacity);
    if (!buffer->bytes) abort();
  }
  return buffer->bytes;
}

part text_part(const char *text, size_t limit) {
  return (part){text, (uint32_t)strnlen(text, limit)};
}

/* Moves at least `least` bytes, and returns how many. */
static size_t transfer(bool is_sending, uint8_t *bytes, size_t least, size_t most) {
  static tessera_patience patience;
  const int saved = errno;
  size_t done = 0;
  while (done < least) {
    const ssize_t count = is_sending ? write(TESSERA_WORKER_SOCKET, bytes + done, most - done)
                                     : tessera_receive(TESSERA_WORKER_SOCKET, bytes + done, most - done, &patience);
    if (count == 0 || (count < 0 && errno != EINTR)) _exit(0);
    if (count > 0) done += (size_t)count;
  }
  errno = saved;
  return done;
}

/* The parts are copied first, so a plugin's wild pointer is a crash that can be reported, and not half a message. */
void send_message(message m) {
  static storage outgoing;
  tessera_message header = {.type = m.type};
  size_t length = sizeof header;
  for (int i = 0; i < 3; i++) {
    header.numbers[i] = m.numbers[i];
    header.lengths[i] = m.parts[i].length;
    length += m.parts[i].length;
  }
  uint8_t *bytes = reserve(&outgoing, length);
  uint8_t *end = mempcpy(bytes, &header, sizeof header);
  for (int i = 0; i < 3; i++) {
    if (m.parts[i].length) end = mempcpy(end, m.parts[i].bytes, m.parts[i].length);
  }
  transfer(true, bytes, length, length);
}

/* The host sends one message and then waits, so a read never takes part of the next. Most need only one. */
message receive_message(storage *buffer) {
  static uint8_t start[4096];
  tessera_message header;
  const size_t early = transfer(false, start, sizeof header, sizeof start) - sizeof header;
  memcpy(&header, start, sizeof header);
  const size_t length = (size_t)header.lengths[0] + header.lengths[1] + header.lengths[2];
  uint8_t *bytes = reserve(buffer, length);
  if (early > length) abort();
  memcpy(bytes, start + sizeof header, early);
  transfer(false, bytes + early, length - early, length - early);
  message m = {.type = header.type};
  for (int i = 0; i < 3; i++) {
    m.numbers[i] = header.numbers[i];
    m.parts[i] = (part){bytes, header.lengths[i]};
    bytes += header.lengths[i];
  }
  return m;
}
