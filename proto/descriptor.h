// The little that both programs need around POSIX files.
#pragma once

#include <unistd.h>

#include <cerrno>
#include <string>
#include <system_error>
#include <utility>

namespace puzzle {

// Owns a file descriptor, or -1 for none.
class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  ~Descriptor() {
    if (number_ >= 0) close(number_);
  }

  int operator*() const { return number_; }

  // Hands the descriptor over to the caller.
  int Release() { return std::exchange(number_, -1); }

 private:
  int number_;
};

// Passes on a system call's result. If it is negative, throws std::system_error: "cannot ACTION".
template <typename Result>
Result Check(Result result, const char* action) {
  if (result >= 0) return result;
  const int error = errno;
  throw std::system_error(error, std::generic_category(), std::string("cannot ") + action);
}

}  // namespace puzzle
