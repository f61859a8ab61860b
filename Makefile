# Each target sets up what it needs in a virtual environment.
PYTHON ?= python3
VENV ?= .venv
BIN := $(abspath $(VENV))/bin
export PATH := $(BIN):$(PATH)
# Without bytecode files, every command would compile its Python modules again.
unexport PYTHONDONTWRITEBYTECODE
PIP := "$(BIN)/python" -m pip install --quiet --disable-pip-version-check

.PHONY: demo test lint libs bench record-cycles conformance fuzz check-engines check-timing check-threads check-vectors check-debugger check-same-code check-silence check-runtime check-maths clean

demo: $(VENV)/.product
	$(MAKE) -C examples/raytracer CC=trax-cc
	@echo "The picture is in $(CURDIR)/examples/raytracer/room.png"

test: $(VENV)/.development
	"$(BIN)/python" -m pytest -n auto $(ARGS)

lint: $(VENV)/.development
	"$(BIN)/python" -m ruff check
	"$(BIN)/python" -m ruff format --check
	"$(BIN)/python" -m mypy

libs: $(VENV)/.product
	mkdir -p build/libs
	for name in libfp.a libtrax.a; do \
	  path=$$(trax-cc -print-file-name=$$name) && cp "$$path" build/libs/ || exit; \
	done
	@echo "The libraries are in $(CURDIR)/build/libs"

# DUMPS names a folder of simtrax's memory dumps. ARGS=--help shows how to choose tables and programs.
bench: $(VENV)/.development
	"$(BIN)/python" -m tests.bench.run $(if $(DUMPS),--dumps "$(DUMPS)") $(ARGS)

record-cycles: $(VENV)/.development
	"$(BIN)/python" -m tests.bench.run --record

conformance: $(VENV)/.development
	"$(BIN)/python" -m tests.tools.conformance "$(FOLDER)" $(ARGS)

# ARGS="--minutes 60" or "--count 2000" says for how long. What fails is kept in build/fuzz.
fuzz: $(VENV)/.development
	"$(BIN)/python" -m tests.tools.fuzz $(ARGS)

# Holds trax-sim --native to the Python engine. TRAX_HOST_CC chooses the compiler.
check-engines: $(VENV)/.development
	"$(BIN)/python" -m tests.tools.engines $(ARGS)

# Holds trax-sim's cycles and statistics to simtrax 2016's.
check-timing: $(VENV)/.development
	"$(BIN)/python" -m tests.tools.timing $(ARGS)

# ARGS="--count 50 --simtrax" also runs them on the real simulator.
check-threads: $(VENV)/.development
	"$(BIN)/python" -m tests.tools.threads $(ARGS)

# Holds -march=trax2016 to g++. ARGS=simd tries loops in place of vectors.
check-vectors: $(VENV)/.development
	"$(BIN)/python" -m tests.tools.vectors $(ARGS)

# Holds the values that trax-dbg shows to gdb's, on a host build.
check-debugger: $(VENV)/.development
	"$(BIN)/python" -m tests.tools.debugger $(ARGS)

# Holds the code that -g gives to the code without it. ARGS=--flags=-O3 tries other flags.
check-same-code: $(VENV)/.development
	"$(BIN)/python" -m tests.tools.same_code $(ARGS)

# Runs the examples and the benchmarks under trax-sim's checks, which must find nothing.
check-silence: $(VENV)/.development
	"$(BIN)/python" -m tests.tools.checks $(ARGS)

check-runtime: $(VENV)/.development
	"$(BIN)/python" -m tests.tools.check_runtime $(ARGS)

# Runs the float functions on the host. ARGS=101 tries every 101st float; see the program for more.
check-maths:
	mkdir -p build
	cc -O2 -fno-builtin -ffp-contract=off -fwrapv tests/tools/float_errors.c libtrax/src/math/single/*.c \
	  -lm -o build/float_errors
	build/float_errors $(ARGS)

clean:
	rm -rf build dist *.egg-info
	for example in examples/*/Makefile; do $(MAKE) -C $$(dirname $$example) clean; done

$(VENV)/.product: setup.cfg
	$(PYTHON) -m venv "$(VENV)"
	$(PIP) --editable .
	touch $@

$(VENV)/.development: $(VENV)/.product
	$(PIP) --editable ".[dev]"
	touch $@
