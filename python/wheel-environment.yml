# What python/build-wheel builds in. An old C library, and a oneTBB that needs no recent libstdc++, let the wheel run on
# any Linux with glibc 2.28 or later.
name: fedq-wheel
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx_linux-64 13.*
  - sysroot_linux-64 2.28
  - tbb-devel 2021.6.*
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
  - auditwheel
  - patchelf
  - pip
  - pybind11
  - scikit-build-core
  - wheel
