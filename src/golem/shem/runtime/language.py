"""The members and built-ins that need no world."""

from golem.shem.host import Vocabulary

LANGUAGE = Vocabulary()
