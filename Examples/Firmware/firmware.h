/* What the firmware and its board give each other. It knows nothing of Tessera. */
#ifndef FIRMWARE_H
#define FIRMWARE_H

#include <stddef.h>
#include <stdint.h>

/* The board's flash. Each returns the number of bytes, or -1. A file is replaced whole or not at all. */
int read_file(const char *name, void *buffer, size_t capacity);
int write_file(const char *name, const void *bytes, size_t length);

/* The board calls this once after power-on, and then the next for each command. `reply` holds 256 bytes. */
void firmware_boot(void);
uint16_t firmware_command(uint8_t ins, const uint8_t *data, size_t length, uint8_t *reply, size_t *reply_length);

#endif
