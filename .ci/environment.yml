# The linters. .ci/run installs them into .env-lint/.
channels:
  - conda-forge
dependencies:
  - clang-tools=22
  - clang-22
  - cuda-version=13.0
  - libcurand-dev # Clang's CUDA headers include cuRAND's
  - shellcheck
  - ruff=0.16
  - mypy=1
  - python=3.12
