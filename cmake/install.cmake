# What cmake --install installs: the libraries, their headers, the command, a CMake package and pkg-config files.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/roost)

if(TARGET zip)
  # A fetched libzip is static, and has to travel with roost::io.
  install(FILES $<TARGET_FILE:zip> DESTINATION ${CMAKE_INSTALL_LIBDIR} RENAME libroost_zip.a)
  target_link_libraries(roost_io INTERFACE $<INSTALL_INTERFACE:$<INSTALL_PREFIX>/${CMAKE_INSTALL_LIBDIR}/libroost_zip.a>)
  set(zip_flags -lroost_zip)
else()
  target_link_libraries(roost_io INTERFACE $<INSTALL_INTERFACE:${ROOST_ZIP_LIBRARY}>)
  set(zip_flags ${ROOST_ZIP_LIBRARY})
endif()

set_target_properties(roost_io PROPERTIES EXPORT_NAME io)
set_target_properties(roost_c PROPERTIES EXPORT_NAME c)
install(TARGETS roost roost_io EXPORT roost-cxx INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS roost_c EXPORT roost-c INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/roost TYPE INCLUDE)
if(ROOST_PROGRAMS)
  install(TARGETS roost_cli)
endif()

install(EXPORT roost-cxx NAMESPACE roost:: DESTINATION ${package_folder})
install(EXPORT roost-c NAMESPACE roost:: DESTINATION ${package_folder})
configure_file(cmake/roost-config.cmake.in package/roost-config.cmake @ONLY)
write_basic_package_version_file(package/roost-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/package/roost-config.cmake ${PROJECT_BINARY_DIR}/package/roost-config-version.cmake
        DESTINATION ${package_folder})

# Paths are relative to the .pc file, so that they hold for any --prefix.
function(roost_install_pkg_config name)
  list(JOIN ARGN " " libraries)
  file(RELATIVE_PATH headers ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  if(name STREQUAL roost-amgx)
    string(APPEND headers /roost/amgx)
  endif()
  configure_file(cmake/roost.pc.in package/${name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/package/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

if(ROOST_HAS_CUDA)
  set(cuda_flags -L${CUDAToolkit_LIBRARY_DIR} -lcudart_static -ldl -lrt -pthread)
endif()
roost_install_pkg_config(roost -lroost_io -lroost ${zip_flags} ${ZLIB_LIBRARIES} ${OpenMP_CXX_FLAGS} ${cuda_flags})
if(ROOST_PROGRAMS)
  roost_install_pkg_config(roost-amgx -Wl,-rpath,\${libdir} -lamgxsh)
endif()
roost_install_pkg_config(roost-c -Wl,-rpath,\${libdir} -lroost_c)
