# The linters. .ci/run installs them into .env-lint/.
channels:
  - conda-forge
dependencies:
  - clang-tools=22
  - clang-22
  - llvm-openmp # omp.h, as Clang can parse it
  - cuda-version=13.0
  - libcurand-dev # Clang's CUDA headers include cuRAND's
  - shellcheck
  - ruff=0.16
  - mypy=1
  - python=3.12
