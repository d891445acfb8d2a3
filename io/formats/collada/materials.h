#pragma once

#include <set>

#include "io/formats/collada/document.h"
#include "io/images/image_library.h"
#include "io/side_files.h"

namespace meshgauge::collada {

// Names the materials that instances bind, and adds what their effects say to `info`.
class Materials {
 public:
  Materials(const Document& document, const Input& input, const ReadOptions& options, MeshInfo& info);

  // Their names, by symbol.
  std::map<std::string, std::string> bound_by(const Element& instance);

 private:
  const std::string& add(const Element& material);
  void describe(const Element& material, const std::string& name);
  void describe_shader(const Element& effect, const Element& shader, Material& material);
  void add_map(MapKind kind, const Element& effect, const Element& texture, Material& material);
  double opacity_of(const Element& shader) const;

  const Document& document_;
  bool reads_all_;
  ImageLibrary images_;
  bool inverts_transparency_;
  MeshInfo& info_;
  std::map<const Element*, std::string> names_;
  std::set<std::string> taken_names_;
};

// Those that the file doesn't embed.
void note_images(const Document& document, SideFiles side_files);

}  // namespace meshgauge::collada
