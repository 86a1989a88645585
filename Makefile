PYTHON ?= python3
JOBS ?= 2
BUILD_INPUTS := constraints.txt setup.cfg setup.py pyproject.toml \
	$(shell find spacy_cxg -name '*.pyx' -o -name '*.pxd' -o -name '*.pxi')

.PHONY: demo test lint check-install clean
# Both environments compile into the checkout.
.NOTPARALLEL:

demo: .venv-demo/installed
	.venv-demo/bin/python -m spacy cxg extract examples/reviews.txt

# One thread a process, or torch and BLAS would fight over the cores.
test: .venv/installed
	OMP_NUM_THREADS=1 .venv/bin/python -m pytest -W error -n $(JOBS)

lint: .venv/installed
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/lint-imports

check-install:
	PYTHON=$(PYTHON) bash .ci/check-install

clean:
	rm -rf .venv .venv-demo build dist spacy_cxg.egg-info
	find spacy_cxg -name '*.so' -delete

.venv/installed: EXTRAS := [test,lint]
%/installed: $(BUILD_INPUTS)
	$(PYTHON) -m venv $*
	$*/bin/python -m pip install --quiet --no-compile --constraint constraints.txt --editable '.$(EXTRAS)'
	touch $@
