"""How days and months are counted: pure functions of facts, with no database."""
