# Each source is a program that times the engine on data that is already loaded.
file(GLOB sources CONFIGURE_DEPENDS "*.cpp")
foreach(source ${sources})
  cmake_path(GET source STEM name)
  add_executable(bench_${name} EXCLUDE_FROM_ALL ${source})
  target_link_libraries(bench_${name} PRIVATE roughcut::io roughcut::present roughcut::store fmt::fmt)
endforeach()
