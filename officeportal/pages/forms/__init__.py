"""The pages' forms. Each calls a tool or a service with what was typed, and holds no rule of its own."""
