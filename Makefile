PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

BUNDLED := $(patsubst grammars/%.grammar.yaml,%,$(wildcard grammars/*.grammar.yaml))
BENCH ?= $(basename $(notdir $(wildcard bench/[a-z]*.py)))
BUILD ?= auto

# libFuzzer's flags for the long run. Findings go to $(ARTIFACT_PREFIX)<grammar>/.
JOBS ?= $(shell nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)
TIMEOUT ?= 5
MAX_LEN ?= 4096
ARTIFACT_PREFIX ?= crashes/
LIBFUZZER_FLAGS ?= -max_total_time=$(call share,3600) -fork=$(JOBS) -timeout=$(TIMEOUT) \
	-max_len=$(MAX_LEN) -artifact_prefix=$(call quoted,$(ARTIFACT_PREFIX))

quoted = '$(subst ','\'',$(1))'
# With the suffix, a name is the bundled grammar's even if a console script has it too.
TARGET = $(call quoted,$(GRAMMAR)$(if $(filter $(GRAMMAR),$(BUNDLED)),.grammar))
TARGETS = $(if $(GRAMMAR),$(TARGET),$(BUNDLED:=.grammar) toolgrammar:read)
SAVED_INPUT = $(if $(CRASH),$(call quoted,$(CRASH)),$(error Name the file: make $@ CRASH=file)) \
	$(if $(GRAMMAR),--target $(TARGET))

# Half of the time goes to the installed tools, if any can be run here.
INSTALLED = $(BIN)/python scripts/fuzz_installed.py
find_tools = $(eval TOOL := $(shell $(INSTALLED) 0 1 $(TARGETS)))
share = $(shell awk 'BEGIN { t = $(or $(TIME),$(1)) / $(if $(TOOL),2,1); print (t < 1 ? 1 : int(t)) }')

.PHONY: help setup fuzz fuzz-long replay promote test lint bench

help: ## List these commands
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-10s %s\n", $$1, $$2 }' Makefile

setup: $(READY) ## Make or refresh .venv, with ziglang if there is no clang

$(READY): pyproject.toml requirements-dev.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements-dev.txt -e '.[native,drivers]'
	touch $@

# A confined process can't store bytecode, and would compile our modules each time it starts.
.PHONY: bytecode
bytecode: $(READY)
	@$(BIN)/python -m compileall -q parser harness

.PHONY: compiler
setup: compiler
compiler: bytecode
	@$(BIN)/python -m argvfuzz.engine.compilers || [ '$(BUILD)' = python ] \
		|| $(BIN)/python -m pip install --quiet 'ziglang==0.17.1' \
		|| echo 'ziglang could not be installed, so there is no native build.' >&2

fuzz: compiler ## [GRAMMAR=] [TIME=30]: a short run, on the native build and the real tools
	$(find_tools)
	$(BIN)/argvfuzz run $(TARGETS) --build $(BUILD) --time $(call share,30)
	$(if $(TOOL),$(INSTALLED) $(call share,30) 1 $(TARGETS))

fuzz-long: compiler ## [GRAMMAR=] [TIME=3600] [JOBS=]: the long run, with AddressSanitizer
	$(find_tools)
	$(BIN)/argvfuzz run $(TARGETS) --build $(BUILD) --asan -- $(LIBFUZZER_FLAGS)
	$(if $(TOOL),$(INSTALLED) $(call share,3600) $(JOBS) $(TARGETS))

replay: $(READY) ## CRASH=file [GRAMMAR=]: the file as an argv, and whether it still fails
	@$(BIN)/python scripts/replay.py $(SAVED_INPUT)

promote: $(READY) ## CRASH=file [GRAMMAR=]: add the crash to the golden corpus
	@$(BIN)/argvfuzz promote $(SAVED_INPUT)

test: bytecode ## The corpus gate and the tests
	$(BIN)/argvfuzz gate corpus tests/grammars
	$(BIN)/python -m pytest -q -n auto --dist worksteal

lint: $(READY) ## ruff, mypy --strict, and the direction of imports
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: compiler ## [BENCH=name] [FULL=1]: the benchmarks, with short or full budgets
	@status=0; for name in $(BENCH); do \
		echo "== $$name"; $(BIN)/python -m bench.$$name $(if $(FULL),--full) || status=1; \
	done; exit $$status
