find_package(highs REQUIRED)
find_package(hwy REQUIRED)
roughcut_layer(privacy USES rules LINKS highs::highs hwy::hwy)
