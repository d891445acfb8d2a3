#include "report/baseline.h"

#include <algorithm>
#include <filesystem>

#include "io/text.h"
#include "report/compare.h"
#include "report/saved_reports.h"

namespace meshgauge {
namespace {

Json with_fields_of(const Json& model, const Json& value) {
  if (!model.is_object() || !value.is_object()) return value;
  Json kept = Json::object();
  for (const auto& [key, member] : model.items()) {
    if (value.contains(key)) kept[key] = with_fields_of(member, value[key]);
  }
  return kept;
}

}  // namespace

std::string normal_path(const std::string& path) { return std::filesystem::path(path).lexically_normal(); }

Baseline::Baseline(const std::string& path, bool may_be_missing, const Notify& notify) {
  std::error_code ignored;
  if (may_be_missing && !std::filesystem::exists(path, ignored)) return;
  read_saved_reports(path, false, notify, [&](const SavedReport& saved) {
    const Json& record = saved.record;
    for (const auto& [section, value] : record.items()) {
      if (is_compared(section) && section != "error") note_fields(value, section);
      if (section_number(section)) fields_.insert(section);
    }
    if (const auto kind = enumerator_named<PartKind>(kPartKindNames, record.value("parts_by", ""))) {
      parts_ = kind;
    }

    const std::string mesh = path_from_json(record["file"]);
    const auto [entry, is_new] =
        entries_.try_emplace(normal_path(mesh), Entry{mesh, saved.text, entries_.size()});
    if (!is_new && compare_reports(Json::parse(entry->second.text), record, {0, 0}).list.size() +
                           compare_reports(record, Json::parse(entry->second.text), {0, 0}).list.size() >
                       0) {
      throw Error(ErrorCode::kUsage, "there are two different entries for " + quote(mesh));
    }
    ends_lines_with_crlf_ = ends_lines_with_crlf_ || saved.before.find('\r') != std::string::npos ||
                            saved.text.find('\r') != std::string::npos;
    if (entries_.size() > 1) return;
    is_array_ = saved.before.find('[') != std::string::npos;
    margin_ = saved.before.substr(saved.before.find_last_not_of(" \t") + 1);
    if (const size_t second_line = saved.text.find('\n') + 1; second_line != 0) {
      const std::string blanks =
          saved.text.substr(second_line, saved.text.find_first_not_of(" \t", second_line) - second_line);
      indent_ = blanks.substr(std::min(margin_.size(), blanks.size()));
    }
  });
}

void Baseline::note_fields(const Json& value, const std::string& name) {
  if (fields_.insert(name).second) field_named(name);
  if (!value.is_object()) return;
  for (const auto& [key, member] : value.items()) {
    note_fields(member, std::string(name).append(".").append(key));
  }
}

void Baseline::request_fields(Request& request) const {
  for (const std::string& name : fields_) field_named(name).add_to(request);
  if (!request.parts) request.parts = parts_;
}

std::optional<Json> Baseline::find(const std::string& mesh) const {
  const auto entry = entries_.find(normal_path(mesh));
  if (entry == entries_.end()) return std::nullopt;
  return std::make_optional<Json>(Json::parse(entry->second.text));
}

std::vector<std::string> Baseline::meshes() const {
  std::vector<std::string> all;
  all.reserve(entries_.size());
  for (const auto& [key, entry] : entries_) all.push_back(entry.mesh);
  return all;
}

std::string Baseline::entry_text(const std::string& mesh, Json report) const {
  report.erase("run");
  if (const auto old = find(mesh);
      old && !old->contains("error") &&
      std::ranges::any_of(old->items(), [](const auto& item) { return is_compared(item.key()); })) {
    report["file"]["path"] = (*old)["file"]["path"];
    report = with_fields_of(*old, report);
  }
  std::string text;
  for (const char letter :
       indent_.empty() ? report.dump() : report.dump(static_cast<int>(indent_.size()), indent_[0])) {
    if (letter == '\n' && ends_lines_with_crlf_) text += '\r';
    text += letter;
    if (letter == '\n') text += margin_;
  }
  return text;
}

void Baseline::replace(const std::string& mesh, std::string text) {
  if (text.empty()) {
    entries_.erase(normal_path(mesh));
  } else {
    entries_.try_emplace(normal_path(mesh), Entry{mesh, "", SIZE_MAX}).first->second.text = std::move(text);
  }
}

std::string Baseline::text() const {
  // A new entry follows the old one that precedes it by path.
  std::vector<std::pair<size_t, const Entry*>> order;
  size_t place = 0;
  for (const auto& [key, entry] : entries_) {
    if (entry.place != SIZE_MAX) place = entry.place + 1;
    order.emplace_back(place, &entry);
  }
  std::ranges::stable_sort(order, {}, [](const auto& each) { return each.first; });
  const std::string line_end = ends_lines_with_crlf_ ? "\r\n" : "\n";
  std::string text = is_array_ ? "[" + line_end : "";
  for (const auto& [unused, entry] : order) {
    text.append(margin_)
        .append(entry->text)
        .append(is_array_ && entry != order.back().second ? "," : "")
        .append(line_end);
  }
  return is_array_ ? text + "]" + line_end : text;
}

}  // namespace meshgauge
