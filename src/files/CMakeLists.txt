find_library(ICONV_LIBRARY iconv REQUIRED)
roughcut_layer(files USES taxonomy LINKS ${ICONV_LIBRARY})
