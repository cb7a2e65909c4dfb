find_library(ICONV_LIBRARY iconv REQUIRED)
find_package(hwy REQUIRED)
roughcut_layer(files USES taxonomy LINKS ${ICONV_LIBRARY} hwy::hwy)
