// An exclusive lock among processes, which the kernel drops when its holder dies.
#pragma once

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <system_error>

namespace puzzle::daemon {

class FileLock {
 public:
  // Makes the file if need be, but does not lock it yet. Throws std::system_error.
  explicit FileLock(const std::filesystem::path& file)
      : descriptor_(open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600)) {
    if (descriptor_ < 0) {
      throw std::system_error(errno, std::generic_category(), "cannot open " + file.string());
    }
  }
  FileLock(const FileLock&) = delete;
  ~FileLock() { close(descriptor_); }

  // False if somebody else holds it. Throws std::system_error if the file system has no locks.
  bool TryLock() const {
    if (flock(descriptor_, LOCK_EX | LOCK_NB) == 0) return true;
    if (errno == EWOULDBLOCK) return false;
    throw std::system_error(errno, std::generic_category(), "cannot lock a file");
  }

 private:
  int descriptor_;
};

}  // namespace puzzle::daemon
