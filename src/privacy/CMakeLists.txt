find_package(hwy REQUIRED)
roughcut_layer(privacy USES rules LINKS hwy::hwy)
