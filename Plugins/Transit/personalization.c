/* Data groups that lay a card out with no authentication. Each starts with an application's three-byte id. */
#include "desfire.h"

enum group {
  GROUP_APPLICATION = 0xA001, /* The parameters of CreateApplication. */
  GROUP_KEY = 0xA002,         /* The id, the key's number, the key and its version. */
  GROUP_FILE = 0xA003,        /* The id, then the code and parameters of a command that creates a file. */
};

static outcome set_key(const tessera_instance *self, uint32_t id, const uint8_t *parameters) {
  application app;
  TRY(load_application(self, id, &app));
  if (parameters[0] >= app.key_count) return NO_SUCH_KEY;
  memcpy(&app.keys[parameters[0]], parameters + 1, sizeof app.keys[0]);
  return store_application(self, id, &app);
}

static outcome store_group(const tessera_instance *self, const tessera_tlv *group) {
  application app;
  if (group->length < 5) return LENGTH_ERROR;
  const uint32_t id = read_number(group->value, 3);
  switch (group->tag) {
  case GROUP_APPLICATION: return group->length == 5 ? add_application(self, group->value) : LENGTH_ERROR;
  case GROUP_KEY: return group->length == 4 + BLOCK + 1 ? set_key(self, id, group->value + 3) : LENGTH_ERROR;
  case GROUP_FILE:
    TRY(id == CARD_LEVEL ? PERMISSION_DENIED : load_application(self, id, &app));
    return add_file(self, id, group->value[3], group->value + 4, group->length - 4);
  default: return ILLEGAL_COMMAND;
  }
}

static const char *describe(outcome result) {
  switch (result) {
  case ILLEGAL_COMMAND: return "there is no such data group, or no such kind of file";
  case LENGTH_ERROR: return "the data group has the wrong length";
  case APPLICATION_NOT_FOUND: return "no earlier data group creates that application";
  case PERMISSION_DENIED: return "the card level holds no files";
  case NO_SUCH_KEY: return "the application has no key of that number";
  case DUPLICATE_ERROR: return "that application or file exists already";
  case BOUNDARY_ERROR: return "the value is outside the file's limits";
  case COUNT_ERROR: return "a card holds at most 28 applications";
  case OUT_OF_MEMORY: return "the card is full";
  default: return "a parameter is out of range";
  }
}

tessera_status personalize(const tessera_instance *self, const tessera_command *command, tessera_response *response) {
  (void)response;
  tessera_tlv group;
  if (!tessera_data_group(command, &group))
    return tessera_refuse(self, TESSERA_SW_WRONG_LENGTH, "expected one data group");
  const outcome result = store_group(self, &group);
  if (result == OK) return TESSERA_SW_SUCCESS;
  return tessera_refuse(self, result == OUT_OF_MEMORY ? TESSERA_SW_NOT_ENOUGH_MEMORY : TESSERA_SW_WRONG_DATA,
                        describe(result));
}
