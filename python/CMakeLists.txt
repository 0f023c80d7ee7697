# The package is laid out in <build>/python/roost, where it can be imported without being installed.
set(package ${CMAKE_CURRENT_BINARY_DIR}/roost)
file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/roost roost/*.py roost/py.typed)
file(MAKE_DIRECTORY ${package})
foreach(module IN LISTS modules)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/roost/${module} ${package}/${module} SYMBOLIC)
endforeach()

file(GLOB bindings CONFIGURE_DEPENDS bindings/*.cpp)
nanobind_add_module(roost_python STABLE_ABI NB_SUPPRESS_WARNINGS ${bindings})
set_target_properties(roost_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package})
target_compile_definitions(roost_python PRIVATE ROOST_VERSION="${PROJECT_VERSION}")
target_link_libraries(roost_python PRIVATE roost_io)
roost_compile_options(roost_python)
roost_embed_libraries(roost_python)
if(ROOST_HAS_CUDA)
  target_compile_definitions(roost_python PRIVATE ROOST_PYTHON_CUDA)
  target_link_libraries(roost_python PRIVATE CUDA::cudart_static)
endif()

nanobind_add_stub(roost_python_stub MODULE _core OUTPUT ${package}/_core.pyi PYTHON_PATH ${package}
                  DEPENDS roost_python)

if(SKBUILD)
  install(TARGETS roost_python DESTINATION roost COMPONENT python)
  install(FILES ${package}/_core.pyi DESTINATION roost COMPONENT python)
  install(TARGETS roost_cli DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT python)
endif()
