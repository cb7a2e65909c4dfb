# Toolchain file: the compiler and libraries under .env/, with nothing activated.
file(REAL_PATH "${CMAKE_CURRENT_LIST_DIR}/../.env" roughcut_env)
file(GLOB roughcut_compiler "${roughcut_env}/bin/*-conda-linux-gnu-g++")
string(REGEX REPLACE "g\\+\\+$" "gcc" roughcut_c_compiler "${roughcut_compiler}")

set(CMAKE_C_COMPILER "${roughcut_c_compiler}" CACHE FILEPATH "")
set(CMAKE_CXX_COMPILER "${roughcut_compiler}" CACHE FILEPATH "")
set(CMAKE_CXX_COMPILER_LAUNCHER "${roughcut_env}/bin/ccache" CACHE FILEPATH "")
set(CMAKE_MAKE_PROGRAM "${roughcut_env}/bin/ninja" CACHE FILEPATH "")
set(CMAKE_LINKER_TYPE MOLD)
# Otherwise mold returns while it still holds the program open, which then cannot be run at once.
set(CMAKE_EXE_LINKER_FLAGS_INIT -Wl,--no-fork)
list(PREPEND CMAKE_PREFIX_PATH "${roughcut_env}")
list(PREPEND CMAKE_PROGRAM_PATH "${roughcut_env}/bin")
set(CMAKE_BUILD_RPATH "${roughcut_env}/lib")
