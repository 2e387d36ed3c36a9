/* The keys of the selected application, or of the card. */
#include "desfire.h"

enum {
  /* The high nibble of the key settings names the key that changes the others, or is one of these. */
  EACH_KEY_ITSELF = 0xE,
  NO_KEY = 0xF,
};

outcome get_key_settings(exchange *x) {
  application app;
  TRY(require_master_key_unless(x, FREE_LISTING));
  TRY(load_application(x->self, x->session->application, &app));
  const uint8_t settings[] = {app.settings, app.key_count | AES_KEYS};
  return reply(x, settings, sizeof settings);
}

outcome get_key_version(exchange *x) {
  application app;
  TRY(load_application(x->self, x->session->application, &app));
  return x->data[0] < app.key_count ? reply(x, &app.keys[x->data[0]].version, 1) : NO_SUCH_KEY;
}

/* The master key changes itself and the change key. The change key changes the rest. */
static outcome require_right_to_change(const session *s, const application *app, uint8_t number) {
  const uint8_t change_key = app->settings >> 4;
  if (number == 0 ? !(app->settings & MASTER_KEY_CHANGEABLE) : change_key == NO_KEY) return PERMISSION_DENIED;
  uint8_t needed = change_key == EACH_KEY_ITSELF ? number : change_key;
  if (number == 0 || number == change_key) needed = 0;
  return s->is_authenticated && s->key_number == needed ? OK : AUTHENTICATION_ERROR;
}

/* The cryptogram holds the new key, its version and a CRC. For another key than the session's, the new key is
 * exclusive-ored with the old one, and a CRC of the new key follows. */
outcome change_key(exchange *x) {
  session *s = x->session;
  application app;
  TRY(load_application(x->self, s->application, &app));
  /* At the card level the number also carries the new key's type. */
  if (s->application == CARD_LEVEL && x->data[0] != AES_KEYS) return PARAMETER_ERROR;
  const uint8_t number = s->application == CARD_LEVEL ? 0 : x->data[0];
  if (number >= app.key_count) return NO_SUCH_KEY;
  TRY(require_right_to_change(s, &app, number));

  const bool is_own = number == s->key_number;
  const uint32_t end = 1 + BLOCK + 1;
  uint8_t *key = app.keys[number].value;
  TRY(decrypt_command(x, 1, BLOCK + 1 + (is_own ? CRC_LENGTH : 2 * CRC_LENGTH)));
  if (read_number(x->data + end, CRC_LENGTH) != crc32_of(x->data - 1, 1 + end)) return INTEGRITY_ERROR;
  for (int i = 0; i < BLOCK; i++)
    key[i] = is_own ? x->data[1 + i] : x->data[1 + i] ^ key[i];
  if (!is_own && read_number(x->data + end + CRC_LENGTH, CRC_LENGTH) != crc32_of(key, BLOCK)) return INTEGRITY_ERROR;
  app.keys[number].version = x->data[1 + BLOCK];
  if (is_own) s->is_authenticated = false;
  return store_application(x->self, s->application, &app);
}
