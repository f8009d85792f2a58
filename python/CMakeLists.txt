find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 2.10 CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
Python_add_library(fedq_python MODULE WITH_SOABI ${sources})
set(package ${CMAKE_CURRENT_BINARY_DIR}/fedq)
fedq_own_target(fedq_python)
set_target_properties(fedq_python PROPERTIES
  OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package} CXX_VISIBILITY_PRESET hidden)
target_precompile_headers(fedq_python PRIVATE
  <pybind11/pybind11.h> <pybind11/stl.h> <fmt/format.h> <boost/multiprecision/gmp.hpp>)
target_link_libraries(fedq_python PRIVATE fedq_catalogue pybind11::headers)
target_compile_options(fedq_python PRIVATE $<$<CONFIG:Release>:-O1>)  # the hot loops are in the library
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  target_link_options(fedq_python PRIVATE LINKER:--exclude-libs,ALL)
endif()

# The package in the build tree is made of links, so an edit to its Python needs no build.
file(MAKE_DIRECTORY ${package})
file(GLOB links ${package}/*.py ${package}/*.pyi)
foreach(link IN LISTS links)
  file(REMOVE ${link})
endforeach()
file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/fedq fedq/*.py fedq/*.pyi fedq/py.typed)
foreach(name IN LISTS files)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/fedq/${name} ${package}/${name} SYMBOLIC)
endforeach()

if(FEDQ_STATIC_RUNTIME)  # for a wheel, which cannot count on the system's libstdc++ being as recent as the compiler's
  target_link_options(fedq_python PRIVATE -static-libstdc++)
  target_link_options(fedq_program PRIVATE -static-libstdc++ LINKER:--exclude-libs,ALL)
endif()

if(SKBUILD)
  install(TARGETS fedq_python DESTINATION fedq COMPONENT wheel)
  install(TARGETS fedq_program DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT wheel)
endif()
