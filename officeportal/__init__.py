import officeportal.core.compat  # noqa: F401
