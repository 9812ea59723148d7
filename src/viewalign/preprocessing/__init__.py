"""Steps that are fitted on training subjects and applied to anyone. Each is a record of plain arrays."""
