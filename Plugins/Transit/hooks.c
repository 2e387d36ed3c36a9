/* Test hooks: a value file's committed value, with no key. */
#include "desfire.h"

static tessera_status find_purse(const tessera_instance *self, uint32_t id, uint8_t number, file *purse) {
  if (load_file(self, id, number, purse) == OK && purse->type == VALUE_FILE) return TESSERA_SW_SUCCESS;
  return tessera_refuse(self, TESSERA_SW_NOT_FOUND, "that application has no such value file");
}

tessera_status balance(const tessera_instance *self, uint32_t id, uint8_t number, int32_t *value) {
  file purse;
  uint8_t bytes[4] = {0};
  const tessera_status status = find_purse(self, id, number, &purse);
  if (status != TESSERA_SW_SUCCESS) return status;
  const record_key key = contents_key(id, number);
  const tessera_result result = tessera_load(self, key.text, bytes, sizeof bytes);
  *value = (int32_t)read_number(bytes, sizeof bytes);
  return tessera_status_of(result);
}

tessera_status set_balance(const tessera_instance *self, uint32_t id, uint8_t number, int32_t value) {
  file purse;
  uint8_t bytes[4];
  const tessera_status status = find_purse(self, id, number, &purse);
  if (status != TESSERA_SW_SUCCESS) return status;
  if (value < (int32_t)read_number(purse.value.minimum, 4) || value > (int32_t)read_number(purse.value.maximum, 4)) {
    return tessera_refuse(self, TESSERA_SW_WRONG_DATA, "the value is outside the file's limits");
  }
  const record_key key = contents_key(id, number);
  write_number(bytes, (uint32_t)value, sizeof bytes);
  return tessera_status_of(tessera_store(self, key.text, bytes, sizeof bytes));
}
