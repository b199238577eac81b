"""The id of a button, menu or form, as a typed value. It is written "name:field:field"."""

import secrets
from typing import Self

import msgspec
from msgspec.structs import astuple


def renewed(id: str) -> str:
    """Return an id that reads the same, but is new. A client keeps a menu's choice by its id."""
    return f"{secrets.token_hex(3)}|{plain(id)}"


def plain(id: str) -> str:
    """Return an id without what `renewed` put before it."""
    name, colon, fields = id.partition(":")
    return name.rpartition("|")[2] + colon + fields


class Press(msgspec.Struct, frozen=True, array_like=True):
    """A subclass gives its name as its tag. Only its last field may contain a colon.

    Ids stay in Discord for ever, so they are stored data. A tag, the order of the fields and
    their values never change. A new field goes last, with a default.
    """

    @classmethod
    def name(cls) -> str:
        return str(cls.__struct_config__.tag)

    @classmethod
    def owns(cls, id: str) -> bool:
        """Tell if an id is of this kind."""
        return id.partition(":")[0] == cls.name()

    @property
    def id(self) -> str:
        fields = [str(int(each) if type(each) is bool else each) for each in astuple(self)]
        return ":".join([self.name(), *fields])

    @classmethod
    def read(cls, id: str) -> Self:
        """Return the press that has this id, or raise msgspec.ValidationError."""
        return msgspec.convert(id.split(":", len(cls.__struct_fields__)), cls, strict=False)
