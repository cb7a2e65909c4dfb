find_package(hwy REQUIRED)
roughcut_layer(search USES taxonomy LINKS hwy::hwy)
