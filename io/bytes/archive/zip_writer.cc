#include "io/bytes/archive/zip_writer.h"

#include <isa-l/igzip_lib.h>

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
    stream_->next_in = reinterpret_cast<uint8_t*>(const_cast<char*>(text.data()));
    stream_->avail_in = text.size();
    while (stream_->avail_in > 0) step();
  }

  void finish() {
    stream_->end_of_stream = 1;
    while (stream_->internal_state.state != ZSTATE_END) step();
  }

  std::string packed;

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

}  // namespace

// The packed bytes are held until their size is known, since not every reader takes sizes after the data.
void ZipWriter::add(std::string_view name, const std::function<void(PieceWriter&)>& fill) {
  ZipRecord record{.name = std::string(name), .is_deflated = true, .offset = offset_};
  Deflater content;
  const auto take = [&](std::string_view text) {
    check_limit(record.bytes += text.size(), UINT32_MAX - 1, "bytes as a part of a 3MF");
    record.add_to_crc(text);
    content.add(text);
  };
  PieceWriter member(take, out_.threads());
  fill(member);
  content.finish();

  record.packed_bytes = content.packed.size();
  out_.write(record.header());
  out_.write(content.packed);
  offset_ += record.header().size() + record.packed_bytes;
  members_.push_back(std::move(record));
}

void ZipWriter::finish() { out_.write(zip_ending(members_, offset_)); }

}  // namespace meshgauge
