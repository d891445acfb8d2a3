/* meshgauge's C interface.
 *
 * Every function may be called from any thread, any number of times. None exits, prints, throws, changes the
 * environment or leaves another CUDA context current. Each returns when its work is done.
 * Later releases only add functions, and fields at the end of structs. A zeroed field means its default. */
#ifndef MESHGAUGE_MESHGAUGE_H
#define MESHGAUGE_MESHGAUGE_H

/* NOLINTBEGIN(modernize-*,performance-enum-size,readability-identifier-naming): this is C. */
#include <stddef.h>
#include <stdint.h>

#define MESHGAUGE_ABI_VERSION 1
#define MESHGAUGE_API __attribute__((visibility("default")))

#ifdef __cplusplus
extern "C" {
#endif

struct CUstream_st; /* What a cudaStream_t and a CUstream point to. */

typedef enum meshgauge_type {
  MESHGAUGE_FLOAT32 = 1,
  MESHGAUGE_FLOAT64 = 2,
  MESHGAUGE_INT32 = 3, /* Signed or not. */
  MESHGAUGE_INT64 = 4
} meshgauge_type;

typedef enum meshgauge_weight {
  MESHGAUGE_BY_AREA = 0,
  MESHGAUGE_BY_ANGLE = 1,
  MESHGAUGE_UNIFORMLY = 2
} meshgauge_weight;

/* Rows of three numbers, or of one for areas, in memory that the caller owns. */
typedef struct meshgauge_array {
  const void* data;
  size_t rows;
  size_t stride; /* Bytes from one row to the next. 0 if they are packed. */
  int32_t type;  /* A meshgauge_type. */
} meshgauge_array;

typedef struct meshgauge_mesh {
  size_t struct_size; /* sizeof(meshgauge_mesh) */
  meshgauge_array positions;
  meshgauge_array triangles;
  int32_t on_gpu; /* If not 0, these arrays and the output are in the memory of GPU `device`. */
  int32_t device;
  struct CUstream_st* stream; /* Of that GPU's primary context. The work follows what is already on it. */
  uint32_t threads;           /* On the host. Default: all usable cores. */
  int32_t skip_validation;    /* Promises that all indices are in range and all positions finite. */
} meshgauge_mesh;

/* These mean what the options of `meshgauge stats` do. */
typedef struct meshgauge_options {
  size_t struct_size; /* sizeof(meshgauge_options) */
  const char* only;
  int32_t percentiles;
  /* The rest apply to files only. */
  int32_t weld; /* 1 to weld, -1 not to. */
  int32_t strict;
  uint32_t threads;
  const char* device;
  const char* by;
  const char* asset_root;
  const char* to;
  double scale;
  /* The rest apply to any mesh again. As on the command line, each option of a section adds that section. */
  const char* with_sections;
  const char* unit;
  const char* gap;      /* A length, or a percentage such as "0.001%". */
  const char* accuracy; /* Such as "0.1%". */
  double density;
  double mass;
  double min_wall;
  const char* up;
  double overhang_angle; /* For an angle of 0, give a tiny one. */
} meshgauge_options;

/* These mean what the options of `meshgauge diff` do. A length may be a percentage such as "0.1%". */
typedef struct meshgauge_diff_options {
  size_t struct_size; /* sizeof(meshgauge_diff_options) */
  const char* max_distance;
  const char* accuracy;
  const char* ignore; /* Kinds of difference, with commas between them: "orientation". */
  const char* up;     /* The axis that is up in a mesh whose format defines none: "z". */
  const char* align;  /* "rigid" or "similar". */
  int32_t mirror;
  int32_t one_way;
} meshgauge_diff_options;

/* A record, a table, or an error. */
typedef struct meshgauge_result meshgauge_result;

/* A mesh that stays loaded, on the CPU or a GPU, and keeps what has been worked out about it. Calls on one
 * surface take turns. */
typedef struct meshgauge_surface meshgauge_surface;

MESHGAUGE_API int meshgauge_abi_version(void);
MESHGAUGE_API const char* meshgauge_version(void);

/* The following return 0 on success. Unless `result` is null, it gets a result to free, also on failure; it
 * gets null only if there is no memory even for that. `options` may be null. */
MESHGAUGE_API int meshgauge_measure_file(const char* path, const meshgauge_options* options,
                                         meshgauge_result** result);
MESHGAUGE_API int meshgauge_measure(const meshgauge_mesh* mesh, const meshgauge_options* options,
                                    meshgauge_result** result);

/* These write into `out`, which has a row of either float type for each triangle or vertex.
 * An undefined normal is 0 0 0. `weight` is a meshgauge_weight. */
MESHGAUGE_API int meshgauge_triangle_areas(const meshgauge_mesh* mesh, const meshgauge_array* out,
                                           meshgauge_result** result);
MESHGAUGE_API int meshgauge_triangle_normals(const meshgauge_mesh* mesh, const meshgauge_array* out,
                                             meshgauge_result** result);
MESHGAUGE_API int meshgauge_vertex_normals(const meshgauge_mesh* mesh, int32_t weight,
                                           const meshgauge_array* out, meshgauge_result** result);

/* These two set `surface` to one to free, or to null on failure. The second copies the arrays, on the device
 * that they are on. */
MESHGAUGE_API int meshgauge_surface_open(const char* path, const meshgauge_options* options,
                                         meshgauge_surface** surface, meshgauge_result** result);
MESHGAUGE_API int meshgauge_surface_copy(const meshgauge_mesh* mesh, meshgauge_surface** surface,
                                         meshgauge_result** result);
MESHGAUGE_API void meshgauge_surface_free(meshgauge_surface* surface);

/* Of the options, this takes `by` and those that apply to any mesh. OpenOptions took the rest. `unit`
 * counts here only if the surface has none yet. */
MESHGAUGE_API int meshgauge_surface_measure(meshgauge_surface* surface, const meshgauge_options* options,
                                            meshgauge_result** result);

/* It runs on a's device, and succeeds whatever the verdict, which is the record's "passed". */
MESHGAUGE_API int meshgauge_surface_diff(meshgauge_surface* a, meshgauge_surface* b,
                                         const meshgauge_diff_options* options, meshgauge_result** result);

/* These two give a table: a field of `meshgauge export`, such as "vertex.normal", and the rows of
 * `meshgauge sample`. `weight` is null, or as their --weight. */
MESHGAUGE_API int meshgauge_surface_field(meshgauge_surface* surface, const char* field, const char* weight,
                                          meshgauge_result** result);
MESHGAUGE_API int meshgauge_surface_sample(meshgauge_surface* surface, uint64_t count, uint64_t seed,
                                           const char* weight, meshgauge_result** result);

/* meshgauge_surface_field(), with `gap` and `up` for triangle.thickness and triangle.overhang. */
MESHGAUGE_API int meshgauge_surface_field_with(meshgauge_surface* surface, const char* field,
                                               const char* weight, const meshgauge_options* options,
                                               meshgauge_result** result);

/* Points the arrays of `out` at the surface's own, on its device. They are read-only, and live as long as the
 * surface. Set its struct_size first. */
MESHGAUGE_API int meshgauge_surface_arrays(meshgauge_surface* surface, meshgauge_mesh* out,
                                           meshgauge_result** result);

/* The following take the options of their commands as `arguments`, which end with a null:
 * {"--max-hole", "100", NULL}. Null itself stands for none. Each record lists its "warnings". */

/* The record of `meshgauge inspect --format json`. It succeeds whatever the verdicts. */
MESHGAUGE_API int meshgauge_surface_inspect(meshgauge_surface* surface, const char* const* arguments,
                                            meshgauge_result** result);

/* Sets `repaired` to a new surface to free, or to null on failure. The record has the "changes". */
MESHGAUGE_API int meshgauge_surface_repair(meshgauge_surface* surface, const char* const* arguments,
                                           meshgauge_surface** repaired, meshgauge_result** result);

/* The same for `meshgauge simplify`. The record has the guaranteed "max_distance". */
MESHGAUGE_API int meshgauge_surface_simplify(meshgauge_surface* surface, const char* const* arguments,
                                             meshgauge_surface** simplified, meshgauge_result** result);

/* The same for `meshgauge collision`. Each convex part is an object of `shapes`. */
MESHGAUGE_API int meshgauge_surface_collision(meshgauge_surface* surface, const char* const* arguments,
                                              meshgauge_surface** shapes, meshgauge_result** result);

/* For a surface that was loaded from a URDF: writes that and its meshes as `meshgauge robot` does. */
MESHGAUGE_API int meshgauge_surface_save_robot(meshgauge_surface* surface, const char* path,
                                               const char* const* arguments, meshgauge_result** result);

/* Writes the file as `meshgauge convert` does, whole or not at all. Its extension chooses the format. */
MESHGAUGE_API int meshgauge_surface_save(meshgauge_surface* surface, const char* path,
                                         const char* const* arguments, meshgauge_result** result);

/* The result has the pixels, and its record their "width", "height" and "channels". Unless `path` is null,
 * they are also written as a PNG.
 *
 * With --views or --cameras, the record is that of transforms.json. The views are written into the folder
 * `path`, or if that is null, the result has them. */
MESHGAUGE_API int meshgauge_surface_render(meshgauge_surface* surface, const char* path,
                                           const char* const* arguments, meshgauge_result** result);

/* These three give the tables of `meshgauge sample`, `query` and `grid`, whose "columns" the record names.
 * `points` has rows of three floats of either type, in host memory. */
MESHGAUGE_API int meshgauge_surface_sample_with(meshgauge_surface* surface, const char* const* arguments,
                                                meshgauge_result** result);
MESHGAUGE_API int meshgauge_surface_query(meshgauge_surface* surface, const meshgauge_array* points,
                                          const char* const* arguments, meshgauge_result** result);
MESHGAUGE_API int meshgauge_surface_grid(meshgauge_surface* surface, const char* const* arguments,
                                         meshgauge_result** result);

/* `arguments` has the paths too. The record has the "groups" of `meshgauge duplicates`, the "errors" of files
 * that couldn't be read, and the "notices" that the command would print. */
MESHGAUGE_API int meshgauge_duplicates(const char* const* arguments, meshgauge_result** result);

/* A picture's rows from the top down, with a byte each for red, green and blue, and on a transparent
 * background for the opacity. They live as long as the result. Null if it has none. */
MESHGAUGE_API const uint8_t* meshgauge_result_pixels(const meshgauge_result* result);

/* The same for all views, one after the other. A pixel of the layer "color" is 4 bytes, of "normal" 3, of
 * "mask" 1, and of "depth" a float. */
MESHGAUGE_API const void* meshgauge_result_views(const meshgauge_result* result, const char* layer);

/* A table's values, row by row, in host memory that lives as long as the result. Null if it has none. */
MESHGAUGE_API const double* meshgauge_result_values(const meshgauge_result* result);
MESHGAUGE_API size_t meshgauge_result_rows(const meshgauge_result* result);
MESHGAUGE_API size_t meshgauge_result_columns(const meshgauge_result* result);

/* The report or error record, as the command line prints it. Texts live as long as the result. */
MESHGAUGE_API const char* meshgauge_result_json(const meshgauge_result* result);

/* A number or flag by its dotted name, such as "bounds.size[2]". NaN if it is null or missing. */
MESHGAUGE_API double meshgauge_result_number(const meshgauge_result* result, const char* field);

/* Empty texts, and line 0, where there is none. */
MESHGAUGE_API const char* meshgauge_result_error_code(const meshgauge_result* result);
MESHGAUGE_API const char* meshgauge_result_error_message(const meshgauge_result* result);
MESHGAUGE_API uint64_t meshgauge_result_error_line(const meshgauge_result* result);

MESHGAUGE_API void meshgauge_result_free(meshgauge_result* result);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*,performance-enum-size,readability-identifier-naming) */

#endif
