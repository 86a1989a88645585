name: Checks

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: checks-${{ github.ref }}
  cancel-in-progress: true

jobs:
  checks:
    runs-on: ubuntu-latest
    timeout-minutes: 40
    env:
      # PyPI's torch for Linux brings several gigabytes of CUDA libraries.
      PIP_FIND_LINKS: https://download.pytorch.org/whl/cpu/torch/
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
          # The install check clones the checkout.
          fetch-depth: 0
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: .ci/run
      - uses: actions/upload-artifact@v6
        with:
          name: site
          path: build/site
