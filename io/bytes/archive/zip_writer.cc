#include "io/bytes/archive/zip_writer.h"

#include <isa-l/igzip_lib.h>

#include <memory>
#include <vector>

#include "core/error.h"
#include "core/geometry/host_device.h"
#include "core/host_buffer.h"

namespace meshgauge {
namespace {

// Each block is deflated by itself and ends on a whole byte, so the results only need joining.
void deflate_block(std::string_view text, bool is_last, std::string& packed) {
  const auto stream = std::make_unique_for_overwrite<isal_zstream>();
  HostBuffer<uint8_t> scratch(ISAL_DEF_LVL1_DEFAULT);
  packed.resize(text.size() + text.size() / 8 + 1024);
  isal_deflate_stateless_init(stream.get());
  stream->level = 1;
  stream->level_buf = scratch.data();
  stream->level_buf_size = scratch.size();
  stream->flush = FULL_FLUSH;
  stream->end_of_stream = is_last ? 1 : 0;
  stream->next_in = reinterpret_cast<uint8_t*>(const_cast<char*>(text.data()));
  stream->avail_in = text.size();
  stream->next_out = reinterpret_cast<uint8_t*>(packed.data());
  stream->avail_out = packed.size();
  if (isal_deflate_stateless(stream.get()) != COMP_OK) throw Error(ErrorCode::kInternal, "deflating failed");
  packed.resize(packed.size() - stream->avail_out);
}

// The blocks have a fixed size, so the bytes don't depend on the threads.
class Deflater {
 public:
  explicit Deflater(unsigned threads) : workers_(threads) {}

  void add(std::string_view text) {
    waiting_ += text;
    if (waiting_.size() > 4 * kBlockBytes * workers_.size())
      deflate((waiting_.size() - 1) / kBlockBytes, false);
  }

  void finish() { deflate(greater<size_t>(divide_up(waiting_.size(), kBlockBytes), 1), true); }

  std::string packed;

 private:
  static constexpr size_t kBlockBytes = size_t{256} << 10;

  void deflate(size_t count, bool is_end) {
    blocks_.resize(count);
    workers_.run(count, [&](size_t block, unsigned /*worker*/) {
      deflate_block(std::string_view(waiting_).substr(block * kBlockBytes, kBlockBytes),
                    is_end && block + 1 == count, blocks_[block]);
    });
    for (const std::string& block : blocks_) packed += block;
    waiting_.erase(0, count * kBlockBytes);
  }

  Workers workers_;
  std::string waiting_;
  std::vector<std::string> blocks_;
};

}  // namespace

// The packed bytes are held until their size is known, since not every reader takes sizes after the data.
void ZipWriter::add(std::string_view name, const std::function<void(PieceWriter&)>& fill) {
  ZipRecord record{.name = std::string(name), .is_deflated = true, .offset = offset_};
  Deflater content(out_.threads());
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
