#include "io/images/image_library.h"

#include "core/limits.h"
#include "io/bytes/checksum.h"
#include "io/images/codecs.h"
#include "io/text.h"

namespace meshgauge {

std::shared_ptr<const Image> ImageLibrary::named(std::string_view name, const std::string& named_in) {
  std::shared_ptr<const Image>& known = by_name_[{named_in, std::string(name)}];
  if (known) return known;
  const std::optional<std::string> path = side_files_.locate_appearance(name, named_in);
  if (!path) {
    // A writer says so itself, unless it leaves the materials where they are.
    if (!keeps_bytes_)
      info_.warnings.add({"side_file_outside", describe_outside(side_files_.mesh(), "texture", name)});
    return known = std::make_shared<Image>(Image{.name = std::string(name), .is_missing = true});
  }
  return known = at(name, *path);
}

std::shared_ptr<const Image> ImageLibrary::at(std::string_view name, const std::string& path) {
  std::shared_ptr<const Image>& same = by_file_[path];
  if (!same) {
    same = read({.name = std::string(name), .path = side_files_.mesh().archive ? "" : path},
                [&] { return side_files_.open_image(path); });
  }
  return same;
}

std::shared_ptr<const Image> ImageLibrary::embedded(const std::string& name,
                                                    const std::function<Source()>& open) {
  std::shared_ptr<const Image>& known = embedded_[name];
  if (!known) known = read({.name = name, .is_embedded = true}, open);
  return known;
}

std::shared_ptr<const Image> ImageLibrary::read(Image image, const std::function<Source()>& open) {
  try {
    const Source source = open();
    image.size = source.size();
    // The header of an oversized one still counts.
    const bool fits =
        image.size <= limits::kImageBytes && bytes_read_ + image.size <= 16 * limits::kImageBytes;
    const HostBuffer<char> bytes =
        source.part(0, fits ? image.size : lesser<uint64_t>(image.size, 4096)).read_all();
    bytes_read_ += bytes.size();
    const std::string_view content(bytes.data(), bytes.size());
    recognise_image(content, image);
    image.checksum = checksum_of(content, image.size);
    if (keeps_bytes_ && fits && !image.format.empty()) image.bytes = content;
    if (image.format.empty() || !fits) {
      info_.warnings.add({"bad_texture", "texture " + quote(image.name) +
                                             (fits ? " is not an image"
                                                   : " is over the limit of 256 MiB, or of 4 GiB in all")});
    }
  } catch (const Error& error) {
    image.is_missing = true;
    info_.warnings.add(
        {"missing_texture", "texture " + quote(image.name) + " was not read: " + error.what()});
  }
  return std::make_shared<Image>(std::move(image));
}

}  // namespace meshgauge
