find_package(GTest REQUIRED)

# Test code gains nothing from optimization, and compiles several times faster without it.
add_compile_options(-O0)

# One test program for each layer. It sees that layer, those below it, and tests/reference/.
add_custom_target(layer_tests)
get_property(layers GLOBAL PROPERTY roughcut_layers)
foreach(layer ${layers})
  file(GLOB sources CONFIGURE_DEPENDS "${layer}/*.cpp")
  if(sources)
    add_executable(test_${layer} ${sources})
    target_include_directories(test_${layer} PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}")
    target_link_libraries(test_${layer} PRIVATE
      roughcut::${layer} fmt::fmt GTest::gmock GTest::gtest_main)
    add_dependencies(layer_tests test_${layer})
    add_test(NAME ${layer} COMMAND test_${layer})
  endif()
endforeach()

add_subdirectory(fuzz)
