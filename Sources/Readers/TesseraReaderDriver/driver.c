/* A pcsc-lite reader driver (IFD handler) whose card is at the other end of a Unix socket: DEVICENAME is unix:PATH.
 * The card is present while `tessera` listens there. pcscd makes one call at a time into a driver like this. */
#define _GNU_SOURCE
#include <PCSC/ifdhandler.h>
#include <PCSC/reader.h>
#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "protocol.h"

enum { READER_LIMIT = 16 };

typedef struct reader {
  struct sockaddr_un address;
  bool is_connected;
  /* pcscd must see the card go, even if another has come by the time that it asks. */
  bool owes_removal;
  int socket;
  UCHAR atr[MAX_ATR_SIZE];
  DWORD atr_length;
} reader;

static reader readers[READER_LIMIT];

static reader *reader_of(DWORD lun) {
  return &readers[(lun >> 16) % READER_LIMIT];
}

static void disconnect(reader *r) {
  if (!r->is_connected) return;
  close(r->socket);
  r->is_connected = false;
  r->owes_removal = true;
  r->atr_length = 0;
}

static void connect_to_card(reader *r) {
  r->socket = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (r->socket < 0) return;
  r->is_connected = connect(r->socket, (const struct sockaddr *)&r->address, sizeof r->address) == 0;
  if (!r->is_connected) close(r->socket);
}

/* Sends or receives exactly `length` bytes. */
static bool transfer(const reader *r, bool is_sending, UCHAR *bytes, size_t length) {
  for (size_t done = 0; done < length;) {
    const ssize_t count = is_sending ? send(r->socket, bytes + done, length - done, MSG_NOSIGNAL)
                                     : recv(r->socket, bytes + done, length - done, 0);
    if (count == 0 || (count < 0 && errno != EINTR)) return false;
    if (count > 0) done += (size_t)count;
  }
  return true;
}

static bool discard(const reader *r, size_t length) {
  UCHAR scrap[4096];
  for (; length > sizeof scrap; length -= sizeof scrap) {
    if (!transfer(r, false, scrap, sizeof scrap)) return false;
  }
  return transfer(r, false, scrap, length);
}

/* One request and its answer. `*length` is the room for the answer, and then its length. */
static RESPONSECODE ask(reader *r, UCHAR request, UCHAR *data, DWORD data_length, UCHAR *answer, DWORD *length) {
  const DWORD capacity = *length;
  const DWORD size = data_length + 1;
  UCHAR header[] = {(UCHAR)(size >> 24), (UCHAR)(size >> 16), (UCHAR)(size >> 8), (UCHAR)size, request};
  *length = 0;
  if (!r->is_connected) return IFD_ICC_NOT_PRESENT;
  if (transfer(r, true, header, sizeof header) && transfer(r, true, data, data_length) &&
      transfer(r, false, header, 4)) {
    const DWORD total = (DWORD)header[0] << 24 | (DWORD)header[1] << 16 | (DWORD)header[2] << 8 | header[3];
    if (total > capacity && total <= MAX_BUFFER_SIZE_EXTENDED && discard(r, total))
      return IFD_ERROR_INSUFFICIENT_BUFFER;
    if (total <= capacity && transfer(r, false, answer, total)) {
      *length = total;
      return IFD_SUCCESS;
    }
  }
  disconnect(r);
  return IFD_ICC_NOT_PRESENT;
}

RESPONSECODE IFDHCreateChannelByName(DWORD Lun, LPSTR DeviceName) {
  static const char scheme[] = "unix:";
  reader *r = reader_of(Lun);
  memset(r, 0, sizeof *r);

  if (strncmp(DeviceName, scheme, strlen(scheme)) != 0) return IFD_NO_SUCH_DEVICE;
  const char *path = DeviceName + strlen(scheme);
  const size_t length = strlen(path);
  if (length >= sizeof r->address.sun_path) return IFD_NO_SUCH_DEVICE;
  r->address.sun_family = AF_UNIX;
  memcpy(r->address.sun_path, path, length);
  return IFD_SUCCESS;
}

RESPONSECODE IFDHCreateChannel(DWORD Lun, DWORD Channel) {
  (void)Lun, (void)Channel;
  return IFD_NO_SUCH_DEVICE;
}

RESPONSECODE IFDHCloseChannel(DWORD Lun) {
  disconnect(reader_of(Lun));
  return IFD_SUCCESS;
}

RESPONSECODE IFDHGetCapabilities(DWORD Lun, DWORD Tag, PDWORD Length, PUCHAR Value) {
  const reader *r = reader_of(Lun);
  const bool is_atr = Tag == TAG_IFD_ATR || Tag == SCARD_ATTR_ATR_STRING;
  if (!is_atr && Tag != TAG_IFD_SLOTS_NUMBER && Tag != TAG_IFD_SIMULTANEOUS_ACCESS) return IFD_ERROR_TAG;
  const UCHAR number = Tag == TAG_IFD_SLOTS_NUMBER ? 1 : READER_LIMIT;
  const DWORD length = is_atr ? r->atr_length : 1;
  if (*Length < length) return IFD_ERROR_INSUFFICIENT_BUFFER;
  memcpy(Value, is_atr ? r->atr : &number, length);
  *Length = length;
  return IFD_SUCCESS;
}

RESPONSECODE IFDHSetCapabilities(DWORD Lun, DWORD Tag, DWORD Length, PUCHAR Value) {
  (void)Lun, (void)Tag, (void)Length, (void)Value;
  return IFD_ERROR_TAG;
}

/* Whole APDUs pass, whichever protocol the client chose. */
RESPONSECODE IFDHSetProtocolParameters(DWORD Lun, DWORD Protocol, UCHAR Flags, UCHAR PTS1, UCHAR PTS2, UCHAR PTS3) {
  (void)Lun, (void)Protocol, (void)Flags, (void)PTS1, (void)PTS2, (void)PTS3;
  return IFD_SUCCESS;
}

RESPONSECODE IFDHPowerICC(DWORD Lun, DWORD Action, PUCHAR Atr, PDWORD AtrLength) {
  reader *r = reader_of(Lun);
  const UCHAR request = Action == IFD_POWER_DOWN ? TESSERA_READER_POWER_DOWN : TESSERA_READER_POWER_UP;
  r->atr_length = sizeof r->atr;
  const RESPONSECODE result = ask(r, request, NULL, 0, r->atr, &r->atr_length);
  if (Atr && AtrLength) {
    memcpy(Atr, r->atr, r->atr_length);
    *AtrLength = r->atr_length;
  }
  return result == IFD_SUCCESS && (Action == IFD_POWER_DOWN || r->atr_length > 0) ? IFD_SUCCESS
                                                                                  : IFD_ERROR_POWER_ACTION;
}

RESPONSECODE IFDHTransmitToICC(DWORD Lun, SCARD_IO_HEADER SendPci, PUCHAR TxBuffer, DWORD TxLength, PUCHAR RxBuffer,
                               PDWORD RxLength, PSCARD_IO_HEADER RecvPci) {
  if (RecvPci) RecvPci->Protocol = SendPci.Protocol;
  const RESPONSECODE result = ask(reader_of(Lun), TESSERA_READER_TRANSMIT, TxBuffer, TxLength, RxBuffer, RxLength);
  return result == IFD_SUCCESS && *RxLength == 0 ? IFD_COMMUNICATION_ERROR : result;
}

/* The reader has no features, such as a PIN pad. */
RESPONSECODE IFDHControl(DWORD Lun, DWORD dwControlCode, PUCHAR TxBuffer, DWORD TxLength, PUCHAR RxBuffer,
                         DWORD RxLength, LPDWORD pdwBytesReturned) {
  (void)Lun, (void)TxBuffer, (void)TxLength, (void)RxBuffer, (void)RxLength;
  *pdwBytesReturned = 0;
  return dwControlCode == CM_IOCTL_GET_FEATURE_REQUEST ? IFD_SUCCESS : IFD_ERROR_NOT_SUPPORTED;
}

RESPONSECODE IFDHICCPresence(DWORD Lun) {
  reader *r = reader_of(Lun);
  UCHAR is_present = 0;
  DWORD length = sizeof is_present;
  if (!r->is_connected && !r->owes_removal) connect_to_card(r);
  const RESPONSECODE result = ask(r, TESSERA_READER_PRESENCE, NULL, 0, &is_present, &length);
  r->owes_removal = false;
  return result == IFD_SUCCESS && is_present ? IFD_ICC_PRESENT : IFD_ICC_NOT_PRESENT;
}
