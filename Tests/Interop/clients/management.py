"""Manages the card through yubikit's SCP03, at the level that protects everything."""

import pytest
from ykman.pcsc import list_devices
from yubikit.core import BadResponseError, InvalidPinError, Tlv
from yubikit.core.smartcard import ApduError, SmartCardConnection
from yubikit.core.smartcard.scp import KeyRef, Scp03KeyParams, StaticKeys
from yubikit.securitydomain import SecurityDomainSession

connection = list_devices("Tessera 00 00")[0].open_connection(SmartCardConnection)
INSTANCE = bytes.fromhex("D276000085010077")


def session(keys):
    domain = SecurityDomainSession(connection)
    domain.authenticate(keys)
    return domain


def applications(domain):
    entries = Tlv.parse_list(domain.protocol.send_apdu(0x80, 0xF2, 0x40, 0x02, b"\x4f\x00"))
    return [Tlv.parse_dict(entry.value)[0x4F] for entry in entries]


domain = session(Scp03KeyParams())
assert list(domain.get_key_information()) == [KeyRef(number, 0xFF) for number in (1, 2, 3)]
assert domain.get_card_recognition_data()
before = applications(domain)
assert bytes.fromhex("D2760000850100") in before

# The parameters are long enough for yubikit to protect the command once and then split it.
parameters = Tlv(0xC9, bytes(300))
fields = [bytes.fromhex("F07E55E7A002"), bytes.fromhex("F07E55E7A00201"), INSTANCE, b"\0"]
install = b"".join(bytes([len(field)]) + field for field in fields) + Tlv(0xC9, parameters)[1:] + b"\0"
assert domain.protocol.send_apdu(0x80, 0xE6, 0x0C, 0x00, install) == b"\0"
assert applications(domain) == before + [INSTANCE]
with pytest.raises(ApduError, match="6985"):
    domain.protocol.send_apdu(0x80, 0xE8, 0x80, 0x00, b"\xc4\x04\x7fELF")
assert domain.protocol.send_apdu(0x80, 0xE4, 0x00, 0x00, Tlv(0x4F, INSTANCE)) == b"\0"
assert applications(domain) == before

for version, old in ((1, 0), (2, 1)):
    keys = StaticKeys(*(bytes([version << 4 | number] * 16) for number in (1, 2, 3)))
    domain.put_key(KeyRef(1, version), keys, old)
    with pytest.raises((ApduError, BadResponseError, InvalidPinError, ValueError)):
        session(Scp03KeyParams())
    domain = session(Scp03KeyParams(KeyRef(1, version), keys))
    assert list(domain.get_key_information()) == [KeyRef(number, version) for number in (1, 2, 3)]
print("managed")
