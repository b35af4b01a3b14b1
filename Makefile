# Every target sets up what it needs, inside this folder.
PYTHON ?= python3
UV := .tools/bin/uv
RUN := $(UV) run --locked

.PHONY: demo test quick lint benchmark

demo: $(UV)
	$(RUN) harness compare tokenizers==0.21.1 tokenizers==0.21.2 --filter 'gpt2/encode' --filter 'bert/??code'

test: $(UV)
	$(RUN) pytest -n 2 --dist worksteal

# With empty caches and downloads turned off, a test that lacks its `network` marker fails here.
quick: $(UV)
	empty=$$(mktemp -d) && trap 'rm -rf "$$empty"' EXIT && $(RUN) env HARNESS_CACHE="$$empty" HF_HUB_CACHE="$$empty" \
		HF_HUB_OFFLINE=1 PIP_NO_INDEX=1 UV_OFFLINE=1 CARGO_NET_OFFLINE=true GOPROXY=off \
		pytest -n 2 --dist worksteal -m 'not slow and not network'

lint: $(UV)
	$(RUN) ruff check
	$(RUN) ruff format --check
	$(RUN) mypy harness benchmarks engines/reference/src
	for folder in engines/*/; do \
		if ls $$folder*.py >/dev/null 2>&1; then $(RUN) mypy --ignore-missing-imports $$folder*.py || exit; fi; \
	done

benchmark: $(UV)
	$(RUN) python -m benchmarks.verdicts build/verdicts

$(UV):
	$(PYTHON) -m venv .tools
	.tools/bin/pip install --quiet uv
