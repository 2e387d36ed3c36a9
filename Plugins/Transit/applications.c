/* The card as a whole, and its applications. */
#include <stdlib.h>

#include "desfire.h"

enum { UID_LENGTH = 7 };

/* The selected level's master key is needed, unless that level's key settings have the bit `free_setting`. */
outcome require_master_key_unless(const exchange *x, uint8_t free_setting) {
  application app;
  TRY(load_application(x->self, x->session->application, &app));
  const bool is_master = x->session->is_authenticated && x->session->key_number == 0;
  return is_master || app.settings & free_setting ? OK : AUTHENTICATION_ERROR;
}

static outcome require_card_level(const exchange *x, uint8_t free_setting) {
  return x->session->application == CARD_LEVEL ? require_master_key_unless(x, free_setting) : PERMISSION_DENIED;
}

/* Lists the ids, three bytes each, and returns how many there are. */
static uint32_t list_applications(const tessera_instance *self, uint8_t ids[MAX_APPLICATIONS][3]) {
  uint32_t count = 0;
  for (record_key key = application_key(CARD_LEVEL); count < MAX_APPLICATIONS && next_key(self, "app/", &key);) {
    write_number(ids[count++], (uint32_t)strtoul(key.text + strlen("app/"), NULL, 16), 3);
  }
  return count;
}

/* A card with a shorter UID pads it with zeros. */
static outcome reply_uid(exchange *x) {
  uint8_t uid[TESSERA_UID_MAX] = {0};
  x->self->host->card_uid(x->self, uid);
  return reply(x, uid, UID_LENGTH);
}

outcome get_version(exchange *x) {
  /* Vendor, type, subtype, major and minor version, storage size and protocol: of the hardware, then the software. */
  static const uint8_t versions[] = {4, 1, 1, 1, 0, 0x1A, 5, 4, 1, 1, 1, 4, 0x1A, 5};
  static const uint8_t batch_week_and_year[] = {0, 0, 0, 0, 0, 0x01, 0x26};
  x->session->version_frames = 2;
  TRY(reply(x, versions, sizeof versions));
  TRY(reply_uid(x));
  return reply(x, batch_week_and_year, sizeof batch_week_and_year);
}

outcome get_card_uid(exchange *x) {
  if (!x->session->is_authenticated) return AUTHENTICATION_ERROR;
  x->encrypts_reply = true;
  return reply_uid(x);
}

outcome get_application_ids(exchange *x) {
  uint8_t ids[MAX_APPLICATIONS][3];
  TRY(require_card_level(x, FREE_LISTING));
  return reply(x, ids, 3 * list_applications(x->self, ids));
}

outcome select_application(exchange *x) {
  application app;
  TRY(load_application(x->self, read_number(x->data, 3), &app));
  x->session->application = read_number(x->data, 3);
  x->session->is_authenticated = false;
  discard_changes(x->session);
  return OK;
}

/* The parameters are the id, the key settings, and the number of keys with the bit for AES. */
outcome add_application(const tessera_instance *self, const uint8_t *parameters) {
  const uint32_t id = read_number(parameters, 3);
  const application app = {.settings = parameters[3], .key_count = parameters[4] ^ AES_KEYS};
  application existing;
  uint8_t ids[MAX_APPLICATIONS][3];
  if (id == CARD_LEVEL || app.key_count > MAX_KEYS) return PARAMETER_ERROR;
  if (load_application(self, id, &existing) == OK) return DUPLICATE_ERROR;
  if (list_applications(self, ids) == MAX_APPLICATIONS) return COUNT_ERROR;
  return store_application(self, id, &app);
}

outcome create_application(exchange *x) {
  TRY(require_card_level(x, FREE_CREATION));
  return add_application(x->self, x->data);
}

static tessera_result erase_application(const tessera_instance *self, uint32_t id) {
  const record_key app = application_key(id);
  record_key prefixes[] = {file_key(id, 0), contents_key(id, 0)};
  tessera_result result = self->host->record_delete(self, app.text);
  for (int i = 0; i < 2 && result == TESSERA_OK; i++) {
    prefixes[i].text[strlen(prefixes[i].text) - strlen("00")] = '\0';
    result = delete_all(self, prefixes[i].text);
  }
  return result;
}

/* It takes the card's master key or, on a card that lets anyone create applications, the application's own. */
outcome delete_application(exchange *x) {
  const uint32_t id = read_number(x->data, 3);
  const bool is_selected = id == x->session->application;
  application app;
  if (id == CARD_LEVEL) return PARAMETER_ERROR;
  TRY(is_selected ? require_master_key_unless(x, 0) : require_card_level(x, 0));
  TRY(load_application(x->self, is_selected ? CARD_LEVEL : id, &app));
  if (is_selected && !(app.settings & FREE_CREATION)) return PERMISSION_DENIED;
  TRY(outcome_of(x->self->host->begin(x->self)));
  TRY(outcome_of(tessera_finish(x->self, erase_application(x->self, id))));
  if (!is_selected) return OK;
  x->session->application = CARD_LEVEL;
  x->ends_session = true;
  discard_changes(x->session);
  return OK;
}

/* Deletes every application. The card's master key stays, and the session ends, as libfreefare expects. */
outcome format_card(exchange *x) {
  uint8_t ids[MAX_APPLICATIONS][3];
  TRY(require_card_level(x, 0));
  x->ends_session = true;
  TRY(outcome_of(x->self->host->begin(x->self)));
  tessera_result result = TESSERA_OK;
  for (uint32_t count = list_applications(x->self, ids); count > 0 && result == TESSERA_OK; count--) {
    result = erase_application(x->self, read_number(ids[count - 1], 3));
  }
  return outcome_of(tessera_finish(x->self, result));
}
