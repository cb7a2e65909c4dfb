find_library(UTF8PROC_LIBRARY utf8proc REQUIRED)
roughcut_layer(table USES job LINKS ${UTF8PROC_LIBRARY})
