"""The former home of `nbcore.tables.schema.roles`."""

from nbcore.tables.schema.roles import is_named_as_code, is_named_as_id, role_of

__all__ = ["is_named_as_code", "is_named_as_id", "role_of"]
