find_package(highs REQUIRED)
find_package(hwy REQUIRED)
find_package(tomlplusplus REQUIRED)
roughcut_layer(privacy USES rules LINKS highs::highs hwy::hwy hwy::hwy_contrib tomlplusplus::tomlplusplus)
