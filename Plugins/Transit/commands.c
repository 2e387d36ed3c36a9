/* The table of commands. */
#include "desfire.h"

typedef struct command_entry {
  outcome (*run)(exchange *x);
  /* Its parameters, or the clear ones at the start if a payload follows. */
  uint8_t length;
  /* Whether the command unwraps a payload itself, since a file or a key decides how that travels. */
  bool has_payload;
} command_entry;

static const command_entry commands[256] = {
    [AUTHENTICATE_AES] = {authenticate, 1, false},
    [GET_VERSION] = {get_version, 0, false},
    [GET_CARD_UID] = {get_card_uid, 0, false},
    [GET_FREE_MEMORY] = {get_free_memory, 0, false},
    [FORMAT_CARD] = {format_card, 0, false},

    [GET_APPLICATION_IDS] = {get_application_ids, 0, false},
    [SELECT_APPLICATION] = {select_application, 3, false},
    [CREATE_APPLICATION] = {create_application, 5, false},
    [DELETE_APPLICATION] = {delete_application, 3, false},

    [GET_KEY_SETTINGS] = {get_key_settings, 0, false},
    [GET_KEY_VERSION] = {get_key_version, 1, false},
    [CHANGE_KEY] = {change_key, 1, true},

    [GET_FILE_IDS] = {get_file_ids, 0, false},
    [GET_FILE_SETTINGS] = {get_file_settings, 1, false},
    [CREATE_DATA_FILE] = {create_file, 7, false},
    [CREATE_VALUE_FILE] = {create_file, 17, false},
    [CREATE_CYCLIC_FILE] = {create_file, 10, false},
    [DELETE_FILE] = {delete_file, 1, false},

    [READ_DATA] = {read_data, 7, false},
    [WRITE_DATA] = {write_data, 7, true},
    [GET_VALUE] = {get_value, 1, false},
    [CREDIT] = {change_value, 1, true},
    [DEBIT] = {change_value, 1, true},
    [READ_RECORDS] = {read_records, 7, false},
    [WRITE_RECORD] = {write_record, 7, true},
    [COMMIT_TRANSACTION] = {commit_transaction, 0, false},
    [ABORT_TRANSACTION] = {abort_transaction, 0, false},
};

outcome run_command(exchange *x) {
  const command_entry *entry = &commands[x->code];
  if (!entry->run) return ILLEGAL_COMMAND;
  if (x->length < entry->length) return LENGTH_ERROR;
  if (!entry->has_payload) TRY(unwrap_command(x, entry->length, 0, PLAIN));
  return entry->run(x);
}
