from conftest import HERE


def test_libfreefare_uses_the_card_in_all_three_modes(reader):
    card = reader("--load", "transit", "--contactless")
    sources = [HERE / "clients/freefare_client.c", HERE / "clients/nfc_over_pcsc.c"]
    card.run("cc", *sources, "-o", "client", "-lfreefare", *card.run("pkg-config --cflags --libs libpcsclite").split())
    assert card.run("./client").splitlines() == ["mode 0", "mode 1", "mode 3", "formatted"]
