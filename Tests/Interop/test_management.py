def test_yubikit_lists_installs_deletes_and_rotates_the_keys(reader):
    assert reader("--load", "transit").python("management.py").endswith("managed\n")
