# cmake -S examples -B build -DCMAKE_PREFIX_PATH=<where meshgauge is installed> && cmake --build build
cmake_minimum_required(VERSION 3.18)
project(meshgauge_examples C CXX)
set(CMAKE_CXX_STANDARD 17)
find_package(meshgauge REQUIRED)
enable_testing()

add_executable(measure_file measure_file.c)
target_link_libraries(measure_file meshgauge::shared)
add_test(NAME measure_file COMMAND measure_file ${CMAKE_SOURCE_DIR}/../data/box.obj)

add_executable(host_buffers host_buffers.cc)
target_link_libraries(host_buffers meshgauge::static)
add_test(NAME host_buffers COMMAND host_buffers)

# Only this example's own cudaMalloc needs the toolkit. It is still compiled by the plain C++ compiler.
find_package(CUDAToolkit QUIET)
if(CUDAToolkit_FOUND)
  add_executable(device_buffers device_buffers.cc)
  target_link_libraries(device_buffers meshgauge::static CUDA::cudart_static)
  add_test(NAME device_buffers COMMAND device_buffers)
  set_tests_properties(device_buffers PROPERTIES SKIP_RETURN_CODE 77)
endif()

# A regression test of geometry.
add_test(NAME geometry COMMAND meshgauge::cli check data --baseline examples/golden.jsonl
  WORKING_DIRECTORY ${CMAKE_SOURCE_DIR}/..)
