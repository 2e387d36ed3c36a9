/* The few functions of libnfc that libfreefare calls, over PC/SC, which Debian's libnfc lacks. It has no DESFire logic.
 */
#include <nfc/nfc.h>
#include <string.h>
#include <winscard.h>

static SCARDHANDLE card;

int nfc_initiator_transceive_bytes(nfc_device *pnd, const uint8_t *pbtTx, const size_t szTx, uint8_t *pbtRx,
                                   const size_t szRx, int timeout) {
  (void)pnd, (void)timeout;
  DWORD length = szRx;
  return SCardTransmit(card, SCARD_PCI_T1, pbtTx, szTx, NULL, pbtRx, &length) == SCARD_S_SUCCESS ? (int)length
                                                                                                 : NFC_EIO;
}

int nfc_initiator_list_passive_targets(nfc_device *pnd, const nfc_modulation nm, nfc_target ant[],
                                       const size_t szTargets) {
  (void)szTargets;
  SCARDCONTEXT context = 0;
  DWORD protocol = 0;
  uint8_t uid[12];
  if (SCardEstablishContext(SCARD_SCOPE_SYSTEM, NULL, NULL, &context) != SCARD_S_SUCCESS ||
      SCardConnect(context, "Tessera 00 00", SCARD_SHARE_SHARED, SCARD_PROTOCOL_T1, &card, &protocol) !=
          SCARD_S_SUCCESS ||
      nfc_initiator_transceive_bytes(pnd, (const uint8_t *)"\xFF\xCA\0\0\0", 5, uid, sizeof uid, 0) != 7 + 2) {
    return NFC_EIO;
  }
  ant[0] = (nfc_target){.nm = nm,
                        .nti.nai = {.btSak = 0x20, .szUidLen = 7, .szAtsLen = 5, .abtAts = "\x75\x77\x81\x02\x80"}};
  memcpy(ant[0].nti.nai.abtUid, uid, 7);
  return 1;
}

/* libfreefare sends no ISO SELECT of its own. */
int nfc_initiator_select_passive_target(nfc_device *pnd, const nfc_modulation nm, const uint8_t *pbtInitData,
                                        const size_t szInitData, nfc_target *pnt) {
  (void)nm, (void)pbtInitData, (void)szInitData, (void)pnt;
  static const uint8_t command[] = {0x00, 0xA4, 0x04, 0x00, 0x07, 0xD2, 0x76, 0x00, 0x00, 0x85, 0x01, 0x00};
  uint8_t status[2];
  return nfc_initiator_transceive_bytes(pnd, command, sizeof command, status, sizeof status, 0) == 2 ? 1 : NFC_EIO;
}

int nfc_initiator_init(nfc_device *pnd) {
  (void)pnd;
  return 0;
}

int nfc_initiator_deselect_target(nfc_device *pnd) {
  (void)pnd;
  return 0;
}

int nfc_device_set_property_bool(nfc_device *pnd, const nfc_property property, const bool bEnable) {
  (void)pnd, (void)property, (void)bEnable;
  return 0;
}

int nfc_device_get_last_error(const nfc_device *pnd) {
  (void)pnd;
  return 0;
}
