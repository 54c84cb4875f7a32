# The logic is in make.py, which Windows runs without make.
PYTHON ?= python3

.PHONY: build install test lint

build install test lint:
	@$(PYTHON) make.py $@
