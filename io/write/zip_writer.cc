#include "io/write/zip_writer.h"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

#include <array>
#include <memory>
#include <vector>

#include "core/error.h"

namespace meshgauge {
namespace {

class Deflater {
 public:
  Deflater() {
    isal_deflate_init(stream_.get());
    stream_->level = 1;
    stream_->level_buf = scratch_.data();
    stream_->level_buf_size = scratch_.size();
  }

  void add(std::string_view text) {
    if (text.empty()) return;
    check_limit(bytes += text.size(), UINT32_MAX - 1, "bytes as a part of a 3MF");
    crc = crc32_gzip_refl(crc, reinterpret_cast<const uint8_t*>(text.data()), text.size());
    stream_->next_in = reinterpret_cast<uint8_t*>(const_cast<char*>(text.data()));
    stream_->avail_in = text.size();
    while (stream_->avail_in > 0) step();
  }

  void finish() {
    stream_->end_of_stream = 1;
    while (stream_->internal_state.state != ZSTATE_END) step();
  }

  std::string packed;
  uint64_t bytes = 0;
  uint32_t crc = 0;

 private:
  void step() {
    stream_->next_out = piece_.data();
    stream_->avail_out = piece_.size();
    if (isal_deflate(stream_.get()) != COMP_OK) throw Error(ErrorCode::kInternal, "deflating failed");
    packed.append(reinterpret_cast<const char*>(piece_.data()), piece_.size() - stream_->avail_out);
  }

  std::unique_ptr<isal_zstream> stream_ = std::make_unique<isal_zstream>();
  std::vector<uint8_t> scratch_ = std::vector<uint8_t>(ISAL_DEF_LVL1_DEFAULT);
  std::vector<uint8_t> piece_ = std::vector<uint8_t>(size_t{256} << 10);
};

constexpr uint16_t kVersionWithDeflate = 20;

// What a member's own header and its entry in the directory have in common.
std::string description_of(std::string_view name, const Deflater& content) {
  constexpr uint16_t kDeflated = 8;
  constexpr uint16_t kFirstDay = 0x21;  // 1 January 1980.
  std::string bytes;
  append_binary(bytes, std::to_array<uint16_t>({kVersionWithDeflate, 0, kDeflated, 0, kFirstDay}));
  append_binary(bytes, std::array{content.crc, static_cast<uint32_t>(content.packed.size()),
                                  static_cast<uint32_t>(content.bytes)});
  append_binary(bytes, std::to_array<uint16_t>({static_cast<uint16_t>(name.size()), 0}));
  return bytes;
}

}  // namespace

// The packed bytes are held until their size is known, since not every reader takes sizes after the data.
void ZipWriter::add(std::string_view name, const std::function<void(PieceWriter&)>& fill) {
  Deflater content;
  PieceWriter member([&](std::string_view text) { content.add(text); }, out_.threads());
  fill(member);
  content.finish();

  const std::string description = description_of(name, content);
  const std::string header = ("PK\3\4" + description).append(name);
  out_.write(header);
  out_.write(content.packed);

  constexpr size_t kCommentDiskAndAttributeBytes = 10;
  append_binary(directory_ += "PK\1\2", kVersionWithDeflate);
  directory_.append(description).append(kCommentDiskAndAttributeBytes, '\0');
  append_binary(directory_, static_cast<uint32_t>(offset_));
  directory_ += name;
  offset_ += header.size() + content.packed.size();
  ++members_;
}

void ZipWriter::finish() {
  std::string end = "PK\5\6";
  append_binary(end, std::to_array<uint16_t>({0, 0, members_, members_}));
  append_binary(end, std::array{static_cast<uint32_t>(directory_.size()), static_cast<uint32_t>(offset_)});
  append_binary(end, uint16_t{0});
  out_.write(directory_ + end);
}

}  // namespace meshgauge
