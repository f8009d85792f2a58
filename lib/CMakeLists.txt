find_package(nlohmann_json 3.11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS */*.cpp ../bounds/*/cases.cpp ../bounds/*/ladders.cpp)  # the built-in cases serve users' claims too
add_library(fedq STATIC ${sources})
add_library(fedq::fedq ALIAS fedq)
fedq_own_target(fedq)
set_source_files_properties(core/version.cpp PROPERTIES COMPILE_DEFINITIONS FEDQ_VERSION="${PROJECT_VERSION}"
  SKIP_PRECOMPILE_HEADERS ON)
target_compile_features(fedq PUBLIC cxx_std_20)
target_include_directories(fedq
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
  PRIVATE .)
target_link_libraries(fedq
  PUBLIC Boost::headers fmt::fmt fedq::mpfi fedq::mpfr fedq::gmp
  PRIVATE fedq::flint TBB::tbb Threads::Threads $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
target_precompile_headers(fedq PRIVATE
  <algorithm> <functional> <map> <memory> <optional> <span> <variant> <fmt/format.h> <boost/multiprecision/gmp.hpp>)
