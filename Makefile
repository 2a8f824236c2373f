PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
FILE ?= example:transpose
PIPELINES ?= 500
CORPUS ?= ../shared/corpus
# Not swizzle: the checker expects a module's private arrays to keep their layout under any pass but padding.
CORPUS_MODES := trace cache gpu \
	$(addprefix pass:,padding:scope=legal padding:scope=legal,pad=3 load-merging gep-lowering lsr interchange tile:size=5 fuse struct-layout)

.PHONY: run test thorough fuzz soak lint bench c-parts setup

run: setup
	$(BIN)/layoutviz $(FILE)

test: setup
	$(BIN)/python -m pytest --numprocesses=auto --maxprocesses=4

thorough: setup
	THOROUGH=1 $(MAKE) test
	@test -d $(CORPUS) || exit 0; for mode in $(CORPUS_MODES); do \
		echo "corpus: $$mode"; \
		$(BIN)/python $(CORPUS)/check.py --command $(abspath $(BIN))/layoutviz $$mode || exit; \
	done

lint: $(VENV)/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

fuzz: setup
	$(BIN)/python tests/fuzz.py --count $(PIPELINES)

soak: setup
	SOAK_ACTIONS=2000 $(BIN)/pytest -s tests/gui/test_soak.py

bench: setup
	$(BIN)/python benchmarks/run.py

c-parts: setup
	$(BIN)/python resources/compile_c_parts.py

setup: $(VENV)/.test
	@$(BIN)/python -m layoutviz.gui.availability

# One stamp for each extra in pyproject.toml.
$(VENV)/.test $(VENV)/.lint: pyproject.toml | $(BIN)/pip
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[$(subst .,,$(@F))]"
	@touch $@

# Debian and Ubuntu ship Python without the part that puts pip into a new environment.
$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "layoutviz needs Python 3.11 or later; name one with: make PYTHON=python3.12")'
	@if ! $(PYTHON) -c 'import ensurepip' 2>/dev/null && command -v apt-get >/dev/null; then \
		package=$$($(PYTHON) -c 'import sys; print("python%d.%d-venv" % sys.version_info[:2])'); \
		echo "Python's venv package is missing. Installing: $$package"; \
		sudo=$$([ "$$(id -u)" = 0 ] || echo sudo); \
		$$sudo apt-get -qq update; $$sudo apt-get -qq install -y $$package; \
	fi
	$(PYTHON) -m venv $(VENV)
