"""Decrypto: hints that a partner can read and a listener cannot."""
