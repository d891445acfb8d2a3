#include "io/bytes/archive/tar.h"

#include <archive.h>
#include <archive_entry.h>

#include <charconv>
#include <clocale>
#include <numeric>
#include <utility>

#include "core/limits.h"
#include "io/bytes/compression.h"
#include "io/format.h"
#include "io/other_formats.h"
#include "io/text.h"

namespace meshgauge {
namespace {

// libarchive converts and normalises a pax name to suit the locale, which a host program such as Python sets.
// In the C locale it keeps the stored bytes. This affects only the thread that holds it.
class InCLocale {
 public:
  InCLocale() : earlier_(uselocale(c_locale())) {}
  InCLocale(const InCLocale&) = delete;
  InCLocale& operator=(const InCLocale&) = delete;
  ~InCLocale() { uselocale(earlier_); }

 private:
  static locale_t c_locale() {
    static auto* const locale = newlocale(LC_ALL_MASK, "C", nullptr);
    return locale;
  }

  locale_t earlier_;
};

// A name that isn't ASCII earns a warning.
bool is_usable(int status) { return status == ARCHIVE_OK || status == ARCHIVE_WARN; }

std::string_view text_or_empty(const char* text) { return text == nullptr ? "" : text; }

Error truncated() { return {ErrorCode::kTruncated, "the tar archive is truncated"}; }

uint64_t cost_of_holding(const Source& content) { return content.size() + kTarBlockBytes; }

}  // namespace

// Old tars have no mark, but every header has a checksum.
bool starts_like_tar(std::string_view head) {
  constexpr size_t kSumOffset = 148;
  constexpr size_t kSumBytes = 8;
  if (head.size() < kTarBlockBytes) return false;
  const std::string_view digits = trimmed(head.substr(kSumOffset, kSumBytes));
  uint32_t stated = 0;
  std::from_chars(digits.begin(), digits.end(), stated, 8);
  std::string header(head.substr(0, kTarBlockBytes));
  header.replace(kSumOffset, kSumBytes, kSumBytes, ' ');
  const auto add = [](uint32_t sum, char byte) { return sum + static_cast<uint8_t>(byte); };
  return header.find('\0') != std::string::npos &&
         std::accumulate(header.begin(), header.end(), 0U, add) == stated;
}

bool holds_tar(Stream& stream) {
  // bzip2 gives nothing before it has a whole block.
  constexpr size_t kLargestBlock = size_t{1} << 20;
  const std::optional<Compression> compression = compression_of(stream.peek(kCompressionMarkBytes));
  if (!compression) return starts_like_tar(stream.peek(kTarBlockBytes));
  const Source start(HostBuffer<char>(std::span(stream.peek(kLargestBlock))));
  try {
    std::array<char, kTarBlockBytes> header{};
    return starts_like_tar({header.data(), decompressing(*compression, stream_of(start))->read(header)});
  } catch (const Error&) {
    return false;  // The header of a binary STL may look like anything.
  }
}

// An exception must not pass through the library.
template <class Work>
int64_t TarWalk::guarded(const Work& work) noexcept {
  try {
    return static_cast<int64_t>(work());
  } catch (...) {
    failure_ = std::current_exception();
    return ARCHIVE_FATAL;
  }
}

TarWalk::TarWalk(std::shared_ptr<Stream> stream)
    : stream_(std::move(stream)), reader_(archive_read_new(), archive_read_free) {
  if (!reader_) throw std::bad_alloc();
  const auto read = [](archive* /*reader*/, void* self, const void** bytes) -> la_ssize_t {
    auto& walk = *static_cast<TarWalk*>(self);
    return walk.guarded([&] {
      const std::string_view next = walk.stream_->peek(1);
      walk.stream_->consume(next.size());
      *bytes = next.data();
      return next.size();
    });
  };
  const auto skip = [](archive* /*reader*/, void* self, la_int64_t count) -> la_int64_t {
    return static_cast<la_int64_t>(static_cast<TarWalk*>(self)->stream_->skip(count));
  };
  const InCLocale same_names_everywhere;
  archive_read_support_format_tar(reader_.get());
  archive_read_set_format_option(reader_.get(), "tar", "read_concatenated_archives", "1");
  if (archive_read_open2(reader_.get(), this, nullptr, read, skip, nullptr) != ARCHIVE_OK) fail();
}

void TarWalk::fail() const {
  if (failure_) std::rethrow_exception(failure_);
  const std::string why = lower_case(text_or_empty(archive_error_string(reader_.get())));
  if (why.find("truncated") != std::string::npos) throw truncated();
  throw Error(ErrorCode::kCorrupt, "the tar archive is damaged: " + printable(why));
}

std::optional<TarWalk::Entry> TarWalk::next() {
  const InCLocale same_names_everywhere;
  archive_entry* header = nullptr;
  for (int status = 0; (status = archive_read_next_header(reader_.get(), &header)) != ARCHIVE_EOF;) {
    if (!is_usable(status)) fail();
    Entry entry{member_name(text_or_empty(archive_entry_pathname(header)))};
    if (const char* same = archive_entry_hardlink(header)) {
      entry.link = member_name(same);
    } else if (const char* target = archive_entry_symlink(header)) {
      entry.link = link_target(entry.name, target);
    } else if (archive_entry_filetype(header) == AE_IFREG) {
      entry.bytes = archive_entry_size(header);
      if (archive_entry_sparse_count(header) == 0) entry.offset = archive_filter_bytes(reader_.get(), 0);
      if (entry.offset) stream_->foresee(*entry.offset + entry.bytes);
    } else {
      continue;
    }
    if (!entry.name.empty()) return entry;
  }
  // A whole tar ends in blocks of zeros.
  if (std::cmp_equal(archive_read_header_position(reader_.get()), stream_->position())) throw truncated();
  return std::nullopt;
}

Source TarWalk::read(const Entry& entry) {
  check_stream_size(entry.bytes);
  // The holes of a sparse file would fill memory from nothing.
  if (!entry.offset) check_limit(entry.bytes, limits::kFreeExpansionBytes, "bytes of a sparse file");
  HostBuffer<char> bytes(entry.bytes);
  for (size_t filled = 0; filled < bytes.size();) {
    const la_ssize_t count = archive_read_data(reader_.get(), bytes.data() + filled, bytes.size() - filled);
    if (count <= 0) fail();
    filled += count;
  }
  return Source(std::move(bytes));
}

bool HeldSideFiles::may_be_wanted(const TarWalk::Entry& entry) {
  constexpr std::string_view kNeverOpened = ".exr .hdr .psd .mp4 .pdf ";
  return entry.link.empty() && entry.bytes < limits::kHeldTarBytes && format_of_name(entry.name) == nullptr &&
         other_format_of_name(entry.name) == nullptr && !has_extension(plain_name(entry.name), kNeverOpened);
}

bool HeldSideFiles::is_image(const TarWalk::Entry& entry) {
  return has_extension(plain_name(entry.name),
                       ".png .jpg .jpeg .webp .avif .tga .tif .tiff .dds .ktx2 .bmp .gif ");
}

void HeldSideFiles::add(const std::string& name, const Source& content, bool is_image) {
  auto& [order, bytes] = is_image ? images_ : others_;
  const auto [entry, is_new] = files_.try_emplace(name, content);
  if (is_new) order.push_back(name);
  if (!is_new) bytes -= cost_of_holding(std::exchange(entry->second, content));
  bytes += cost_of_holding(content);
  for (; bytes > limits::kHeldTarBytes && order.size() > 1; order.pop_front()) {
    bytes -= cost_of_holding(files_.extract(order.front()).mapped());
  }
}

std::optional<Source> HeldSideFiles::find(const std::string& name) const {
  const auto found = files_.find(name);
  return found == files_.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace meshgauge
