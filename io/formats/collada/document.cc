#include "io/formats/collada/document.h"

#include <fmt/format.h>

#include "io/bytes/encoding.h"
#include "io/scalar.h"
#include "io/scene/scene.h"
#include "io/text.h"
#include "io/xml/number_list.h"

namespace meshgauge::collada {
namespace {

std::unique_ptr<xml::Tree> parse(const Source& source, const char* encoding) {
  auto tree = std::make_unique<xml::Tree>();
  tree->read(*stream_of(source), encoding);
  return tree;
}

// Exporters declare UTF-8 and then write a path in their system's code page. Latin-1 loses no byte of any.
std::unique_ptr<xml::Tree> parse(Source source) {
  drop_trailing_padding(source);
  try {
    return parse(source, "UTF-8");
  } catch (const Error& error) {
    if (error.code() != ErrorCode::kSyntax) throw;
    return parse(source, "ISO-8859-1");
  }
}

}  // namespace

Document::Document(const Source& source, Warnings& warnings) : tree_(parse(source)), warnings_(warnings) {
  if (root().name != "COLLADA") {
    throw Error(ErrorCode::kNotAMesh,
                "the file is XML, but " + quote(root().name) + " stands where it needs 'COLLADA'",
                root().line);
  }
  for (const Element& parent : elements()) {
    for (const Element* element : parent.children) {
      const std::string_view id = (*element)["id"];
      if (id.empty()) continue;
      const bool is_first = by_id_.try_emplace({element->name, id, nullptr}, element).second;
      if (!is_first && element->name == "geometry") {
        warnings.add({"duplicate_id",
                      "two geometries have the id " + quote(id) + ", and the first was taken for both",
                      element->line});
      }
      by_id_.try_emplace({element->name, id, &parent}, element);
    }
  }
}

const Element* Document::find(std::string_view kind, std::string_view url, const Element* near) const {
  if (url.starts_with('#')) url.remove_prefix(1);
  const std::string unescaped = without_percent_escapes(url);
  for (const Element* parent : {near, static_cast<const Element*>(nullptr)}) {
    for (const std::string_view id : {url, std::string_view(unescaped)}) {
      if (const auto found = by_id_.find({kind, id, parent}); found != by_id_.end()) return found->second;
    }
  }
  return nullptr;
}

const Element& Document::target(std::string_view kind, const Element& from, std::string_view attribute,
                                const Element* near) const {
  const std::string_view url = from[attribute];
  if (const Element* found = find(kind, url, near)) return *found;
  if (!url.starts_with('#') && url.find('#') != std::string_view::npos) {
    throw Error(ErrorCode::kUnsupported,
                fmt::format("the {} {} lies in another file, which is not followed", kind, quote(url)),
                from.line);
  }
  throw Error(ErrorCode::kBadIndex, fmt::format("the file holds no {} {}", kind, quote(url)), from.line);
}

HostBuffer<double> Document::numbers(const Element& element) const {
  return xml::read_number_list(element.text, element.text_line, warnings_);
}

HostBuffer<double> Document::numbers(const Element& element, size_t count) const {
  HostBuffer<double> found = numbers(element);
  if (found.size() != count) {
    throw Error(ErrorCode::kBadNumber,
                fmt::format("a <{}> has {} numbers, not {}", element.name, found.size(), count),
                element.line);
  }
  if (!std::ranges::all_of(found, [](double value) { return is_finite(value); })) {
    throw Error(ErrorCode::kBadNumber,
                fmt::format("a <{}> has a number that is NaN or infinite", element.name), element.line);
  }
  return found;
}

uint64_t Document::whole_attribute(const Element& element, std::string_view name, uint64_t otherwise) const {
  const HostBuffer<double> found = xml::read_number_list(element[name], element.line, warnings_);
  if (found.empty()) return otherwise;
  if (found.size() == 1 && as_index(found[0], kNone) != kNone) return as_index(found[0], kNone);
  throw Error(ErrorCode::kBadNumber,
              fmt::format("{} can't be the {} of a <{}>", quote(element[name]), name, element.name),
              element.line);
}

std::string name_of(const Element& element, std::string_view otherwise) {
  if (!element["name"].empty()) return scene::as_label(element["name"]);
  return scene::as_label(element["id"].empty() ? otherwise : element["id"]);
}

}  // namespace meshgauge::collada
