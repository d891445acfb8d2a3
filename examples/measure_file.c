/* Measures a file through the C interface. */
#include <meshgauge/meshgauge.h>
#include <stdio.h>

int main(int argc, char** argv) {
  const meshgauge_options options = {.struct_size = sizeof options, .only = "area,topology"};
  meshgauge_result* result = NULL;
  const int status = meshgauge_measure_file(argc > 1 ? argv[1] : "-", &options, &result);
  if (status == 0) {
    printf("area %g, watertight %g\n", meshgauge_result_number(result, "area.total"),
           meshgauge_result_number(result, "topology.watertight"));
  } else {
    fprintf(stderr, "%s\n", meshgauge_result_error_message(result));
  }
  meshgauge_result_free(result);
  return status;
}
