find_package(Taskflow REQUIRED)
roughcut_layer(job LINKS Taskflow::Taskflow Threads::Threads)
target_compile_definitions(roughcut_job PRIVATE ROUGHCUT_VERSION="${PROJECT_VERSION}")
