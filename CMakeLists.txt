cmake_minimum_required(VERSION 3.29)
project(roughcut VERSION 0.3.1 LANGUAGES C CXX)

option(ROUGHCUT_DEVELOPER "Also build the tests, the Python module and the benchmarks" OFF)
option(CMAKE_UNITY_BUILD "Compile each folder as one unit, which takes half the time" ON)

set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
set(CMAKE_UNITY_BUILD_RELOCATABLE ON)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
# At -O2 alone, GCC vectorizes no loop whose length it does not know.
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -ftree-vectorize -DNDEBUG")
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

# Without fused multiply-add, results are the same bytes on every processor.
add_compile_options(-ffp-contract=off -Wall -Wextra -Wno-missing-field-initializers)
if(CMAKE_UNITY_BUILD AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  add_compile_options(-Wno-subobject-linkage) # It takes the files that a unit includes for headers.
endif()
# Arrow needs this instruction too. Without it, each count of bits outside the kernels is a call.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  add_compile_options(-mpopcnt)
endif()
# A variable of the environment, so that it also reaches the builds that pip starts.
if("$ENV{ROUGHCUT_STRICT}")
  add_compile_options(-Werror)
endif()

find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

include(cmake/layers.cmake)
foreach(layer job table taxonomy files io search rules rough findings model privacy effects distributed store present)
  add_subdirectory(src/${layer})
endforeach()
add_subdirectory(cli)
if(ROUGHCUT_DEVELOPER OR SKBUILD)
  add_subdirectory(python)
endif()
include(cmake/install.cmake)

if(ROUGHCUT_DEVELOPER)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
  # Never built here: this tells clang-tidy how the sample outside program is compiled.
  add_library(outside OBJECT EXCLUDE_FROM_ALL tests/install/outside/main.cpp)
  target_link_libraries(outside PRIVATE roughcut::io roughcut::present roughcut::store)
  file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/include/public/roughcut")
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/src/roughcut.hpp"
    "${PROJECT_BINARY_DIR}/include/public/roughcut/roughcut.hpp" SYMBOLIC)
  target_include_directories(outside PRIVATE "${PROJECT_BINARY_DIR}/include/public")
endif()
