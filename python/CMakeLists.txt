find_package(Python 3.12 REQUIRED COMPONENTS Interpreter Development.Module Development.SABIModule)
execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

add_library(roughcut_packed_sheet STATIC files/packed_sheet.cpp)
target_link_libraries(roughcut_packed_sheet PUBLIC roughcut::table)

add_executable(roughcut_python_files files/main.cpp)
target_link_libraries(roughcut_python_files PRIVATE roughcut_packed_sheet roughcut::io)
set_target_properties(roughcut_python_files PROPERTIES
  OUTPUT_NAME roughcut-files RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/libexec/roughcut")

set(package "${CMAKE_CURRENT_BINARY_DIR}/roughcut")
file(GLOB sources CONFIGURE_DEPENDS "bindings/*.cpp")

# The module shares its process with whatever else was imported, and with that code's version of
# libstdc++ and Arrow. So it has its own libstdc++, exports one symbol, and never links Arrow.
function(roughcut_module target)
  nanobind_add_module(${target} NOMINSIZE NB_SUPPRESS_WARNINGS ${ARGN} ${sources})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY "${package}")
  target_link_libraries(${target} PRIVATE
    roughcut_packed_sheet roughcut::distributed roughcut::present roughcut::store fmt::fmt)
  target_link_options(${target} PRIVATE
    -static-libstdc++ "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/bindings/exports.map")
endfunction()

roughcut_module(roughcut_python STABLE_ABI)

if(SKBUILD)
  set(Python_INCLUDE_DIRS "${PROJECT_SOURCE_DIR}/.env-python311/include/python3.11")
  string(REGEX REPLACE "^\\.cpython-[0-9]+" ".cpython-311" NB_SUFFIX "${NB_SUFFIX}")
  roughcut_module(roughcut_python311)
else()
  # With these links, build/python is a folder to import the package from.
  file(GLOB entries CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/roughcut" "roughcut/*")
  list(REMOVE_ITEM entries __pycache__)
  file(MAKE_DIRECTORY "${package}")
  foreach(entry ${entries})
    file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/roughcut/${entry}" "${package}/${entry}" SYMBOLIC)
  endforeach()
endif()
