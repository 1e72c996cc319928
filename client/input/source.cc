#include "client/input/source.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cstring>

#include "client/failure.h"
#include "proto/descriptor.h"

namespace puzzle::cli {
namespace {

// Brief patience. A pipe gets more, so that a writer who is merely held up is not cut short.
constexpr int kTerminalMilliseconds = 50;
constexpr int kPipeMilliseconds = 1000;

class FileSource : public Source {
 public:
  FileSource(Descriptor file, uint64_t length) : file_(std::move(file)), length_(length) {}

  std::optional<std::string_view> Read(Patience patience) override {
    if (!Wait(0)) {
      if (before_waiting) before_waiting();
      const int brief = isatty(*file_) != 0 ? kTerminalMilliseconds : kPipeMilliseconds;
      if (!Wait(patience == Patience::kBrief ? brief : -1)) return std::nullopt;
    }
    if (watched_[1].revents != 0) return std::string_view();
    const ssize_t count = Check(read(*file_, buffer_.data(), buffer_.size()), "read the input");
    read_ += count;
    return std::string_view(buffer_.data(), count);
  }

  std::optional<double> ShareRead() const override {
    if (length_ == 0) return std::nullopt;
    return static_cast<double>(read_) / length_;
  }

  void Close() override { eventfd_write(*closed_, 1); }

 private:
  bool Wait(int milliseconds) {
    return Check(TEMP_FAILURE_RETRY(poll(watched_.data(), watched_.size(), milliseconds)),
                 "wait for input") > 0;
  }

  Descriptor file_;
  Descriptor closed_{Check(eventfd(0, EFD_CLOEXEC), "make an event")};
  std::array<pollfd, 2> watched_ = {{{*file_, POLLIN}, {*closed_, POLLIN}}};
  uint64_t length_;
  uint64_t read_ = 0;
  std::array<char, 1 << 16> buffer_;
};

}  // namespace

std::unique_ptr<Source> OpenFile(const std::string& path) {
  Descriptor file(path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                              : open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status = {};
  if (*file < 0 || fstat(*file, &status) != 0) {
    throw UsageError(fmt::format("cannot read {}: {}", Quote(path), std::strerror(errno)));
  }
  if (S_ISDIR(status.st_mode)) {
    throw UsageError(fmt::format("{} is a folder; name a file in it", Quote(path)));
  }
  return std::make_unique<FileSource>(std::move(file), status.st_size);
}

bool NamesFile(const std::string& argument) {
  return argument == "-" || access(argument.c_str(), F_OK) == 0;
}

std::unique_ptr<Source> OpenArgument(const std::string& argument) {
  if (NamesFile(argument)) return OpenFile(argument);
  return std::make_unique<TextSource>(argument);
}

std::string ReadAll(Source& source, size_t max_bytes, std::string_view name) {
  std::string text;
  for (std::string_view bytes; !(bytes = *source.Read(Patience::kEndless)).empty();) {
    if (text.size() + bytes.size() > max_bytes) {
      throw UsageError(fmt::format("{} must be at most {} MiB long", name, max_bytes >> 20));
    }
    text += bytes;
  }
  return text;
}

}  // namespace puzzle::cli
