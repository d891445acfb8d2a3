# meshgauge::static has the C++ and C interfaces, meshgauge::shared the C one, and meshgauge::cli is the tool.
if(TARGET meshgauge::static)
  return()
endif()
get_filename_component(_meshgauge_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

add_library(meshgauge::static STATIC IMPORTED)
set_target_properties(meshgauge::static PROPERTIES
  IMPORTED_LOCATION "${_meshgauge_prefix}/lib/libmeshgauge.a"
  INTERFACE_INCLUDE_DIRECTORIES "${_meshgauge_prefix}/include"
  INTERFACE_LINK_LIBRARIES "pthread;dl;rt;m")

add_library(meshgauge::shared SHARED IMPORTED)
set_target_properties(meshgauge::shared PROPERTIES
  IMPORTED_LOCATION "${_meshgauge_prefix}/lib/libmeshgauge.so.1"
  INTERFACE_INCLUDE_DIRECTORIES "${_meshgauge_prefix}/include")

add_executable(meshgauge::cli IMPORTED)
set_target_properties(meshgauge::cli PROPERTIES IMPORTED_LOCATION "${_meshgauge_prefix}/bin/meshgauge")
