/* A book of ten tickets, written as firmware is: its RAM is in statics, and it guards against tearing by itself. */
#include "firmware.h"

#include <stdbool.h>

enum { INS_UNLOCK = 0x20, INS_RIDE = 0x30, INS_STATUS = 0x32, BOOK_SIZE = 10, GATE_CODE = 0x42 };

static uint8_t tickets;
static uint8_t rides;
static bool is_unlocked;

static uint8_t read_byte(const char *name, uint8_t fallback) {
  uint8_t value = 0;
  return read_file(name, &value, 1) == 1 ? value : fallback;
}

static bool write_both(void) {
  return write_file("tickets", &tickets, 1) == 1 && write_file("rides", &rides, 1) == 1 &&
         write_file("journal", "", 0) == 0;
}

/* A journal that is not empty holds a ride that the power cut short. */
static void recover(void) {
  uint8_t journal[2];
  if (read_file("journal", journal, sizeof journal) != sizeof journal) return;
  tickets = journal[0];
  rides = journal[1];
  (void)write_both();
}

void firmware_boot(void) {
  tickets = read_byte("tickets", BOOK_SIZE);
  rides = read_byte("rides", 0);
  recover();
}

static uint16_t ride(void) {
  if (!is_unlocked) return 0x6982;
  if (tickets == 0) return 0x6985;
  const uint8_t journal[2] = {--tickets, ++rides};
  return write_file("journal", journal, sizeof journal) == sizeof journal && write_both() ? 0x9000 : 0x6581;
}

uint16_t firmware_command(uint8_t ins, const uint8_t *data, size_t length, uint8_t *reply, size_t *reply_length) {
  switch (ins) {
  case INS_UNLOCK: is_unlocked = length == 1 && data[0] == GATE_CODE; return is_unlocked ? 0x9000 : 0x6300;
  case INS_RIDE: return ride();
  case INS_STATUS:
    reply[0] = tickets;
    reply[1] = rides;
    *reply_length = 2;
    return 0x9000;
  default: return 0x6D00;
  }
}
