#!/usr/bin/env bash
# Installs the harness, with its locked dependencies, from the checkout that this script is in.
set -euo pipefail
cd "$(dirname "$0")/../.."
UV_PROJECT_ENVIRONMENT="$RUNNER_TEMP/harness/tool" uv sync --frozen --no-dev --no-editable --quiet \
  --reinstall-package tokenizer-harness
