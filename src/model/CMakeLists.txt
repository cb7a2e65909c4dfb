find_package(hwy REQUIRED)
roughcut_layer(model USES rules LINKS hwy::hwy)

# The learners spend much of their time in plain loops over bitmaps.
file(GLOB learners CONFIGURE_DEPENDS "learners/*.cpp")
set_source_files_properties(${learners} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
