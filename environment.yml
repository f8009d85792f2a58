# Builds and tests fedq on conda-forge's current libraries:
#   micromamba create -f environment.yml && micromamba run -n fedq ./run test
name: fedq
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cxx-compiler
  - cmake >=3.25
  - ninja
  - cli11
  - fmt
  - gmp
  - libboost-headers
  - libflint
  - mpfi
  - mpfr
  - nlohmann_json
  - tbb-devel
  # The Python package
  - pip
  - pybind11
  - scikit-build-core
  - tqdm
  # Figures
  - gnuplot
  # Tests
  - benchmark
  - git
  - gmock
  - gtest
  - gymnasium
  - jsonschema
  - matplotlib-base
  - nodejs
  - numpy
  - pandas
  - parallel
  - pytest
  - python
  - rapidcheck
  - scipy
