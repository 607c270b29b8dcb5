# The system's own, where it will do: distributions tune their builds, and pyenv's take a third longer or more.
PYTHON ?= $(shell /usr/bin/python3 -c 'import ensurepip, tomllib' 2>/dev/null && echo /usr/bin/python3 || echo python3)
BIN := .venv/bin

.PHONY: demo test test-postgresql test-slow lint bench messages

demo: .venv/.runtime
	OFFICEPORTAL_HOME=.demo DATABASE_URL= REDIS_URL= $(BIN)/python manage.py serve --demo $(ARGS)

test: .venv/.development
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder $(ARGS)

test-postgresql: .venv/.development
	$(BIN)/python -m tests.on_postgresql $(MAKE) test ARGS='-m "" $(ARGS)'

test-slow: .venv/.development
	$(BIN)/python -m pytest --numprocesses 2 --dist loadfile -m slow $(ARGS)

lint: export OFFICEPORTAL_HOME = .cache/home
lint: .venv/.development
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python manage.py makemigrations --check --dry-run

bench: .venv/.development
	bash .ci/install-clients peers
	$(BIN)/python -m pytest tests/benchmarks $(ARGS)

# Run it, translate the new entries of django.po, and run it again. Needs gettext.
messages: export OFFICEPORTAL_HOME = .cache/home
messages: .venv/.runtime
	$(BIN)/python manage.py makemessages -l zh_Hans --no-location --no-wrap --no-obsolete -i tests -i docs
	msgfmt --check-format -o officeportal/locale/zh_Hans/LC_MESSAGES/django.mo officeportal/locale/zh_Hans/LC_MESSAGES/django.po

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.version_info < (3, 11) and sys.exit("Python 3.11 or newer is needed. Try: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/.runtime: requirements.txt pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/.development: requirements.txt pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@ .venv/.runtime
