#include "cli/page/mesh_looks.h"

#include "algorithms/render/fragments.h"
#include "cli/page/page_file.h"
#include "core/cpu/executor.h"
#include "io/bytes/piece_writer.h"

namespace meshgauge::cli {
namespace {

// A material's colour and its cut-out share one image on the page, which is laid on as this one is.
const TextureView& leading_texture(const MaterialView& material) {
  return material.base.exists() ? material.base : material.opacity;
}

Json image_json(const MaterialView& material, double shrinking, const ColourView& colours) {
  const auto shrunk = [&](uint32_t side) { return greater(static_cast<uint32_t>(side * shrinking), 1U); };
  const uint32_t width = shrunk(leading_texture(material).width);
  const uint32_t height = shrunk(leading_texture(material).height);
  const auto texel_of = [&](TextureView view, Vec2 place) {
    std::tie(view.to_x, view.to_y) = std::pair(Vec3{1, 0, 0}, Vec3{0, 1, 0});
    return view.exists() ? view.at(place, 1.0 / width / height, colours.texels, colours.gamma)
                         : LinearTexel();
  };
  std::string bytes;
  for (uint32_t y = 0; y < height; ++y) {
    for (uint32_t x = 0; x < width; ++x) {
      const Vec2 place{(x + 0.5) / width, (y + 0.5) / height};
      const Vec3 light = texel_of(material.base, place).colour;
      for (int channel = 0; channel < 3; ++channel)
        append_binary(bytes, Rgb::level(colours.gamma.encoded(light[channel])));
      append_binary(bytes, Rgb::level(colours.opacity_of(material, texel_of(material.opacity, place))));
    }
  }
  return {{"width", width}, {"height", height}, {"texels", base64_of(bytes)}};
}

// Shrinks the images alike, so that together they have no more pixels than a page should carry.
void add_materials(const ColourView& colours, Json& looks) {
  constexpr double kMaxPixels = 640 * 640;
  const std::span materials(colours.materials, colours.last_material + 1);
  const auto key_of = [](const MaterialView& own) {
    return std::tuple(own.base.exists(), own.base.first_texel, own.opacity.exists(), own.opacity.first_texel);
  };
  std::map<decltype(key_of({})), const MaterialView*> distinct;
  double pixels = 0;
  for (const MaterialView& material : materials) {
    const TextureView& texture = leading_texture(material);
    if (texture.exists() && distinct.try_emplace(key_of(material), &material).second)
      pixels += 1.0 * texture.width * texture.height;
  }
  std::map<const MaterialView*, size_t> numbers;
  looks["images"] = Json::array();
  for (const auto& [key, material] : distinct) {
    numbers[material] = looks["images"].size();
    looks["images"].push_back(image_json(*material, lesser(sqrt(kMaxPixels / pixels), 1.0), colours));
  }
  for (const MaterialView& material : materials) {
    const TextureView& texture = leading_texture(material);
    looks["materials"].push_back(
        {{"image", texture.exists() ? Json(numbers.at(distinct.at(key_of(material)))) : Json()},
         {"wraps", {texture.wrap_x, texture.wrap_y}},
         {"isPixelated", texture.is_pixelated},
         {"cutoff", material.opacity.exists() ? material.alpha_cutoff : 0},
         {"isDoubleSided", material.is_double_sided}});
  }
}

}  // namespace

Json looks_json(const HostMesh& mesh, const Axes& axes) {
  Workers workers;
  cpu::Executor executor(workers);
  const SurfaceColours built(executor, mesh, mesh.triangles.data(), TextureUse::kPictures);
  const ColourView& colours = built.view();
  const auto normals = mesh.info.asset ? CornerValues<Vec3>::of(mesh.normals) : CornerValues<Vec3>();
  const bool has_double_sided = std::ranges::any_of(mesh.info.shown_materials(), &Material::is_double_sided);
  if (mesh.triangles.empty() ||
      (!colours.has_colours && !colours.has_cutouts && !has_double_sided && normals.indices == nullptr))
    return nullptr;

  Json looks;
  add_materials(colours, looks);
  std::map<std::string, std::string> arrays;
  for (size_t triangle = 0; triangle < mesh.triangles.size(); ++triangle) {
    const MaterialView& material = colours.material_of(triangle);
    const TextureView& texture = leading_texture(material);
    append_binary(arrays["materialNumbers"], static_cast<uint32_t>(&material - colours.materials));
    for (uint32_t side = 0; side < 3; ++side) {
      const Vec3 weights{side == 0 ? 1.0 : 0.0, side == 1 ? 1.0 : 0.0, side == 2 ? 1.0 : 0.0};
      if (colours.has_colours)
        append_binary(arrays["colours"], Rgb::of(colours.untextured(triangle, weights, material)));
      if (normals.indices != nullptr) {
        const Vec3 normal =
            axes(smooth_normal(normals, triangle, weights, facet_of(view_of(mesh), triangle).normal()));
        append_binary(arrays["normals"], Rgb::of((normal + Vec3{1, 1, 1}) / 2));
      }
      if (looks["images"].empty()) continue;
      const Vec2 place = colours.is_mapped(texture, triangle)
                             ? texture.place_of(colours.texcoords[texture.uv_set].at(triangle, side))
                             : Vec2{NAN, NAN};
      append_binary(arrays["places"], std::array{static_cast<float>(place.x), static_cast<float>(place.y)});
    }
  }
  for (const auto& [name, bytes] : arrays) looks[name] = base64_of(bytes);
  return looks;
}

}  // namespace meshgauge::cli
