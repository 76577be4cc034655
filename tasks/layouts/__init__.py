"""Which column of a table holds what: as declared where the table fits, and otherwise as sniffed."""
