find_library(UTF8PROC_LIBRARY utf8proc REQUIRED)
roughcut_layer(table USES job LINKS ${UTF8PROC_LIBRARY})
# At -O2, loops of unknown length stay scalar.
set_source_files_properties(arrow_column.cpp PROPERTIES COMPILE_OPTIONS -O3)
