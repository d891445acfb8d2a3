#include "io/formats/collada/geometry.h"

#include <fmt/format.h>

#include <numeric>

#include "core/limits.h"
#include "io/faults.h"
#include "io/formats/collada/holes.h"
#include "io/readers.h"
#include "io/scene/scene.h"

namespace meshgauge::collada {
namespace {

using scene::Corner;

// One kind of value of a primitive's corners.
struct Channel {
  const Rows* rows = nullptr;
  size_t offset = 0;  // Among a corner's indices.
  size_t base = 0;    // Of its rows in the mesh's array.
};

struct Channels {
  Channel position, normal, texcoord, colour;
  size_t stride = 1;
};

class MeshReader {
 public:
  MeshReader(const Document& document, GeometryReader& sources, const Element& mesh, bool keep_colours)
      : document_(document), sources_(sources), element_(mesh), keep_colours_(keep_colours) {}

  scene::Geometry read() {
    Channels unused;
    add_inputs(element_.child("vertices"), 0, unused);
    for (const Element* primitive : element_.children) read_primitive(*primitive);
    geometry_.finish();
    return std::move(geometry_);
  }

 private:
  // The first of each kind counts.
  void add_input(const Element& input, size_t offset, Channels& channels) {
    const std::string_view kind = input["semantic"];
    HostMesh& mesh = geometry_.mesh;
    if (kind == "POSITION") bind(channels.position, input, offset, mesh.positions);
    if (kind == "NORMAL") bind(channels.normal, input, offset, mesh.normals.values);
    if (kind == "TEXCOORD") bind(channels.texcoord, input, offset, mesh.texcoords.values);
    if (kind == "COLOR" && keep_colours_ && channels.colour.rows == nullptr) {
      channels.colour = {rows_named_by(input), offset};
    }
  }

  void add_inputs(const Element& vertices, size_t offset, Channels& channels) {
    for (const Element& input : vertices.all("input")) add_input(input, offset, channels);
  }

  // Only positions are indispensable.
  const Rows* rows_named_by(const Element& input) {
    if (input["semantic"] != "POSITION" && document_.find("source", input["source"], &element_) == nullptr) {
      return nullptr;
    }
    return &sources_.rows_of(document_.target("source", input, "source", &element_));
  }

  template <class T>
  void bind(Channel& channel, const Element& input, size_t offset, HostBuffer<T>& values) {
    const Rows* rows = channel.rows == nullptr ? rows_named_by(input) : nullptr;
    if (rows == nullptr) return;
    const auto [entry, is_new] = bases_.try_emplace({rows, &values}, values.size());
    channel = {rows, offset, entry->second};
    if (!is_new) return;
    if (input["semantic"] == "POSITION" && rows->width() < 3 && rows->size() > 0) {
      throw Error(ErrorCode::kUnsupported,
                  fmt::format("the positions have {} coordinates, not 3", rows->width()), input.line);
    }
    check_limit(values.size() + rows->size(), limits::kInstancedElements, "vertices", input.line);
    for (size_t row = 0; row < rows->size(); ++row) {
      if constexpr (std::is_same_v<T, Vec2>) {
        values.push_back({rows->at(row, 0), rows->at(row, 1)});
      } else {
        values.push_back(rows->vector(row));
      }
    }
  }

  Channels channels_of(const Element& primitive) {
    Channels channels;
    for (const Element& input : primitive.all("input")) {
      const size_t offset = document_.whole_attribute(input, "offset", 0);
      channels.stride = greater(channels.stride, offset + 1);
      if (input["semantic"] != "VERTEX") add_input(input, offset, channels);
    }
    // A primitive's own inputs override those of the vertices.
    for (const Element& input : primitive.all("input")) {
      if (input["semantic"] != "VERTEX") continue;
      const Element* vertices = document_.find("vertices", input["source"], &element_);
      add_inputs(vertices != nullptr ? *vertices : element_.child("vertices"),
                 document_.whole_attribute(input, "offset", 0), channels);
    }
    if (channels.position.rows == nullptr) {
      throw Error(ErrorCode::kCorrupt, "a <" + primitive.name + "> has no positions", primitive.line);
    }
    return channels;
  }

  uint32_t attribute_at(const Channel& channel, const double* indices, const char* code, const char* what,
                        Line line) const {
    if (channel.rows == nullptr) return kNone;
    const uint32_t row = as_index(indices[channel.offset], channel.rows->size());
    if (row != kNone) return static_cast<uint32_t>(channel.base + row);
    // -1 is the usual way to say that a corner has none.
    if (indices[channel.offset] != -1 && !document_.warnings().repeat(code)) {
      document_.warnings().add(
          {code, fmt::format("a corner names {} that the file doesn't hold", what), line});
    }
    return kNone;
  }

  std::vector<Corner> corners_of(const Element& list, const Channels& channels) const {
    const HostBuffer<double> numbers = document_.numbers(list);
    if (numbers.size() % channels.stride != 0) {
      throw Error(ErrorCode::kCorrupt,
                  fmt::format("a <{}> has {} indices, but each corner takes {}", list.name, numbers.size(),
                              channels.stride),
                  list.line);
    }
    std::vector<Corner> corners;
    corners.reserve(numbers.size() / channels.stride);
    for (const double* indices = numbers.begin(); indices < numbers.end(); indices += channels.stride) {
      const Channel& position = channels.position;
      const uint32_t row = checked_index(indices[position.offset], position.rows->size(), list.line);
      if (!is_in_range(geometry_.mesh.positions[position.base + row])) {
        throw position_out_of_range(fmt::format("vertex {}", row), position.rows->vector(row), list.line);
      }
      Corner& corner = corners.emplace_back(Corner{
          static_cast<uint32_t>(position.base + row),
          attribute_at(channels.texcoord, indices, "missing_texcoord", "a texture coordinate", list.line),
          attribute_at(channels.normal, indices, "missing_normal", "a normal", list.line)});
      const Rows* colours = channels.colour.rows;
      const uint32_t colour =
          colours == nullptr ? kNone : as_index(indices[channels.colour.offset], colours->size());
      // Only a material is transparent, whatever a fourth number says.
      if (colour != kNone) corner.colour = Rgba::from_levels(colours->vector(colour), 1);
    }
    return corners;
  }

  void read_primitive(const Element& primitive) {
    static constexpr auto kKinds = std::to_array<std::string_view>(
        {"triangles", "polylist", "polygons", "tristrips", "trifans", "lines", "linestrips"});
    const std::string& kind = primitive.name;
    if (std::ranges::count(kKinds, kind) == 0) return;
    const auto has_indices = [](const Element* list) {
      return list->name == "ph" || (list->name == "p" && !list->text.empty());
    };
    uint64_t count = 0;
    if (std::ranges::any_of(primitive.children, has_indices)) {
      const Channels channels = channels_of(primitive);
      geometry_.mesh.info.materials.begin(scene::as_label(primitive["material"]),
                                          geometry_.mesh.triangles.size());
      count = kind == "polylist" ? read_polylist(primitive, channels) : read_lists(primitive, channels);
    }
    if (const uint64_t stated = document_.whole_attribute(primitive, "count", count); stated > count) {
      document_.warnings().add({"wrong_count",
                                fmt::format("a <{}> counts {}, but holds {}", kind, stated, count),
                                primitive.line});
    }
  }

  uint64_t read_polylist(const Element& primitive, const Channels& channels) {
    std::vector<Corner> corners;
    for (const Element& list : primitive.all("p")) {
      std::ranges::move(corners_of(list, channels), std::back_inserter(corners));
    }
    const HostBuffer<double> sizes = document_.numbers(primitive.child("vcount"));
    std::span<const Corner> rest = corners;
    const Error mismatch(
        ErrorCode::kCorrupt,
        fmt::format("the <vcount> of a <polylist> doesn't add up to its {} corners", corners.size()),
        primitive.line);
    for (const double each : sizes) {
      const uint32_t size = as_index(each, rest.size() + 1);
      if (size == kNone) throw Error(mismatch);
      geometry_.add_face(rest.first(size), primitive.line);
      rest = rest.subspan(size);
    }
    if (!rest.empty()) throw Error(mismatch);
    return sizes.size();
  }

  // Returns what the primitive's count should be.
  uint64_t read_lists(const Element& primitive, const Channels& channels) {
    uint64_t count = 0;
    for (const Element* list : primitive.children) {
      if (list->name == "p") count += add_list(primitive.name, corners_of(*list, channels), list->line);
      if (list->name != "ph") continue;
      std::vector<std::vector<Corner>> holes;
      for (const Element& hole : list->all("h")) holes.push_back(corners_of(hole, channels));
      geometry_.add_face(polygon_with_holes(corners_of(list->child("p"), channels), holes,
                                            geometry_.mesh.positions, list->line),
                         list->line);
      ++count;
    }
    return count;
  }

  uint64_t add_list(const std::string& kind, std::span<const Corner> corners, Line line) {
    if (kind == "triangles" || kind == "lines") {
      const size_t size = kind == "lines" ? 2 : 3;
      if (corners.size() % size != 0) {
        throw Error(ErrorCode::kCorrupt,
                    fmt::format("a list of {} has {} corners, which is not a multiple of {}", kind,
                                corners.size(), size),
                    line);
      }
      for (size_t first = 0; first < corners.size(); first += size) {
        geometry_.add_face(corners.subspan(first, size));
      }
      return corners.size() / size;
    }
    if (kind == "polygons") {
      geometry_.add_face(corners, line);
    } else if (kind == "linestrips") {
      for (const Corner& corner : corners) geometry_.mark_used(corner.position);
      ++geometry_.mesh.info.lines;
    } else {
      add_strip_or_fan(kind == "tristrips", corners);
    }
    return 1;
  }

  void add_strip_or_fan(bool is_strip, std::span<const Corner> corners) {
    std::vector<uint32_t> order(corners.size());
    std::iota(order.begin(), order.end(), 0);
    for (size_t step = 0; step + 2 < corners.size(); ++step) {
      const auto [a, b, c] =
          is_strip ? strip_triangle(order.data(), step) : Triangle{0, order[step + 1], order[step + 2]};
      geometry_.add_face(std::array{corners[a], corners[b], corners[c]});
    }
  }

  const Document& document_;
  GeometryReader& sources_;
  const Element& element_;
  bool keep_colours_;
  scene::Geometry geometry_;
  std::map<std::pair<const Rows*, const void*>, size_t> bases_;  // By the array that they were added to.
};

const Element& accessor_of(const Element& source) {
  return source.child("technique_common").child("accessor");
}

}  // namespace

// A <param> without a name is passed over. The array's length counts for more than what the accessor says of
// it.
Rows::Rows(const Document& document, const Element& source, const HostBuffer<double>& numbers)
    : numbers_(numbers), offset_(document.whole_attribute(accessor_of(source), "offset", 0)) {
  size_t parameters = 0;
  for (const Element& parameter : accessor_of(source).all("param")) {
    if (!parameter["name"].empty()) columns_.push_back(parameters);
    ++parameters;
  }
  stride_ = greater<size_t>(
      document.whole_attribute(accessor_of(source), "stride", parameters == 0 ? 3 : parameters), 1);
  std::erase_if(columns_, [&](size_t column) { return column >= stride_; });
  // One parameter may also stand for a whole vector or matrix.
  constexpr size_t kMaxColumns = 16;
  if (parameters <= 1 || columns_.empty()) {
    columns_.resize(lesser(stride_, kMaxColumns));
    std::iota(columns_.begin(), columns_.end(), 0);
  }
  if (numbers.size() > offset_ + columns_.back()) {
    size_ = (numbers.size() - offset_ - columns_.back() - 1) / stride_ + 1;
  }
}

const Rows& GeometryReader::rows_of(const Element& source) {
  if (const auto known = rows_.find(&source); known != rows_.end()) return known->second;
  const Element* array = &source.child("float_array");
  if (!array->exists()) array = &source.child("int_array");
  if (!array->exists()) array = &document_.target("float_array", accessor_of(source), "source");
  const auto [entry, is_new] = arrays_.try_emplace(array);
  if (is_new) entry->second = document_.numbers(*array);
  return rows_.try_emplace(&source, document_, source, entry->second).first->second;
}

scene::Geometry GeometryReader::read(const Element& mesh, const std::function<void(HostMesh&)>& deform) {
  scene::Geometry geometry = MeshReader(document_, *this, mesh, keep_colours_).read();
  // Many small meshes may each name one large source.
  rows_copied_ += geometry.mesh.positions.size() + geometry.mesh.normals.values.size() +
                  geometry.mesh.texcoords.values.size();
  check_limit(rows_copied_, limits::kInstancedElements, "instanced vertices", mesh.line);
  if (deform) deform(geometry.mesh);
  if (!keeps_unused_) geometry.drop_unused_vertices();
  return geometry;
}

}  // namespace meshgauge::collada
