# Each dependency is the system's copy if there is one, and otherwise a pinned release.

include(FetchContent)

# roost_find(<package> <least version> <repository> <tag> [HEADERS <target> <folder>] [OPTIONS <NAME=VALUE>...])
# With HEADERS, a fetched copy is used as plain headers and its own build is left out.
macro(roost_find package version repository tag)
  find_package(${package} ${version} QUIET)
  if(NOT ${package}_FOUND)
    roost_fetch(${package} ${repository} ${tag} ${ARGN})
  endif()
endmacro()

function(roost_fetch package repository tag)
  cmake_parse_arguments(arg "" "" "HEADERS;OPTIONS" ${ARGN})
  message(STATUS "Roost: ${package} is not installed; fetching ${tag}")
  set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)  # so that plain variables set the package's options
  set(BUILD_SHARED_LIBS OFF)
  foreach(option IN LISTS arg_OPTIONS)
    string(REPLACE "=" ";" name_and_value ${option})
    set(${name_and_value})
  endforeach()
  if(arg_HEADERS)
    set(no_build SOURCE_SUBDIR headers-only)
  endif()
  FetchContent_Declare(${package} GIT_REPOSITORY ${repository} GIT_TAG ${tag} GIT_SHALLOW ON ${no_build})
  FetchContent_MakeAvailable(${package})
  if(arg_HEADERS)
    list(POP_FRONT arg_HEADERS target folder)
    FetchContent_GetProperties(${package} SOURCE_DIR source)
    add_library(${target} INTERFACE IMPORTED GLOBAL)
    target_include_directories(${target} INTERFACE ${source}/${folder})
  endif()
endfunction()

find_package(OpenMP REQUIRED COMPONENTS CXX)
roost_find(Eigen3 3.4 https://gitlab.com/libeigen/eigen.git 3.4.0 HEADERS Eigen3::Eigen .)
roost_find(fmt 9 https://github.com/fmtlib/fmt.git 10.2.1 OPTIONS FMT_SYSTEM_HEADERS=ON FMT_INSTALL=OFF)

# Fetched libzip looks for an installed zlib, so zlib has to come from the system.
find_package(ZLIB REQUIRED)

# Debian's CMake package for libzip fails unless libzip's programs are installed too, so look for the library itself.
find_path(ROOST_ZIP_INCLUDE_DIR zip.h)
find_library(ROOST_ZIP_LIBRARY zip)
if(ROOST_ZIP_INCLUDE_DIR AND ROOST_ZIP_LIBRARY)
  add_library(roost_zip INTERFACE IMPORTED GLOBAL)
  target_include_directories(roost_zip INTERFACE ${ROOST_ZIP_INCLUDE_DIR})
  target_link_libraries(roost_zip INTERFACE ${ROOST_ZIP_LIBRARY})
else()
  set(unused BUILD_TOOLS BUILD_REGRESS BUILD_OSSFUZZ BUILD_EXAMPLES BUILD_DOC LIBZIP_DO_INSTALL ENABLE_BZIP2 ENABLE_LZMA
             ENABLE_ZSTD ENABLE_OPENSSL ENABLE_GNUTLS ENABLE_MBEDTLS)
  list(TRANSFORM unused APPEND =OFF)
  roost_fetch(libzip https://github.com/nih-at/libzip.git v1.11.3 OPTIONS ${unused})
  add_library(roost_zip ALIAS zip)
endif()

if(ROOST_PROGRAMS)
  roost_find(CLI11 2.1 https://github.com/CLIUtils/CLI11.git v2.4.2 HEADERS CLI11::CLI11 include)
  roost_find(nlohmann_json 3.10 https://github.com/nlohmann/json.git v3.11.3
             HEADERS nlohmann_json::nlohmann_json single_include)
endif()
if(ROOST_PYTHON)
  find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module OPTIONAL_COMPONENTS Development.SABIModule)
  execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  find_package(nanobind 3.1 CONFIG REQUIRED)
endif()
if(ROOST_TESTS)
  find_package(GTest 1.11 QUIET CONFIG)
  if(NOT TARGET GTest::gmock_main)
    roost_fetch(googletest https://github.com/google/googletest.git v1.15.2 OPTIONS INSTALL_GTEST=OFF)
  endif()
endif()

# Optional: what needs these is built only where they are installed.
if(ROOST_PROGRAMS)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI QUIET COMPONENTS CXX)
  find_package(PkgConfig QUIET)
  if(MPI_FOUND AND PKG_CONFIG_FOUND)
    pkg_check_modules(PETSC QUIET IMPORTED_TARGET GLOBAL PETSc>=3.18)
  endif()
  if(PETSC_FOUND)
    add_library(roost_find_petsc INTERFACE IMPORTED GLOBAL)
    target_link_libraries(roost_find_petsc INTERFACE PkgConfig::PETSC MPI::MPI_CXX)
  endif()
endif()
