/* A DESFire EV1-compatible subset, ISO-wrapped and AES only: what its files share. All numbers are little-endian. */
#ifndef TRANSIT_DESFIRE_H
#define TRANSIT_DESFIRE_H

#include <tessera.h>

/* The second byte of the status word 91xx. */
typedef enum outcome {
  OK = 0x00,
  NO_CHANGES = 0x0C,
  OUT_OF_MEMORY = 0x0E,
  ILLEGAL_COMMAND = 0x1C,
  INTEGRITY_ERROR = 0x1E,
  NO_SUCH_KEY = 0x40,
  LENGTH_ERROR = 0x7E,
  PERMISSION_DENIED = 0x9D,
  PARAMETER_ERROR = 0x9E,
  APPLICATION_NOT_FOUND = 0xA0,
  AUTHENTICATION_ERROR = 0xAE,
  ADDITIONAL_FRAME = 0xAF,
  BOUNDARY_ERROR = 0xBE,
  COUNT_ERROR = 0xCE,
  DUPLICATE_ERROR = 0xDE,
  MEMORY_ERROR = 0xEE,
  FILE_NOT_FOUND = 0xF0,
} outcome;

/* Returns from the function unless the step's outcome is OK. */
#define TRY(step)                                                                                                      \
  do {                                                                                                                 \
    const outcome outcome_of_step = (step);                                                                            \
    if (outcome_of_step != OK) return outcome_of_step;                                                                 \
  } while (0)

enum command_code {
  CREDIT = 0x0C,
  WRITE_RECORD = 0x3B,
  WRITE_DATA = 0x3D,
  GET_KEY_SETTINGS = 0x45,
  GET_CARD_UID = 0x51,
  SELECT_APPLICATION = 0x5A,
  GET_VERSION = 0x60,
  GET_KEY_VERSION = 0x64,
  GET_APPLICATION_IDS = 0x6A,
  GET_VALUE = 0x6C,
  GET_FREE_MEMORY = 0x6E,
  GET_FILE_IDS = 0x6F,
  ABORT_TRANSACTION = 0xA7,
  AUTHENTICATE_AES = 0xAA,
  NEXT_FRAME = 0xAF,
  READ_RECORDS = 0xBB,
  READ_DATA = 0xBD,
  CREATE_CYCLIC_FILE = 0xC0,
  CHANGE_KEY = 0xC4,
  COMMIT_TRANSACTION = 0xC7,
  CREATE_APPLICATION = 0xCA,
  CREATE_VALUE_FILE = 0xCC,
  CREATE_DATA_FILE = 0xCD,
  DELETE_APPLICATION = 0xDA,
  DEBIT = 0xDC,
  DELETE_FILE = 0xDF,
  GET_FILE_SETTINGS = 0xF5,
  FORMAT_CARD = 0xFC,
};

enum limits {
  BLOCK = 16, /* An AES block, and an AES key. */
  MAC_LENGTH = 8,
  CRC_LENGTH = 4,
  FRAME_LENGTH = 59, /* The most data in one frame of a reply. */
  MAX_APPLICATIONS = 28,
  MAX_KEYS = 14,
  MAX_FILES = 32,
  FILE_MEMORY = 7936,              /* What an 8 KiB card leaves for files. */
  MESSAGE_SIZE = FILE_MEMORY + 64, /* A whole file, with a command's header, CRC and padding. */
  PENDING_RECORD_SIZE = 2048,      /* For all records that wait for a commit. */
  CARD_LEVEL = 0,                  /* The application id of the card itself. */
  AES_KEYS = 0x80,                 /* Added to a count or a number of keys, to give their type. */
};

/* How a file's data travels. */
enum mode { PLAIN = 0x00, MACED = 0x01, ENCRYPTED = 0x03 };

enum file_type { DATA_FILE = 0x00, VALUE_FILE = 0x02, CYCLIC_FILE = 0x04 };

/* The three access rights, as masks over a file's `rights`. Each nibble is a key number, or E for anyone. */
enum right { READ = 0xF000, WRITE = 0x0F00, READ_WRITE = 0x00F0 };

enum key_setting { MASTER_KEY_CHANGEABLE = 0x01, FREE_LISTING = 0x02, FREE_CREATION = 0x04 };

/* The record "app/<id>". Stored structs hold only bytes, so their layout is the same on every machine. */
typedef struct application {
  uint8_t settings;
  uint8_t key_count;
  struct {
    uint8_t value[BLOCK];
    uint8_t version;
  } keys[MAX_KEYS];
} application;

/* The record "file/<id>/<number>": the type, then the parameters that created it. "data/..." has its contents. */
typedef struct file {
  uint8_t type;
  uint8_t mode;
  uint8_t rights[2];
  union {
    struct {
      uint8_t size[3];
    } data;
    struct {
      uint8_t minimum[4], maximum[4], initial[4], limited_credit;
    } value;
    struct {
      uint8_t record_size[3], record_count[3];
    } cyclic;
  };
} file;

typedef struct record_key {
  char text[TESSERA_KEY_MAX + 1];
} record_key;

/* Changes span commands and a host transaction cannot, so they wait here until CommitTransaction applies them. */
typedef struct pending_changes {
  uint32_t files; /* One bit for each file with a change. */
  int32_t values[MAX_FILES];
  uint32_t record_offsets[MAX_FILES];
  uint32_t records_length;
  uint8_t records[PENDING_RECORD_SIZE];
} pending_changes;

typedef enum next_frame { EXPECT_NOTHING, EXPECT_PROOF, EXPECT_COMMAND, EXPECT_REPLY } next_frame;

/* The clear-on-deselect block. All zeros is the card level, with nobody authenticated. */
typedef struct session {
  uint32_t application;
  bool is_authenticated;
  uint8_t key_number;
  uint8_t key[BLOCK]; /* The session key; during authentication, the card's challenge. */
  uint8_t iv[BLOCK];  /* One chain runs through every command and reply. */
  pending_changes pending;

  next_frame expected;
  uint32_t version_frames; /* How many of GetVersion's short frames are still to go out. */
  uint32_t sent;
  uint32_t length;
  uint8_t message[MESSAGE_SIZE]; /* The command so far, or the reply. */
} session;

/* One whole command, being answered. */
typedef struct exchange {
  const tessera_instance *self;
  session *session;
  uint8_t code;
  uint8_t *data; /* The parameters. The code is in the byte before them, as MACs and CRCs need it. */
  uint32_t length;
  bool encrypts_reply;
  bool ends_session; /* After the reply, which still has its MAC. */
} exchange;

/* frames.c */
outcome receive_frame(const tessera_instance *self, session *s, const tessera_command *command,
                      tessera_response *response);
uint8_t *extend_reply(exchange *x, uint32_t length);
outcome reply(exchange *x, const void *bytes, uint32_t length);
outcome reply_number(exchange *x, uint32_t value, uint32_t length);

/* hooks.c */
tessera_status balance(const tessera_instance *self, uint32_t id, uint8_t number, int32_t *value);
tessera_status set_balance(const tessera_instance *self, uint32_t id, uint8_t number, int32_t value);

/* commands.c */
outcome run_command(exchange *x);

/* secure_messaging.c */
uint32_t crc32_of(const uint8_t *bytes, uint32_t length);
outcome authenticate(exchange *x);
outcome check_proof(exchange *x);
outcome decrypt_command(exchange *x, uint32_t header, uint32_t length);
outcome unwrap_command(exchange *x, uint32_t header, uint32_t payload, uint8_t mode);
outcome wrap_reply(exchange *x);

/* storage.c */
uint32_t read_number(const uint8_t *bytes, uint32_t length);
void write_number(uint8_t *bytes, uint32_t value, uint32_t length);
outcome outcome_of(tessera_result result);
record_key application_key(uint32_t id);
record_key file_key(uint32_t id, uint8_t number);
record_key contents_key(uint32_t id, uint8_t number);
bool next_key(const tessera_instance *self, const char *prefix, record_key *key);
tessera_result delete_all(const tessera_instance *self, const char *prefix);
outcome load_application(const tessera_instance *self, uint32_t id, application *app);
outcome store_application(const tessera_instance *self, uint32_t id, const application *app);
outcome load_file(const tessera_instance *self, uint32_t id, uint8_t number, file *out);

/* applications.c */
outcome require_master_key_unless(const exchange *x, uint8_t free_setting);
outcome add_application(const tessera_instance *self, const uint8_t *parameters);
outcome get_version(exchange *x);
outcome get_card_uid(exchange *x);
outcome get_application_ids(exchange *x);
outcome select_application(exchange *x);
outcome create_application(exchange *x);
outcome delete_application(exchange *x);
outcome format_card(exchange *x);

/* keys.c */
outcome get_key_settings(exchange *x);
outcome get_key_version(exchange *x);
outcome change_key(exchange *x);

/* files.c */
outcome add_file(const tessera_instance *self, uint32_t id, uint8_t code, const uint8_t *parameters, uint32_t length);
outcome open_file(const exchange *x, uint8_t type, uint32_t rights, file *out);
outcome count_records(const exchange *x, const file *cyclic, uint32_t *count);
outcome get_free_memory(exchange *x);
outcome get_file_ids(exchange *x);
outcome get_file_settings(exchange *x);
outcome create_file(exchange *x);
outcome delete_file(exchange *x);

/* contents.c */
outcome read_data(exchange *x);
outcome write_data(exchange *x);
outcome get_value(exchange *x);
outcome change_value(exchange *x);
outcome read_records(exchange *x);
outcome write_record(exchange *x);

/* transactions.c */
void discard_changes(session *s);
outcome commit_transaction(exchange *x);
outcome abort_transaction(exchange *x);

/* personalization.c */
tessera_status personalize(const tessera_instance *self, const tessera_command *command, tessera_response *response);

#endif
