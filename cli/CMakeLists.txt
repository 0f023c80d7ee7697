file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(roost_cli ${sources})
set_target_properties(roost_cli PROPERTIES OUTPUT_NAME roost)
target_compile_definitions(roost_cli PRIVATE ROOST_VERSION="${PROJECT_VERSION}")
find_package(Threads REQUIRED)
target_link_libraries(roost_cli PRIVATE roost_io roost_workloads CLI11::CLI11 fmt::fmt-header-only
                                        nlohmann_json::nlohmann_json Threads::Threads)
roost_compile_options(roost_cli)
# The front end has no hot loops, and its templates are slow to optimise.
target_compile_options(roost_cli PRIVATE $<$<CONFIG:Release>:-O1>)
