#include "io/write/npz_file.h"

namespace meshgauge {

size_t NpzFile::declare(std::string_view name, const NpyArray& array) {
  const std::string& head = heads_.emplace_back(array.header());
  const uint64_t bytes = head.size() + array.value_bytes();
  ZipRecord& member = members_.emplace_back(std::string(name) + ".npy", false, end_, bytes, bytes);
  member.add_to_crc(head);
  next_.push_back(end_ + member.header().size() + head.size());
  end_ = next_.back() + array.value_bytes();
  return members_.size() - 1;
}

void NpzFile::append(size_t array, std::string_view bytes) {
  members_[array].add_to_crc(bytes);
  file_.write_at(next_[array], bytes);
  next_[array] += bytes.size();
}

void NpzFile::commit() {
  for (size_t array = 0; array < members_.size(); ++array) {
    file_.write_at(members_[array].offset, members_[array].header() + heads_[array]);
  }
  file_.write_at(end_, zip_ending(members_, end_));
  file_.commit();
}

}  // namespace meshgauge
