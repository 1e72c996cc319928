#include "client/input/source.h"

#include <fcntl.h>
#include <iconv.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstring>

#include "client/failure.h"
#include "proto/descriptor.h"

namespace puzzle::cli {

struct Source::File {
  bool Wait(int milliseconds) {
    return TEMP_FAILURE_RETRY(poll(watched.data(), watched.size(), milliseconds)) != 0;
  }

  // Reads more, and takes the whole characters from `bytes`. UTF-16 is known by its first byte.
  std::string Read() {
    std::array<char, 1 << 16> buffer;
    const bool is_closed = Wait(-1) && watched[1].revents != 0;
    const ssize_t count = is_closed ? 0 : read(*descriptor, buffer.data(), buffer.size());
    has_ended = Check(count, "read the input") == 0;
    bytes.append(buffer.data(), count);
    if (bytes_read == 0 && (bytes[0] | 1) == '\xFF') utf16.reset(iconv_open("UTF-8", "UTF-16"));
    bytes_read += count;
    if (!utf16) return std::exchange(bytes, {});
    std::string text(2 * bytes.size(), '\0');
    std::array ends = {bytes.data(), text.data()};
    std::array left = {bytes.size(), text.size()};
    iconv(utf16.get(), ends.data(), left.data(), &ends[1], &left[1]);
    bytes.erase(0, bytes.size() - left[0]);
    return text.erase(text.size() - left[1]);
  }

  Descriptor descriptor;
  Descriptor closed{Check(eventfd(0, EFD_CLOEXEC), "make an event")};
  std::array<pollfd, 2> watched = {{{*descriptor, POLLIN}, {*closed, POLLIN}}};
  struct stat status = {};
  std::unique_ptr<void, int (*)(iconv_t)> utf16{nullptr, iconv_close};
  std::string bytes;  // Read, but not yet decoded.
  double bytes_read = 0;
  bool has_ended = false;
};

Source::Source(const std::string& argument, bool may_be_file) {
  if (!may_be_file || !NamesFile(argument)) {
    Append(argument);
    return;
  }
  Descriptor file(argument == "-" ? dup(STDIN_FILENO) : open(argument.c_str(), O_RDONLY));
  if (*file < 0) throw UsageError("cannot read " + Quote(argument) + ": " + std::strerror(errno));
  file_ = std::make_shared<File>(File{std::move(file)});
  fstat(*file_->descriptor, &file_->status);
  if (S_ISDIR(file_->status.st_mode)) throw UsageError(Quote(argument) + " is a folder");
}

bool Source::ReadUpTo(size_t offset) {
  constexpr size_t kMaxLookahead = 64 << 20;  // Enough for the most moves, as tile numbers.
  constexpr size_t kLongestCharacter = 4;
  text_.erase(0, std::exchange(position_, 0));
  // A byte order mark is dropped once it is whole, so its first bytes must not be handed out.
  while (file_ && (offset >= text_.size() || text_.back() == '\xEF' || text_.back() == '\xBB')) {
    if (text_.size() > kMaxLookahead) throw UsageError("a record may have at most 64 MiB");
    if (file_->bytes.size() >= (file_->has_ended ? 1 : kLongestCharacter)) {
      throw UsageError("the input is not UTF-8 text, nor whole UTF-16; save it again as UTF-8");
    }
    if (file_->has_ended) break;
    if (!file_->Wait(0)) before_waiting();
    Append(file_->Read());
  }
  return offset < text_.size();
}

void Source::Append(std::string_view text) {
  for (const char c : text) {
    if (!std::exchange(after_return_, c == '\r') || c != '\n') text_ += c == '\r' ? '\n' : c;
    if (c == '\xBF' && text_.ends_with("\uFEFF")) text_.erase(text_.size() - 3);
  }
}

std::string_view Source::Line(size_t offset, size_t most) {
  size_t end = offset;
  while (end - offset < most && At(end) != '\n') ++end;
  return std::string_view(text_).substr(std::min(position_ + offset, text_.size()), end - offset);
}

void Source::Skip(size_t count) {
  const std::string_view skipped = std::string_view(text_).substr(position_, count);
  line_ += std::ranges::count(skipped, '\n');
  position_ += skipped.size();
}

double Source::ShareRead() const {
  if (!file_ || file_->status.st_size == 0) return 0;
  return std::max(0.0, file_->bytes_read - (text_.size() - position_)) / file_->status.st_size;
}

bool Source::IsTypingPaused() {
  constexpr int kPasteMs = 50;  // The lines of a paste come closer together than this.
  return file_ && position_ == text_.size() && isatty(*file_->descriptor) && !file_->Wait(kPasteMs);
}

void Source::Close() {
  if (file_) eventfd_write(*file_->closed, 1);
}

bool NamesFile(const std::string& argument) {
  return argument == "-" || access(argument.c_str(), F_OK) == 0;
}

}  // namespace puzzle::cli
