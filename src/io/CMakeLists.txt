find_package(Arrow REQUIRED)
find_package(Parquet REQUIRED)
roughcut_layer(io USES files LINKS Arrow::arrow_shared Parquet::parquet_shared)
