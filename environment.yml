# Everything that builds and tests Coalix. `./run` installs it into .env/.
# It puts this machine's kind in place of PLATFORM: linux-64 or linux-aarch64.
channels:
  - conda-forge
dependencies:
  - gxx_PLATFORM=12 # the oldest we support, so that programs built by any later one can link
  - sysroot_PLATFORM=2.28 # so that a bundle runs on any glibc from 2.28 up
  - cmake>=3.25
  - ninja
  - catch2=3
  - cli11=2
  - libhwy
  - highs
  - benchmark
  - libboost-headers>=1.88
  - fmt
  - nlohmann_json
  - libutf8proc
  - zlib
  - miniz
  - expat
  - python=3.12 # the oldest whose stable ABI nanobind can use
  - nanobind>=2.12,<3
  - numpy
  - pandas # these three for the tests of their frames and graphs
  - networkx
  - scipy
  - pytest
  - pip
  - scikit-build-core>=1.1
  - auditwheel>=6.6
  - patchelf
  - cuda-version=13.0
  - cuda-nvcc
  - cuda-cccl
  - cuda-cudart-static
