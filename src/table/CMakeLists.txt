find_library(UTF8PROC_LIBRARY utf8proc REQUIRED)
find_library(SIMDUTF_LIBRARY simdutf REQUIRED)
roughcut_layer(table USES job LINKS ${SIMDUTF_LIBRARY} ${UTF8PROC_LIBRARY})
