#include "mesh/material_table.h"

#include <fmt/format.h>

#include "core/error.h"
#include "core/limits.h"

namespace meshgauge {
namespace {

// Adds the coarser levels after the first. Averaging the sRGB values is close enough for a preview.
void add_mipmaps(const TextureView& view, Texel* texels) {
  uint32_t width = view.width;
  uint32_t height = view.height;
  for (uint32_t level = 1; level < view.levels; ++level) {
    Texel* const next = texels + size_t{width} * height;
    Texel* into = next;
    for (size_t y = 0; y < TextureView::halved(height); ++y) {
      const Texel* upper = texels + 2 * y * width;
      const Texel* lower = height > 1 ? upper + width : upper;
      for (size_t x = 0, step = width > 1 ? 1 : 0; x < TextureView::halved(width); ++x) {
        const auto mean = [&](uint8_t Texel::* channel) {
          return static_cast<uint8_t>((upper[2 * x].*channel + upper[2 * x + step].*channel +
                                       lower[2 * x].*channel + lower[2 * x + step].*channel + 2) /
                                      4);
        };
        *into++ = {mean(&Texel::red), mean(&Texel::green), mean(&Texel::blue), mean(&Texel::alpha)};
      }
    }
    std::tie(texels, width, height) =
        std::tuple(next, TextureView::halved(width), TextureView::halved(height));
  }
}

class ImageDecoder {
 public:
  explicit ImageDecoder(TextureUse use) : use_(use) {}

  void want(const TextureMap* map) {
    if (map == nullptr || !numbers_.try_emplace(map->image.get(), entries_.size()).second) return;
    const Image& image = *map->image;
    Entry& entry = entries_.emplace_back(&image);
    if (image.is_missing || image.bytes.empty()) {
      entry.fault = "it is missing, outside the model's folder, or no image";
    } else if (image.decode == nullptr) {
      entry.fault = fmt::format("it is {}, and only PNG and JPEG are decoded", image.format);
    } else if (image.pixels() == 0) {
      entry.fault = "its header is damaged";
    } else if (image.pixels() > limits::kDecodedPixels - pixels_) {
      entry.fault = fmt::format("the model's images are over the limit of {} pixels", limits::kDecodedPixels);
    } else {
      pixels_ += image.pixels();
      entry.view = make_room(image.width, image.height);
    }
  }

  HostBuffer<Texel> decode(Workers& workers, Warnings& warnings) {
    HostBuffer<Texel> texels(room_);
    workers.run(entries_.size(), [&](size_t number, unsigned /*worker*/) {
      auto& [image, view, fault] = entries_[number];
      if (!view.exists()) return;
      const std::span own = std::span(texels).subspan(view.first_texel, image->pixels());
      try {
        image->decode(*image, own);
        if (use_ == TextureUse::kPoints) return;
        view.has_alpha = std::ranges::any_of(own, [](Texel texel) { return texel.alpha < 255; });
        add_mipmaps(view, own.data());
      } catch (const Error& error) {
        std::tie(view, fault) = std::pair(TextureView(), error.what());
      }
    });
    for (const Entry& entry : entries_) {
      if (!entry.fault.empty()) warnings.add({"texture_left_out", "a texture was left out: " + entry.fault});
    }
    return texels;
  }

  TextureView view_of(const TextureMap* map) const {
    if (map == nullptr || map->uv_set >= kUvSets) return {};
    return with_mapping(entries_[numbers_.at(map->image.get())].view, *map);
  }

 private:
  struct Entry {
    const Image* image;
    TextureView view;
    std::string fault;
  };

  TextureView make_room(uint32_t width, uint32_t height) {
    TextureView view{room_, width, height};
    room_ += size_t{width} * height;
    for (; use_ == TextureUse::kPictures && (width > 1 || height > 1); ++view.levels) {
      width = TextureView::halved(width);
      height = TextureView::halved(height);
      room_ += size_t{width} * height;
    }
    return view;
  }

  TextureUse use_;
  std::vector<Entry> entries_;
  std::map<const Image*, size_t> numbers_;
  uint64_t pixels_ = 0;
  size_t room_ = 0;
};

const TextureMap* opacity_map_of(const Material& material, TextureUse use) {
  if (use != TextureUse::kPictures || (!material.alpha_cutoff && !material.blends_by_map)) return nullptr;
  const TextureMap* own = material.map(MapKind::kOpacity);
  return own != nullptr ? own : material.map(MapKind::kBaseColour);
}

}  // namespace

TextureView with_mapping(TextureView view, const TextureMap& map) {
  const auto& [offset, scale, rotation] = map.transform;
  const auto for_v_up = [](double by_u, double by_v, double shift) {
    return Vec3{by_u, -by_v, by_v + shift};
  };
  view.to_x = for_v_up(cos(rotation) * scale.x, sin(rotation) * scale.y, offset.x);
  view.to_y = for_v_up(-sin(rotation) * scale.x, cos(rotation) * scale.y, offset.y);
  std::tie(view.uv_set, view.wrap_x, view.wrap_y, view.is_pixelated) =
      std::tie(map.uv_set, map.wrap_u, map.wrap_v, map.is_pixelated);
  return view;
}

MaterialTable::MaterialTable(const MeshInfo& info, TextureUse use, Workers& workers) {
  const std::vector<const Material*> shown = info.shown_materials();
  ImageDecoder decoder(use);
  for (const Material* material : shown) {
    decoder.want(material->map(MapKind::kBaseColour));
    decoder.want(opacity_map_of(*material, use));
  }
  texels = decoder.decode(workers, warnings);
  for (const Material* material : shown) {
    const TextureMap* base = material->map(MapKind::kBaseColour);
    const TextureMap* opacity = opacity_map_of(*material, use);
    MaterialView view{material->colour.value_or(Rgba()), decoder.view_of(base), decoder.view_of(opacity),
                      // Pictures don't blend, so only what is nearly clear is left out.
                      material->alpha_cutoff.value_or(0.2), material->is_double_sided, material->is_unlit};
    // The colour's own image says nothing of opacity unless it has alpha.
    if (!view.opacity.has_alpha && base != nullptr && opacity != nullptr && opacity->image == base->image)
      view.opacity = {};
    materials.push_back(view);
  }
}

const GammaLevels& gamma_levels() {
  static const auto levels = [] {
    GammaLevels own{};
    for (int level = 0; level < 256; ++level) own.linear[level] = linear_from_srgb(level / 255.0);
    for (int step = 0, level = 0; step <= GammaLevels::kSteps; ++step) {
      if (level < 254 && own.linear[level + 1] * GammaLevels::kSteps <= step) ++level;
      own.level_at[step] = static_cast<uint8_t>(level);
    }
    return own;
  }();
  return levels;
}

}  // namespace meshgauge
