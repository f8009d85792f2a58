# Used by our build and by the installed package. GMP, MPFR, MPFI and FLINT ship no CMake files.
find_package(Boost 1.74 REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(TBB 2021 REQUIRED)
find_package(Threads REQUIRED)
foreach(name IN ITEMS gmp mpfr mpfi flint)
  if(NOT TARGET fedq::${name})
    find_library(FEDQ_${name}_LIBRARY ${name} REQUIRED)
    find_path(FEDQ_${name}_INCLUDE_DIR NAMES ${name}.h ${name}/${name}.h REQUIRED)
    add_library(fedq::${name} UNKNOWN IMPORTED)
    set_target_properties(fedq::${name} PROPERTIES
      IMPORTED_LOCATION "${FEDQ_${name}_LIBRARY}"
      INTERFACE_INCLUDE_DIRECTORIES "${FEDQ_${name}_INCLUDE_DIR}")
  endif()
endforeach()
